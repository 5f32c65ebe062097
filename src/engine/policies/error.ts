import { type UserFrame, userFramesOf, userStackText } from "../../input/user-stack.js";

/** A fault in a policy's code, as opposed to one of the engine's. */
export class PolicyError extends Error {
  override readonly name = "PolicyError";
  /** The stack within the files of a policy that was loaded or compiled, and its innermost place. */
  readonly frames: UserFrame[];
  readonly file: string | undefined;
  readonly line: number | undefined;

  constructor(
    readonly policy: string,
    readonly tick: number,
    reason: string,
    options?: ErrorOptions,
  ) {
    super(
      `The policy ${JSON.stringify(policy)} failed at tick ${tick}: ${reason}${userStackText(options?.cause)}`,
      options,
    );
    this.frames = userFramesOf(options?.cause);
    [this.file, this.line] = [this.frames[0]?.file, this.frames[0]?.line];
  }
}
