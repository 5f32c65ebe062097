// Finds the enemies that may be visible from a point, at a cost that follows what is visible and not what is in range.
// The view is a list of open wedges (wedges.ts), which move outward a step at a time. In each step a wedge reports the
// enemies in it, and then loses the shadows of the walls and hulls there. It ends when no wedge is left.
//
//     \         /###/   /      step 2: two wedges are left
//      \       ####    /       step 1: a wall splits the wedge
//        \           /         step 0
//              T
//
// Shadows are a little too narrow, so this rules out nothing that a ray would not, and a ray has the last word.

import { Battle, BLOCK, Query } from "../generated/layout";
import { lengthSquared } from "../math/geometry";
import {
  and,
  andNot,
  atMost,
  bitsOf,
  clamp,
  firstLanes,
  greater,
  max,
  mul,
  splat,
  splatInts,
  squared,
  sub,
} from "../math/lanes";
import { columnAt, rowAt } from "./cells";
import { inWholeCone } from "./cone";
import { narrowToEnemies } from "./enemy-slopes";
import { MARGIN, onTeam, runEnd, runStart, slotOf } from "./grid";
import { cutHulls } from "./hull-shadows";
import { hasTree } from "./quadtree";
import { cutWalls, SLAB } from "./wall-shadows";
import { addWedge, binsOfSlice, isAlongY, openCone, signOfQuadrant } from "./wedges";

/** Is given an enemy and its squared distance, perhaps more than once, and may lower the query's `bound`. */
export type Sighted = (battle: Battle, query: Query, slot: i32, gap: f32) => void;

/** A step is about as deep as this many rows of bins: several slabs where tanks are sparse, or a slice of one. */
const STEP_ROWS: f32 = 1.75;
const MOST_SLABS: f32 = 4;
const MOST_SLICES: f32 = 16;

/** More than rounding can take from a squared distance, as a share of it. */
const ROUNDING: f32 = 0.001;

/** Reports each enemy in the query's cone and bounds that is not surely hidden, step by step. */
export function shadowcast(battle: Battle, query: Query, sighted: Sighted): void {
  const wedges = query.wedges;
  const slabs = (STEP_ROWS * battle.ground.perCell) / (<f32>SLAB * battle.tankGrid.perHeight);
  const slices = query.amongHulls < 0 ? 1 : <i32>clamp<f32>(1 / slabs, 1, MOST_SLICES);
  const stride = <i32>clamp<f32>(nearest<f32>(slabs), 1, MOST_SLABS);
  openCone(wedges, query.cone.lanes(0));
  // Where the nearest enemy has not been sought, some are close by and all round.
  if (query.least > 0 && hasTree(battle.tankGrid)) narrowToEnemies(battle.tankGrid, query);
  for (let from = 0, first = 0; wedges.end > first; from += stride) {
    const end = wedges.end;
    const next = BLOCK - first;
    wedges.end = next;
    for (let wedge = first; wedge < end; wedge++) {
      wedges.first = wedges.end;
      wedges.limit = next + BLOCK - (end - 1 - wedge);
      inline.always(advance(battle, wedge, from, from + stride, slices, query, sighted));
    }
    first = next;
  }
}

/** Takes a wedge from one depth to another, both in slices of a slab, and lists what is left of it. */
function advance(battle: Battle, wedge: i32, from: i32, to: i32, slices: i32, query: Query, sighted: Sighted): void {
  const ground = battle.ground;
  const wedges = query.wedges;
  const quadrant = wedges.quadrant[wedge];
  const low = wedges.low[wedge];
  const high = wedges.high[wedge];
  const sign = signOfQuadrant(quadrant);
  const alongY = isAlongY(quadrant);

  // Slabs start at the back of the viewer's own cell.
  const size = <f32>ground.cellSize;
  const backEdge = (alongY ? rowAt(ground, query.y) : columnAt(ground, query.x)) + (quadrant & 1);
  const back = <f32>sign * (<f32>backEdge * size - (alongY ? query.y : query.x));
  const sliceDepth = (<f32>SLAB * size) / <f32>slices;
  const near: f32 = from === 0 ? 0 : greater(back + <f32>from * sliceDepth, 0);
  const far = back + <f32>to * sliceDepth;
  if (near * near > query.bound) return;

  inline.always(addWedge(wedges, quadrant, low, high));
  const widest = greater(-low, high);
  const mayHaveEnemy = far * far * (1 + ROUNDING + widest * widest) + MARGIN >= query.least;
  if (mayHaveEnemy) reportEnemies(battle, wedge, near, far, query, sighted);
  if (query.amongHulls >= 0) cutHulls(battle, query, wedge, near, far);
  for (let passed = from + 1; passed <= to && wedges.end > wedges.first; passed++) {
    if (slices > 1 && passed % slices !== 0) continue;
    const farEdge = backEdge + sign * SLAB * (slices > 1 ? passed / slices : passed);
    if (farEdge < 0 || farEdge > (alongY ? ground.rows : ground.columns)) wedges.end = wedges.first;
    else if (ground.hasObstacles) {
      inline.always(
        cutWalls(ground, query, wedge, sign > 0 ? farEdge - SLAB : farEdge, back + <f32>passed * sliceDepth),
      );
    }
  }
}

function reportEnemies(battle: Battle, wedge: i32, near: f32, far: f32, query: Query, sighted: Sighted): void {
  const grid = battle.tankGrid;
  const wedges = query.wedges;
  const quadrant = wedges.quadrant[wedge];
  const box = inline.always(binsOfSlice(grid, query, wedge, near, far, 0));
  for (let row = i32x4.extract_lane(box, 2); row <= i32x4.extract_lane(box, 3); row++) {
    const end = runEnd(grid, row, i32x4.extract_lane(box, 1));
    for (let entry = runStart(grid, row, i32x4.extract_lane(box, 0)); entry < end; entry += 4) {
      const dx = sub(grid.x.lanes(entry), splat(query.x));
      const dy = sub(grid.y.lanes(entry), splat(query.y));
      const depth = mul(isAlongY(quadrant) ? dy : dx, splat(<f32>signOfQuadrant(quadrant)));
      const side = isAlongY(quadrant) ? dx : dy;
      const offside = max(
        sub(mul(depth, wedges.low.splat(wedge)), side),
        sub(side, mul(depth, wedges.high.splat(wedge))),
      );
      const isInSlice = and(and(atMost(splat(near), depth), atMost(depth, splat(far))), atMost(offside, splat(MARGIN)));
      const isInView = and(atMost(squared(dx, dy), splat(query.bound)), inWholeCone(query.cone.lanes(0), dx, dy));
      const isEnemy = andNot(firstLanes(end - entry), onTeam(grid.tag.lanes(entry), splatInts(query.team)));
      for (let lanes = bitsOf(and(and(isInSlice, isInView), isEnemy)); lanes !== 0; lanes &= lanes - 1) {
        const at = entry + ctz(lanes);
        sighted(battle, query, slotOf(grid.tag[at]), lengthSquared(grid.x[at] - query.x, grid.y[at] - query.y));
      }
    }
  }
}
