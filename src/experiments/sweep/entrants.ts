/** `entrants.red=VALUE` hands a team to a policy file, a network or a built-in behaviour, whatever it did before. */

import { indexOfName, refuseIn, unknownName } from "../../input/index.js";
import { behaviorTraits } from "../../scenario/behavior-traits.js";
import { teamNamesOf } from "../../scenario/holders.js";
import type { Scenario } from "../../scenario/index.js";
import { type Behavior, behaviors } from "../../scenario/names.js";

/** The others wait for orders from outside. */
export const entrantBehaviors: readonly string[] = behaviors.filter((name) => !behaviorTraits[name].obeys);

export const entrantPath = (team: string) => `entrants.${team}`;
export const entrantTeamOf = (path: string): string | undefined => /^entrants\.(.+)$/s.exec(path)?.[1];

/**
 * Changes the scenario so that the entrant commands the team's `policy` groups or, if it has none, all its groups. Gives
 * the name of the policy that they then obey, or undefined for a behaviour.
 */
export function enter(scenario: Scenario, team: string, entrant: string): string | undefined {
  const names = teamNamesOf(scenario);
  const index = indexOfName(names, team);
  if (index < 0) refuseIn(entrantPath(team), unknownName("team", team, names));
  const groups = scenario.teams[index]?.groups ?? [];
  const held = groups.filter(({ behavior }) => behavior === "policy");
  const behavior = (entrantBehaviors.includes(entrant) ? entrant : "policy") as Behavior;
  const { stops } = behaviorTraits[behavior];
  for (const group of held.length > 0 ? held : groups) {
    group.behavior = behavior;
    delete group.policy;
    if (stops !== "waypoints") delete group.waypoints;
    if (stops !== "goal" && stops !== "optionalGoal") delete group.goal;
  }
  return behavior === "policy" ? names[index] : undefined;
}
