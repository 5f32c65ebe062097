// A block's rays, four at a time: which of them may touch something that stops sight. Nearly all surely do not.
// The work is in two short passes, as a processor overlaps the rounds of a short loop but not of a long one.

import { listLanes } from "../core/lists";
import { Column } from "../core/table";
import { Desk, Ground } from "../generated/layout";
import {
  add,
  all,
  allInts,
  atMost,
  below,
  both,
  choose,
  div,
  either,
  equalInts,
  firstLanes,
  joinedInEach,
  lane0,
  lane1,
  lane2,
  lane3,
  least,
  magnitude,
  most,
  mostLane,
  mul,
  signOf,
  sub,
} from "../math/lanes";
import { MAX_SPAN, powersOfTwo, SLACK } from "./strips";

/** A ray that rises less than this, in cells, is taken to rise this much, which is well within the slack. */
const LEVEL: f32 = 1.0 / 4096;

/** Rays are told apart by the squares that they start and end in, this many to a cell's side. */
export const SQUARES: f32 = 4;

/** Added to a ray's entry in the list: it stands for every ray between its two squares. */
export const WIDE = 256;

/**
 * The first `count` entries of the desk's `leads` each name a lane, and so a ray from row `first + lane` of the two
 * columns to the desk's `toX` and `toY`. This keeps only those that may be blocked, and gives their number.
 */
export function keepDoubts(ground: Ground, xs: Column<f32>, ys: Column<f32>, first: i32, count: i32, desk: Desk): i32 {
  if (count === 0) return 0;
  desk.leads.setLanes(count, desk.leads.splat(0));
  fitToStrips(ground, xs, ys, first, count, desk);
  return readStrips(ground, count, desk);
}

/** A coordinate in cells from the map's border; for a wide ray, that of its square's middle. */
function inCells(value: v128, perCell: v128, isWide: v128): v128 {
  const cells = mul(value, perCell);
  const middle = mul(add(f32x4.floor(mul(cells, all(SQUARES))), all(0.5)), all(1 / SQUARES));
  return add(choose(isWide, middle, cells), all(1));
}

/** Measures each ray in cells, from the top left of its first row in the strip that holds it. */
function fitToStrips(ground: Ground, xs: Column<f32>, ys: Column<f32>, first: i32, count: i32, desk: Desk): void {
  const rays = desk.fitted;
  const perCell = all(ground.perCell);
  const one = all(1);
  const rightEdge = all(<f32>(ground.columns + 1));
  const bottomEdge = all(<f32>(ground.rows + 1));
  const stripRows = allInts(ground.stripRows);
  for (let lane = 0; lane < count; lane += 4) {
    const entry = desk.leads.lanes(lane);
    const isWide = i32x4.ge_s(entry, allInts(WIDE));
    const named = both(entry, allInts(WIDE - 1));
    const ax = inCells(xs.gather(i32x4.add(named, allInts(first))), perCell, isWide);
    const ay = inCells(ys.gather(i32x4.add(named, allInts(first))), perCell, isWide);
    const bx = inCells(desk.toX.gather(named), perCell, isWide);
    const by = inCells(desk.toY.gather(named), perCell, isWide);
    const slack = add(all(SLACK), both(isWide, all(0.5 / SQUARES)));
    const overhang = add(slack, all(0.5));

    // A ray that is too long for a strip, or that leaves the map, stays in doubt, and here covers no rows.
    const isInside = both(below(one, least(bx, by)), both(below(bx, rightEdge), below(by, bottomEdge)));
    const fits = both(isInside, atMost(most(magnitude(sub(bx, ax)), magnitude(sub(by, ay))), all(MAX_SPAN)));
    const left = sub(least(ax, bx), slack);
    const strip = i32x4.shr_s(i32x4.trunc_sat_f32x4_s(left), 3);
    const firstRow = f32x4.floor(sub(least(ay, by), slack));
    rays.word.setLanes(lane, both(i32x4.add(i32x4.mul(strip, stripRows), i32x4.trunc_sat_f32x4_s(firstRow)), fits));
    rays.rows.setLanes(lane, both(add(f32x4.floor(sub(add(most(ay, by), slack), firstRow)), one), fits));

    // In a row the ray covers the columns within `half` of where it crosses the row's middle. The rounding that turns
    // them into bits is to the nearest, so the low side has half a cell taken off and the high side half a cell added.
    const origin = f32x4.convert_i32x4_s(i32x4.shl(strip, 3));
    const slope = div(sub(bx, ax), v128.or(most(magnitude(sub(by, ay)), all(LEVEL)), signOf(sub(by, ay))));
    const half = add(mul(magnitude(slope), overhang), overhang);
    rays.middle.setLanes(lane, add(sub(ax, origin), mul(slope, add(sub(firstRow, ay), all(0.5)))));
    rays.slope.setLanes(lane, slope);
    rays.half.setLanes(lane, half);
    rays.low.setLanes(lane, sub(sub(left, origin), all(0.5)));
    rays.high.setLanes(lane, add(sub(most(ax, bx), origin), overhang));
  }
}

/** The bits that one ray covers in the four rows `down`; each other argument has that ray's value in all lanes. */
function covered(down: v128, rows: v128, middle: v128, slope: v128, half: v128, low: v128, high: v128): v128 {
  const crossing = add(middle, mul(slope, down));
  const bits = sub(powersOfTwo(least(add(crossing, half), high)), powersOfTwo(most(sub(crossing, half), low)));
  return both(i32x4.trunc_sat_f32x4_s(bits), below(down, rows));
}

function readStrips(ground: Ground, count: i32, desk: Desk): i32 {
  const rays = desk.fitted;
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
    const tallest = <i32>mostLane(rows);
    let down = f32x4(0, 1, 2, 3);
    let hits0 = all(0);
    let hits1 = hits0;
    let hits2 = hits0;
    let hits3 = hits0;
    let row = 0;
    do {
      const bits0 = covered(down, lane0(rows), lane0(middle), lane0(slope), lane0(half), lane0(low), lane0(high));
      hits0 = either(hits0, both(bits0, strips.lanes(i32x4.extract_lane(words, 0) + row)));
      const bits1 = covered(down, lane1(rows), lane1(middle), lane1(slope), lane1(half), lane1(low), lane1(high));
      hits1 = either(hits1, both(bits1, strips.lanes(i32x4.extract_lane(words, 1) + row)));
      const bits2 = covered(down, lane2(rows), lane2(middle), lane2(slope), lane2(half), lane2(low), lane2(high));
      hits2 = either(hits2, both(bits2, strips.lanes(i32x4.extract_lane(words, 2) + row)));
      const bits3 = covered(down, lane3(rows), lane3(middle), lane3(slope), lane3(half), lane3(low), lane3(high));
      hits3 = either(hits3, both(bits3, strips.lanes(i32x4.extract_lane(words, 3) + row)));
      down = add(down, all(4));
      row += 4;
    } while (row < tallest);
    const mayHit = either(
      i32x4.ne(inline.always(joinedInEach(hits0, hits1, hits2, hits3)), allInts(0)),
      equalInts(rows, 0),
    );
    kept = inline.always(listLanes(rays.word, kept, lane, both(mayHit, firstLanes(count - lane))));
  }
  for (let index = 0; index < kept; index++) desk.leads[index] = desk.leads[rays.word[index]];
  return kept;
}
