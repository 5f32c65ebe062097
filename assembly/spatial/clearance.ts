// Whether segments keep their distance from the set cells of a bitmap, by the rasterisation of rays.ts. One segment takes
// as long to measure and to branch on as four, so those who have many ask for four at a time.

import { packLanes } from "../core/lists";
import { VALIDATES } from "../core/validation";
import { Ground } from "../generated/layout";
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
  first,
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
  splat,
  splatInts,
  sub,
  toInts,
  wholeParts,
} from "../math/lanes";
import { coverage, MAX_SPAN, Strips } from "./strips";

/** Whether a segment inside the map keeps `margin` units, at most half a cell, from every set cell. */
export function keepsClear(ground: Ground, strips: Strips, ax: f32, ay: f32, bx: f32, by: f32, margin: f32): bool {
  const isAsked = splatInts(-1);
  return any(
    inline.always(tryPieces(ground, strips, splat(ax), splat(ay), splat(bx), splat(by), splat(margin), isAsked, true)),
  );
}

/** The lanes of `isAsked` whose segments do. */
export function clearLanes(
  ground: Ground,
  strips: Strips,
  ax: v128,
  ay: v128,
  bx: v128,
  by: v128,
  margin: v128,
  isAsked: v128,
): v128 {
  const isClear = inline.always(tryPieces(ground, strips, ax, ay, bx, by, margin, isAsked, false));
  for (let lanes = VALIDATES ? bitsOf(isAsked) : 0; lanes !== 0; lanes &= lanes - 1) {
    const fromX = first(packLanes(ax, lanes));
    const fromY = first(packLanes(ay, lanes));
    const toX = first(packLanes(bx, lanes));
    const toY = first(packLanes(by, lanes));
    const isClearAlone = keepsClear(ground, strips, fromX, fromY, toX, toY, first(packLanes(margin, lanes)));
    assert(isClearAlone === ((bitsOf(isClear) & lanes & -lanes) !== 0));
  }
  return isClear;
}

/** Cuts each segment into pieces that fit a strip. With `isOne`, all lanes have the same segment. */
function tryPieces(
  ground: Ground,
  strips: Strips,
  ax: v128,
  ay: v128,
  bx: v128,
  by: v128,
  margin: v128,
  isAsked: v128,
  isOne: bool,
): v128 {
  const scale = splat(ground.perCell);
  const spanX = mul(sub(bx, ax), scale);
  const spanY = mul(sub(by, ay), scale);
  const pieces = add(f32x4.trunc(div(max(magnitude(spanX), magnitude(spanY)), splat(MAX_SPAN))), splat(1));
  let fromX = mul(ax, scale);
  let fromY = mul(ay, scale);
  let isClear = isAsked;
  let isOpen = isAsked;
  let piece = splat(1);
  do {
    const toX = add(mul(ax, scale), mul(spanX, div(piece, pieces)));
    const toY = add(mul(ay, scale), mul(spanY, div(piece, pieces)));
    const isNear = inline.always(nearsAny(ground, strips, fromX, fromY, toX, toY, mul(margin, scale), isOpen, isOne));
    isClear = andNot(isClear, isNear);
    isOpen = and(isClear, below(piece, pieces));
    fromX = toX;
    fromY = toY;
    piece = add(piece, splat(1));
  } while (any(isOpen));
  return isClear;
}

/** The lanes of `isAsked` whose piece comes within `margin` of a set cell. All is in cells. */
function nearsAny(
  ground: Ground,
  strips: Strips,
  ax: v128,
  ay: v128,
  bx: v128,
  by: v128,
  margin: v128,
  isAsked: v128,
  isOne: bool,
): v128 {
  const isDownward = atMost(ay, by);
  const topX = add(choose(isDownward, ax, bx), splat(1));
  const bottomX = add(choose(isDownward, bx, ax), splat(1));
  const topY = add(min(ay, by), splat(1));
  const height = add(magnitude(sub(by, ay)), splat(1e-6));
  const strip = i32x4.shr_s(wholeParts(sub(min(topX, bottomX), margin)), 3);
  const firstRow = f32x4.trunc(sub(topY, margin));
  const lastRow = and(toInts(sub(f32x4.trunc(add(add(topY, height), margin)), firstRow)), isAsked);
  const firstWord = and(i32x4.add(i32x4.mul(strip, splatInts(ground.stripRows)), toInts(firstRow)), isAsked);
  const startX = sub(topX, f32x4.convert_i32x4_s(i32x4.shl(strip, 3)));
  const slope = div(sub(bottomX, topX), height);
  const rowTop = sub(firstRow, topY);

  let top0 = add(lane0(rowTop), f32x4(0, 1, 2, 3));
  let top1 = add(lane1(rowTop), f32x4(0, 1, 2, 3));
  let top2 = add(lane2(rowTop), f32x4(0, 1, 2, 3));
  let top3 = add(lane3(rowTop), f32x4(0, 1, 2, 3));
  let row = splatInts(0);
  let isOpen = isAsked;
  let isNear = splatInts(0);
  do {
    const words = i32x4.add(firstWord, and(row, isOpen));
    let hits = inline.always(coverage(top0, lane0(startX), lane0(slope), lane0(height), lane0(margin)));
    hits = and(hits, strips.lanes(i32x4.extract_lane(words, 0)));
    if (!isOne) {
      const bits1 = inline.always(coverage(top1, lane1(startX), lane1(slope), lane1(height), lane1(margin)));
      const bits2 = inline.always(coverage(top2, lane2(startX), lane2(slope), lane2(height), lane2(margin)));
      const bits3 = inline.always(coverage(top3, lane3(startX), lane3(slope), lane3(height), lane3(margin)));
      const hits1 = and(bits1, strips.lanes(i32x4.extract_lane(words, 1)));
      const hits2 = and(bits2, strips.lanes(i32x4.extract_lane(words, 2)));
      const hits3 = and(bits3, strips.lanes(i32x4.extract_lane(words, 3)));
      hits = inline.always(joinedInEach(hits, hits1, hits2, hits3));
    }
    isNear = or(isNear, and(hits, isOpen));
    top0 = add(top0, splat(4));
    top1 = add(top1, splat(4));
    top2 = add(top2, splat(4));
    top3 = add(top3, splat(4));
    row = i32x4.add(row, splatInts(4));
    isOpen = i32x4.le_s(row, lastRow);
  } while (any(isOpen));
  return isOne ? splatInts(-(<i32>any(isNear))) : i32x4.ne(isNear, splatInts(0));
}
