// Keeps tanks stored in map order, with the dead behind the living. No result depends on when this is done.
import { blockEnd, blocksOf, parallel } from "../core/parallel";
import { AnyColumn, Column, Table } from "../core/table";
import { Battle, BLOCK, Desk, TankState } from "../generated/layout";
import { buildGrid } from "../spatial/binning";
import { slotOf, tagOf, teamOf } from "../spatial/grid";

const SORT_EVERY = 64;

export function indexTanks(battle: Battle): void {
  buildGrid(battle, battle.tankGrid, battle.tanks, battle.tanks.active);
}

/** Stores the tanks in the order of their fresh grid. The dead must have been through a tick's sensing since they died. */
export function sortTanksWhenDue(battle: Battle): void {
  const tanks = battle.tanks;
  if (battle.tick < tanks.sortAt && tanks.living >= tanks.active / 2) return;
  battle.sources.resize(tanks.active);
  parallel(battle, blocksOf(tanks.living), takeGridOrder);
  for (let slot = 0, next = tanks.living; next < tanks.active; slot++) {
    if (tanks.state[slot] === TankState.dead) battle.sources.at[next++] = slot;
  }
  reorder(battle, tanks);
  parallel(battle, blocksOf(tanks.active), noteNewSlots);
  parallel(battle, blocksOf(tanks.active), redirectTanks);
  parallel(battle, blocksOf(battle.missiles.count), redirectMissiles);
  tanks.active = tanks.living;
  // Half a period off the first tick, so that a sort does not fall on a route refresh.
  tanks.sortAt = battle.tick + (battle.tick === 0 ? SORT_EVERY / 2 + 1 : SORT_EVERY);
}

function takeGridOrder(battle: Battle, block: i32, _desk: Desk): void {
  const tags = battle.tankGrid.tag;
  for (let entry = block * BLOCK, end = blockEnd(block, battle.tanks.living); entry < end; entry++) {
    battle.sources.at[entry] = slotOf(tags[entry]);
    tags[entry] = tagOf(entry, teamOf(tags[entry]));
  }
}

/** Puts a table's first rows in the order of `battle.sources`, a column at a time by way of the spare one. */
function reorder(battle: Battle, table: Table): void {
  const blocks = blocksOf(battle.sources.count);
  battle.spare.resize(battle.sources.count);
  for (let index = 0; index < table.movedColumns; index++) {
    battle.jobColumn = <u32>changetype<usize>(table.column(index));
    parallel(battle, blocks, gatherBlock);
    parallel(battle, blocks, returnBlock);
  }
}

function gatherBlock(battle: Battle, block: i32, _desk: Desk): void {
  const width = changetype<AnyColumn>(<usize>battle.jobColumn).width;
  if (width === 4) gatherRows<u32>(battle, block);
  else if (width === 1) gatherRows<u8>(battle, block);
  else if (width === 2) gatherRows<u16>(battle, block);
  else gatherRows<u64>(battle, block);
}

function gatherRows<T>(battle: Battle, block: i32): void {
  const column = changetype<Column<T>>(<usize>battle.jobColumn);
  const spare = changetype<Column<T>>(battle.spare.at);
  const sources = battle.sources.at;
  for (let row = block * BLOCK, end = blockEnd(block, battle.sources.count); row < end; row++)
    spare[row] = column[sources[row]];
}

function returnBlock(battle: Battle, block: i32, _desk: Desk): void {
  const column = changetype<AnyColumn>(<usize>battle.jobColumn);
  const first = block * BLOCK;
  const from = changetype<usize>(battle.spare.at) + <usize>first * column.width;
  const to = column.address(first);
  const bytes = <usize>(blockEnd(block, battle.sources.count) - first) * column.width;
  let done: usize = 0;
  for (; done + 16 <= bytes; done += 16) v128.store(to + done, v128.load(from + done));
  for (; done < bytes; done++) store<u8>(to + done, load<u8>(from + done));
}

/** Leaves each old slot's new one in `scratch`. */
function noteNewSlots(battle: Battle, block: i32, _desk: Desk): void {
  const tanks = battle.tanks;
  for (let slot = block * BLOCK, end = blockEnd(block, tanks.active); slot < end; slot++) {
    tanks.scratch[battle.sources.at[slot]] = slot;
    battle.roster.slot[tanks.id[slot]] = slot;
  }
}

function redirect(battle: Battle, slots: Column<i32>, block: i32, count: i32): void {
  const newSlots = battle.tanks.scratch;
  const active = <u32>battle.tanks.active;
  for (let row = block * BLOCK, end = blockEnd(block, count); row < end; row++) {
    if (<u32>slots[row] < active) slots[row] = newSlots[slots[row]];
  }
}

function redirectTanks(battle: Battle, block: i32, _desk: Desk): void {
  redirect(battle, battle.tanks.sees, block, battle.tanks.active);
  redirect(battle, battle.tanks.target, block, battle.tanks.active);
}

function redirectMissiles(battle: Battle, block: i32, _desk: Desk): void {
  redirect(battle, battle.missiles.target, block, battle.missiles.count);
}
