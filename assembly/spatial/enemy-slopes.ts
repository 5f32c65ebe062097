// A view that is wider than a half turn mostly looks where no enemy is, and casting shadows there shows nothing. So its
// first wedges (wedges.ts) are narrowed to the boxes of the quadtree that have enemies in range. Each lane is a quadrant.
import { Grid, Query } from "../generated/layout";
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
  equalInts,
  max,
  min,
  mul,
  or,
  splat,
  splatInts,
  squared,
  sub,
  swapNeighbours,
} from "../math/lanes";
import { MARGIN } from "./grid";
import { addWedge } from "./wedges";

/** A box is taken whole once it is no larger than this share of its distance. */
const SMALL: f32 = 0.7;

/** For the wedges of a cone that has just been opened, on a grid that has its tree. */
export function narrowToEnemies(grid: Grid, query: Query): void {
  const wedges = query.wedges;
  const slopes = query.enemySlopes;
  slopes.low.setLanes(0, splat(1));
  slopes.high.setLanes(0, splat(-1));
  coverNode(grid, query, grid.tree.count - 4);
  const opened = wedges.end;
  wedges.end = 0;
  for (let wedge = 0; wedge < opened; wedge++) {
    const quadrant = wedges.quadrant[wedge];
    const low = max<f32>(wedges.low[wedge], slopes.low[quadrant]);
    const high = min<f32>(wedges.high[wedge], slopes.high[quadrant]);
    if (low <= high) addWedge(wedges, quadrant, low, high);
  }
}

function coverNode(grid: Grid, query: Query, node: i32): void {
  const tree = grid.tree;
  const slopes = query.enemySlopes;
  const left = sub(tree.left.lanes(node), splat(query.x));
  const right = sub(tree.right.lanes(node), splat(query.x));
  const top = sub(tree.top.lanes(node), splat(query.y));
  const bottom = sub(tree.bottom.lanes(node), splat(query.y));
  const gaps = squared(min(max(left, splat(0)), right), min(max(top, splat(0)), bottom));
  const isFriendly = equalInts(and(tree.teams.lanes(node), splatInts(~(1 << query.team))), 0);
  const size = max(sub(right, left), sub(bottom, top));
  const whole = bitsOf(or(atMost(mul(size, size), mul(gaps, splat(SMALL * SMALL))), tree.below.lanes(node)));
  for (let lanes = bitsOf(andNot(atMost(gaps, splat(query.bound)), isFriendly)); lanes !== 0; lanes &= lanes - 1) {
    const child = node + ctz(lanes);
    const sides = add(
      sub(
        f32x4(tree.left[child], tree.right[child], tree.top[child], tree.bottom[child]),
        f32x4(query.x, query.x, query.y, query.y),
      ),
      f32x4(-MARGIN, MARGIN, -MARGIN, MARGIN),
    );
    const near = max(mul(sides, f32x4(1, -1, 1, -1)), splat(1e-9));
    const far = mul(swapNeighbours(sides), f32x4(1, -1, 1, -1));
    const lowSide = v128.shuffle<i32>(sides, sides, 2, 2, 0, 0);
    const highSide = v128.shuffle<i32>(sides, sides, 3, 3, 1, 1);
    const low = max(div(lowSide, choose(below(lowSide, splat(0)), near, far)), splat(-1));
    const high = min(div(highSide, choose(below(splat(0), highSide), near, far)), splat(1));
    const meets = and(below(splat(0), far), atMost(low, high));
    const widens = and(meets, or(below(low, slopes.low.lanes(0)), below(slopes.high.lanes(0), high)));
    if (!any(widens)) continue;
    if (whole & lanes & -lanes) {
      slopes.low.setLanes(0, choose(meets, min(low, slopes.low.lanes(0)), slopes.low.lanes(0)));
      slopes.high.setLanes(0, choose(meets, max(high, slopes.high.lanes(0)), slopes.high.lanes(0)));
    } else coverNode(grid, query, tree.below[child]);
  }
}
