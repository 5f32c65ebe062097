// From a sector's distances to the direction of each cell's next step. Open neighbours differ by at most a step, so the last
// byte of each distance tells which is downhill, and a whole row is one vector.

import { Column } from "../core/table";
import { ThreadScratch } from "../generated/layout";
import { and, choose, splatInts } from "../math/lanes";
import { CELLS, DIAGONAL, placeOf, SIDE, STRAIGHT } from "./sectors";

// A direction is a signed byte: the step from a cell's place in its sector to the next one's, or else one of these. So a
// walk waits for nothing but a load and an addition.
/** The way goes on in another sector that shares this cell. */
export const EXIT = 32;
export const END = 33;
const CLOSED = 34;
/** The cell is off the corridor, or beyond the field's limit. */
export const UNKNOWN = 35;

/**
 * For the thread's flooded `cells`, into its `flow` from `first` on. Each choice overrides those before it. A straight step wins
 * over a diagonal one: where both are shortest, it keeps the path off the nodes' lanes.
 */
export function writeDirections(first: i32, scratch: ThreadScratch): void {
  const cells = scratch.routes.cells;
  const closed = scratch.routes.flood.closed;
  let above = splatInts(0);
  let isOpenAbove = above;
  let own = inline.always(lastBytes(cells.distance, 0));
  let isOpen = openIn(closed, 0);
  for (let place = 0; place < CELLS; place += SIDE) {
    const next = min(place + SIDE, CELLS - SIDE);
    const below = inline.always(lastBytes(cells.distance, next));
    const isOpenBelow = and(openIn(closed, next), splatInts(place === next ? 0 : -1));
    const straight = i8x16.sub(own, i8x16.splat(<i8>STRAIGHT));
    const diagonal = i8x16.sub(own, i8x16.splat(<i8>DIAGONAL));
    // A diagonal step needs both cells beside it open.
    const passesBelow = and(isOpen, isOpenBelow);
    const passesAbove = and(isOpen, isOpenAbove);
    let way = i8x16.splat(<i8>EXIT);
    way = inline.always(prefer(way, 1, 1, toRight(below), diagonal, and(toRight(passesBelow), isOpenBelow)));
    way = inline.always(prefer(way, -1, 1, toLeft(below), diagonal, and(toLeft(passesBelow), isOpenBelow)));
    way = inline.always(prefer(way, 1, -1, toRight(above), diagonal, and(toRight(passesAbove), isOpenAbove)));
    way = inline.always(prefer(way, -1, -1, toLeft(above), diagonal, and(toLeft(passesAbove), isOpenAbove)));
    way = inline.always(prefer(way, 0, 1, below, straight, isOpenBelow));
    way = inline.always(prefer(way, 0, -1, above, straight, isOpenAbove));
    way = inline.always(prefer(way, 1, 0, toRight(own), straight, toRight(isOpen)));
    way = inline.always(prefer(way, -1, 0, toLeft(own), straight, toLeft(isOpen)));
    way = choose(inline.always(areEqual(cells.distance, cells.cost, place)), i8x16.splat(<i8>END), way);
    scratch.routes.flow.at.setVector(first + place, choose(isOpen, way, i8x16.splat(<i8>CLOSED)));
    above = own;
    isOpenAbove = isOpen;
    own = below;
    isOpen = isOpenBelow;
  }
}

/** Takes that step wherever it can be made, and leads to the distance wanted. */
function prefer(way: v128, across: i32, down: i32, distances: v128, wanted: v128, canStep: v128): v128 {
  return choose(and(i8x16.eq(distances, wanted), canStep), i8x16.splat(<i8>placeOf(across, down)), way);
}

/** For each cell of a row, its neighbour's byte; beyond the sector, 0. */
function toLeft(row: v128): v128 {
  return i8x16.shuffle(splatInts(0), row, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30);
}

function toRight(row: v128): v128 {
  return i8x16.shuffle(row, splatInts(0), 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16);
}

function openIn(closed: Column<u16>, place: i32): v128 {
  return v128.not(i8x16.narrow_i16x8_s(closed.vector(place), closed.vector(place + 8)));
}

function lastBytes(distances: Column<u32>, place: i32): v128 {
  const last = splatInts(0xff);
  return i8x16.narrow_i16x8_u(
    i16x8.narrow_i32x4_u(and(distances.lanes(place), last), and(distances.lanes(place + 4), last)),
    i16x8.narrow_i32x4_u(and(distances.lanes(place + 8), last), and(distances.lanes(place + 12), last)),
  );
}

function areEqual(a: Column<u32>, b: Column<u32>, place: i32): v128 {
  return i8x16.narrow_i16x8_s(
    i16x8.narrow_i32x4_s(i32x4.eq(a.lanes(place), b.lanes(place)), i32x4.eq(a.lanes(place + 4), b.lanes(place + 4))),
    i16x8.narrow_i32x4_s(
      i32x4.eq(a.lanes(place + 8), b.lanes(place + 8)),
      i32x4.eq(a.lanes(place + 12), b.lanes(place + 12)),
    ),
  );
}
