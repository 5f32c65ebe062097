// When the built-in gun pulls its triggers.
import { Aim, Battle } from "../../generated/layout";
import { directionOf } from "../../math/angles";
import { lengthSquared } from "../../math/geometry";
import { BUILDING_RADIUS } from "../../spatial/buildings";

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
