// The enemy that a chaser or an evader goes by.

import { Battle } from "../../generated/layout";
import { lengthOf } from "../../math/geometry";
import { greater } from "../../math/lanes";
import { MARGIN } from "../../spatial/grid";
import { nearestEnemyBy } from "../../spatial/nearest";

/**
 * The nearest within `range`, or -1. It leaves that one's distance in `lastGaps`, which tells the next tick how far to
 * look. After a sort the figure is another tank's, and only a worse guess.
 */
export function findQuarry(battle: Battle, slot: i32, range: f32): i32 {
  const tanks = battle.tanks;
  const gaps = battle.lastGaps.at;
  const x = tanks.x[slot];
  const y = tanks.y[slot];
  const guess: f32 = gaps[slot] > 0 ? gaps[slot] + 2 * tanks.maxStep + MARGIN : 0;
  const quarry = inline.always(nearestEnemyBy(battle.tankGrid, x, y, tanks.team[slot], greater(range, 0), guess));
  gaps[slot] = quarry < 0 ? 0 : lengthOf(tanks.x[quarry] - x, tanks.y[quarry] - y);
  return quarry;
}
