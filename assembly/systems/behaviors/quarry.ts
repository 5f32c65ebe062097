// The enemy that a chaser or an evader goes by. Its last distance, in `lastGaps`, tells how far to look for it. After a
// sort that figure is another tank's, and only a worse guess. It takes a tenth off a tick of chasers and evaders.

import { Battle, Steering } from "../../generated/layout";
import { lengthSquared } from "../../math/geometry";
import { greater } from "../../math/lanes";
import { MARGIN } from "../../spatial/grid";
import { nearestEnemy, nearestIfWithin } from "../../spatial/nearest";

/** Tries the guess of that many tanks in `alone`. In a loop of their own, the searches need not wait for one another. */
export function findQuarries(battle: Battle, first: i32, count: i32, steering: Steering): void {
  const tanks = battle.tanks;
  const leeway = tanks.maxStep * 2 + MARGIN;
  for (let index = 0; index < count; index++) {
    const slot = first + steering.alone[index];
    const gap = battle.lastGaps.at[slot];
    steering.quarry[slot - first] =
      gap > 0
        ? inline.always(nearestIfWithin(battle.tankGrid, tanks.x[slot], tanks.y[slot], tanks.team[slot], gap + leeway))
        : -1;
  }
}

/** The nearest within `range`, or -1. It leaves that one's distance in `lastGaps`. */
export function quarryOf(battle: Battle, slot: i32, lane: i32, range: f32, steering: Steering): i32 {
  const tanks = battle.tanks;
  const x = tanks.x[slot];
  const y = tanks.y[slot];
  range = greater(range, 0);
  let quarry = steering.quarry[lane];
  if (quarry < 0) quarry = nearestEnemy(battle.tankGrid, x, y, tanks.team[slot], range);
  const gapSquared: f32 = quarry < 0 ? 0 : lengthSquared(tanks.x[quarry] - x, tanks.y[quarry] - y);
  battle.lastGaps.at[slot] = sqrt<f32>(gapSquared);
  return gapSquared <= range * range ? quarry : -1;
}
