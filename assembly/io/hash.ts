// A digest of the whole state. It is a sum over tables, rows and values, so no order of storage or declaration matters.
// A value of 0, a slot of -1 and an empty table add nothing, so new state changes no hash of a battle that leaves it alone.
import { enter } from "../core/enter";
import { blockEnd, blocksOf, parallelWith } from "../core/parallel";
import { AnyColumn, Column, Table } from "../core/table";
import { Battle, BLOCK, sumOverState, ThreadScratch } from "../generated/layout";

function fold(hash: u64, value: u64): u64 {
  hash = (hash ^ value) * 0xbf58476d1ce4e5b9;
  hash = (hash ^ (hash >> 29)) * 0x94d049bb133111eb;
  return (hash ^ (hash >> 32)) + 0x9e3779b97f4a7c15;
}

function hashValue(bits: u64, key: u32): u64 {
  return select<u64>(fold(<u64>key * 0x9e3779b97f4a7c15, bits), 0, bits !== 0);
}

/** Adds a column's values, as unsigned numbers of its width, to the hashes of their rows. Most vectors are all 0. */
function addValues<T>(hashes: Column<u64>, column: AnyColumn, first: i32, end: i32): void {
  const values = changetype<Column<T>>(column);
  const key = column.key;
  for (let row = first; row < end; ) {
    const stop = min(row + 16 / <i32>sizeof<T>(), end);
    if (!v128.any_true(values.vector(row))) row = stop;
    for (; row < stop; row++) hashes[row - first] += hashValue(<u64>values[row], key);
  }
}

function addSlots(hashes: Column<u64>, column: AnyColumn, ids: Column<i32>, first: i32, end: i32): void {
  const slots = changetype<Column<i32>>(column);
  for (let row = first; row < end; row++) {
    if (slots[row] >= 0) hashes[row - first] += hashValue(<u64>ids[slots[row]] + 1, column.key);
  }
}

function hashBlock(battle: Battle, block: i32, scratch: ThreadScratch, table: Table): void {
  const hashes = changetype<Column<u64>>(scratch.hashing.row);
  const first = block * BLOCK;
  const end = blockEnd(block, table.count);
  hashes.fillBytes(0, 0, end - first);
  for (let index = 0; index < table.stateColumns; index++) {
    const column = table.column(index);
    if (column.holdsSlots) addSlots(hashes, column, battle.tanks.id, first, end);
    else if (column.width === 1) addValues<u8>(hashes, column, first, end);
    else if (column.width === 2) addValues<u16>(hashes, column, first, end);
    else if (column.width === 4) addValues<u32>(hashes, column, first, end);
    else addValues<u64>(hashes, column, first, end);
  }
  let sum: u64 = 0;
  for (let row = first; row < end; row++) sum += fold(battle.digest.isOrdered ? row + 1 : 1, hashes[row - first]);
  atomic.add<u64>(battle.digest.sumAddress, sum);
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
  battle.digest.sum = 0;
  battle.digest.isOrdered = <u8>isOrdered;
  parallelWith<Table>(battle, blocksOf(table.count), table, hashBlock);
  return fold(key, load<u64>(battle.digest.sumAddress));
}

export function hash(battle: Battle): u64 {
  enter(battle);
  return fold(battle.seed, sumOverState(battle, hashTable, hashValue));
}
