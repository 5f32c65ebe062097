// The shadows of hulls, for shadowcasting.ts.
import { listValues } from "../core/lists";
import { Battle, BLOCK, Query } from "../generated/layout";
import { add, and, atMost, below, div, greater, min, mul, root, splat, sub } from "../math/lanes";
import { runEnd, runStart, slotsOf } from "./grid";
import { binsOfSlice, cutShadow, isAlongY, signOfQuadrant } from "./wedges";

/** More than rounding can shift a hull's shadow at the longest range, in units and as a share of its radius. */
const HULL_EPSILON: f32 = 0.002;
const HULL_SHARE: f32 = 0.001;

/** In radii: a hull that is less deep than this has no sound tangents, and one this far beside a wedge can't shade it. */
const LEAST_DEPTH: f32 = 1.1;
const MOST_BESIDE: f32 = 1.5;

/** A hull casts its shadow, which lies between the two tangents to it, once it is wholly nearer than `far`. */
export function cutHulls(battle: Battle, query: Query, wedge: i32, near: f32, far: f32): void {
  const tanks = battle.tanks;
  const grid = battle.tankGrid;
  const wedges = query.wedges;
  const widest = tanks.maxRadius;
  const from = greater(near - widest, LEAST_DEPTH * widest);
  const to = far - widest;
  const box = inline.always(binsOfSlice(grid, query, wedge, from, to, MOST_BESIDE * widest));
  const alongY = isAlongY(wedges.quadrant[wedge]);
  const depths = alongY ? grid.y : grid.x;
  const sides = alongY ? grid.x : grid.y;
  const ownDepth = splat(alongY ? query.y : query.x);
  const ownSide = splat(alongY ? query.x : query.y);
  const sign = splat(<f32>signOfQuadrant(wedges.quadrant[wedge]));
  // To leave one out is safe, as when the list is full.
  let listed = 0;
  for (let row = i32x4.extract_lane(box, 2); row <= i32x4.extract_lane(box, 3); row++) {
    const end = runEnd(grid, row, i32x4.extract_lane(box, 1));
    let entry = runStart(grid, row, i32x4.extract_lane(box, 0));
    do {
      const depth = mul(sub(depths.lanes(entry), ownDepth), sign);
      const side = sub(sides.lanes(entry), ownSide);
      const whole = tanks.mixedRadii ? tanks.radius.gather(slotsOf(grid.tag.lanes(entry))) : splat(widest);
      const radius = sub(mul(whole, splat(1 - HULL_SHARE)), splat(HULL_EPSILON));
      const clearance = sub(mul(depth, depth), mul(radius, radius));
      const spread = mul(radius, root(add(clearance, mul(side, side))));
      const low = div(sub(mul(depth, side), spread), clearance);
      const high = div(add(mul(depth, side), spread), clearance);
      const isInSlice = and(below(splat(from), depth), atMost(depth, splat(to)));
      const shades = and(isInSlice, and(below(low, wedges.high.splat(wedge)), below(wedges.low.splat(wedge), high)));
      inline.always(listValues<f32>(query.shadowLow, listed, low, shades));
      listed = min(inline.always(listValues<f32>(query.shadowHigh, listed, high, shades)), BLOCK - 4);
      entry += 4;
    } while (entry < end);
  }
  for (let index = 0; index < listed; index++)
    inline.always(cutShadow(wedges, query.shadowLow[index], query.shadowHigh[index]));
}
