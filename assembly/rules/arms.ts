// A tank's three weapon mounts, and the start of a missile's life.

import { Column } from "../core/table";
import { Aim, Battle, Fate, Flight, TankState, Tanks, Types, WEAPON_MOUNTS, WeaponTraits } from "../generated/layout";
import { choose, counting, equalInts, first, max, min, splat, splatInts } from "../math/lanes";

if (WEAPON_MOUNTS !== 3) ERROR("Tanks and types have a column for each mount: readyAt, spent, weapon and range");

/** In the `quarry` of a seeker that follows its policy's acceleration. */
export const SELF_STEERED: i32 = 0;

/** In the `quarry` of a seeker that was fired at a building. It locks on no tank. */
export const UNGUIDED: i32 = 1;
/** In the `readyAt` of a mount that has no weapon, or no shots left. */
export const NEVER_LOADED: i32 = i32.MAX_VALUE;

export function readyAt(tanks: Tanks, mount: i32): Column<i32> {
  return mount === 0 ? tanks.readyAt0 : mount === 1 ? tanks.readyAt1 : tanks.readyAt2;
}

/** Each type's weapon on a mount, or -1. */
export function mounted(types: Types, mount: i32): Column<i32> {
  return mount === 0 ? types.weapon0 : mount === 1 ? types.weapon1 : types.weapon2;
}

/** The weapon on a tank's mount, or -1 if it has none or no shots left. */
export function weaponLeftOn(battle: Battle, slot: i32, mount: i32): i32 {
  const tanks = battle.tanks;
  return readyAt(tanks, mount)[slot] === NEVER_LOADED ? -1 : mounted(battle.types, mount)[tanks.type[slot]];
}

/** By tank id, in a battle whose ammunition is limited: the shots that a mount has fired. */
export function spentBy(battle: Battle, mount: i32): Column<i32> {
  const magazines = battle.magazines;
  return mount === 0 ? magazines.spent0 : mount === 1 ? magazines.spent1 : magazines.spent2;
}

export function mountRange(types: Types, mount: i32): Column<f32> {
  return mount === 0 ? types.range0 : mount === 1 ? types.range1 : types.range2;
}

/** The attack range of the four tanks from `slot` on, by the weapons that have shots left; negative when unarmed. */
export function attackRanges(battle: Battle, slot: i32): v128 {
  if (battle.types.anyAmmo) return attackRangesOf(battle, counting(slot));
  return battle.types.attackRange.lookUp(battle.tanks.type.lanes(slot));
}

/** The same of any four. */
export function attackRangesOf(battle: Battle, slots: v128): v128 {
  const types = battle.types;
  const type = battle.tanks.type.gather(slots);
  if (!types.anyAmmo) return types.attackRange.lookUp(type);
  let range = splat(-1);
  for (let mount = 0; mount < WEAPON_MOUNTS; mount++) {
    const isSpent = equalInts(readyAt(battle.tanks, mount).gather(slots), NEVER_LOADED);
    range = choose(isSpent, range, max(range, mountRange(types, mount).lookUp(type)));
  }
  return range;
}

export function attackRangeOf(battle: Battle, slot: i32): f32 {
  if (battle.types.anyAmmo) return first(attackRangesOf(battle, splatInts(slot)));
  return battle.types.attackRange[battle.tanks.type[slot]];
}

/** Whether it attacks a living tank that is armed. */
export function isFightingBack(battle: Battle, slot: i32): bool {
  const target = battle.tanks.target[slot];
  return target >= 0 && battle.tanks.state[target] !== TankState.dead && attackRangeOf(battle, target) >= 0;
}

/** The next sensing keeps the target only if it is in range and in line of sight. */
export function takeTarget(battle: Battle, slot: i32, target: i32): void {
  const tanks = battle.tanks;
  tanks.target[slot] = target;
  tanks.aim[slot] = Aim.tank;
  tanks.aimX[slot] = tanks.x[target];
  tanks.aimY[slot] = tanks.y[target];
  tanks.lean[slot] = 0;
}

/**
 * The tick from which a weapon that fires now is loaded again. Where the reload time is not a whole number of ticks, all
 * time is cut into reloads, each rounded up to a tick, and a weapon keeps its place within those. So its rate is right
 * on average, with no remainder to carry.
 */
export function reloadedAt(battle: Battle, weapon: i32): i32 {
  const reload = battle.weapons.reload[weapon];
  const start = floor<f64>(<f64>battle.tick / reload) * reload;
  return battle.tick + <i32>(ceil<f64>(start + reload) - ceil<f64>(start));
}

/** A mount has fired: it reloads, unless that was its last shot. */
export function spendShot(battle: Battle, slot: i32, mount: i32, weapon: i32): void {
  let ready = reloadedAt(battle, weapon);
  const ammo = battle.weapons.ammo[weapon];
  if (ammo >= 0) {
    const spent = spentBy(battle, mount);
    const id = battle.tanks.id[slot];
    spent[id] = min(spent[id], ammo - 1) + 1;
    if (spent[id] === ammo) ready = NEVER_LOADED;
  }
  readyAt(battle.tanks, mount)[slot] = ready;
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
  missiles.clearRow(row);
  missiles.id[row] = id;
  missiles.x[row] = x;
  missiles.y[row] = y;
  missiles.team[row] = team;
  missiles.state[row] = Flight.low;
  missiles.weapon[row] = <u16>weapon;
  missiles.kind[row] = battle.weapons.kind[weapon];
  missiles.owner[row] = owner;
  missiles.fuel[row] = battle.weapons.fuel[weapon];
  missiles.quarry[row] = -1;
  missiles.fate[row] = Fate.flying;
}

/** Missile ids wrap round within the positive integers. */
export function idAfter(id: i32, count: i32): i32 {
  return (id + count) & i32.MAX_VALUE;
}

/** Counts a missile in. */
export function countMissile(battle: Battle, row: i32): void {
  const team = battle.missiles.team[row];
  battle.teams.missiles[team] += 1;
  if (WeaponTraits.keepsTeamAlive(battle.missiles.kind[row])) battle.teams.threats[team] += 1;
}
