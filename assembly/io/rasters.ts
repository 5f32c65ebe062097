// What the far view's rasters share; src/engine/frame-types.ts describes them. A tank is shared between the four texels
// round it (cloud in cell), so ranks make no moiré and an army glides from texel to texel.

import { Raster } from "../generated/layout";
import {
  and,
  atMost,
  below,
  div,
  highHalves,
  highPairs,
  lane0,
  lane1,
  lane2,
  lane3,
  max,
  min,
  mul,
  root,
  splat,
  sub,
  toInts,
} from "../math/lanes";

/** Rows of texels in one job. */
export const BAND_ROWS = 12;

export function bandsOf(raster: Raster): i32 {
  return (raster.rows + BAND_ROWS - 1) / BAND_ROWS;
}

export function inTexels(raster: Raster, place: v128, origin: f32): v128 {
  return mul(sub(place, splat(origin)), splat(raster.perTexel));
}

export function isBetween(value: v128, first: i32, end: i32): v128 {
  return and(atMost(splat(<f32>first), value), below(value, splat(<f32>end)));
}

/** Red, green, blue and a weight of 1. */
export function colorOf(raster: Raster, team: i32): v128 {
  return raster.palette.at.lanes(4 * team);
}

/** From 0 to 255, as the root of how full a texel is, so that one tank among hundreds of empty cells still shows. */
export function levelOf(count: v128, perFull: v128): v128 {
  return mul(root(min(mul(count, perFull), splat(1))), splat(255));
}

/** The bytes of four texels, from the sum of `colorOf` in each. */
export function paintTexels(a: v128, b: v128, c: v128, d: v128, perFull: v128): v128 {
  const tanks = highHalves(highPairs(a, b), highPairs(c, d));
  const scale = div(levelOf(tanks, perFull), max(tanks, splat(1e-9)));
  const first = i16x8.narrow_i32x4_s(toInts(mul(a, lane0(scale))), toInts(mul(b, lane1(scale))));
  const second = i16x8.narrow_i32x4_s(toInts(mul(c, lane2(scale))), toInts(mul(d, lane3(scale))));
  return i8x16.narrow_i16x8_u(first, second);
}
