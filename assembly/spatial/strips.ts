// A bitmap of cells, laid out for rays. A strip is 32 columns wide and holds one word a row, so one load gives four
// rows of it. A new strip starts every 8 columns, so a ray up to MAX_SPAN cells across lies within one strip.
// The map is padded with a border of set bits: column -1 is the first bit, and row -1 the first word.
import { Column } from "../core/table";
import { Ground } from "../generated/layout";
import { add, and, atMost, below, equalInts, max, min, mul, or, splat, splatInts, sub, toInts } from "../math/lanes";

export type Strips = Column<u32>;

/** The widest ray, in cells, that fits a strip with a margin of up to half a cell at each end. */
export const MAX_SPAN: f32 = 20;

/** More than f32 rounding can shift a point on the largest map, in cells. */
export const CELL_EPSILON: f32 = 1.0 / 256;

export function stripCount(ground: Ground): i32 {
  return ((ground.columns + 1) >> 3) + 1;
}

export function wordIndex(ground: Ground, strip: i32, row: i32): i32 {
  return strip * ground.stripRows + row + 1;
}

export function isSet(ground: Ground, strips: Strips, column: i32, row: i32): bool {
  return <bool>((strips[wordIndex(ground, (column + 1) >> 3, row)] >> ((column + 1) & 7)) & 1);
}

export function unset(ground: Ground, strips: Strips, column: i32, row: i32): void {
  const last = (column + 1) >> 3;
  for (let strip = max(last - 3, 0); strip <= last; strip++) {
    strips[wordIndex(ground, strip, row)] &= ~((<u32>1) << (column + 1 - 8 * strip));
  }
}

/** Adding this leaves the nearest integer, with the bias of an exponent, in a float's lowest bits. */
const TO_EXPONENT: f32 = 8388608 + 127;
const MANTISSA_BITS = 23;

/** 2 to the power of the integer nearest to each lane, built straight into the exponent. */
export function powersOfTwo(exponent: v128): v128 {
  return i32x4.shl(add(exponent, splat(TO_EXPONENT)), MANTISSA_BITS);
}

/**
 * The bits that a segment, widened by `margin`, covers in four rows of a strip. All is measured in cells. The segment
 * starts `startX` from the strip's left side and runs `height` down, and the rows start at `rowTop` below its start.
 */
export function coverage(rowTop: v128, startX: v128, slope: v128, height: v128, margin: v128): v128 {
  // Floats that are not both negative compare as integers do.
  const enterY = i32x4.max_s(sub(rowTop, margin), splatInts(0));
  const leaveY = i32x4.min_s(add(add(rowTop, splat(1)), margin), height);
  const enterX = add(startX, mul(enterY, slope));
  const leaveX = add(startX, mul(leaveY, slope));
  const reach = add(margin, splat(0.5));
  const low = powersOfTwo(sub(i32x4.min_s(enterX, leaveX), reach));
  const high = powersOfTwo(add(i32x4.max_s(enterX, leaveX), reach));
  return and(i32x4.trunc_sat_f32x4_s(sub(high, low)), atMost(enterY, leaveY));
}

/**
 * Of four segments, those that surely touch nothing that stops sight, as their boxes are small and hold no such cell,
 * or lie inside a map that has none.
 * A missile's step nearly always is one, and this costs a fraction of a ray. Without it the melee takes 3% longer.
 */
export function isShortAndClear(ground: Ground, ax: v128, ay: v128, bx: v128, by: v128): v128 {
  const perCell = splat(ground.perCell);
  const left = f32x4.floor(add(mul(min(ax, bx), perCell), splat(1 - CELL_EPSILON)));
  const right = f32x4.floor(add(mul(max(ax, bx), perCell), splat(1 + CELL_EPSILON)));
  const top = f32x4.floor(add(mul(min(ay, by), perCell), splat(1 - CELL_EPSILON)));
  const bottom = f32x4.floor(add(mul(max(ay, by), perCell), splat(1 + CELL_EPSILON)));
  const isInside = and(
    below(splat(0), min(left, top)),
    and(atMost(right, splat(<f32>ground.columns)), atMost(bottom, splat(<f32>ground.rows))),
  );
  if (!ground.hasObstacles) return isInside;
  const isShort = and(isInside, atMost(max(sub(right, left), sub(bottom, top)), splat(1)));
  const strip = i32x4.shr_s(toInts(left), 3);
  const firstWord = i32x4.mul(strip, splatInts(ground.stripRows));
  const upper = ground.opaque.at.gather(and(i32x4.add(firstWord, toInts(top)), isShort));
  const lower = ground.opaque.at.gather(and(i32x4.add(firstWord, toInts(bottom)), isShort));
  const origin = f32x4.convert_i32x4_s(i32x4.shl(strip, 3));
  const columns = or(
    i32x4.trunc_sat_f32x4_s(powersOfTwo(sub(left, origin))),
    i32x4.trunc_sat_f32x4_s(powersOfTwo(sub(right, origin))),
  );
  return and(isShort, equalInts(and(or(upper, lower), columns), 0));
}
