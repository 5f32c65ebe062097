/** Lays out one battle's records and tables in a machine, and gives typed views of them. */
import {
  arrayOf,
  columnHeader,
  type Layout,
  offsetsOf,
  roundUp,
  type Scalar,
  type Scalars,
  SPARE_ROWS,
  widthOf,
} from "../layout/record.js";
import { ALIGNMENT, type Block } from "./allocator.js";
import type { Machine } from "./machine.js";

export type ArrayOf<Type extends Scalar> = (typeof arrayOf)[Type]["prototype"];

type Columns<S> = S extends Scalars ? { readonly [Name in keyof S]: ArrayOf<S[Name]> } & TableView : unknown;

export interface TableView {
  count: number;
  readonly capacity: number;
  /** Makes room for that many rows. */
  reserve(rows: number): void;
  /** Sets `count`, making room first. */
  resize(rows: number): void;
  /** Empties the table, and gives its room back. */
  release(): void;
}

/** Fields read and write memory. A column is a view of the rows in use, good until its table next grows. */
export type View<L extends Layout> = { readonly address: number } & Columns<L["state"]> &
  Columns<L["cached"]> &
  Columns<L["columns"]> & { -readonly [Name in keyof L["fields"]]: number } & {
    readonly [Name in keyof L["parts"]]: L["parts"][Name] extends Layout ? View<L["parts"][Name]> : never;
  };

const accessors = {
  u8: "Uint8",
  i8: "Int8",
  u16: "Uint16",
  i16: "Int16",
  i32: "Int32",
  u32: "Uint32",
  f32: "Float32",
  f64: "Float64",
  slot: "Int32",
} as const;

/** The rows of a table grow by at least this factor, so that growing costs a constant for each row. */
const GROWTH = 1.5;

class RecordView {
  declare count: number;
  declare capacity: number;
  declare stateColumns: number;
  declare movedColumns: number;

  constructor(
    readonly machine: Machine,
    readonly address: number,
  ) {}

  reserve(rows: number): void {
    if (rows > this.capacity) this.machine.growers.get(this.address)?.(rows);
  }

  resize(rows: number): void {
    this.reserve(rows);
    this.count = rows;
  }

  release(): void {
    this.count = 0;
    this.capacity = 0;
    this.reserve(1);
  }
}

const viewClasses = new Map<Layout, typeof RecordView>();

function viewClassOf(layout: Layout): typeof RecordView {
  const known = viewClasses.get(layout);
  if (known) return known;
  class LayoutView extends RecordView {}
  const { fields, columns } = offsetsOf(layout);
  for (const { name, type, offset } of fields) {
    const [read, write] = [`get${accessors[type]}`, `set${accessors[type]}`] as const;
    Object.defineProperty(LayoutView.prototype, name, {
      get(this: RecordView) {
        return this.machine.data[read](this.address + offset, true);
      },
      set(this: RecordView, value: number) {
        this.machine.data[write](this.address + offset, value, true);
      },
    });
  }
  for (const { name, type, offset } of columns) {
    Object.defineProperty(LayoutView.prototype, name, {
      get(this: RecordView) {
        const { data } = this.machine;
        return new arrayOf[type](data.buffer as ArrayBuffer, data.getUint32(this.address + offset, true), this.count);
      },
    });
  }
  viewClasses.set(layout, LayoutView);
  return LayoutView;
}

export class Store {
  readonly #records: Block[] = [];
  /** By the table's address, the block that holds its columns. */
  readonly #tables = new Map<number, Block>();

  constructor(readonly machine: Machine) {}

  create<L extends Layout>(layout: L): View<L> {
    const block = this.machine.allocate(offsetsOf(layout).size);
    this.#records.push(block);
    return this.#open(layout, block.address) as unknown as View<L>;
  }

  /** The bytes that a table's columns take, or with no table, those of the whole store. */
  bytesOf(table?: { address: number }): number {
    if (table) return this.#tables.get(table.address)?.size ?? 0;
    return [...this.#records, ...this.#tables.values()].reduce((sum, block) => sum + block.size, 0);
  }

  dispose(): void {
    for (const address of this.#tables.keys()) this.machine.growers.delete(address);
    const blocks = [...this.#records.splice(0), ...this.#tables.values()];
    for (const block of blocks.sort((a, b) => b.address - a.address)) this.machine.free(block);
    this.#tables.clear();
  }

  #open(layout: Layout, address: number): RecordView {
    const view = new (viewClassOf(layout))(this.machine, address);
    const { columns, parts } = offsetsOf(layout);
    if (columns.length > 0) {
      view.stateColumns = Object.keys(layout.state ?? {}).length;
      view.movedColumns = view.stateColumns + Object.keys(layout.cached ?? {}).length;
      this.machine.growers.set(address, (rows) =>
        this.#rehouse(layout, view, Math.max(rows, Math.ceil(view.capacity * GROWTH))),
      );
      this.#rehouse(layout, view, 0);
    }
    for (const part of parts) Object.assign(view, { [part.name]: this.#open(part.layout, address + part.offset) });
    return view;
  }

  /** Moves a table's columns to a new block with room for that many rows. */
  #rehouse(layout: Layout, table: RecordView, capacity: number): void {
    const { machine } = this;
    const { columns } = offsetsOf(layout);
    const rows = capacity + SPARE_ROWS;
    // An odd number of cache lines each, so that the same row of every column does not fall in one cache set.
    const sizeOf = (type: Scalar) => roundUp(rows * widthOf(type), 2 * ALIGNMENT) + ALIGNMENT;
    const block = machine.allocate(columns.reduce((sum, { type }) => sum + sizeOf(type), 0));
    const old = this.#tables.get(table.address);

    let next = block.address + ALIGNMENT;
    for (const { type, offset } of columns) {
      const { data } = machine;
      if (old) {
        const kept = machine.bytes(data.getUint32(table.address + offset, true), table.count * widthOf(type));
        machine.bytes(next, kept.length).set(kept);
      }
      data.setUint32(next + columnHeader.rows, rows, true);
      data.setUint32(next + columnHeader.width, widthOf(type), true);
      data.setUint32(next + columnHeader.holdsSlots, Number(type === "slot"), true);
      data.setUint32(table.address + offset, next, true);
      next += sizeOf(type);
    }
    table.capacity = capacity;
    this.#tables.set(table.address, block);
    if (old) machine.free(old);
  }
}
