// Shells and seekers leave along the barrel, and seekers from each rail in turn.

import { Aim, Battle, WeaponTraits } from "../../generated/layout";
import { cosine, sine } from "../../math/angles";
import { Purpose, randomSigned, stream } from "../../math/random";
import { startMissile, UNGUIDED } from "../../rules/arms";
import { CLEAR, findBlocker } from "../../spatial/rays";

/** How far a seeker's rail is from the hull's centre, in radii. */
const RAIL: f32 = 0.5;

export function launchAlongBarrel(battle: Battle, slot: i32, mount: i32, weapon: i32, row: i32, id: i32): void {
  const tanks = battle.tanks;
  const missiles = battle.missiles;
  const spread = battle.weapons.spread[weapon];
  let angle = tanks.barrel[slot];
  if (spread > 0) angle += spread * randomSigned(stream(battle.seed, Purpose.spread, battle.tick), id);
  const alongX = cosine(angle);
  const alongY = sine(angle);
  startMissile(battle, row, id, weapon, tanks.team[slot], tanks.id[slot], tanks.x[slot], tanks.y[slot]);
  missiles.vx[row] = alongX * battle.weapons.speed[weapon];
  missiles.vy[row] = alongY * battle.weapons.speed[weapon];
  if (!WeaponTraits.homes(missiles.kind[row])) return;

  const rail: i8 = (tanks.rails[slot] >> <u8>mount) & 1 ? 1 : -1;
  tanks.rails[slot] ^= (<u8>1) << (<u8>mount);
  missiles.rail[row] = rail;
  if (tanks.aim[slot] === Aim.tank) missiles.target[row] = tanks.target[slot];
  // Only the line from the hull's centre is known to reach the building.
  if (tanks.aim[slot] === Aim.building) {
    missiles.quarry[row] = UNGUIDED;
    return;
  }
  const offsetX = -alongY * <f32>rail * RAIL * tanks.radius[slot];
  const offsetY = alongX * <f32>rail * RAIL * tanks.radius[slot];

  // The hull's centre may see a target that a rail does not. Then the seeker leaves from the other, or from the centre.
  const side: f32 = !isBlind(battle, slot, offsetX, offsetY) ? 1 : isBlind(battle, slot, -offsetX, -offsetY) ? 0 : -1;
  missiles.x[row] += side * offsetX;
  missiles.y[row] += side * offsetY;
}

function isBlind(battle: Battle, slot: i32, offsetX: f32, offsetY: f32): bool {
  const tanks = battle.tanks;
  const target = tanks.target[slot];
  if (target < 0) return false;
  const x = tanks.x[slot] + offsetX;
  return findBlocker(battle.ground, x, tanks.y[slot] + offsetY, tanks.x[target], tanks.y[target], false) !== CLEAR;
}
