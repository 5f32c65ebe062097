// Finds the enemies that may be visible from a point, at a cost that follows what is visible and not what is in range.
// The view is a list of open wedges (wedges.ts), which move outward a slab at a time. In each slab a wedge reports the
// enemies in it, and then loses the shadows of the slab's walls and hulls. It ends when no wedge is left.
//
//     \         /###/   /      slab 2: two wedges are left
//      \       ####    /       slab 1: a wall splits the wedge
//        \           /         slab 0
//              T
//
// Shadows are a little too narrow, so this rules out nothing that a ray would not, and a ray has the last word.

import { listValues } from "../core/lists";
import { Battle, BLOCK, Gaze, Grid, ThreadScratch } from "../generated/layout";
import {
  add,
  and,
  andNot,
  atMost,
  below,
  bitsOf,
  div,
  firstLanes,
  greater,
  lesser,
  max,
  min,
  mul,
  root,
  splat,
  splatInts,
  squared,
  sub,
} from "../math/lanes";
import { columnAt, rowAt } from "./cells";
import { inWholeCone } from "./cone";
import { binsOfBox, MARGIN, onTeam, runEnd, runStart, slotsOf } from "./grid";
import { cutWalls, SLAB } from "./wall-shadows";
import { addWedge, cutShadow, isAlongY, openCone, signOfQuadrant } from "./wedges";

/** Is given an entry of the tanks' grid, perhaps more than once, and may lower the gaze's `bound`. */
export type Sighted = (battle: Battle, entry: i32, scratch: ThreadScratch) => void;

/** Where hulls count and are small beside a cell, a slab is taken in slices of about this many radii. */
const SLICE_RADII: f32 = 12;
const MOST_SLICES = 16;

/** More than rounding can shift a hull's shadow at the longest range, in units. */
const HULL_SLACK: f32 = 0.002;

/** Reports each enemy in the gaze's cone and bounds that is not surely hidden, the nearer slabs first. */
export function castShadowsOutward(battle: Battle, scratch: ThreadScratch, sighted: Sighted): void {
  const gaze = scratch.gaze;
  const wedges = gaze.wedges;
  const slabDepth = <f32>(SLAB * battle.ground.cellSize);
  const slices =
    gaze.amongHulls < 0 ? 1 : min(<i32>(slabDepth / (SLICE_RADII * battle.tanks.maxRadius)) + 1, MOST_SLICES);
  openCone(wedges, gaze.cone.lanes(0));
  for (let slab = 0, first = 0; wedges.end > first; slab++) {
    for (let slice = 0; slice < slices; slice++) {
      const end = wedges.end;
      const next = BLOCK - first;
      wedges.end = next;
      for (let wedge = first; wedge < end; wedge++) {
        wedges.first = wedges.end;
        wedges.limit = next + BLOCK - (end - 1 - wedge);
        inline.always(advance(battle, wedge, slab, slice, slices, scratch, sighted));
      }
      first = next;
    }
  }
}

/** Takes a wedge through one slice, and lists what is left of it. */
function advance(
  battle: Battle,
  wedge: i32,
  slab: i32,
  slice: i32,
  slices: i32,
  scratch: ThreadScratch,
  sighted: Sighted,
): void {
  const ground = battle.ground;
  const gaze = scratch.gaze;
  const wedges = gaze.wedges;
  const quadrant = wedges.quadrant[wedge];
  const low = wedges.low[wedge];
  const high = wedges.high[wedge];
  const sign = signOfQuadrant(quadrant);
  const alongY = isAlongY(quadrant);

  // Slabs start at the back of the viewer's own cell.
  const size = <f32>ground.cellSize;
  const backEdge = (alongY ? rowAt(ground, gaze.y) : columnAt(ground, gaze.x)) + (quadrant & 1);
  const back = <f32>sign * (<f32>backEdge * size - (alongY ? gaze.y : gaze.x));
  const sliceDepth = (<f32>SLAB * size) / <f32>slices;
  const step = slab * slices + slice;
  const near: f32 = step === 0 ? 0 : greater(back + <f32>step * sliceDepth, 0);
  const far = back + <f32>(step + 1) * sliceDepth;
  if (near * near > gaze.bound) return;

  inline.always(addWedge(wedges, quadrant, low, high));
  const widest = greater(-low, high);
  const mayHaveEnemy = far * far * (<f32>1.001 + widest * widest) + MARGIN >= gaze.least;
  if (mayHaveEnemy) reportEnemies(battle, wedge, near, far, scratch, sighted);
  if (gaze.amongHulls >= 0) cutHulls(battle, gaze, wedge, near, far);
  if (slice < slices - 1 || wedges.end === wedges.first) return;

  const farEdge = backEdge + sign * SLAB * (slab + 1);
  if (farEdge < 0 || farEdge > (alongY ? ground.rows : ground.columns)) wedges.end = wedges.first;
  else if (ground.hasObstacles) inline.always(cutWalls(ground, gaze, wedge, sign > 0 ? farEdge - SLAB : farEdge, far));
}

/** The bins that hold a wedge between two depths, and so much more on each side. */
function binsOfSlice(grid: Grid, gaze: Gaze, wedge: i32, near: f32, far: f32, beside: f32): v128 {
  const quadrant = gaze.wedges.quadrant[wedge];
  const low = gaze.wedges.low[wedge];
  const high = gaze.wedges.high[wedge];
  const toLow = beside - lesser(low * near, low * far);
  const toHigh = beside + greater(high * near, high * far);
  let reaches = quadrant & 1 ? f32x4(far, -near, toLow, toHigh) : f32x4(-near, far, toLow, toHigh);
  if (isAlongY(quadrant)) reaches = v128.shuffle<i32>(reaches, reaches, 2, 3, 0, 1);
  return inline.always(binsOfBox(grid, gaze.x, gaze.y, add(reaches, splat(2 * MARGIN))));
}

function reportEnemies(
  battle: Battle,
  wedge: i32,
  near: f32,
  far: f32,
  scratch: ThreadScratch,
  sighted: Sighted,
): void {
  const grid = battle.tankGrid;
  const gaze = scratch.gaze;
  const wedges = gaze.wedges;
  const quadrant = wedges.quadrant[wedge];
  const box = inline.always(binsOfSlice(grid, gaze, wedge, near, far, 0));
  for (let row = i32x4.extract_lane(box, 2); row <= i32x4.extract_lane(box, 3); row++) {
    const end = runEnd(grid, row, i32x4.extract_lane(box, 1));
    for (let entry = runStart(grid, row, i32x4.extract_lane(box, 0)); entry < end; entry += 4) {
      const dx = sub(grid.x.lanes(entry), splat(gaze.x));
      const dy = sub(grid.y.lanes(entry), splat(gaze.y));
      const depth = mul(isAlongY(quadrant) ? dy : dx, splat(<f32>signOfQuadrant(quadrant)));
      const side = isAlongY(quadrant) ? dx : dy;
      const offside = max(
        sub(mul(depth, wedges.low.splat(wedge)), side),
        sub(side, mul(depth, wedges.high.splat(wedge))),
      );
      const isInSlice = and(and(atMost(splat(near), depth), atMost(depth, splat(far))), atMost(offside, splat(MARGIN)));
      const isInView = and(atMost(squared(dx, dy), splat(gaze.bound)), inWholeCone(gaze.cone.lanes(0), dx, dy));
      const isEnemy = andNot(firstLanes(end - entry), onTeam(grid.tag.lanes(entry), splatInts(gaze.team)));
      for (let lanes = bitsOf(and(and(isInSlice, isInView), isEnemy)); lanes !== 0; lanes &= lanes - 1)
        sighted(battle, entry + ctz(lanes), scratch);
    }
  }
}

/** A hull casts its shadow, which lies between the two tangents to it, once it is wholly nearer than `far`. */
function cutHulls(battle: Battle, gaze: Gaze, wedge: i32, near: f32, far: f32): void {
  const tanks = battle.tanks;
  const grid = battle.tankGrid;
  const wedges = gaze.wedges;
  const widest = tanks.maxRadius;
  const from = greater(near - widest, 1.1 * widest);
  const to = far - widest;
  const box = inline.always(binsOfSlice(grid, gaze, wedge, from, to, 1.5 * widest));
  const alongY = isAlongY(wedges.quadrant[wedge]);
  const depths = alongY ? grid.y : grid.x;
  const sides = alongY ? grid.x : grid.y;
  const ownDepth = splat(alongY ? gaze.y : gaze.x);
  const ownSide = splat(alongY ? gaze.x : gaze.y);
  const sign = splat(<f32>signOfQuadrant(wedges.quadrant[wedge]));
  let listed = 0;
  for (let row = i32x4.extract_lane(box, 2); row <= i32x4.extract_lane(box, 3); row++) {
    const end = runEnd(grid, row, i32x4.extract_lane(box, 1));
    let entry = runStart(grid, row, i32x4.extract_lane(box, 0));
    do {
      const depth = mul(sub(depths.lanes(entry), ownDepth), sign);
      const side = sub(sides.lanes(entry), ownSide);
      const whole = tanks.mixedRadii ? tanks.radius.gather(slotsOf(grid.tag.lanes(entry))) : splat(widest);
      const radius = sub(mul(whole, splat(0.999)), splat(HULL_SLACK));
      const clearance = sub(mul(depth, depth), mul(radius, radius));
      const spread = mul(radius, root(add(clearance, mul(side, side))));
      const low = div(sub(mul(depth, side), spread), clearance);
      const high = div(add(mul(depth, side), spread), clearance);
      const isInSlice = and(below(splat(from), depth), atMost(depth, splat(to)));
      const shades = and(isInSlice, and(below(low, wedges.high.splat(wedge)), below(wedges.low.splat(wedge), high)));
      inline.always(listValues<f32>(gaze.shadowLow, listed, low, shades));
      listed = min(inline.always(listValues<f32>(gaze.shadowHigh, listed, high, shades)), BLOCK - 4);
      entry += 4;
    } while (entry < end);
  }
  for (let index = 0; index < listed; index++)
    inline.always(cutShadow(wedges, gaze.shadowLow[index], gaze.shadowHigh[index]));
}
