/** Copies the state out of a kernel's memory, in an order that does not depend on its storage, and back in. */
import { arrayOf, type Scalar } from "../layout/record.js";
import type { TableView } from "../memory/store.js";
import { readById } from "../reading.js";
import type { World } from "../world.js";
import { type Column, type Columns, kernelTables, rowsOf, type SavedTable, stateFields, type Tables } from "./image.js";

type LiveTable = TableView & Columns;

function liveTable({ state }: World, path: string): LiveTable {
  return path
    .split(".")
    .filter(Boolean)
    .reduce((record, name) => (record as Record<string, unknown>)[name], state as unknown) as never;
}

/** A stable counting sort of rows by sixteen bits of their keys. */
function sortByDigit(rows: Uint32Array, keys: Column, shift: number): Uint32Array {
  const starts = new Uint32Array(0x10001);
  const digitOf = (row: number) => ((keys[row] as number) >>> shift) & 0xffff;
  for (let row = 0; row < rows.length; row++) (starts[digitOf(row) + 1] as number)++;
  for (let digit = 1; digit < starts.length; digit++) (starts[digit] as number) += starts[digit - 1] as number;
  const sorted = new Uint32Array(rows.length);
  for (let index = 0; index < rows.length; index++) {
    const row = rows[index] as number;
    sorted[(starts[digitOf(row)] as number)++] = row;
  }
  return sorted;
}

/** The rows in the order of the first key, then the second. Keys are whole and not negative. */
function sortedRows(count: number, keys: Column[]): Uint32Array {
  let rows: Uint32Array = new Uint32Array(count).map((_, row) => row);
  for (const key of count > 1 ? keys.toReversed() : []) {
    for (let shift = 0; shift < 8 * key.BYTES_PER_ELEMENT; shift += 16) rows = sortByDigit(rows, key, shift);
  }
  return rows;
}

function gather(values: Column, rows: Uint32Array, type: Scalar): Column {
  const gathered = new arrayOf[type](rows.length);
  for (let index = 0; index < rows.length; index++) gathered[index] = values[rows[index] as number] as number;
  return gathered;
}

function takeTable(world: World, path: string, { state, sortedBy }: SavedTable): Columns {
  const table = liveTable(world, path);
  // The kernel puts tanks in order faster, as their ids have no gaps.
  const keys = path === "tanks" ? undefined : sortedBy?.map((name) => table[name] as Column);
  const rows = keys && sortedRows(table.count, keys);
  const take = (values: Column, type: Scalar) => {
    if (path === "tanks") return readById(world, values);
    const taken = rows ? gather(values, rows, type) : values.slice();
    const { id } = world.state.tanks;
    return type === "slot" ? taken.map((slot) => id[slot] ?? -1) : taken;
  };
  return Object.fromEntries(Object.entries(state).map(([name, { type }]) => [name, take(table[name] as Column, type)]));
}

export function takeTables(world: World): Tables {
  const fields = stateFields.map(({ path, name, stated }) => [
    name,
    arrayOf[stated.type].of(liveTable(world, path)[name] as never),
  ]);
  const tables = Object.entries(kernelTables).map(([path, table]) => [path, takeTable(world, path, table)]);
  return { ...Object.fromEntries(tables), battle: Object.fromEntries(fields) };
}

/** Into a world that has its setup installed, and no tanks. Each tank's slot becomes its id. */
export function putTables(world: World, tables: Tables): void {
  for (const path of Object.keys(kernelTables)) {
    const columns = tables[path] as Columns;
    // Whatever the setup has made room for, such as layers to scrape, must stay.
    if (rowsOf(columns) === 0) continue;
    const table = liveTable(world, path);
    table.resize(rowsOf(columns));
    for (const [name, values] of Object.entries(columns)) table[name]?.set(values);
  }
  for (const { path, name } of stateFields) {
    Object.assign(liveTable(world, path), { [name]: (tables.battle as Columns)[name]?.[0] });
  }
}
