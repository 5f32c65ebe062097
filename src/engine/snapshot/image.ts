/** A battle's whole state as plain data: what a snapshot holds. Its tables and columns follow from the layout. */
import type { Setup } from "../../scenario/setup.js";
import { Battle } from "../layout/index.js";
import { recordsIn, type Scalar, type State } from "../layout/record.js";
import type { ArrayOf } from "../memory/store.js";

export type Column = ArrayOf<Scalar>;
export type Columns = Record<string, Column>;

export interface SavedTable {
  state: State;
  sortedBy?: readonly string[];
}

const records = recordsIn(Battle);

/** By their path in the layout. */
export const kernelTables: Readonly<Record<string, SavedTable>> = Object.fromEntries(
  records.flatMap(({ path, layout: { state, sortedBy } }) => (state ? [[path, { state, sortedBy }]] : [])),
);

/** The state that is in no table, with the path of each piece's record. It is saved as `battle`, a table of one row. */
export const stateFields = records.flatMap(({ path, layout }) =>
  Object.entries(layout.stateFields ?? {}).map(([name, stated]) => ({ path, name, stated })),
);

export const savedTables: Readonly<Record<string, SavedTable>> = {
  ...kernelTables,
  battle: { state: Object.fromEntries(stateFields.map(({ name, stated }) => [name, stated])) },
};

type Saved<S> = S extends State ? { [Name in keyof S]: ArrayOf<S[Name]["type"]> } : never;
type SavedIn<Parts, Prefix extends string = ""> = {
  [Name in keyof Parts & string as Parts[Name] extends { state: State } ? `${Prefix}${Name}` : never]: Saved<
    (Parts[Name] & { state: unknown })["state"]
  >;
};
type Parts = typeof Battle.parts;

/** Tanks are in the order of their ids, and a `slot` column holds ids. */
export type Tables = Record<string, Columns> &
  SavedIn<Parts> &
  SavedIn<Parts["ground"]["parts"], "ground."> &
  SavedIn<Parts["routes"]["parts"], "routes."> &
  SavedIn<Parts["policies"]["parts"], "policies."> & {
    battle: Saved<typeof Battle.stateFields & Parts["missiles"]["stateFields"]>;
  };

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

/** The same tables, one column at a time. */
export interface ColumnSource {
  rows(table: string): number;
  read(table: string, column: string): Column;
}

export const policyTables = Object.keys(savedTables).filter((name) => name.startsWith("policies."));
export const battleTables = Object.keys(savedTables).filter((name) => !policyTables.includes(name));

export const rowsOf = (columns: Columns): number => Object.values(columns)[0]?.length ?? 0;
