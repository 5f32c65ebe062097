// A tank's three weapon mounts, and the start of a missile's life.
import { Battle, Fate, Flight, Tanks, Types, WEAPON_MOUNTS, WeaponTraits } from "../generated/layout";
import { Column } from "./table";

if (WEAPON_MOUNTS !== 3) ERROR("Tanks and types have a column for each mount: readyAt0 to 2, and weapon0 to 2");

/** In the `quarry` of a seeker that follows its policy's acceleration. */
export const SELF_STEERED: i32 = 0;

export function readyAt(tanks: Tanks, mount: i32): Column<i32> {
  return mount === 0 ? tanks.readyAt0 : mount === 1 ? tanks.readyAt1 : tanks.readyAt2;
}

/** Each type's weapon on a mount, or -1. */
export function mounted(types: Types, mount: i32): Column<i32> {
  return mount === 0 ? types.weapon0 : mount === 1 ? types.weapon1 : types.weapon2;
}

/** Writes a missile that stands still on the ground at a point, with no target. */
export function startMissile(
  battle: Battle,
  row: i32,
  id: i32,
  weapon: i32,
  team: u8,
  owner: i32,
  x: f32,
  y: f32,
): void {
  const missiles = battle.missiles;
  missiles.id[row] = id;
  missiles.x[row] = x;
  missiles.y[row] = y;
  missiles.z[row] = 0;
  missiles.vx[row] = 0;
  missiles.vy[row] = 0;
  missiles.vz[row] = 0;
  missiles.team[row] = team;
  missiles.state[row] = Flight.low;
  missiles.weapon[row] = <u16>weapon;
  missiles.kind[row] = battle.weapons.kind[weapon];
  missiles.owner[row] = owner;
  missiles.fuel[row] = battle.weapons.fuel[weapon];
  missiles.target[row] = -1;
  missiles.quarry[row] = -1;
  missiles.aimX[row] = 0;
  missiles.aimY[row] = 0;
  missiles.rail[row] = 0;
  missiles.fate[row] = Fate.flying;
}

/** Missile ids wrap round within the positive integers. */
export function idAfter(id: i32, count: i32): i32 {
  return (id + count) & i32.MAX_VALUE;
}

/** Counts a missile in, or with -1 out. */
export function countMissile(battle: Battle, row: i32, change: i32): void {
  const team = battle.missiles.team[row];
  battle.teams.missiles[team] += change;
  if (WeaponTraits.keepsTeamAlive(battle.missiles.kind[row])) battle.teams.threats[team] += change;
}
