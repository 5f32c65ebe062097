// What a weapon can do to a target from where its tank stands: whether a shot gets there, and how much it hurts. Guns,
// targeting, routes and `tactical` all ask here.

import { Battle, Guidance, HEALTH_PARTS, Immunity, WEAPON_MOUNTS, WeaponTraits } from "../generated/layout";
import { lengthOf, lengthSquared, meetingTime } from "../math/geometry";
import { first, fromDoubles, min, mul, splat } from "../math/lanes";
import { armorAgainst, leftOf } from "./armor";
import { weaponLeftOn } from "./arms";

/** A tank settles for a target that would still be in reach after this many seconds more of running, and a tick. */
const HEAD_START: f32 = 0.25;

/** Keeps a bound on the safe side. */
const ROUNDING: f32 = 0.999;

export function headStart(battle: Battle): f32 {
  return HEAD_START + battle.tickLength;
}

/** Of a shot that comes along (x, y). */
export function damageTo(battle: Battle, weapon: i32, target: i32, x: f32, y: f32): f64 {
  const damage = battle.weapons.damage[weapon];
  if (!battle.types.anyArmor || !WeaponTraits.fliesLow(battle.weapons.kind[weapon])) return damage;
  return leftOf(damage, armorAgainst(battle, target, x, y));
}

/** Whether the armour that a target turns to a tank absorbs shells and seekers whole. */
export function isShielded(battle: Battle, slot: i32, target: i32): bool {
  const tanks = battle.tanks;
  if (!battle.types.anyFullArmor) return false;
  return armorAgainst(battle, target, tanks.x[target] - tanks.x[slot], tanks.y[target] - tanks.y[slot]) === 1;
}

/** Whether the target is within the weapon's reach, and a shot catches it if it drives on for `delay` seconds first. */
export function reaches(battle: Battle, weapon: i32, slot: i32, target: i32, delay: f32): bool {
  const tanks = battle.tanks;
  const dx = tanks.x[target] - tanks.x[slot];
  const dy = tanks.y[target] - tanks.y[slot];
  const sure = battle.weapons.sureReach[weapon];
  // Without this, `catches` is 14% of a tick of `tactical` tanks in contact.
  const isSure = lengthSquared(dx, dy) < sure * abs<f32>(sure);
  if (isSure && !ASC_NO_ASSERT) assert(catches(battle, weapon, target, dx, dy, delay));
  return isSure || catches(battle, weapon, target, dx, dy, delay);
}

function catches(battle: Battle, weapon: i32, target: i32, dx: f32, dy: f32, delay: f32): bool {
  const tanks = battle.tanks;
  const weapons = battle.weapons;
  const reach = weapons.reach[weapon];
  if (lengthSquared(dx, dy) > reach * reach) return false;
  const measured = lengthOf(tanks.vx[target], tanks.vy[target]);
  // A shove may move it faster than it can drive, but not for long.
  const pace = min<f32>(measured, battle.types.step[tanks.type[target]] * battle.tickRate);
  if (pace === 0) return true;
  const vx = tanks.vx[target] * (pace / measured);
  const vy = tanks.vy[target] * (pace / measured);
  dx += vx * delay;
  dy += vy * delay;
  const gapSquared = lengthSquared(dx, dy);
  if (gapSquared > reach * reach) return false;
  const away = dx * vx + dy * vy;
  const speed = weapons.speed[weapon];
  const flight = <f32>weapons.fuel[weapon] * battle.tickLength;
  if (speed <= pace || !pursues(battle, weapon)) return meetingTime(gapSquared, away, pace * pace, speed) <= flight;
  // The length of a pursuit curve.
  return speed * sqrt<f32>(gapSquared) + away <= flight * (speed * speed - pace * pace);
}

function pursues(battle: Battle, weapon: i32): bool {
  return WeaponTraits.homes(battle.weapons.kind[weapon]) && battle.weapons.guidance[weapon] === Guidance.pursuit;
}

/** Within this distance a weapon `reaches` any tank that is no faster than `pace`, with its head start. */
export function sureReach(battle: Battle, weapon: i32, pace: f32): f32 {
  const weapons = battle.weapons;
  const gained = (weapons.speed[weapon] - pace) * <f32>weapons.fuel[weapon] * battle.tickLength;
  return ROUNDING * min<f32>(weapons.reach[weapon], gained) - pace * headStart(battle);
}

/** The share of the target's health that a shot from that mount would take, up to 1. */
export function shareTaken(battle: Battle, slot: i32, mount: i32, target: i32): f64 {
  const tanks = battle.tanks;
  const weapon = weaponLeftOn(battle, slot, mount);
  if (weapon < 0 || !inline.always(reaches(battle, weapon, slot, target, headStart(battle)))) return 0;
  const damage = damageTo(battle, weapon, target, tanks.x[target] - tanks.x[slot], tanks.y[target] - tanks.y[slot]);
  return min<f64>(damage / tanks.health[target], 1);
}

export function canHurtFromHere(battle: Battle, slot: i32, target: i32): bool {
  for (let mount = 0; mount < WEAPON_MOUNTS; mount++) if (shareTaken(battle, slot, mount, target) > 0) return true;
  return false;
}

/** How long the tank would take to kill the target from here; infinite if it cannot hurt it. */
export function ticksToKill(battle: Battle, slot: i32, target: i32): f64 {
  let rate: f64 = 0;
  for (let mount = 0; mount < WEAPON_MOUNTS; mount++) {
    const share = inline.always(shareTaken(battle, slot, mount, target));
    if (share > 0) rate += share / battle.weapons.reload[weaponLeftOn(battle, slot, mount)];
  }
  return 1 / rate;
}

/** For four targets, no more than `ticksToKill`, and far cheaper: as if every weapon reached, and no armour or overkill took from it. */
export function leastTicksToKill(battle: Battle, slot: i32, targets: v128): v128 {
  const MOST_COUNTED: f32 = 1e9;
  const parts = fromDoubles(battle.tanks.health.gatherLow(targets), battle.tanks.health.gatherHigh(targets));
  const health = min(mul(parts, splat(1 / <f32>HEALTH_PARTS)), splat(MOST_COUNTED));
  const least = mul(health, splat((ROUNDING * battle.tickRate) / battle.types.firepower[battle.tanks.type[slot]]));
  if (!ASC_NO_ASSERT) assert(!(first(least) > ticksToKill(battle, slot, i32x4.extract_lane(targets, 0))));
  return least;
}

/** A bit for each `Immunity` that the tank has shots left for, and that do damage. */
function harmOf(battle: Battle, slot: i32): i32 {
  let harm = 0;
  for (let mount = 0; mount < WEAPON_MOUNTS; mount++) {
    const weapon = weaponLeftOn(battle, slot, mount);
    if (weapon < 0 || battle.weapons.damage[weapon] === 0) continue;
    harm |= 1 << (<i32>(WeaponTraits.fliesLow(battle.weapons.kind[weapon]) ? Immunity.shots : Immunity.salvos));
  }
  return harm;
}

export function isHarmless(battle: Battle, slot: i32): bool {
  return harmOf(battle, slot) === 0;
}

/** The `Immunity` that defeats all of a tank's weapons. It is none for a harmless tank, to which all enemies are alike. */
export function defeatedBy(battle: Battle, slot: i32): u8 {
  const harm = harmOf(battle, slot);
  return popcnt(harm) === 1 ? <u8>ctz(harm) : Immunity.none;
}

/** Whether the tank can hurt the target from nowhere. */
export function isImmune(battle: Battle, slot: i32, target: i32): bool {
  return battle.types.isShotProof[battle.tanks.type[target]] !== 0 && defeatedBy(battle, slot) === Immunity.shots;
}

/** Whether the tank leaves the target alone: it cannot hurt that, and some enemy is left that it can. */
export function passesOver(battle: Battle, slot: i32, target: i32): bool {
  if (!isImmune(battle, slot, target)) return false;
  const teams = battle.teams;
  for (let team = 0; team < teams.count; team++) {
    if (team !== battle.tanks.team[slot] && teams.tanks[team] + teams.buildings[team] > teams.shotProof[team])
      return true;
  }
  return false;
}
