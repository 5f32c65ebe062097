/** `entrants.red=VALUE` hands a team to a policy file, a network or a built-in behaviour, whatever it did before. */

import { indexOfName, refuseIn, unknownName } from "../../input/index.js";
import { behaviorTraits } from "../../scenario/behavior-traits.js";
import { guidedWeapons, teamNamesOf } from "../../scenario/holders.js";
import type { Scenario } from "../../scenario/index.js";
import { type Behavior, behaviors, guideOf } from "../../scenario/names.js";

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

/**
 * Changes the scenario so that those teams each steer their own missiles, of every weapon that waits for a policy and is
 * not among those `given` one. Gives each new policy's name, with its team.
 */
export function enterMissiles(scenario: Scenario, teams: string[], given: Set<string>): [name: string, team: string][] {
  return guidedWeapons(scenario).flatMap(({ name, weapon, guides }): [string, string][] => {
    const guided = teams.filter((team) => guides.some((guide) => (guide.team ?? team) === team));
    if (guided.length === 0 || guides.some((guide) => given.has(guide.name))) return [];
    Object.assign(weapon, { guidance: "policy", guidedTeams: guided });
    return guided.map((team) => [guideOf(team, name), team]);
  });
}
