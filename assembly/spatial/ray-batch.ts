// A block's rays, four at a time: which of them may touch something that stops sight. Nearly all surely do not.
// The work is in two short passes, as a processor overlaps the rounds of a short loop but not of a long one.

import { listLanes } from "../core/lists";
import { Column } from "../core/table";
import { BLOCK, Ground, RayBatch } from "../generated/layout";
import {
  add,
  and,
  any,
  atMost,
  below,
  choose,
  div,
  equalInts,
  first,
  firstLanes,
  joinedInEach,
  lane0,
  lane1,
  lane2,
  lane3,
  magnitude,
  max,
  min,
  mul,
  or,
  reduceMax,
  signOf,
  splat,
  splatInts,
  sub,
  toInts,
  wholeParts,
} from "../math/lanes";
import { CLEAR, findBlocker } from "./rays";
import { CELL_EPSILON, MAX_SPAN, powersOfTwo } from "./strips";

/** A ray that rises less than this, in cells, is taken to rise this much, which is well within CELL_EPSILON. */
const LEVEL: f32 = 1.0 / 4096;

/** Rays are told apart by the squares that they start and end in, this many to a cell's side. */
export const SQUARES: f32 = 4;

/** Added to a ray's entry in the list: it stands for every ray between its two squares. */
export const WIDE = BLOCK;

/**
 * The first `count` entries of the `queue` each name a lane, and so a ray from row `first + lane` of the two
 * columns to `toX` and `toY`. This keeps only those that may be blocked, and gives their number.
 */
export function cullClearRays(
  ground: Ground,
  xs: Column<f32>,
  ys: Column<f32>,
  first: i32,
  count: i32,
  rays: RayBatch,
): i32 {
  if (count === 0) return 0;
  rays.queue.setLanes(count, rays.queue.splat(0));
  fitToStrips(ground, xs, ys, first, count, rays);
  return readStrips(ground, count, rays);
}

/** A coordinate in cells from the map's border; for a wide ray, that of its square's middle. */
function inCells(value: v128, perCell: v128, isWide: v128): v128 {
  const cells = mul(value, perCell);
  const middle = mul(add(f32x4.floor(mul(cells, splat(SQUARES))), splat(0.5)), splat(1 / SQUARES));
  return add(choose(isWide, middle, cells), splat(1));
}

/** Measures each ray in cells, from the top left of its first row in the strip that holds it. */
function fitToStrips(ground: Ground, xs: Column<f32>, ys: Column<f32>, first: i32, count: i32, rays: RayBatch): void {
  const perCell = splat(ground.perCell);
  const one = splat(1);
  const rightEdge = splat(<f32>(ground.columns + 1));
  const bottomEdge = splat(<f32>(ground.rows + 1));
  const stripRows = splatInts(ground.stripRows);
  for (let lane = 0; lane < count; lane += 4) {
    const entry = rays.queue.lanes(lane);
    const isWide = i32x4.ge_s(entry, splatInts(WIDE));
    const named = and(entry, splatInts(WIDE - 1));
    const ax = inCells(xs.gather(i32x4.add(named, splatInts(first))), perCell, isWide);
    const ay = inCells(ys.gather(i32x4.add(named, splatInts(first))), perCell, isWide);
    const bx = inCells(rays.toX.gather(named), perCell, isWide);
    const by = inCells(rays.toY.gather(named), perCell, isWide);
    const margin = add(splat(CELL_EPSILON), and(isWide, splat(0.5 / SQUARES)));
    const overhang = add(margin, splat(0.5));

    // A ray that is too long for a strip, or that leaves the map, is kept, and here covers no rows.
    const isInside = and(below(one, min(bx, by)), and(below(bx, rightEdge), below(by, bottomEdge)));
    const fits = and(isInside, atMost(max(magnitude(sub(bx, ax)), magnitude(sub(by, ay))), splat(MAX_SPAN)));
    const left = sub(min(ax, bx), margin);
    const strip = i32x4.shr_s(wholeParts(left), 3);
    const firstRow = f32x4.floor(sub(min(ay, by), margin));
    rays.word.setLanes(lane, and(i32x4.add(i32x4.mul(strip, stripRows), toInts(firstRow)), fits));
    rays.rows.setLanes(lane, and(add(f32x4.floor(sub(add(max(ay, by), margin), firstRow)), one), fits));

    // In a row the ray covers the columns within `half` of where it crosses the row's middle. The rounding that turns
    // them into bits is to the nearest, so the low side has half a cell taken off and the high side half a cell added.
    const origin = f32x4.convert_i32x4_s(i32x4.shl(strip, 3));
    const slope = div(sub(bx, ax), v128.or(max(magnitude(sub(by, ay)), splat(LEVEL)), signOf(sub(by, ay))));
    const half = add(mul(magnitude(slope), overhang), overhang);
    rays.middle.setLanes(lane, add(sub(ax, origin), mul(slope, add(sub(firstRow, ay), splat(0.5)))));
    rays.slope.setLanes(lane, slope);
    rays.half.setLanes(lane, half);
    rays.low.setLanes(lane, sub(sub(left, origin), splat(0.5)));
    rays.high.setLanes(lane, add(sub(max(ax, bx), origin), overhang));
  }
}

/** The bits that one ray covers in the four rows `down`; each other argument has that ray's value in all lanes. */
function covered(down: v128, rows: v128, middle: v128, slope: v128, half: v128, low: v128, high: v128): v128 {
  const crossing = add(middle, mul(slope, down));
  const bits = sub(powersOfTwo(min(add(crossing, half), high)), powersOfTwo(max(sub(crossing, half), low)));
  return and(i32x4.trunc_sat_f32x4_s(bits), below(down, rows));
}

function readStrips(ground: Ground, count: i32, rays: RayBatch): i32 {
  const strips = ground.opaque.at;
  let kept = 0;
  for (let lane = 0; lane < count; lane += 4) {
    const rows = rays.rows.lanes(lane);
    const middle = rays.middle.lanes(lane);
    const slope = rays.slope.lanes(lane);
    const half = rays.half.lanes(lane);
    const low = rays.low.lanes(lane);
    const high = rays.high.lanes(lane);
    const words = rays.word.lanes(lane);
    const tallest = <i32>reduceMax(rows);
    let down = f32x4(0, 1, 2, 3);
    let hits0 = splat(0);
    let hits1 = hits0;
    let hits2 = hits0;
    let hits3 = hits0;
    let row = 0;
    do {
      const bits0 = covered(down, lane0(rows), lane0(middle), lane0(slope), lane0(half), lane0(low), lane0(high));
      hits0 = or(hits0, and(bits0, strips.lanes(i32x4.extract_lane(words, 0) + row)));
      const bits1 = covered(down, lane1(rows), lane1(middle), lane1(slope), lane1(half), lane1(low), lane1(high));
      hits1 = or(hits1, and(bits1, strips.lanes(i32x4.extract_lane(words, 1) + row)));
      const bits2 = covered(down, lane2(rows), lane2(middle), lane2(slope), lane2(half), lane2(low), lane2(high));
      hits2 = or(hits2, and(bits2, strips.lanes(i32x4.extract_lane(words, 2) + row)));
      const bits3 = covered(down, lane3(rows), lane3(middle), lane3(slope), lane3(half), lane3(low), lane3(high));
      hits3 = or(hits3, and(bits3, strips.lanes(i32x4.extract_lane(words, 3) + row)));
      down = add(down, splat(4));
      row += 4;
    } while (row < tallest);
    const mayHit = or(
      i32x4.ne(inline.always(joinedInEach(hits0, hits1, hits2, hits3)), splatInts(0)),
      equalInts(rows, 0),
    );
    kept = inline.always(listLanes(rays.kept, kept, lane, and(mayHit, firstLanes(count - lane))));
  }
  for (let index = 0; index < kept; index++) rays.queue[index] = rays.queue[rays.kept[index]];
  return kept;
}

/** Whether a wall hides the end of one of the rays that `cullClearRays` has just kept, which starts at that point and is not wide. */
export function isBlocked(ground: Ground, index: i32, x: f32, y: f32, rays: RayBatch): bool {
  const lane = rays.queue[index];
  return (
    inline.always(isSurelyBlocked(ground, index, rays)) ||
    findBlocker(ground, x, y, rays.toX[lane], rays.toY[lane], false) !== CLEAR
  );
}

/**
 * Whether such a ray meets a wall by more than CELL_EPSILON. Most
 * that meet one do, and need no exact arithmetic, which would make a policy's tick among walls 11% longer.
 */
function isSurelyBlocked(ground: Ground, index: i32, rays: RayBatch): bool {
  const ray = rays.kept[index];
  const slope = rays.slope.splat(ray);
  const inset = splat(2 * CELL_EPSILON);
  const half = sub(rays.half.splat(ray), mul(add(magnitude(slope), splat(1)), inset));
  const low = add(rays.low.splat(ray), inset);
  const high = sub(rays.high.splat(ray), inset);
  for (let row = 0, down = f32x4(0, 1, 2, 3); first(down) < rays.rows[ray]; row += 4, down = add(down, splat(4))) {
    const crossing = add(rays.middle.splat(ray), mul(slope, down));
    const from = max(sub(crossing, half), low);
    const to = min(add(crossing, half), high);
    // The two sides are half a cell farther out than the ray.
    const isCrossed = and(atMost(add(from, splat(1)), to), below(down, rays.rows.splat(ray)));
    const bits = and(i32x4.trunc_sat_f32x4_s(sub(powersOfTwo(to), powersOfTwo(from))), isCrossed);
    if (any(and(bits, ground.opaque.at.lanes(rays.word[ray] + row)))) return true;
  }
  return false;
}
