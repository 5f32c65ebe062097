/** Between an image and the bytes of a snapshot: a header that lists the columns, then a part for each column. */

import * as z from "zod";
import { joinBytes } from "../../input/bytes.js";
import { limits, parseWith } from "../../input/index.js";
import { integer, list } from "../../scenario/schema/fields.js";
import { arrayOf, type Scalar, type Stated, widthOf } from "../layout/record.js";
import { policyLimits } from "../policies/check.js";
import { RULES_VERSION } from "../rules-version.js";
import { checkBattle } from "./check.js";
import { checkPolicies } from "./check-policies.js";
import { type ByteSource, framePart, preamble, readParts, refuse } from "./container.js";
import {
  battleTables,
  type Column,
  type ColumnSource,
  type Image,
  policyTables,
  savedTables,
  type Tables,
} from "./image.js";
import { isConstantColumn, packColumn, packJson, unpackColumn, unpackJson } from "./packing.js";
import { refuseValue } from "./ranges.js";
import { restoreSetup, savedSetupSchema, saveSetup } from "./saved-setup.js";
import { type Steps, within } from "./steps.js";

/** A battle with more state than this would not fit the kernel's memory beside its grids. */
const MOST_STATE_BYTES = 2 ** 31;

/**
 * Tanks and cells have limits of their own, but missiles, orders and the like have none. So a file may declare only so
 * many bytes of those: an allowance, and more for each byte of its own.
 */
const UNBOUNDED_ALLOWANCE = 2 ** 25;
const UNBOUNDED_PER_FILE_BYTE = 256;

const rowsPerTank: Record<string, number> = {
  magazines: 1,
  tracks: 1,
  "routes.nextBeacons": 1,
  "policies.pilots": 1,
  "policies.members": 1,
  "policies.messages": policyLimits.radio,
  "policies.memories": policyLimits.memory,
};

const count = integer(0, 2 ** 31 - 1);

const columnSchema = z.object({
  name: z.string(),
  type: z.enum(Object.keys(arrayOf) as Scalar[]),
  names: list(z.string()).optional(),
});

const headerSchema = z.object({
  rules: count,
  scenario: savedSetupSchema,
  groups: list(z.strictObject({ team: count, type: count, count })),
  queue: z.array(z.unknown()),
  tables: list(z.object({ name: z.string(), rows: count, columns: list(columnSchema) })),
});

type Header = z.output<typeof headerSchema>;
type Stored = z.output<typeof columnSchema> & { body: Uint8Array };

export function* encodeImage(
  { setup, groups, queue }: Omit<Image, "tables">,
  tick: number,
  { rows, read }: ColumnSource,
): Steps<Uint8Array<ArrayBuffer>> {
  const tables = Object.entries(savedTables).map(([table, { state }]) => ({
    name: table,
    rows: rows(table),
    columns: Object.entries(state).map(([name, { type, names }]) => ({ name, type, names })),
  }));
  const header = { rules: RULES_VERSION, scenario: saveSetup(setup), groups, queue, tables };
  const parts = [preamble("snapshot"), framePart("HEAD", tick, packJson(header))];
  const columns = tables.flatMap((table) => table.columns.map((column) => ({ table, ...column })));
  const total = columns.reduce((sum, { table, type }) => sum + table.rows * widthOf(type), 0);
  let done = 0;
  for (const { table, name, type } of columns) {
    const values = read(table.name, name);
    const body = yield* within(packColumn(values, widthOf(type)), done / total, (done + values.byteLength) / total);
    parts.push(framePart("COLM", tick, body));
    done += values.byteLength;
    yield done / total;
  }
  return joinBytes(parts);
}

/** Before any column is unpacked, so that a small file cannot claim much memory. */
function checkSizes({ scenario, groups, tables }: Header, fileBytes: number): void {
  const cells = scenario.map.columns * scenario.map.rows;
  const tanks = groups.reduce((sum, group) => sum + group.count, 0);
  const buildings = scenario.teams.reduce((sum, team) => sum + team.buildings.length, 0);
  if (tanks > limits.tanks) refuse(`the snapshot's ${tanks} tanks are over the limit of ${limits.tanks}`);
  if (buildings > limits.buildings) {
    refuse(`the snapshot's ${buildings} buildings are over the limit of ${limits.buildings}`);
  }
  const expected: Record<string, number[]> = {
    battle: [1],
    tanks: [tanks],
    roster: [tanks],
    buildings: [buildings],
    teams: [scenario.teams.length],
    "ground.cells": [cells],
    "ground.heights": [0, cells],
    "ground.layers": [0, cells],
  };
  let [bytes, unbounded] = [0, 0];
  for (const [name, { state }] of Object.entries(savedTables)) {
    const rows = tables.find((table) => table.name === name)?.rows ?? 0;
    if (expected[name]?.includes(rows) === false) {
      refuse(`the snapshot's table ${name} has ${rows} rows, where ${expected[name].join(" or ")} belong`);
    }
    const rowBytes = Object.values(state).reduce((sum, { type }) => sum + widthOf(type), 0);
    bytes += rows * rowBytes;
    if (!expected[name]) unbounded += Math.max(0, rows - tanks * (rowsPerTank[name] ?? 0)) * rowBytes;
  }
  if (bytes > MOST_STATE_BYTES) refuse(`the snapshot declares ${bytes} bytes, over the limit of ${MOST_STATE_BYTES}`);
  const most = UNBOUNDED_ALLOWANCE + UNBOUNDED_PER_FILE_BYTE * fileBytes;
  if (unbounded > most) {
    const what = `${unbounded} bytes of missiles, orders and the like`;
    refuse(`the snapshot declares ${what}, over the limit of ${most} for a file of its size`);
  }
}

/** Zeros that are never written take no memory. */
function filled(type: Scalar, rows: number, value: number): Column {
  const column = new arrayOf[type](rows);
  return Object.is(value, 0) ? column : column.fill(value);
}

/** Unpacks a column into today's type and numbering. */
function readColumn(path: string, stored: Stored, rows: number, stated: Stated): Column {
  const { type, names } = stated;
  if (rows > 1 && isConstantColumn(stored.body, widthOf(stored.type))) {
    return filled(type, rows, readColumn(path, stored, 1, stated)[0] as number);
  }
  const values = new arrayOf[stored.type](unpackColumn(stored.body, rows, widthOf(stored.type)));

  const numbers = names && stored.names?.map((name) => names.indexOf(name));
  if (stored.type === type && (numbers ?? []).every((number, index) => number === index)) return values;

  const converted = new arrayOf[type](rows);
  for (let row = 0; row < rows; row++) {
    const old = values[row] as number;
    const value = numbers ? (numbers[old] ?? -1) : old;
    converted[row] = value;
    if ((numbers && value < 0) || (converted[row] !== value && type !== "f32")) {
      refuse(`the snapshot's ${path} holds ${stored.names?.[old] ?? old}, which this release does not know`);
    }
  }
  return converted;
}

type StoredTable = Omit<Header["tables"][number], "columns"> & { columns: Stored[] };

function storedTables(header: Header, bodies: Uint8Array[]): StoredTable[] {
  let next = 0;
  const inFile = header.tables.map((table) => ({
    ...table,
    columns: table.columns.map((column): Stored => ({ ...column, body: bodies[next++] as Uint8Array })),
  }));
  if (next > bodies.length) refuse(`the snapshot is cut short: it holds ${bodies.length} of its ${next} columns`);
  if (next < bodies.length) refuse("the snapshot is damaged: it holds more columns than it lists");
  return inFile;
}

/** Ids cannot be packed into next to nothing, as other columns can. So they show that a file has the tanks it declares. */
function checkIds(inFile: StoredTable[]): void {
  const { rows = 0, columns = [] } = inFile.find(({ name }) => name === "tanks") ?? {};
  const stored = columns.find(({ name }) => name === "id");
  const ids = stored ? readColumn("tanks.id", stored, rows, savedTables.tanks?.state.id as Stated) : [0];
  for (let id = 0; id < rows; id++) {
    if (ids[id] !== id) refuseValue("tanks", id, "id", "tanks must be in the order of their ids, from 0");
  }
}

/** Columns that this release does not know are passed over, and those that the file lacks take their default. */
function readTables(inFile: StoredTable[], wanted: readonly string[]): Tables {
  const layouts = Object.entries(savedTables).filter(([table]) => wanted.includes(table));
  const tables = layouts.map(([table, { state }]) => {
    const { rows = 0, columns = [] } = inFile.find(({ name }) => name === table) ?? {};
    const values = Object.entries(state).map(([name, stated]) => {
      const stored = columns.find((column) => column.name === name);
      if (stored) return [name, readColumn(`${table}.${name}`, stored, rows, stated)];
      return [name, filled(stated.type, rows, stated.missing ?? 0)];
    });
    return [table, Object.fromEntries(values)];
  });
  return Object.fromEntries(tables);
}

/** Gives only an image that is safe for the kernel, and otherwise throws an `InputError`. */
export function decodeImage(source: ByteSource): Image {
  const [head, ...parts] = readParts(source, "snapshot");
  if (!head) refuse("the snapshot is cut short: it ends in its header");
  if (head.tag !== "HEAD") refuse("the snapshot is damaged: it does not start with its header");
  const header = parseWith(headerSchema, unpackJson(head.body));
  checkSizes(header, source.size);
  const bodies = parts.filter(({ tag }) => tag === "COLM").map(({ body }) => body);
  const inFile = storedTables(header, bodies);
  checkIds(inFile);
  const state = { tables: readTables(inFile, battleTables), groups: header.groups };
  const image = { ...state, setup: restoreSetup(header.scenario, state), queue: header.queue };
  checkBattle(image);
  // Policies may keep a kilobyte for each tank, so their tables are unpacked only for tanks that have proved sound.
  Object.assign(image.tables, readTables(inFile, policyTables));
  checkPolicies(image);
  return image;
}
