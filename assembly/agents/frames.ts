// What both versions of the features share: a unit's own frame, and the way from columns of features to rows.
import { Column } from "../core/table";
import { Battle, Frames, ObservationBatch } from "../generated/layout";
import { HALF_TURN, sines } from "../math/angles";
import { add, clamp, div, highHalves, highPairs, lowHalves, lowPairs, splat, sub } from "../math/lanes";

export const FLOAT: usize = sizeof<f32>();
export const VECTOR: usize = 4 * FLOAT;

export function featuresOf(frames: Frames, row: i32): usize {
  return <usize>frames.address[row];
}

export function quarterOn(angles: v128): v128 {
  return add(angles, splat(HALF_TURN / 2));
}

export function findHeadings(batch: ObservationBatch, row: i32): void {
  const heading = batch.self.heading.lanes(row);
  batch.frames.cos.setLanes(row, inline.always(sines(quarterOn(heading))));
  batch.frames.sin.setLanes(row, inline.always(sines(heading)));
}

/** From -1 to 1 across a side of the map that has that many cells. */
export function across(battle: Battle, places: v128, cells: i32): v128 {
  const side = splat(<f32>(cells * battle.ground.cellSize));
  return clamp(sub(div(add(places, places), side), splat(1)), splat(-1), splat(1));
}

/** Four features of each of four rows, from `at` bytes into each. */
export function putColumns(frames: Frames, row: i32, at: usize, a: v128, b: v128, c: v128, d: v128): void {
  const to0 = featuresOf(frames, row) + at;
  const to1 = featuresOf(frames, row + 1) + at;
  const to2 = featuresOf(frames, row + 2) + at;
  const to3 = featuresOf(frames, row + 3) + at;
  inline.always(transpose(to0, to1, to2, to3, 4, a, b, c, d));
}

/** Stores the first `count` lanes of four vectors, a lane at each address. */
export function transpose(
  to0: usize,
  to1: usize,
  to2: usize,
  to3: usize,
  count: i32,
  a: v128,
  b: v128,
  c: v128,
  d: v128,
): void {
  const lowAB = lowPairs(a, b);
  const lowCD = lowPairs(c, d);
  const highAB = highPairs(a, b);
  const highCD = highPairs(c, d);
  v128.store(to0, lowHalves(lowAB, lowCD));
  if (count > 1) v128.store(to1, highHalves(lowAB, lowCD));
  if (count > 2) v128.store(to2, lowHalves(highAB, highCD));
  if (count > 3) v128.store(to3, highHalves(highAB, highCD));
}

export function putDirections(frames: Frames, first: i32, end: i32, at: usize, directions: Column<f32>): usize {
  for (let row = first; row < end; row++) {
    const x = directions[2 * row];
    const y = directions[2 * row + 1];
    store<f32>(featuresOf(frames, row) + at, x * frames.cos[row] + y * frames.sin[row]);
    store<f32>(featuresOf(frames, row) + at, y * frames.cos[row] - x * frames.sin[row], FLOAT);
  }
  return at + 2 * FLOAT;
}
