/** What the other teams can be handed to, and how they are. */
import type { Network } from "../../engine/networks/api.js";
import type { Policy } from "../../engine/policies/api.js";
import { enter, entrantBehaviors } from "../../experiments/sweep/entrants.js";
import { isLocalFile } from "../../input/files.js";
import { type Path, quote, refuseAt, unknownName } from "../../input/index.js";
import { handToBuiltInRules, holdersOf, teamNamesOf } from "../../scenario/holders.js";
import type { Scenario } from "../../scenario/index.js";
import { originOf } from "../../user-code/origins.js";
import type { Loader } from "./loader.js";

/** A battle, with the policies that are fixed in it. The units of any other policy are the agents. */
export interface Stage {
  scenario: Scenario;
  policies: Record<string, Policy | Network>;
}

/** The agents that learn together: one team's, or those of all teams that share a policy. */
export interface Side {
  team: string;
  policies: Set<string>;
}

export interface Opponent {
  name: string;
  /** Gives the stage with this opponent in it, against the team of that name. */
  enter(stage: Stage, team: string): Stage;
}

const fileOf = (policy: Policy | Network) => originOf(policy.decide ?? policy)?.name;

/** A copy with that change, and without the policies and networks that then nobody obeys. */
export function changed({ scenario, policies }: Stage, change: (draft: Stage) => void): Stage {
  const draft = { scenario: structuredClone(scenario), policies: { ...policies } };
  change(draft);
  const holders = holdersOf(draft.scenario);
  for (const given of [draft.policies, draft.scenario.networks ?? {}])
    for (const name of Object.keys(given)) if (!holders.has(name)) delete given[name];
  return draft;
}

/** Those with tanks. */
export const teamsAgainst = (scenario: Scenario, team: string): string[] =>
  teamNamesOf(scenario).filter((name, index) => name !== team && scenario.teams[index]?.groups?.length);

/** Hands a team's tanks to a behaviour, a policy or, with "policy", the agents. */
export function handOver({ scenario, policies }: Stage, team: string, to: string | Policy | Network): void {
  const holder = enter(scenario, team, typeof to === "string" ? to : "policy");
  if (holder === undefined) return;
  delete scenario.networks?.[holder];
  if (typeof to === "string") delete policies[holder];
  else policies[holder] = to;
}

/** It commands every other team, as an entrant does in a tournament. */
export function opponentOf(name: string, commander: string | Policy | Network = name): Opponent {
  return {
    name,
    enter: (stage, team) =>
      changed(stage, (draft) => {
        for (const other of teamsAgainst(draft.scenario, team)) handOver(draft, other, commander);
      }),
  };
}

/** What the other teams do in that stage, such as "tactical" or "kite.js". */
function commandersIn({ scenario, policies }: Stage, team: string): string[] {
  return teamNamesOf(scenario).flatMap((name, index) =>
    (name === team ? [] : (scenario.teams[index]?.groups ?? [])).map(({ behavior = "advance", policy = name }) => {
      if (behavior !== "policy") return behavior;
      const given = Object.hasOwn(policies, policy) && policies[policy];
      return (given && fileOf(given)) || `the policy ${quote(policy)}`;
    }),
  );
}

/** The other teams as the stages have them, with the built-in rules for the agents of `others`. */
export function ownOpponent(stages: Stage[], team: string, others: string[]): Opponent {
  const enter = (given: Stage) =>
    others.length === 0
      ? given
      : changed(given, ({ scenario }) => {
          for (const holder of others) handToBuiltInRules(scenario, holder);
        });
  const commanders = new Set(stages.flatMap((stage) => commandersIn(enter(stage), team)));
  return { name: [...commanders].join(" and ") || "no tanks", enter };
}

export const isFileName = (name: string) =>
  !entrantBehaviors.includes(name) && (/[./\\:]/.test(name) || isLocalFile(name));

/** A behaviour's name, or what the file of that name holds. */
export async function commanderNamed(name: string, loader: Loader, path: Path): Promise<string | Policy | Network> {
  if (isFileName(name)) return loader.policy(name);
  return entrantBehaviors.includes(name) ? name : refuseAt(path, unknownName("behavior", name, entrantBehaviors));
}

/** Those of the option `against`. */
export async function readOpponents(given: (string | Policy | Network)[], loader: Loader): Promise<Opponent[]> {
  const opponents: Opponent[] = [];
  for (const [index, one] of given.entries()) {
    const isNamed = typeof one === "string";
    const name = isNamed ? one : (fileOf(one) ?? `opponent ${index + 1}`);
    const isRepeated = opponents.some((other) => other.name === name);
    if (isRepeated && isNamed) refuseAt(["against"], `${quote(name)} is listed twice`);
    const commander = isNamed ? await commanderNamed(one, loader, ["against"]) : one;
    opponents.push(opponentOf(isRepeated ? `${name} (${index + 1})` : name, commander));
  }
  return opponents;
}
