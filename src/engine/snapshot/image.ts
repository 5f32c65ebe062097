/** A battle's whole state as plain data: what a snapshot holds. Its tables and columns follow from the layout. */
import type { Setup } from "../../scenario/setup.js";
import { endings, enums } from "../layout/enums.js";
import { Battle } from "../layout/index.js";
import type { Layout, Scalar, Scalars } from "../layout/record.js";
import type { ArrayOf } from "../memory/store.js";

export type Column = ArrayOf<Scalar>;
export type Columns = Record<string, Column>;

export interface SavedTable {
  state: Scalars;
  defaults?: Readonly<Record<string, number>>;
}

/** The state that is in no table, saved as a table of one row. */
const battle = {
  state: { tick: "i32", ending: "u8", winner: "i32", endedAt: "i32", nextMissile: "i32", refreshAt: "i32" },
} as const;

/** The map as it now is. Heights and layers have no rows in a battle that needs none. */
const ground = {
  "ground.cells": { state: { at: "u8" } },
  "ground.heights": { state: { at: "f32" } },
  "ground.layers": { state: { at: "u8" } },
} as const;

function tablesIn(layout: Layout, prefix: string): [string, SavedTable][] {
  return Object.entries(layout.parts ?? {}).flatMap(([name, part]) => {
    const own: [string, SavedTable][] = part.state ? [[prefix + name, { ...part, state: part.state }]] : [];
    return [...own, ...tablesIn(part, `${prefix}${name}.`)];
  });
}

/** By their path in the layout. */
export const kernelTables: Readonly<Record<string, SavedTable>> = {
  ...Object.fromEntries(tablesIn(Battle, "")),
  ...ground,
};

export const savedTables: Readonly<Record<string, SavedTable>> = { ...kernelTables, battle };

/** The names behind the numbers of some columns. A file lists them, so that a later release may number them anew. */
export const columnNames: Readonly<Record<string, readonly string[]>> = {
  "battle.ending": endings,
  "tanks.state": Object.keys(enums.TankState),
  "tanks.plan": Object.keys(enums.Plan),
  "tanks.aim": Object.keys(enums.Aim),
  "missiles.state": Object.keys(enums.Flight),
  "orders.behavior": Object.keys(enums.Behavior),
  "ground.cells.at": Object.keys(enums.Cell),
};

type Parts = typeof Battle.parts;
type PolicyParts = Parts["policies"]["parts"];
type Saved<Table extends SavedTable> = { [Name in keyof Table["state"]]: ArrayOf<Table["state"][Name]> };

/** Tanks are in the order of their ids, and a `slot` column holds ids. */
export type Tables = Record<string, Columns> & {
  [Name in "tanks" | "roster" | "missiles" | "buildings" | "teams" | "orders" | "stops"]: Saved<Parts[Name]>;
} & { [Name in keyof typeof ground]: Saved<(typeof ground)[Name]> } & {
  battle: Saved<typeof battle>;
  "routes.beacons": Saved<Parts["routes"]["parts"]["beacons"]>;
} & { [Name in keyof PolicyParts as `policies.${Name}`]: Saved<PolicyParts[Name]> };

/** Tanks that came together, from the scenario or from one spawn. */
export interface Cohort {
  team: number;
  type: number;
  count: number;
}

export interface Image {
  setup: Setup;
  tables: Tables;
  groups: Cohort[];
  /** Commands for the next tick, unchecked. */
  queue: readonly unknown[];
}

export const policyTables = Object.keys(savedTables).filter((name) => name.startsWith("policies."));
export const battleTables = Object.keys(savedTables).filter((name) => !policyTables.includes(name));

export const rowsOf = (columns: Columns): number => Object.values(columns)[0]?.length ?? 0;
