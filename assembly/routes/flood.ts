// Shortest distances inside one sector, worked out on a thread's desk. A sector is 16 cells square and shares its
// edge cells with its neighbours. Each cell has four lanes, so one flood serves four sets of sources.
import { Battle, Cell, Desk } from "../generated/layout";
import { allInts, any, both, either, sumOfInts } from "../math/lanes";
import { packedColumn, packedRow } from "../spatial/cells";

/** From one sector's first column or row to the next one's. */
export const PITCH = 15;
export const SIDE = PITCH + 1;

/** The costs of a step: 41 / 29 is √2 to three parts in ten thousand. */
export const STRAIGHT: u32 = 29;
export const DIAGONAL: u32 = 41;

/** Two of these still add up without overflow. */
export const UNREACHED: u32 = 0x7000_0000;

/** The desk's copy has a closed border round it. */
export const STRIDE = SIDE + 2;
export const SPOTS = STRIDE * STRIDE;

export function equipForFloods(desk: Desk): void {
  desk.flood.resize(4 * SPOTS);
  desk.seeds.resize(SPOTS);
  desk.settled.resize(SPOTS);
  desk.open.resize(SPOTS);
  // Nothing writes to the border after this.
  desk.open.at.fillBytes(0, 0, SPOTS);
  for (let spot = 0; spot < SPOTS; spot++) desk.settled.at[spot] = UNREACHED;
  clearDistances(desk);
}

export function spotOf(across: i32, down: i32): i32 {
  return (down + 1) * STRIDE + across + 1;
}

export function firstColumnOf(battle: Battle, sector: i32): i32 {
  return (sector % battle.routes.graph.columns) * PITCH;
}

export function firstRowOf(battle: Battle, sector: i32): i32 {
  return (sector / battle.routes.graph.columns) * PITCH;
}

/** Of the sectors that share a cell, the one to its lower right. */
export function homeSector(battle: Battle, column: i32, row: i32): i32 {
  return (row / PITCH) * battle.routes.graph.columns + column / PITCH;
}

export function sectorOf(battle: Battle, packedCell: i32): i32 {
  return homeSector(battle, packedColumn(packedCell), packedRow(packedCell));
}

/** Copies which of a sector's cells are open to routes, and counts them. */
export function loadSector(battle: Battle, sector: i32, desk: Desk): i32 {
  const ground = battle.ground;
  const left = firstColumnOf(battle, sector);
  const top = firstRowOf(battle, sector);
  const columns = ground.columns;
  const cells = ground.cells.at;
  const open = desk.open.at;
  const isOnMap = i8x16.lt_s(
    i8x16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15),
    i8x16.splat(<i8>min(SIDE, columns - left)),
  );
  const height = min(SIDE, ground.rows - top);
  let counts = allInts(0);
  // A row of a sector is one vector of bytes.
  for (let down = 0; down < SIDE; down++) {
    const kinds = down < height ? v128.load(cells.address((top + down) * columns + left)) : i8x16.splat(Cell.wall);
    const isOpen = both(
      either(i8x16.eq(kinds, i8x16.splat(Cell.ground)), i8x16.eq(kinds, i8x16.splat(Cell.ruin))),
      isOnMap,
    );
    v128.store(open.address(spotOf(0, down)), isOpen);
    counts = i8x16.sub(counts, isOpen);
  }
  return sumOfInts(i32x4.extadd_pairwise_i16x8_u(i16x8.extadd_pairwise_i8x16_u(counts)));
}

export function clearDistances(desk: Desk): void {
  const distances = desk.flood.at;
  for (let spot = 0; spot < SPOTS; spot++) distances.setLanes(4 * spot, allInts(UNREACHED));
}

/** Lowers each open cell's distances to the least that any path from another cell gives. */
export function flood(desk: Desk): void {
  sweepBothWays(desk);
  while (sweep(desk, spotOf(0, 0), 1) && sweep(desk, spotOf(PITCH, PITCH), -1)) {}
}

/** The start of a flood. It leaves the lengths of real paths, nearly all of them the shortest. */
export function sweepBothWays(desk: Desk): void {
  sweep(desk, spotOf(0, 0), 1);
  sweep(desk, spotOf(PITCH, PITCH), -1);
}

/** Takes distances from the four neighbours that come before each cell, in reading order or its reverse. */
function sweep(desk: Desk, spot: i32, step: i32): bool {
  const open = desk.open.at;
  const distances = desk.flood.at;
  const straight = allInts(STRAIGHT);
  const diagonal = allInts(DIAGONAL);
  const end = spot + step * (SIDE * STRIDE - 2);
  let changes = allInts(0);
  // The cell before is kept in a register, since waiting for it to come back from memory would set the pace.
  let previous = allInts(UNREACHED);
  let wasOpen = false;
  for (; spot !== end; spot += step) {
    if (!open[spot]) {
      previous = allInts(UNREACHED);
      wasOpen = false;
      continue;
    }
    const above = spot - step * STRIDE;
    const before = distances.lanes(4 * spot);
    let best = before;
    if (open[above]) {
      best = i32x4.min_u(best, i32x4.add(distances.lanes(4 * above), straight));
      if (wasOpen) best = i32x4.min_u(best, i32x4.add(distances.lanes(4 * (above - step)), diagonal));
      if (open[spot + step]) best = i32x4.min_u(best, i32x4.add(distances.lanes(4 * (above + step)), diagonal));
    }
    previous = i32x4.min_u(best, i32x4.add(previous, straight));
    wasOpen = true;
    distances.setLanes(4 * spot, previous);
    changes = either(changes, v128.xor(previous, before));
  }
  return any(changes);
}
