// A long view mostly looks where no enemy is, and casting shadows there shows nothing. So its first wedges (wedges.ts) are
// narrowed to the boxes of the quadtree that have enemies in range. That halves the cost of long sight all round, and takes
// up to a third off that of a cone of 120°.
import { EnemySlopes, Grid, Query } from "../generated/layout";
import {
  add,
  and,
  andNot,
  any,
  atMost,
  below,
  bitsOf,
  choose,
  div,
  max,
  min,
  mul,
  or,
  splat,
  sub,
  swapNeighbours,
} from "../math/lanes";
import { MARGIN } from "./grid";
import { gapsToBoxes, lackEnemies, rootOf } from "./quadtree";
import { addWedge } from "./wedges";

/** A box is taken whole once it is no larger than this share of its distance. */
const SMALL: f32 = 0.5;

/** For the wedges of a cone that has just been opened, on a grid that has its tree. */
export function narrowToEnemies(grid: Grid, query: Query): void {
  const wedges = query.wedges;
  const slopes = query.enemySlopes;
  slopes.low.setLanes(0, splat(1));
  slopes.high.setLanes(0, splat(-1));
  slopes.coneLow.setLanes(0, splat(1));
  slopes.coneHigh.setLanes(0, splat(-1));
  for (let wedge = 0; wedge < wedges.end; wedge++) {
    slopes.coneLow[wedges.quadrant[wedge]] = wedges.low[wedge];
    slopes.coneHigh[wedges.quadrant[wedge]] = wedges.high[wedge];
  }
  coverNode(grid, query, rootOf(grid));
  wedges.end = 0;
  for (let quadrant = 0; quadrant < 4; quadrant++) {
    if (slopes.low[quadrant] <= slopes.high[quadrant])
      addWedge(wedges, quadrant, slopes.low[quadrant], slopes.high[quadrant]);
  }
}

/** Widens the slopes to all of a node's children that have enemies in range. */
function coverNode(grid: Grid, query: Query, node: i32): void {
  const tree = grid.tree;
  const left = sub(tree.left.lanes(node), splat(query.x));
  const right = sub(tree.right.lanes(node), splat(query.x));
  const top = sub(tree.top.lanes(node), splat(query.y));
  const bottom = sub(tree.bottom.lanes(node), splat(query.y));
  const gaps = gapsToBoxes(left, right, top, bottom);
  const size = max(sub(right, left), sub(bottom, top));
  const small = bitsOf(atMost(mul(size, size), mul(gaps, splat(SMALL * SMALL))));
  const matters = andNot(atMost(gaps, splat(query.bound)), lackEnemies(grid, node, query.team));
  for (let lanes = bitsOf(matters); lanes !== 0; lanes &= lanes - 1) {
    const child = node + ctz(lanes);
    const box = f32x4(tree.left[child], tree.right[child], tree.top[child], tree.bottom[child]);
    const sides = add(sub(box, f32x4(query.x, query.x, query.y, query.y)), f32x4(-MARGIN, MARGIN, -MARGIN, MARGIN));
    const isWhole = (small & lanes & -lanes) !== 0 || tree.below[child] < 0;
    if (!inline.always(coverBox(query.enemySlopes, sides, isWhole))) coverNode(grid, query, tree.below[child]);
  }
}

/**
 * Tells whether the slopes hold a box, which is given by the offsets of its left, right, top and bottom. With `mayWiden` they
 * are made to. Each lane is a quadrant.
 */
function coverBox(slopes: EnemySlopes, sides: v128, mayWiden: bool): bool {
  const signs = f32x4(1, -1, 1, -1);
  const near = max(mul(sides, signs), splat(1e-9));
  const far = mul(swapNeighbours(sides), signs);
  const lowSide = v128.shuffle<i32>(sides, sides, 2, 2, 0, 0);
  const highSide = v128.shuffle<i32>(sides, sides, 3, 3, 1, 1);
  const low = max(div(lowSide, choose(below(lowSide, splat(0)), near, far)), slopes.coneLow.lanes(0));
  const high = min(div(highSide, choose(below(splat(0), highSide), near, far)), slopes.coneHigh.lanes(0));
  const meets = and(below(splat(0), far), atMost(low, high));
  const lowers = and(meets, below(low, slopes.low.lanes(0)));
  const raises = and(meets, below(slopes.high.lanes(0), high));
  if (!mayWiden) return !any(or(lowers, raises));
  slopes.low.setLanes(0, choose(lowers, low, slopes.low.lanes(0)));
  slopes.high.setLanes(0, choose(raises, high, slopes.high.lanes(0)));
  return true;
}
