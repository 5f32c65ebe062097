/** Copies the state out of a kernel's memory, in an order that does not depend on its storage, and back in. */
import { arrayOf, roundUp, type Scalar, widthOf } from "../layout/record.js";
import { ALIGNMENT } from "../memory/allocator.js";
import type { TableView } from "../memory/store.js";
import { betweenTicks } from "../profile.js";
import type { World } from "../world.js";
import {
  type Column,
  type ColumnSource,
  type Columns,
  kernelTables,
  rowsOf,
  stateFields,
  type Tables,
} from "./image.js";
import type { Steps } from "./steps.js";

const SLOTS = "slots";
/** Against the state's size now, as missiles may be more by the time of the copy, and more again by the next. */
const ROOM = { least: 1.05, made: 1.15, wordsAStep: 1 << 18 };

type LiveTable = TableView & Columns;

function liveTable({ state }: World, path: string): LiveTable {
  return path
    .split(".")
    .filter(Boolean)
    .reduce((record, name) => (record as Record<string, unknown>)[name], state as unknown) as never;
}

/** A stable counting sort of rows by so many bits of their keys. */
function sortByDigit(rows: Uint32Array, keys: Column, shift: number, bits: number): Uint32Array {
  const starts = new Uint32Array((1 << bits) + 1);
  const digitOf = (row: number) => ((keys[row] as number) >>> shift) & ((1 << bits) - 1);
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
  // For a few rows, clearing the counts of a wide digit costs more than two more passes.
  const bits = count < 1 << 12 ? 8 : 16;
  for (const key of count > 1 ? keys.toReversed() : []) {
    for (let shift = 0; shift < 8 * key.BYTES_PER_ELEMENT; shift += bits) rows = sortByDigit(rows, key, shift, bits);
  }
  return rows;
}

/** A column in the kernel's memory. */
interface Place {
  address: number;
  rows: number;
  type: Scalar;
}

const placeOf = (values: Column, type: Scalar): Place => ({ address: values.byteOffset, rows: values.length, type });

function viewOf({ store }: World, { address, rows, type }: Place): Column {
  return new arrayOf[type](store.machine.data.buffer as ArrayBuffer, address, rows);
}

function copyBy(world: World, job: "copyBytes" | "gatherRows", from: Place, to: number, order = 0, ids = 0): void {
  const { state, kernel } = world;
  Object.assign(state.copying, { from: from.address, width: widthOf(from.type), rows: from.rows, to, order, ids });
  betweenTicks(world, () => kernel[job](state.address));
}

const wordsOf = ({ rows, type }: Place) => roundUp(rows * widthOf(type), ALIGNMENT) / 4;
const wordsIn = (places: Place[]) => places.reduce((sum, place) => sum + wordsOf(place), 0);

/** Every column of state by its path, and the tanks' slots by id as `SLOTS`. */
function placesIn(world: World): Map<string, Place> {
  const places = new Map([[SLOTS, placeOf(world.state.roster.slot, "i32")]]);
  for (const [path, table] of Object.entries(kernelTables)) {
    const live = liveTable(world, path);
    for (const [name, { type }] of Object.entries(table.state)) {
      places.set(`${path}.${name}`, placeOf(live[name] as Column, type));
    }
  }
  return places;
}

/** Fresh memory takes seven times as long to fill as used memory, so the room for a copy is touched bit by bit beforehand. */
export function* makeRoomForCopy(world: World): Steps<void> {
  const { copy } = world.state;
  const words = wordsIn([...placesIn(world).values()]);
  if (words * ROOM.least <= copy.capacity) return;
  copy.reserve(Math.ceil(words * ROOM.made));
  for (let done = 0; done < copy.capacity; done += ROOM.wordsAStep) {
    yield done / copy.capacity;
    const rows = Math.min(ROOM.wordsAStep, copy.capacity - done);
    viewOf(world, { address: copy.at.byteOffset + 4 * done, rows, type: "u32" }).fill(0);
  }
}

/** Moves the columns to copies of them, which stay as they are while the battle goes on. */
function setAside(world: World, places: Place[]): void {
  const { copy } = world.state;
  copy.reserve(wordsIn(places));
  let to = copy.at.byteOffset;
  for (const place of places) {
    copyBy(world, "copyBytes", place, to);
    place.address = to;
    to += 4 * wordsOf(place);
  }
}

/** The state as it is now, with rows in their saved order and ids for slots. With `goesOn`, it stays so. */
export function columnsOf(world: World, goesOn: boolean): ColumnSource {
  const { state } = world;
  const places = placesIn(world);
  const place = (table: string, name: string) => places.get(`${table}.${name}`) as Place;
  const slots = places.get(SLOTS) as Place;
  const fields = new Map(
    stateFields.map(({ path, name, stated }) => [name, arrayOf[stated.type].of(liveTable(world, path)[name] as never)]),
  );
  if (goesOn) setAside(world, [...places.values()]);

  const rows = (table: string) => {
    const [first] = Object.keys(kernelTables[table]?.state ?? {});
    return first ? place(table, first).rows : 1;
  };
  const orders = new Map<string, Uint32Array>();
  /** The address of the table's rows in their saved order, or 0 if they are stored so. */
  function orderOf(table: string): number {
    // Tanks need no sorting, as the roster has their slots by id.
    if (table === "tanks") return slots.address;
    const keys = kernelTables[table]?.sortedBy?.map((name) => viewOf(world, place(table, name)));
    if (!keys) return 0;
    const order = orders.get(table) ?? sortedRows(rows(table), keys);
    orders.set(table, order);
    state.rowList.resize(order.length);
    state.rowList.at.set(order);
    return state.rowList.at.byteOffset;
  }

  function read(table: string, name: string): Column {
    if (table === "battle") return fields.get(name) as Column;
    const column = place(table, name);
    const order = orderOf(table);
    const ids = column.type === "slot" ? place("tanks", "id").address : 0;
    if (!order && !ids) return viewOf(world, column);
    state.spare.resize(Math.ceil((column.rows * widthOf(column.type)) / 4));
    const address = state.spare.at.byteOffset;
    copyBy(world, "gatherRows", column, address, order, ids);
    return viewOf(world, { ...column, address }).slice();
  }
  return { rows, read };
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
