// A digest of the whole state. It is a sum over tables, rows and values, so no order of storage or declaration matters.
// A value of 0, a slot of -1 and an empty table add nothing, so new state changes no hash of a battle that leaves it alone.
import { enter } from "../core/enter";
import { AnyColumn, Table } from "../core/table";
import { Battle, sumOverState } from "../generated/layout";

function fold(hash: u64, value: u64): u64 {
  hash = (hash ^ value) * 0xbf58476d1ce4e5b9;
  hash = (hash ^ (hash >> 29)) * 0x94d049bb133111eb;
  return (hash ^ (hash >> 32)) + 0x9e3779b97f4a7c15;
}

function hashValue(bits: u64, key: u32): u64 {
  return select<u64>(fold(<u64>key * 0x9e3779b97f4a7c15, bits), 0, bits !== 0);
}

function hashRow(battle: Battle, table: Table, row: i32): u64 {
  let sum: u64 = 0;
  for (let index = 0; index < table.stateColumns; index++) {
    const column = table.column(index);
    let bits = column.bits(row);
    if (column.holdsSlots) bits = <i32>bits < 0 ? 0 : <u64>battle.tanks.id[<i32>bits] + 1;
    sum += hashValue(bits, column.key);
  }
  return sum;
}

/** Eight bytes at a time, as a map has millions of cells. */
function hashList(column: AnyColumn, rows: i32): u64 {
  const end = column.address(rows);
  let hash = <u64>rows;
  let address = column.address(0);
  for (; address + 8 <= end; address += 8) hash = fold(hash, load<u64>(address));
  for (; address < end; address++) hash = fold(hash, load<u8>(address));
  return hash;
}

/** With `isOrdered`, a row's position is part of it. */
function hashTable(battle: Battle, table: Table, key: u32, isOrdered: bool): u64 {
  if (table.count === 0) return 0;
  const first = table.column(0);
  if (isOrdered && table.stateColumns === 1 && !first.holdsSlots) return fold(key, hashList(first, table.count));
  let sum: u64 = 0;
  for (let row = 0; row < table.count; row++) sum += fold(isOrdered ? row + 1 : 1, hashRow(battle, table, row));
  return fold(key, sum);
}

export function hash(battle: Battle): u64 {
  enter(battle);
  return fold(battle.seed, sumOverState(battle, hashTable, hashValue));
}
