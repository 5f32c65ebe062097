/** The closed sets of names in a scenario. A name's position is its number in the kernel. */

import { behaviorTraits } from "./behavior-traits.js";
import { type GuidanceLaw, weaponTraits } from "./weapon-traits.js";

export { type BuildingKind, buildingKinds, type GuidanceLaw, guidanceLaws } from "./weapon-traits.js";

export const behaviors = Object.keys(behaviorTraits) as readonly Behavior[];
export const weaponKinds = Object.keys(weaponTraits) as readonly WeaponKind[];
const cellKinds = ["ground", "water", "wall", "building", "ruin"] as const;

export type Behavior = keyof typeof behaviorTraits;
export type WeaponKind = keyof typeof weaponTraits;

/** Numbers a list of names from 0. */
export function numbered<Name extends string>(names: readonly Name[]): Readonly<Record<Name, number>> {
  return Object.freeze(Object.fromEntries(names.map((name, index) => [name, index])) as Record<Name, number>);
}

/** What fills a map cell. A scenario's map holds only the first three. */
export const Cell = numbered(cellKinds);

/** The name of the policy for one team's missiles of a weapon that has `guidedTeams`. */
export const guideOf = (team: string, weapon: string) => `${team}/${weapon}`;

/** The policies that steer a weapon's missiles: none, one for all teams, or one for each of its `guidedTeams`. */
export function guidesOf(
  weapon: string,
  { guidance, guidedTeams }: { guidance?: GuidanceLaw; guidedTeams?: string[] },
): { name: string; team?: string }[] {
  if (guidance !== "policy") return [];
  return guidedTeams?.map((team) => ({ name: guideOf(team, weapon), team })) ?? [{ name: weapon }];
}
