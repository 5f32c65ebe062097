/** The closed sets of names in a scenario. A name's position is its number in the kernel. */

/** Those that halt to attack come before `chase`, and those driven from outside are last. */
export const behaviors = [
  "advance",
  "hold",
  "goal",
  "patrol",
  "wander",
  "chase",
  "evade",
  "flock",
  "manual",
  "policy",
] as const;
export const weaponKinds = ["shell", "seeker", "salvo", "cruise", "nuke", "interceptor"] as const;
export const guidanceLaws = ["pursuit", "lead", "proportional", "policy"] as const;
export const buildingKinds = ["base", "silo", "nukeSilo", "airDefense"] as const;
const cellKinds = ["ground", "water", "wall", "building", "ruin"] as const;

export type Behavior = (typeof behaviors)[number];
export type WeaponKind = (typeof weaponKinds)[number];
export type GuidanceLaw = (typeof guidanceLaws)[number];
export type BuildingKind = (typeof buildingKinds)[number];

/** Numbers a list of names from 0. */
export function numbered<Name extends string>(names: readonly Name[]): Readonly<Record<Name, number>> {
  return Object.freeze(Object.fromEntries(names.map((name, index) => [name, index])) as Record<Name, number>);
}

/** What fills a map cell. A scenario's map holds only the first three. */
export const Cell = numbered(cellKinds);
