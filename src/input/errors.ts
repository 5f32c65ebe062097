import type { Path } from "./path.js";
import { pathText, printable } from "./wording.js";

export interface Problem {
  path: Path;
  message: string;
  /** `file:line:column`, or just the file, where that is known. */
  place?: string;
}

/** The search for problems stops past this many, as a small file can hold millions. */
export const MOST_PROBLEMS = 100;

function describe({ place, path, message }: Problem): string {
  return printable([place, pathText(path), message].filter(Boolean).join(": "));
}

/** A fault in what the user gave, as opposed to one of ours. Its message has one line a problem. */
export class InputError extends Error {
  override readonly name = "InputError";
  readonly problems: Problem[];

  constructor(problems: Problem[]) {
    const distinct = new Map(problems.map((problem) => [describe(problem), problem]));
    const lines = [...distinct.keys()].slice(0, MOST_PROBLEMS);
    if (distinct.size > MOST_PROBLEMS) lines.push("and more problems");
    super(lines.join("\n"));
    this.problems = [...distinct.values()];
  }
}

/** Takes note of a problem and carries on, so that all are found in one go. */
export type Report = (path: Path, message: string) => void;

/** Returns what `work` returns, unless it reported problems or some were `known` before. */
export function checked<Result>(work: (report: Report) => Result, known: Problem[] = []): Result {
  const problems = new Map(known.map((problem) => [describe(problem), problem]));
  const result = work((path, message) => {
    problems.set(describe({ path, message }), { path, message });
    if (problems.size > MOST_PROBLEMS) throw new InputError([...problems.values()]);
  });
  if (problems.size > 0) throw new InputError([...problems.values()]);
  return result;
}

/** For a fault in a value that the caller gave, such as `["teams", 0]` of a scenario. */
export function refuseAt(path: Path, message: string): never {
  throw new InputError([{ path, message }]);
}

/** For a fault in a file, a folder or an option as a whole. */
export function refuseIn(place: string, message: string): never {
  throw new InputError([{ place, path: [], message }]);
}

/** Names `place` in the problems of an `InputError` that have none. Any other error is returned as it is. */
export function placeError(error: unknown, place: string): unknown {
  return error instanceof InputError ? new InputError(error.problems.map((problem) => ({ place, ...problem }))) : error;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

const systemReasons: Record<string, string> = {
  ENOENT: "there is no such file or folder",
  ENOTDIR: "there is no such file or folder",
  EISDIR: "it is a folder",
  EACCES: "permission denied",
  EPERM: "permission denied, or another program has it open",
  EBUSY: "another program has it open",
  EEXIST: "it already exists; add --force to replace it",
  ENOSPC: "the disk is full",
};

/** Why a file could not be read or written, in plain words. */
export function reasonOf(error: unknown): string {
  return systemReasons[(error as { code?: string }).code ?? ""] ?? messageOf(error);
}
