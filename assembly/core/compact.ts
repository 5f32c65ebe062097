// Takes rows out of a table and keeps the order of the rest. Filling the holes from the end would move less, but units
// that stand together would no longer be stored together, and every later pass would pay for that in cache misses.

import { Battle, BLOCK, ThreadScratch } from "../generated/layout";
import { threadScratch } from "./enter";
import { packLanes } from "./lists";
import { parallelWith } from "./parallel";
import { Column, Table } from "./table";

/** Removes the rows that `battle.rowList` lists in rising order. It may write over three rows past the table's end. */
export function closeHoles(battle: Battle, table: Table): void {
  const holes = battle.rowList.count;
  if (holes === 0) return;
  markKept(battle, table);
  const columns = table.movedColumns;
  // A job for each column would take longer to hand out than to do.
  const isSmall = table.count <= BLOCK;
  if (isSmall)
    for (let index = 0; index < columns; index++) inline.always(closeInColumn(battle, index, threadScratch(), table));
  else parallelWith<Table>(battle, columns, table, closeInColumn);
  table.count -= holes;
}

/** Leaves in `battle.spare`, for each four rows from the first hole on, a bit for each that stays. */
function markKept(battle: Battle, table: Table): void {
  const holes = battle.rowList.at;
  const first = holes[0];
  const groups = (table.count - first + 3) >> 2;
  battle.spare.resize(groups);
  const kept = battle.spare.at;
  for (let group = 0; group < groups; group += 4) kept.setLanes(group, i32x4.splat(15));
  for (let hole = 0, count = battle.rowList.count; hole < count; hole++) {
    const offset = holes[hole] - first;
    kept[offset >> 2] &= ~(1 << (offset & 3));
  }
}

function closeInColumn(battle: Battle, index: i32, _scratch: ThreadScratch, table: Table): void {
  const column = table.column(index);
  if (column.width === 4) inline.always(pack(battle, changetype<Column<u32>>(column)));
  else if (column.width === 2) inline.always(pack(battle, changetype<Column<u16>>(column)));
  else if (column.width === 1) inline.always(pack(battle, changetype<Column<u8>>(column)));
  else packWide(battle, changetype<Column<u64>>(column));
}

/** It takes no branch at a hole, which could not be guessed. */
function pack<T>(battle: Battle, column: Column<T>): void {
  const kept = battle.spare.at;
  const first = battle.rowList.at[0];
  for (let group = 0, groups = battle.spare.count, to = first; group < groups; group++) {
    const bits = <i32>kept[group];
    column.setLanes(to, packLanes(column.lanes(first + 4 * group), bits));
    to += popcnt(bits);
  }
}

function packWide(battle: Battle, column: Column<u64>): void {
  const first = battle.rowList.at[0];
  for (let offset = 0, to = first; offset < 4 * battle.spare.count; offset++) {
    column[to] = column[first + offset];
    to += (battle.spare.at[offset >> 2] >> (offset & 3)) & 1;
  }
}
