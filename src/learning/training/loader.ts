/** Loads the files that a training names, each once. That runs their code, so the names must come from the user. */
import type { Network } from "../../engine/networks/api.js";
import type { Policy } from "../../engine/policies/api.js";
import { bundleModule } from "../../user-code/bundle.js";
import { compilePolicy } from "../../user-code/compile.js";
import { passOrigin } from "../../user-code/origins.js";
import { type Announce, announcing, watchedPolicy } from "../../user-code/watchdog.js";
import { compileRewards, type OwnRewards } from "./own-rewards.js";

export class Loader {
  readonly policies = new Map<string, Promise<Policy | Network>>();

  /** `read` gives a file's bundle, and `announce` is told of each call of its code, under the file's name. */
  constructor(
    private readonly read = async (file: string) => (await bundleModule(file)).source,
    private readonly announce: Announce = () => {},
  ) {}

  policy(file: string): Promise<Policy | Network> {
    const load = async () => {
      const source = await this.read(file);
      return watchedPolicy(file, () => compilePolicy(source, file), this.announce);
    };
    if (!this.policies.has(file)) this.policies.set(file, load());
    return this.policies.get(file) as Promise<Policy | Network>;
  }

  async rewards(file: string): Promise<OwnRewards> {
    const source = await this.read(file);
    const during = announcing(file, this.announce);
    const own = during(null, () => compileRewards(source, file));
    const reward: OwnRewards["reward"] = (step) => during(step.tick, () => own.reward(step));
    return { params: own.params, reward: passOrigin(own.reward, reward) };
  }
}
