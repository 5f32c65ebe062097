// Rays are cast by conservative rasterisation, in place of a walk from cell to cell. In each row of cells a segment
// covers one span of columns. The span becomes a mask of bits, and an `and` with the row's bitmap of walls (strips.ts)
// finds every blocking cell that the segment might touch, four rows at a time. Exact arithmetic then decides on those.
//
//     a . . # .     span 11000   walls 00010
//     . \ . . .          01100         00000
//     . . # \ b          00111         00100   only this cell is tested
import { Ground } from "../generated/layout";
import { add, and, any, or, splat, sub } from "../math/lanes";
import { packCell, packedColumn, packedRow } from "./cells";
import { coverage, MAX_SPAN, SLACK, Strips, wordIndex } from "./strips";

/** In place of a blocking cell. */
export const CLEAR: i32 = -1;

/** Whether a segment inside the map and at most MAX_SPAN wide comes within `margin` of a set cell. All in cells. */
function nearsAny(ground: Ground, strips: Strips, ax: f32, ay: f32, bx: f32, by: f32, margin: f32): bool {
  const downward = ay <= by;
  const topX = select<f32>(ax, bx, downward) + 1;
  const bottomX = select<f32>(bx, ax, downward) + 1;
  const topY = select<f32>(ay, by, downward) + 1;
  const height = abs<f32>(by - ay) + <f32>1e-6;
  const strip = <i32>(select<f32>(topX, bottomX, topX < bottomX) - margin) >> 3;
  const firstRow = <i32>(topY - margin);
  const rows = <i32>(topY + height + margin) - firstRow;

  const startX = splat(topX - <f32>(strip * 8));
  const slope = splat((bottomX - topX) / height);
  const firstWord = wordIndex(ground, strip, firstRow - 1);
  let rowTop = add(splat(<f32>firstRow - topY), f32x4(0, 1, 2, 3));
  let hits = splat(0);
  let row = 0;
  do {
    const covered = inline.always(coverage(rowTop, startX, slope, splat(height), splat(margin)));
    hits = or(hits, and(covered, strips.lanes(firstWord + row)));
    rowTop = add(rowTop, splat(4));
    row += 4;
  } while (row <= rows);
  return any(hits);
}

/** Whether a segment inside the map keeps `margin` units, at most half a cell, from every set cell. */
export function keepsClear(ground: Ground, strips: Strips, ax: f32, ay: f32, bx: f32, by: f32, margin: f32): bool {
  const scale = ground.perCell;
  const spanX = (bx - ax) * scale;
  const spanY = (by - ay) * scale;
  const pieces = <i32>(max<f32>(abs<f32>(spanX), abs<f32>(spanY)) / MAX_SPAN) + 1;
  let fromX = ax * scale;
  let fromY = ay * scale;
  for (let piece = 1; piece <= pieces; piece++) {
    const share = <f32>piece / <f32>pieces;
    const toX = ax * scale + spanX * share;
    const toY = ay * scale + spanY * share;
    if (nearsAny(ground, strips, fromX, fromY, toX, toY, margin * scale)) return false;
    fromX = toX;
    fromY = toY;
  }
  return true;
}

/**
 * A cell that stops sight and that the segment touches, or CLEAR; with `nearest`, the one that it touches first.
 * `a` is inside the map, and `b` may be anywhere.
 */
export function findBlocker(ground: Ground, ax: f64, ay: f64, bx: f64, by: f64, nearest: bool): i32 {
  const size = ground.cellSize;
  const perCell = <f64>ground.perCell;
  const startX = ax * perCell;
  const startY = ay * perCell;
  const spanX = (bx - ax) * perCell;
  const spanY = (by - ay) * perCell;
  const inside = min<f64>(shareInside(startX, spanX, ground.columns), shareInside(startY, spanY, ground.rows));
  const pieces = <i32>(max<f64>(abs<f64>(spanX), abs<f64>(spanY)) * inside * (1.0 / MAX_SPAN)) + 1;
  const share = pieces === 1 ? inside : inside / pieces;

  let blocker = CLEAR;
  let earliest: f64 = Infinity;
  for (let piece = 0; piece < pieces && piece * share <= earliest; piece++) {
    const topShare = (spanY >= 0 ? piece : piece + 1) * share;
    const topX = startX + spanX * topShare + 1;
    const topY = startY + spanY * topShare + 1;
    const width = (spanY >= 0 ? spanX : -spanX) * share;
    const height = abs<f64>(spanY) * share + 1e-6;
    const strip = <i32>(topX + min<f64>(width, 0) - SLACK) >> 3;
    const lastRow = <i32>(topY + height + SLACK);
    const left = splat(<f32>(topX - 8 * strip));
    const slope = splat(<f32>(width / height));

    for (let row = <i32>(topY - SLACK); row <= lastRow; row += 4) {
      const rowTop = sub(f32x4(0, 1, 2, 3), splat(<f32>(topY - row)));
      const covered = inline.always(coverage(rowTop, left, slope, splat(<f32>height), splat(SLACK)));
      const hits = and(covered, ground.opaque.at.lanes(wordIndex(ground, strip, row - 1)));
      if (!any(hits)) continue;
      for (let half = 0; half < 2; half++) {
        let bits = half ? i64x2.extract_lane(hits, 1) : i64x2.extract_lane(hits, 0);
        for (; bits !== 0; bits &= bits - 1) {
          const bit = <i32>ctz(bits);
          const cell = packCell(8 * strip + (bit & 31) - 1, row + 2 * half + (bit >> 5) - 1);
          if (!touches(size, cell, ax, ay, bx, by)) continue;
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

/** How much of a move stays within half a cell of the map, along one axis. */
function shareInside(start: f64, span: f64, cells: i32): f64 {
  const room = span > 0 ? <f64>cells + 0.5 - start : start + 0.5;
  return abs<f64>(span) > room ? room / abs<f64>(span) : 1;
}

/** Whether a segment touches a cell, sides and corners included. */
function touches(size: f64, cell: i32, ax: f64, ay: f64, bx: f64, by: f64): bool {
  // Working always from the left end makes even the rounding the same both ways.
  const rightward = ax <= bx;
  const x = select<f64>(ax, bx, rightward);
  const y = select<f64>(ay, by, rightward);
  const dx = select<f64>(bx, ax, rightward) - x;
  const dy = select<f64>(by, ay, rightward) - y;
  const left = packedColumn(cell) * size;
  const right = (packedColumn(cell) + 1) * size;
  const top = packedRow(cell) * size;
  const bottom = (packedRow(cell) + 1) * size;
  if (x > right || max<f64>(ax, bx) < left || min<f64>(ay, by) > bottom || max<f64>(ay, by) < top) return false;
  const atLeft = (left - x) * dy;
  const atRight = (right - x) * dy;
  return (top - y) * dx <= max<f64>(atLeft, atRight) && (bottom - y) * dx >= min<f64>(atLeft, atRight);
}

/** The share of a segment before it enters a cell that it touches. */
export function entryTime(size: f64, cell: i32, ax: f64, ay: f64, bx: f64, by: f64): f64 {
  const acrossX = bx === ax ? 0 : ((packedColumn(cell) + <i32>(bx < ax)) * size - ax) / (bx - ax);
  const acrossY = by === ay ? 0 : ((packedRow(cell) + <i32>(by < ay)) * size - ay) / (by - ay);
  return max<f64>(max<f64>(acrossX, acrossY), 0);
}
