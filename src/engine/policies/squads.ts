import { indexOfName } from "../../input/index.js";
import { guidesOf } from "../../scenario/names.js";
import type { Setup } from "../../scenario/setup.js";
import { enums } from "../layout/enums.js";
import type { World } from "../world.js";

/** The units that one call of a policy decides for: the tanks that name it, or the missiles of a weapon of its name. */
export interface Squad {
  readonly number: number;
  readonly name: string;
  /** The missiles' weapon, or -1 for tanks. */
  readonly weapon: number;
  /** The one team whose missiles they are, or -1. */
  readonly team: number;
}

/** Squads of tanks come first, and have the number of their policy. */
export function squadsOf({ policies, weapons, teams }: Pick<Setup, "policies" | "weapons" | "teams">): Squad[] {
  const teamNames = teams.map(({ name }) => name);
  const placeOf = (team?: string) => (team === undefined ? -1 : indexOfName(teamNames, team));
  const guided = weapons.flatMap((one, weapon) =>
    guidesOf(one.name, one).map(({ name, team }) => ({ name, weapon, team: placeOf(team) })),
  );
  const ofTanks = policies.map((name) => ({ name, weapon: -1, team: -1 }));
  return [...ofTanks, ...guided].map((squad, number) => ({ ...squad, number }));
}

/** Whether a team's missiles of the squad's weapon are in it. */
export const takesTeam = (squad: Squad, team: number) => squad.team < 0 || squad.team === team;

/** Whether any tank has the squad's policy, or can carry its missiles. */
export function isInUse({ setup, state: { orders, policies } }: World, { number, weapon }: Squad): boolean {
  if (weapon >= 0) return setup.types.some((type) => type.weapons.includes(weapon));
  const { behavior, tanks } = orders;
  return policies.orders.policy.some(
    (policy, order) => policy === number && behavior[order] === enums.Behavior.policy && tanks[order] !== 0,
  );
}
