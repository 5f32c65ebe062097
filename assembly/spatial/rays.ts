// Rays are cast by conservative rasterisation, in place of a walk from cell to cell. In each row of cells a segment
// covers one span of columns. The span becomes a mask of bits, and an `and` with the row's bitmap of walls (strips.ts)
// finds every blocking cell that the segment might touch, four rows at a time. Exact arithmetic then decides on those.
//
//     a . . # .     span 11000   walls 00010
//     . \ . . .          01100         00000
//     . . # \ b          00111         00100   only this cell is tested
import { packLanes } from "../core/lists";
import { VALIDATES } from "../core/validation";
import { Ground } from "../generated/layout";
import { and, any, bitsOf, choose, greaterOf, lesserOf, or, splat, sub } from "../math/lanes";
import { packCell, packedColumn, packedRow } from "./cells";
import { CELL_EPSILON, coverage, MAX_SPAN, wordIndex } from "./strips";
import { validateRay } from "./validate-rays";

/** In place of a blocking cell. */
export const CLEAR: i32 = -1;

/**
 * A cell that stops sight and that the segment touches, or CLEAR; with `nearest`, the one that it touches first.
 * `a` is inside the map, and `b` may be anywhere.
 */
export function findBlocker(ground: Ground, ax: f64, ay: f64, bx: f64, by: f64, nearest: bool): i32 {
  const blocker = inline.always(rasterise(ground, ax, ay, bx, by, nearest));
  if (VALIDATES) validateRay(ground, ax, ay, bx, by, blocker);
  return blocker;
}

function rasterise(ground: Ground, ax: f64, ay: f64, bx: f64, by: f64, nearest: bool): i32 {
  const size = ground.cellSize;
  const perCell = <f64>ground.perCell;
  const startX = ax * perCell;
  const startY = ay * perCell;
  const spanX = (bx - ax) * perCell;
  const spanY = (by - ay) * perCell;
  const inside = inline.always(shareInside(ground, f64x2(startX, startY), f64x2(spanX, spanY)));
  const pieces = <i32>(greaterOf(f64x2.abs(f64x2(spanX, spanY))) * inside * (1.0 / MAX_SPAN)) + 1;
  const share = pieces === 1 ? inside : inside / pieces;
  const isUpward = <i32>(spanY < 0);
  const width = spanX * (1 - 2 * isUpward) * share;
  const height = abs<f64>(spanY) * share + 1e-6;
  const slope = splat(<f32>(width / height));

  let blocker = CLEAR;
  let earliest: f64 = Infinity;
  for (let piece = 0; piece < pieces && piece * share <= earliest; piece++) {
    const topShare = (piece + isUpward) * share;
    const topX = startX + spanX * topShare + 1;
    const topY = startY + spanY * topShare + 1;
    const strip = <i32>(topX + lesserOf(f64x2(width, 0)) - CELL_EPSILON) >> 3;
    const lastRow = <i32>(topY + height + CELL_EPSILON);
    const left = splat(<f32>(topX - 8 * strip));

    for (let row = <i32>(topY - CELL_EPSILON); row <= lastRow; row += 4) {
      const rowTop = sub(f32x4(0, 1, 2, 3), splat(<f32>(topY - row)));
      const covered = inline.always(coverage(rowTop, left, slope, splat(<f32>height), splat(CELL_EPSILON)));
      const hits = and(covered, ground.opaque.at.lanes(wordIndex(ground, strip, row - 1)));
      if (!any(hits)) continue;
      for (let rows = bitsOf(i32x4.ne(hits, splat(0))); rows !== 0; rows &= rows - 1) {
        for (let bits = i32x4.extract_lane(packLanes(hits, rows), 0); bits !== 0; bits &= bits - 1) {
          const cell = packCell(8 * strip + ctz(bits) - 1, row + ctz(rows) - 1);
          if (!inline.always(touches(size, cell, f64x2(ax, ay), f64x2(bx, by)))) continue;
          if (!nearest) return cell;
          const time = entryTime(size, cell, ax, ay, bx, by);
          if (time >= earliest) continue;
          earliest = time;
          blocker = cell;
        }
      }
    }
  }
  return blocker;
}

/** How much of a move stays within half a cell of the map. Here and below, a vector is x and y in f64. */
function shareInside(ground: Ground, start: v128, span: v128): f64 {
  const half = f64x2.splat(0.5);
  const toEnd = f64x2.sub(f64x2.add(f64x2(ground.columns, ground.rows), half), start);
  const room = choose(f64x2.gt(span, f64x2.splat(0)), toEnd, f64x2.add(start, half));
  const leaves = f64x2.gt(f64x2.abs(span), room);
  return any(leaves) ? lesserOf(choose(leaves, f64x2.div(room, f64x2.abs(span)), f64x2.splat(1))) : 1;
}

/** Whether a segment touches a cell, sides and corners included. It has no branch, as none could be guessed. */
function touches(size: f64, cell: i32, a: v128, b: v128): bool {
  const corner = f64x2(packedColumn(cell), packedRow(cell));
  const low = f64x2.mul(corner, f64x2.splat(size));
  const high = f64x2.mul(f64x2.add(corner, f64x2.splat(1)), f64x2.splat(size));
  const isApart = or(f64x2.gt(f64x2.pmin(a, b), high), f64x2.lt(f64x2.pmax(a, b), low));

  // Working always from the left end makes even the rounding the same both ways.
  const isRightward = f64x2.le(bothX(a), bothX(b));
  const start = choose(isRightward, a, b);
  const span = f64x2.sub(choose(isRightward, b, a), start);
  const toLow = f64x2.sub(low, start);
  const toHigh = f64x2.sub(high, start);
  const atSides = f64x2.mul(v128.shuffle<f64>(toLow, toHigh, 0, 2), v128.shuffle<f64>(span, span, 1, 1));
  const atEnds = f64x2.mul(v128.shuffle<f64>(toLow, toHigh, 1, 3), bothX(span));
  const passesBelowTop = <i32>(f64x2.extract_lane(atEnds, 0) <= greaterOf(atSides));
  const passesAboveBottom = <i32>(f64x2.extract_lane(atEnds, 1) >= lesserOf(atSides));
  return (<i32>!any(isApart) & passesBelowTop & passesAboveBottom) !== 0;
}

function bothX(point: v128): v128 {
  return v128.shuffle<f64>(point, point, 0, 0);
}

/** The share of a segment before it enters a cell that it touches. */
export function entryTime(size: f64, cell: i32, ax: f64, ay: f64, bx: f64, by: f64): f64 {
  const acrossX = bx === ax ? 0 : ((packedColumn(cell) + <i32>(bx < ax)) * size - ax) / (bx - ax);
  const acrossY = by === ay ? 0 : ((packedRow(cell) + <i32>(by < ay)) * size - ay) / (by - ay);
  return max<f64>(max<f64>(acrossX, acrossY), 0);
}
