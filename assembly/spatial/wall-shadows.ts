// The shadows of walls, for shadowcasting.ts.
import { Ground, Query } from "../generated/layout";
import { and, div, greater, lesser, reduceMax, reduceMin, splatInts } from "../math/lanes";
import { CELL_EPSILON, wordIndex } from "./strips";
import { cutShadow, isAlongY } from "./wedges";

/** A slab is this many layers of cells deep, and its walls are read this many cells wide at a time. */
export const SLAB = 4;
const STRETCH = 16;

/** Cuts the shadows of a slab's walls, a rectangle at a time. `layer` is its lowest column or row. */
export function cutWalls(ground: Ground, query: Query, wedge: i32, layer: i32, far: f32): void {
  const wedges = query.wedges;
  const quadrant = wedges.quadrant[wedge];
  const alongY = isAlongY(quadrant);
  const low = wedges.low[wedge];
  const high = wedges.high[wedge];

  // From here on all is in cells.
  const deepest = far * ground.perCell;
  const shallowest = greater(deepest - <f32>SLAB, 0);
  const middle = (alongY ? query.x : query.y) * ground.perCell;
  const cells = alongY ? ground.columns : ground.rows;
  const drift = query.drift * ground.perCell;
  const inset = drift * sidewaysShift(greater(-low, high), query.drift);
  const from = middle + lesser(low * shallowest, low * deepest) - inset;
  const to = middle + greater(high * shallowest, high * deepest) + inset;
  if (to < -1 || from > <f32>(cells + 1)) wedges.end = wedges.first;
  const end = min(<i32>to + 1, cells);
  for (let first = max(<i32>from, 0); first < end && wedges.end > wedges.first; first += STRETCH) {
    let walls = alongY
      ? inline.always(wallsInRows(ground, layer, first))
      : inline.always(wallsInColumns(ground, layer, first));
    walls &= EACH_LAYER * (((<u64>1) << min(end - first, STRETCH)) - 1);
    while (walls !== 0) {
      const corner = <i32>ctz(walls);
      const along = corner % STRETCH;
      const length = min(<i32>ctz(~(walls >> corner)), STRETCH - along);
      let layers = 0;
      for (let run = (((<u64>1) << length) - 1) << corner; run !== 0 && (walls & run) === run; run <<= STRETCH) {
        walls ^= run;
        layers++;
      }
      const behind = quadrant & 1 ? corner / STRETCH : SLAB - corner / STRETCH - layers;
      const back = deepest - <f32>behind - (CELL_EPSILON + drift);
      const front = greater(deepest - <f32>(behind + layers), drift) + CELL_EPSILON;
      const left = <f32>(first + along) - middle + (CELL_EPSILON + inset);
      const right = left + <f32>length - 2 * (CELL_EPSILON + inset);
      if (back < front || right < left) continue;
      const slopes = div(f32x4(left, left, right, right), f32x4(front, back, front, back));
      inline.always(cutShadow(wedges, reduceMin(slopes), reduceMax(slopes)));
    }
  }
}

/**
 * A line whose ends move by 1 shifts sideways by at most the secant of its new angle. This is a bound on that, for a
 * slope up to 1 and a line that is over 10 units long, which that drift turns by less than a fifth of a radian.
 */
function sidewaysShift(slope: f32, drift: f32): f32 {
  const SECANT_PER_SLOPE: f32 = 0.42;
  const SECANT_PER_DRIFT: f32 = 0.3;
  return (1 + SECANT_PER_SLOPE * slope) * (1 + SECANT_PER_DRIFT * drift);
}

/** The walls of a stretch of a slab have STRETCH bits for each of its layers. */
const EACH_LAYER: u64 = 0x0001_0001_0001_0001;

function wallsInRows(ground: Ground, row: i32, column: i32): u64 {
  const words = i32x4.shr_u(ground.opaque.at.lanes(wordIndex(ground, (column + 1) >> 3, row)), (column + 1) & 7);
  const halves = and(words, splatInts(0xffff));
  return i64x2.extract_lane(i16x8.narrow_i32x4_u(halves, halves), 0);
}

function wallsInColumns(ground: Ground, column: i32, row: i32): u64 {
  const word = wordIndex(ground, (column + 1) >> 3, row);
  const shift = (column + 1) & 7;
  const upper = i16x8.narrow_i32x4_u(nibbles(ground, word, shift), nibbles(ground, word + 4, shift));
  const rows = i8x16.narrow_i16x8_u(
    upper,
    i16x8.narrow_i32x4_u(nibbles(ground, word + 8, shift), nibbles(ground, word + 12, shift)),
  );
  const nearer = <u32>(i8x16.bitmask(i16x8.shl(rows, 7)) | (i8x16.bitmask(i16x8.shl(rows, 6)) << 16));
  const farther = <u32>(i8x16.bitmask(i16x8.shl(rows, 5)) | (i8x16.bitmask(i16x8.shl(rows, 4)) << 16));
  return <u64>nearer | ((<u64>farther) << 32);
}

function nibbles(ground: Ground, word: i32, shift: i32): v128 {
  return and(i32x4.shr_u(ground.opaque.at.lanes(word), shift), splatInts(15));
}
