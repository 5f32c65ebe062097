// Keeps tanks stored in map order, with the dead behind the living. No result depends on when this is done.

import { blockEnd, blocksOf, parallel, parallelWith } from "../core/parallel";
import { remapSlots } from "../core/slots";
import { Column, Table } from "../core/table";
import { Battle, BLOCK, Moving, TankState, ThreadScratch } from "../generated/layout";
import { buildGrid } from "../spatial/binning";
import {
  binColumns,
  binRows,
  PATCH_COLUMNS,
  PATCH_ROWS,
  runEnd,
  runStart,
  slotOf,
  tagOf,
  teamOf,
} from "../spatial/grid";
import { noteTanksSorted } from "../spatial/invalidation";
import { tilesOf } from "../spatial/tiles";

const SORT_EVERY = 120;
const MISSILE_SORT_EVERY = 8;

/** New tanks bring the next sort forward once they are more than one in so many. */
const UNSORTED_SHARE = 16;

/** No ray between tanks that are this far inside the map comes near enough to its border to count. */
const OFF_BORDER: f32 = 0.1;

export function indexTanks(battle: Battle): void {
  buildGrid(battle, battle.tankGrid, battle.tanks.base, battle.tanks.active);
  const grid = battle.tankGrid;
  const ground = battle.ground;
  const toRight = <f32>(ground.columns * ground.cellSize) - grid.right;
  const toBottom = <f32>(ground.rows * ground.cellSize) - grid.bottom;
  const isOffBorder = min(min(grid.originX, grid.originY), min(toRight, toBottom)) > OFF_BORDER;
  battle.tanks.areInTheOpen = <u8>(isOffBorder && !ground.hasObstacles);
}

/** New tanks are stored last. They change places with the dead that no tick visits any longer. */
export function activateNewTanks(battle: Battle): void {
  const tanks = battle.tanks;
  const firstDead = tanks.active;
  const added = tanks.count - tanks.mustered;
  const swaps = min(added, tanks.mustered - firstDead);
  tanks.active += added;
  tanks.mustered = tanks.count;
  tanks.unsorted += added;
  if (tanks.unsorted > tanks.active / UNSORTED_SHARE) tanks.sortAt = battle.tick;
  if (swaps === 0) return;

  tanks.claimNewSlot();
  for (let slot = 0; slot < tanks.active; slot++) tanks.newSlot[slot] = slot;
  for (let swap = 0; swap < swaps; swap++) {
    const front = firstDead + swap;
    const back = tanks.count - swaps + swap;
    tanks.swapRows(front, back);
    tanks.newSlot[front] = back;
    battle.roster.slot[tanks.id[front]] = front;
    battle.roster.slot[tanks.id[back]] = back;
  }
  remapSlots(battle);
}

/** Stores the tanks in the order of their fresh grid. The dead must have been through a tick's sensing since they died. */
export function sortTanksWhenDue(battle: Battle): void {
  const tanks = battle.tanks;
  if (battle.tick < tanks.sortAt && tanks.living >= tanks.active / 2) return;
  battle.rowList.resize(tanks.active);
  parallel(battle, (battle.tankGrid.rows + PATCH_ROWS - 1) / PATCH_ROWS, takeGridOrder);
  for (let slot = 0, next = tanks.living; next < tanks.active; slot++) {
    if (tanks.state[slot] === TankState.dead) battle.rowList.at[next++] = slot;
  }
  reorder(battle, tanks);
  tanks.claimNewSlot();
  parallel(battle, blocksOf(tanks.active), noteNewSlots);
  remapSlots(battle);
  noteTanksSorted(battle);
  tanks.active = tanks.living;
  tanks.unsorted = 0;
  // A little off the first tick, so that a sort does not fall on a route refresh.
  tanks.sortAt = battle.tick + (battle.tick === 0 ? SORT_EVERY / 4 : SORT_EVERY);
}

/** Missiles are sorted only by tile, which is enough to keep what they read in the cache. */
export function sortMissilesWhenDue(battle: Battle): void {
  const missiles = battle.missiles;
  if (battle.tick % MISSILE_SORT_EVERY !== MISSILE_SORT_EVERY - 1 || missiles.count < 8 * BLOCK) return;
  const tiles = battle.tankGrid.tiles.count;
  battle.rowList.resize(missiles.count);
  battle.spare.resize(missiles.count);
  battle.tileStarts.resize(tiles + 1);
  parallel(battle, blocksOf(missiles.count), findMissileTiles);
  const tileOf = changetype<Column<i32>>(battle.spare.at);
  const sources = battle.rowList.at;
  const starts = battle.tileStarts.at;
  starts.fillBytes(0, 0, tiles + 1);
  for (let row = 0, count = missiles.count; row < count; row++) starts[tileOf[row] + 1] += 1;
  for (let tile = 1; tile < tiles; tile++) starts[tile] += starts[tile - 1];
  for (let row = 0, count = missiles.count; row < count; row++) {
    const place = starts[tileOf[row]];
    starts[tileOf[row]] = place + 1;
    sources[place] = row;
  }
  reorder(battle, missiles);
}

function findMissileTiles(battle: Battle, block: i32, _scratch: ThreadScratch): void {
  const missiles = battle.missiles;
  const grid = battle.tankGrid;
  for (let row = block * BLOCK, end = blockEnd(block, missiles.count); row < end; row += 4) {
    const tiles = tilesOf(grid, binColumns(grid, missiles.x.lanes(row)), binRows(grid, missiles.y.lanes(row)));
    changetype<Column<i32>>(battle.spare.at).setLanes(row, tiles);
  }
}

/** Orders a band of the grid's rows patch by patch, so that a block of tanks stands together and shares its neighbours. */
function takeGridOrder(battle: Battle, band: i32, _scratch: ThreadScratch): void {
  const grid = battle.tankGrid;
  const tags = grid.tag;
  const sources = battle.rowList.at;
  const top = band * PATCH_ROWS;
  let slot = runStart(grid, top, 0);
  for (let left = 0; left < grid.columns; left += PATCH_COLUMNS) {
    const right = min(left + PATCH_COLUMNS, grid.columns) - 1;
    for (let row = top; row < min(top + PATCH_ROWS, grid.rows); row++) {
      for (let entry = runStart(grid, row, left), end = runEnd(grid, row, right); entry < end; entry++) {
        sources[slot] = slotOf(tags[entry]);
        tags[entry] = tagOf(slot++, teamOf(tags[entry]));
      }
    }
  }
}

/** Puts a table's first rows in the order of `battle.rowList`, by way of the spare column, four bytes at a time. */
function reorder(battle: Battle, table: Table): void {
  const blocks = blocksOf(battle.rowList.count);
  battle.spare.resize(battle.rowList.count);
  for (let index = 0; index < table.movedColumns; index++) {
    const column = table.column(index);
    battle.moving.width = <u32>column.width;
    for (let offset: usize = 0; offset < column.width; offset += 4) {
      battle.moving.start = <u32>(column.address(0) + offset);
      parallelWith<Moving>(battle, blocks, battle.moving, gatherBlock);
      parallelWith<Moving>(battle, blocks, battle.moving, returnBlock);
    }
  }
}

function gatherBlock(battle: Battle, block: i32, _scratch: ThreadScratch, moving: Moving): void {
  if (moving.width === 1) gatherRows<u8>(battle, block, moving.start, 1);
  else if (moving.width === 2) gatherRows<u16>(battle, block, moving.start, 2);
  else gatherRows<u32>(battle, block, moving.start, moving.width);
}

function gatherRows<T>(battle: Battle, block: i32, start: usize, width: usize): void {
  const spare = changetype<Column<T>>(battle.spare.at);
  const sources = battle.rowList.at;
  for (let row = block * BLOCK, end = blockEnd(block, battle.rowList.count); row < end; row++) {
    spare[row] = load<T>(start + <usize>sources[row] * width);
  }
}

function returnBlock(battle: Battle, block: i32, _scratch: ThreadScratch, moving: Moving): void {
  const start = <usize>moving.start;
  const width = <usize>moving.width;
  const first = block * BLOCK;
  const end = blockEnd(block, battle.rowList.count);
  if (width === 8) {
    for (let row = first; row < end; row++) store<u32>(start + 8 * <usize>row, battle.spare.at[row]);
    return;
  }
  const from = changetype<usize>(battle.spare.at) + <usize>first * width;
  const to = start + <usize>first * width;
  const bytes = <usize>(end - first) * width;
  let done: usize = 0;
  for (; done + 16 <= bytes; done += 16) v128.store(to + done, v128.load(from + done));
  for (; done < bytes; done++) store<u8>(to + done, load<u8>(from + done));
}

/** Leaves each old slot's new one in `newSlot`. */
function noteNewSlots(battle: Battle, block: i32, _scratch: ThreadScratch): void {
  const tanks = battle.tanks;
  for (let slot = block * BLOCK, end = blockEnd(block, tanks.active); slot < end; slot++) {
    tanks.newSlot[battle.rowList.at[slot]] = slot;
    battle.roster.slot[tanks.id[slot]] = slot;
  }
}
