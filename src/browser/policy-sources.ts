import type { PolicyError } from "../engine/index.js";
import { isNetwork, type Network } from "../engine/networks/api.js";
import type { Policy } from "../engine/policies/api.js";
import { compilePolicy } from "../user-code/compile.js";
import { type Call, watchedPolicy } from "../user-code/watchdog.js";
import { type Journal, JournaledMap } from "./journal.js";
import type { PolicyFault, Report } from "./messages.js";

type Source = { source: string; file: string };

/** The policies that were given as code. Each call of one is announced to the page, with the journal's changes. */
export class PolicySources {
  readonly #sources = new JournaledMap<string, Source>();
  #hasJournaled = false;

  constructor(
    private readonly send: (report: Report) => void,
    private readonly takeChanges: () => Omit<Journal, "isWhole" | "policies">,
  ) {}

  compile(name: string, { source, file }: Source): Promise<Policy | Network> {
    const announce = (policyCall: Call | null) => {
      this.send({ policyCall, journal: policyCall ? this.#journal() : undefined });
    };
    return watchedPolicy(name, () => compilePolicy(source, file), announce);
  }

  /** The battle has taken that policy. A network is among its commands, and needs no keeping. */
  note(name: string, policy: Policy | Network, source: Source): void {
    if (isNetwork(policy)) this.#sources.delete(name);
    else this.#sources.set(name, source);
  }

  /** Loads another worker's policies afresh. One that no longer loads is missing, which the status then says. */
  async *resume({ policies }: Journal): AsyncGenerator<[name: string, policy: Policy]> {
    this.#sources.replaceWith(policies);
    for (const [name, source] of policies) {
      const policy = await this.compile(name, source).catch(() => null);
      if (policy && !isNetwork(policy)) yield [name, policy];
    }
  }

  faultOf({ policy, message, frames }: PolicyError): PolicyFault {
    return { policy, message, line: frames.find(({ file }) => file === this.#sources.get(policy)?.file)?.line };
  }

  #journal(): Journal {
    const isWhole = !this.#hasJournaled;
    this.#hasJournaled = true;
    return { ...this.takeChanges(), isWhole, policies: this.#sources.takeChanges() };
  }
}
