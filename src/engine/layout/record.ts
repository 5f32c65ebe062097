/** The small language in which kernel memory is declared, and the offsets that follow from a declaration. */
import { draw } from "../../scenario/random.js";

/** `slot` is the storage position of a tank, or -1: it changes when tanks are sorted, and reads as the tank's id. */
export const arrayOf = {
  u8: Uint8Array,
  i8: Int8Array,
  u16: Uint16Array,
  i16: Int16Array,
  i32: Int32Array,
  u32: Uint32Array,
  f32: Float32Array,
  f64: Float64Array,
  slot: Int32Array,
} as const;

export type Scalar = keyof typeof arrayOf;
export type Scalars = Readonly<Record<string, Scalar>>;

export type Range = readonly [least: number, most: number];

/** What the ranges of a snapshot's values may depend on. */
export interface Bounds {
  tick: number;
  x: Range;
  y: Range;
  /** The most that a hull can be asked to drive in a tick, and the most that it can move in a second. */
  step: Range;
  speed: Range;
  rows: Record<"teams" | "types" | "weapons" | "tanks" | "orders" | "stops", number>;
}

/** A piece of state, with the values that a snapshot may give it. The kernel checks no index, so it relies on these. */
export interface Stated<Type extends Scalar = Scalar> {
  readonly type: Type;
  readonly range: (bounds: Bounds) => Range;
  /** The names behind its numbers. A file lists them, so that a later release may number them anew. */
  readonly names?: readonly string[];
  /** What it holds when an older snapshot lacks it; otherwise 0. */
  readonly missing?: number;
}
export type State = Readonly<Record<string, Stated>>;

/** A record at an address. One with columns is a table: all its columns have `capacity` rows, `count` in use. */
export interface Layout {
  readonly name: string;
  /** A layout that it can also be read as, since its first columns are that one's. */
  readonly base?: Layout;
  /** The kernel keeps its columns' addresses at hand; see assembly/core/enter.ts. A battle has only one. */
  readonly isHot?: boolean;
  /** For a table that always has this many rows. */
  readonly rows?: number;
  /** For a table whose rows are stored in no meaningful order: the columns that a snapshot sorts them by. */
  readonly sortedBy?: readonly string[];
  /** Columns that are the battle's state: hashed, saved, and moved with their row. See state.ts. */
  readonly state?: State;
  /** Columns that follow from the state: moved with their row, never hashed. */
  readonly cached?: Scalars;
  /** Columns that the host writes from the scenario. Unless install.ts fills each, it does not compile. */
  readonly installed?: Scalars;
  /** Columns that hold nothing from one use to the next, or whose rows never move. */
  readonly columns?: Scalars;
  /** Columns of `rows` rows that are not in the record at all, but in the thread's workspace; see workspace.ts. */
  readonly workspace?: Scalars;
  /**
   * For a column that several phases use in turn, a name for each use. A use such as `blame` begins with `claimBlame()`, and
   * a checked build traps on any other name until the next claim.
   */
  readonly uses?: Readonly<Record<string, readonly string[]>>;
  /** For a column that may be left unfilled, the field that says that it is filled. A checked build traps on it if not. */
  readonly guards?: Readonly<Record<string, string>>;
  /** Single values: those that are state, those that install.ts must set, and the rest. */
  readonly stateFields?: State;
  readonly settings?: Scalars;
  readonly fields?: Scalars;
  /** Fields that start a cache line, as threads contend for them. */
  readonly apart?: readonly string[];
  /** Records stored inside this one. */
  readonly parts?: Readonly<Record<string, Layout>>;
}

/** Every table starts with these, and then the addresses of its columns. */
const tableHeader = { count: "i32", capacity: "i32", stateColumns: "i32", movedColumns: "i32" } as const;

/**
 * The words before a column's first row: its length in rows, its width in bytes, whether it is of type `slot`, whether
 * the kernel has found all its rows equal, and the `keyOf` its name.
 */
export const columnHeader = { rows: -4, width: -8, holdsSlots: -12, isUniform: -16, key: -20 } as const;

/** Rows past a column's capacity that are safe to touch, so that SIMD loops need no scalar tail. */
export const SPARE_ROWS = 16;

/** Some processors have lines this long, and others fetch theirs in pairs. */
const WIDEST_CACHE_LINE = 128;

export interface Member {
  name: string;
  key: number;
  type: Scalar;
  offset: number;
}

export interface Offsets {
  size: number;
  fields: Member[];
  columns: Member[];
  parts: { name: string; layout: Layout; offset: number }[];
}

/** The hash tells tables and columns apart by this, and so does not depend on the order in which they are declared. */
export const keyOf = (name: string): number => [...name].reduce((key, letter) => draw(key, letter.charCodeAt(0)), 0);

export const typesOf = (state: State = {}): Scalars =>
  Object.fromEntries(Object.entries(state).map(([name, { type }]) => [name, type]));

/** A record and all those inside it, each with its path and offset from the first. */
export function recordsIn(layout: Layout, path = "", offset = 0): { path: string; layout: Layout; offset: number }[] {
  const inner = offsetsOf(layout).parts.flatMap((part) =>
    recordsIn(part.layout, path ? `${path}.${part.name}` : part.name, offset + part.offset),
  );
  return [{ path, layout, offset }, ...inner];
}

export const widthOf = (type: Scalar): number => arrayOf[type].BYTES_PER_ELEMENT;
export const roundUp = (value: number, step: number): number => Math.ceil(value / step) * step;

/** A column's block starts with a cache line for its header. */
export const HEADER_BYTES = 64;

/** An odd number of cache lines, so that the same row of every column does not fall in one cache set. */
export const columnBytes = (type: Scalar, rows: number): number =>
  roundUp((rows + SPARE_ROWS) * widthOf(type), 2 * HEADER_BYTES) + HEADER_BYTES;

const known = new Map<Layout, Offsets>();

export function offsetsOf(layout: Layout): Offsets {
  let offsets = known.get(layout);
  if (!offsets) {
    offsets = measure(layout);
    known.set(layout, offsets);
  }
  return offsets;
}

function measure(layout: Layout): Offsets {
  let size = 0;
  const take = (bytes: number, alignment: number) => {
    size = roundUp(size, alignment) + bytes;
    return size - bytes;
  };
  const place = (scalars: Scalars, width: (type: Scalar) => number) =>
    Object.entries(scalars).map(([name, type]) => ({
      name,
      key: keyOf(name),
      type,
      offset: take(width(type), layout.apart?.includes(name) ? WIDEST_CACHE_LINE : width(type)),
    }));

  const allColumns = { ...typesOf(layout.state), ...layout.cached, ...layout.installed, ...layout.columns };
  const header = Object.keys(allColumns).length > 0 ? place(tableHeader, widthOf) : [];
  const columns = place(allColumns, () => 4);
  const holders = Object.fromEntries(Object.keys(layout.uses ?? {}).map((name) => [`${name}Holder`, "u8" as const]));
  const fields = [
    ...header,
    ...place({ ...typesOf(layout.stateFields), ...layout.settings, ...layout.fields, ...holders }, widthOf),
  ];
  const parts = Object.entries(layout.parts ?? {}).map(([name, part]) => ({
    name,
    layout: part,
    offset: take(offsetsOf(part).size, 8),
  }));
  return { size, fields, columns, parts };
}
