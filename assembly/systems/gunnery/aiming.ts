// When the built-in gun pulls its triggers.
import { Aim, Battle } from "../../generated/layout";
import { cosine, directionOf, sine } from "../../math/angles";
import { lengthSquared } from "../../math/geometry";
import { isShielded, reaches } from "../../rules/effect";
import { isClosing } from "../../rules/halting";
import { BUILDING_RADIUS } from "../../spatial/buildings";
import { CLEAR, findBlocker } from "../../spatial/rays";

/** Whether a tank attacks, and its barrel's line crosses the hull, or the building, at its aim point. */
export function isOnTarget(battle: Battle, slot: i32): bool {
  const tanks = battle.tanks;
  if (tanks.aim[slot] < Aim.tank) return false;
  let radius = BUILDING_RADIUS;
  if (tanks.aim[slot] === Aim.tank) radius = tanks.mixedRadii ? tanks.radius[tanks.target[slot]] : tanks.maxRadius;
  const dx = tanks.aimX[slot] - tanks.x[slot];
  const dy = tanks.aimY[slot] - tanks.y[slot];
  const along = directionOf(tanks.barrel[slot]);
  const alongX = f32x4.extract_lane(along, 0);
  const alongY = f32x4.extract_lane(along, 1);
  const isAhead = dx * alongX + dy * alongY > 0 && abs<f32>(dx * alongY - dy * alongX) <= radius;
  return isAhead || lengthSquared(dx, dy) <= radius * radius;
}

/** For a shell or seeker of a tank that is on target. */
export function isWorthFiring(battle: Battle, slot: i32, weapon: i32): bool {
  const tanks = battle.tanks;
  if (tanks.aim[slot] === Aim.building) return reachesWall(battle, slot, battle.weapons.reach[weapon]);
  const target = tanks.target[slot];
  // A hit that is absorbed wastes ammunition, and turns the target's armour to a tank that is going round it.
  if (isShielded(battle, slot, target) && (battle.weapons.ammo[weapon] >= 0 || isClosing(battle, slot))) return false;
  return reaches(battle, weapon, slot, target, 0);
}

function reachesWall(battle: Battle, slot: i32, reach: f32): bool {
  const tanks = battle.tanks;
  const x = tanks.x[slot];
  const y = tanks.y[slot];
  if (lengthSquared(tanks.aimX[slot] - x, tanks.aimY[slot] - y) <= reach * reach) return true;
  const angle = tanks.barrel[slot];
  return findBlocker(battle.ground, x, y, x + reach * cosine(angle), y + reach * sine(angle), false) !== CLEAR;
}
