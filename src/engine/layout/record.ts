/** The small language in which kernel memory is declared, and the offsets that follow from a declaration. */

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

/** A record at an address. One with columns is a table: all its columns have `capacity` rows, `count` in use. */
export interface Layout {
  readonly name: string;
  /** A layout that it can also be read as, since its first columns are that one's. */
  readonly base?: Layout;
  /** The kernel keeps its columns' addresses at hand; see assembly/core/enter.ts. A battle or desk has only one. */
  readonly isHot?: boolean;
  /** Columns that are the battle's state: hashed, and moved with their row. */
  readonly state?: Scalars;
  /** What a state column holds when an older snapshot lacks it; otherwise 0, or -1 for a `slot`. */
  readonly defaults?: Readonly<Record<string, number>>;
  /** Columns that follow from the state: moved with their row, never hashed. */
  readonly cached?: Scalars;
  /** Columns that hold nothing from one use to the next, or whose rows never move. */
  readonly columns?: Scalars;
  readonly fields?: Scalars;
  /** Records stored inside this one. */
  readonly parts?: Readonly<Record<string, Layout>>;
}

/** Every table starts with these, and then the addresses of its columns. */
const tableHeader = { count: "i32", capacity: "i32", stateColumns: "i32", movedColumns: "i32" } as const;

/**
 * Before its first row a column holds its length in rows, its width in bytes and whether it is of type `slot`.
 * The word before those is the kernel's own.
 */
export const columnHeader = { rows: -4, width: -8, holdsSlots: -12 } as const;

/** Rows past a column's capacity that are safe to touch, so that SIMD loops need no scalar tail. */
export const SPARE_ROWS = 16;

export interface Member {
  name: string;
  type: Scalar;
  offset: number;
}

export interface Offsets {
  size: number;
  fields: Member[];
  columns: Member[];
  parts: { name: string; layout: Layout; offset: number }[];
}

export const widthOf = (type: Scalar): number => arrayOf[type].BYTES_PER_ELEMENT;
export const roundUp = (value: number, step: number): number => Math.ceil(value / step) * step;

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
    Object.entries(scalars).map(([name, type]) => ({ name, type, offset: take(width(type), width(type)) }));

  const allColumns = { ...layout.state, ...layout.cached, ...layout.columns };
  const header = Object.keys(allColumns).length > 0 ? place(tableHeader, widthOf) : [];
  const columns = place(allColumns, () => 4);
  const fields = [...header, ...place(layout.fields ?? {}, widthOf)];
  const parts = Object.entries(layout.parts ?? {}).map(([name, part]) => ({
    name,
    layout: part,
    offset: take(offsetsOf(part).size, 8),
  }));
  return { size, fields, columns, parts };
}
