// Shortest distances inside one sector, worked out in a thread's scratch. Distances have 16 bits, so a row of the sector is
// two vectors, `near` and `far`, and a sweep takes a row at a time. Sums stop at NO_WAY, which is also all bits set: so
// an `or` with a mask of closed cells shuts the way through them.

import { Column } from "../core/table";
import { Battle, Cell, ThreadScratch } from "../generated/layout";
import { and, any, or, splatInts } from "../math/lanes";
import { wordIndex } from "../spatial/strips";
import { CELLS, DIAGONAL, firstColumnOf, firstRowOf, PITCH, SIDE, STRAIGHT } from "./sectors";

export const NO_WAY: u32 = 0xffff;

/** A distance for each cell of the loaded sector. */
export type SectorDistances = Column<u16>;

/** Notes in `closed` which of a sector's cells are closed to routes, and counts the open ones. */
export function loadSector(battle: Battle, sector: i32, scratch: ThreadScratch): i32 {
  const left = firstColumnOf(battle, sector);
  const top = firstRowOf(battle, sector);
  const closed = scratch.routes.flood.closed;
  const height = min(SIDE, battle.ground.rows - top);
  const bits = i16x8(1, 2, 4, 8, 16, 32, 64, 128);
  let open = CELLS;
  for (let down = 0; down < SIDE; down++) {
    const row = down < height ? inline.always(closedIn(battle, left, top + down)) : 0xffff;
    closed.setVector(down * SIDE, i16x8.eq(and(i16x8.splat(<i16>row), bits), bits));
    closed.setVector(down * SIDE + 8, i16x8.eq(and(i16x8.splat(<i16>(row >> 8)), bits), bits));
    open -= popcnt(row);
  }
  return open;
}

/**
 * A bit for each of 16 cells of a row that is closed to routes. The bitmap has a sector in two cache lines, where the cells
 * take 16. But routes learn of a ruin later than hulls do.
 */
function closedIn(battle: Battle, left: i32, row: i32): i32 {
  const ground = battle.ground;
  const solid = (ground.solid.at[wordIndex(ground, (left + 1) >> 3, row)] >> ((left + 1) & 7)) & 0xffff;
  if (battle.buildings.count === 0) return solid;
  return (
    solid | i8x16.bitmask(i8x16.eq(ground.cells.at.vector(row * ground.columns + left), i8x16.splat(Cell.building)))
  );
}

export function clearDistances(field: SectorDistances): void {
  for (let place = 0; place < CELLS; place += 8) field.setVector(place, noWay());
}

/** Lowers each open cell's distance to the least that any path from another cell gives. A closed cell gets NO_WAY. */
export function flood(field: SectorDistances, scratch: ThreadScratch): void {
  const closed = scratch.routes.flood.closed;
  sweep(field, closed, true);
  sweep(field, closed, false);
  while (sweep(field, closed, true) && sweep(field, closed, false)) {}
}

/**
 * Takes distances from the four neighbours that come before each cell in reading order, and tells whether any changed.
 * Backward, it sees the sector turned half round.
 */
function sweep(field: SectorDistances, closed: Column<u16>, isForward: bool): bool {
  const order = isForward
    ? i8x16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)
    : i8x16(14, 15, 12, 13, 10, 11, 8, 9, 6, 7, 4, 5, 2, 3, 0, 1);
  const step = isForward ? 8 : -8;
  let nearAbove = noWay();
  let farAbove = noWay();
  let nearClosedAbove = noWay();
  let farClosedAbove = noWay();
  let hasChanged = false;
  for (let row = 0, place = isForward ? 0 : CELLS - 8; row <= PITCH; row++, place += 2 * step) {
    const nearClosed = i8x16.swizzle(closed.vector(place), order);
    const farClosed = i8x16.swizzle(closed.vector(place + step), order);
    const nearBefore = i8x16.swizzle(field.vector(place), order);
    const farBefore = i8x16.swizzle(field.vector(place + step), order);

    // A diagonal step passes the cell below its start and the cell above its end, and both must be open.
    const nearStarts = or(nearAbove, nearClosed);
    const farStarts = or(farAbove, farClosed);
    const nearCorner = or(lower(back1(noWay(), nearStarts), ahead1(nearStarts, farStarts)), nearClosedAbove);
    const farCorner = or(lower(back1(nearStarts, farStarts), ahead1(farStarts, noWay())), farClosedAbove);
    let near = or(inline.always(stepDown(nearBefore, nearAbove, nearCorner)), nearClosed);
    let far = or(inline.always(stepDown(farBefore, farAbove, farCorner)), farClosed);

    // Along the row by 1, 2, 4 and 8 cells, which together make every length. A cost is that of the cells entered.
    let nearCost = or(i16x8.splat(<i16>STRAIGHT), nearClosed);
    let farCost = or(i16x8.splat(<i16>STRAIGHT), farClosed);
    far = lower(far, plus(back1(near, far), farCost));
    near = lower(near, plus(back1(noWay(), near), nearCost));
    nearClosedAbove = nearClosed;
    farClosedAbove = farClosed;
    // If no single step shortens a way, no longer one does. The next row then need not wait for this one, which
    // gains `streets-v0` about 3%.
    if (!any(or(v128.xor(near, nearBefore), v128.xor(far, farBefore)))) {
      nearAbove = nearBefore;
      farAbove = farBefore;
      continue;
    }
    farCost = plus(farCost, back1(nearCost, farCost));
    nearCost = plus(nearCost, back1(noWay(), nearCost));
    far = lower(far, plus(back2(near, far), farCost));
    near = lower(near, plus(back2(noWay(), near), nearCost));
    farCost = plus(farCost, back2(nearCost, farCost));
    nearCost = plus(nearCost, back2(noWay(), nearCost));
    far = lower(far, plus(back4(near, far), farCost));
    near = lower(near, plus(back4(noWay(), near), nearCost));
    far = lower(far, plus(near, plus(farCost, back4(nearCost, farCost))));

    field.setVector(place, i8x16.swizzle(near, order));
    field.setVector(place + step, i8x16.swizzle(far, order));
    hasChanged = true;
    nearAbove = near;
    farAbove = far;
  }
  return hasChanged;
}

function stepDown(own: v128, above: v128, corner: v128): v128 {
  return lower(own, lower(plus(above, i16x8.splat(<i16>STRAIGHT)), plus(corner, i16x8.splat(<i16>DIAGONAL))));
}

function noWay(): v128 {
  return splatInts(-1);
}

function plus(a: v128, b: v128): v128 {
  return i16x8.add_sat_u(a, b);
}

function lower(a: v128, b: v128): v128 {
  return i16x8.min_u(a, b);
}

/** For each cell of `own`, the one that many cells back in the row, where `before` holds the eight before. */
function back1(before: v128, own: v128): v128 {
  return v128.shuffle<u16>(before, own, 7, 8, 9, 10, 11, 12, 13, 14);
}

function back2(before: v128, own: v128): v128 {
  return v128.shuffle<u16>(before, own, 6, 7, 8, 9, 10, 11, 12, 13);
}

function back4(before: v128, own: v128): v128 {
  return v128.shuffle<u16>(before, own, 4, 5, 6, 7, 8, 9, 10, 11);
}

function ahead1(own: v128, after: v128): v128 {
  return v128.shuffle<u16>(own, after, 1, 2, 3, 4, 5, 6, 7, 8);
}
