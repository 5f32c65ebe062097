/** Gives two teams each other's ground, and each other's place in the list. */

import { refuseIn } from "../../input/index.js";
import type { GroupInput, Scenario } from "../../scenario/index.js";
import type { TeamInput } from "../../scenario/schema/team.js";

/** What must be alike for each team to fit the other's places. */
function formationOf({ flag, groups = [], buildings = [] }: TeamInput): Record<string, unknown> {
  return {
    "as many groups": groups.length,
    'as many points "at" in each group': groups.map(({ at }) => at?.length).join(),
    "as many buildings": buildings.length,
    "a flag, or neither": flag === undefined,
  };
}

function movedGroup(group: GroupInput, { area, at, heading, goal, waypoints }: GroupInput): GroupInput {
  return {
    ...group,
    area,
    at,
    heading,
    // Where only one of the two has somewhere to go, its behaviour still needs that.
    goal: group.goal && (goal ?? group.goal),
    waypoints: group.waypoints && (waypoints ?? group.waypoints),
  };
}

function movedTeam(team: TeamInput, { flag, groups = [], buildings = [] }: TeamInput): TeamInput {
  return {
    ...team,
    flag,
    groups: team.groups?.map((group, index) => movedGroup(group, groups[index] ?? group)),
    buildings: team.buildings?.map((building, index) => ({ ...building, at: (buildings[index] ?? building).at })),
  };
}

export function swapSides(scenario: Scenario): Scenario {
  const [one, other, third] = scenario.teams.map((team, index) => ({ name: `team${index + 1}`, ...team }));
  if (!one || !other || third) refuseIn("--swap", `it needs two teams, and there are ${scenario.teams.length}`);
  const theirs = formationOf(other);
  for (const [need, ours] of Object.entries(formationOf(one))) {
    if (ours !== theirs[need]) refuseIn("--swap", `to change places, both teams must have ${need}`);
  }
  return { ...scenario, teams: [movedTeam(other, one), movedTeam(one, other)] };
}
