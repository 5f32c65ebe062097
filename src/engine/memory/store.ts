/** Lays out one battle's records and tables in a machine, and gives typed views of them. */
import {
  arrayOf,
  columnBytes,
  columnHeader,
  HEADER_BYTES,
  type Layout,
  offsetsOf,
  recordsIn,
  type Scalar,
  type Scalars,
  SPARE_ROWS,
  type State,
  widthOf,
} from "../layout/record.js";
import type { Block } from "./allocator.js";
import type { Machine } from "./machine.js";

export type ArrayOf<Type extends Scalar> = (typeof arrayOf)[Type]["prototype"];

export type Typed<S> = S extends State ? { [Name in keyof S]: S[Name]["type"] } : undefined;
type Fields<S> = { -readonly [Name in keyof S]: number };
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
export type View<L extends Layout> = { readonly address: number } & Columns<Typed<L["state"]>> &
  Columns<L["cached"]> &
  Columns<L["installed"]> &
  Columns<L["columns"]> &
  Fields<L["stateFields"]> &
  Fields<L["settings"]> &
  Fields<L["fields"]> & {
    readonly [Name in keyof L["parts"]]: L["parts"][Name] extends Layout ? View<L["parts"][Name]> : never;
  };

type Reader = (data: DataView, at: number) => number;
type Writer = (data: DataView, at: number, value: number) => void;

const asInt32: [Reader, Writer] = [
  (data, at) => data.getInt32(at, true),
  (data, at, value) => data.setInt32(at, value, true),
];

/** Written out, as an engine compiles a call by a method's own name to one instruction. */
const accessors: Record<Scalar, [Reader, Writer]> = {
  u8: [(data, at) => data.getUint8(at), (data, at, value) => data.setUint8(at, value)],
  i8: [(data, at) => data.getInt8(at), (data, at, value) => data.setInt8(at, value)],
  u16: [(data, at) => data.getUint16(at, true), (data, at, value) => data.setUint16(at, value, true)],
  i16: [(data, at) => data.getInt16(at, true), (data, at, value) => data.setInt16(at, value, true)],
  i32: asInt32,
  u32: [(data, at) => data.getUint32(at, true), (data, at, value) => data.setUint32(at, value, true)],
  f32: [(data, at) => data.getFloat32(at, true), (data, at, value) => data.setFloat32(at, value, true)],
  f64: [(data, at) => data.getFloat64(at, true), (data, at, value) => data.setFloat64(at, value, true)],
  slot: asInt32,
};

/** What a record holds that can last from one job to the next: the words with its single values, and its tables. */
interface Contents {
  fieldWords: number[];
  tables: { layout: Layout; offset: number; columns: number }[];
}

const knownContents = new Map<Layout, Contents>();

function contentsOf(root: Layout): Contents {
  const known = knownContents.get(root);
  if (known) return known;
  const records = recordsIn(root);
  const fieldWords = records.flatMap(({ layout, offset: start }) => {
    const { fields, columns } = offsetsOf(layout);
    const own = fields.filter(({ offset }) => offset > (columns.at(-1)?.offset ?? -1));
    return own.flatMap(({ offset, type }) => [offset, offset + widthOf(type) - 1].map((byte) => (start + byte) >> 2));
  });
  const tables = records
    .map((record) => ({ ...record, columns: offsetsOf(record.layout).columns.length }))
    .filter(({ columns }) => columns > 0);
  const contents = { fieldWords: [...new Set(fieldWords)], tables };
  knownContents.set(root, contents);
  return contents;
}

/** A table grows by at least this share, so that growing costs a constant for each row and little room stands idle. */
const GROWTH = 1 / 16;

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
    const [read, write] = accessors[type];
    Object.defineProperty(LayoutView.prototype, name, {
      get(this: RecordView) {
        return read(this.machine.data, this.address + offset);
      },
      set(this: RecordView, value: number) {
        write(this.machine.data, this.address + offset, value);
      },
    });
  }
  for (const { name, type, offset } of columns) {
    const Rows = arrayOf[type];
    Object.defineProperty(LayoutView.prototype, name, {
      get(this: RecordView) {
        const { address, machine } = this;
        const { data } = machine;
        return new Rows(
          data.buffer as ArrayBuffer,
          data.getUint32(address + offset, true),
          data.getInt32(address, true),
        );
      },
    });
  }
  viewClasses.set(layout, LayoutView);
  return LayoutView;
}

export class Store {
  #records: Block[] = [];
  /** By the table's address, a block for each of its columns. */
  readonly #tables = new Map<number, Block[]>();

  constructor(readonly machine: Machine) {}

  create<L extends Layout>(layout: L): View<L> {
    const block = this.machine.allocate(offsetsOf(layout).size);
    this.#records.push(block);
    return this.#open(layout, block.address) as unknown as View<L>;
  }

  /** The bytes that a table's columns take, or with no table, those of the whole store. */
  bytesOf(table?: { address: number }): number {
    const lists = table ? [this.#tables.get(table.address) ?? []] : [this.#records, ...this.#tables.values()];
    let bytes = 0;
    for (const blocks of lists) for (const { size } of blocks) bytes += size;
    return bytes;
  }

  /**
   * Makes a record, and all inside it, what `create` gave, but for the room that its tables have. The rows of those that
   * `isShared` are left alone.
   */
  empty(layout: Layout, address: number, isShared?: (table: Layout) => boolean): void {
    const { data, kernel } = this.machine;
    const words = new Int32Array(data.buffer);
    const { fieldWords, tables } = contentsOf(layout);
    for (const word of fieldWords) words[address / 4 + word] = 0;
    for (const { offset, layout: table, columns } of tables) {
      const start = (address + offset) / 4;
      words[start] = table.rows ?? 0;
      // A table that has never had room has nothing in it.
      if (words[start + 1] !== 0 && !isShared?.(table)) kernel.wipe(address + offset, columns);
    }
  }

  /**
   * Gives a function that makes the record again what it is now. Its tables may grow meanwhile, but not shrink. The rows of
   * those that `isShared` are left out.
   */
  mark(layout: Layout, address: number, isShared: (table: Layout) => boolean): () => void {
    const now = new Int32Array(this.machine.data.buffer);
    const { fieldWords, tables } = contentsOf(layout);
    const fields = [...fieldWords, ...tables.map(({ offset }) => offset / 4)].map((word) => address / 4 + word);
    const values = fields.flatMap((word) => (now[word] === 0 ? [] : [[word, now[word] as number] as const]));
    const columns = tables.flatMap(({ offset, layout: table }) => {
      const blocks = isShared(table) ? [] : (this.#tables.get(address + offset) ?? []);
      return blocks.flatMap((block, index) => {
        const first = (block.address + HEADER_BYTES) / 4;
        let end = (block.address + block.size) / 4;
        while (end > first && now[end - 1] === 0) end--;
        return end > first ? [{ blocks, index, rows: now.slice(first, end) }] : [];
      });
    });
    return () => {
      const words = new Int32Array(this.machine.data.buffer);
      this.empty(layout, address, isShared);
      for (const [word, value] of values) words[word] = value;
      for (const { blocks, index, rows } of columns)
        words.set(rows, ((blocks[index] as Block).address + HEADER_BYTES) / 4);
    };
  }

  /** Frees every record but those that are `kept`, with its tables. */
  dispose(kept: { address: number }[] = []): void {
    const isKept = (record: Block) => kept.some(({ address }) => address === record.address);
    const freed = this.#records.filter((record) => !isKept(record));
    this.#records = this.#records.filter(isKept);
    if (freed.length === 0) return;
    for (const [table, columns] of this.#tables) {
      if (this.#records.some(({ address, size }) => table >= address && table < address + size)) continue;
      freed.push(...columns);
      this.#tables.delete(table);
      this.machine.growers.delete(table);
    }
    for (const block of freed.sort((a, b) => b.address - a.address)) this.machine.free(block);
  }

  #open(layout: Layout, address: number): RecordView {
    const view = new (viewClassOf(layout))(this.machine, address);
    const { columns, parts } = offsetsOf(layout);
    if (columns.length > 0) {
      view.stateColumns = Object.keys(layout.state ?? {}).length;
      view.movedColumns = view.stateColumns + Object.keys({ ...layout.cached, ...layout.installed }).length;
      this.machine.growers.set(address, (rows) =>
        this.#rehouse(layout, view, Math.max(rows, Math.ceil(view.capacity * (1 + GROWTH)) + 16)),
      );
      this.#rehouse(layout, view, layout.rows ?? 0);
      view.count = layout.rows ?? 0;
    }
    for (const part of parts) Object.assign(view, { [part.name]: this.#open(part.layout, address + part.offset) });
    return view;
  }

  /** A column's block of that size, which is all zeros but for the first bytes of the old one's rows. */
  #blockFor(size: number, old: Block | undefined, keptBytes: number): Block {
    const { machine } = this;
    // Blocks are rounded up, so a small column can often grow where it is, which keeps its table together.
    if (old?.size === size) {
      machine
        .bytes(old.address, size)
        .fill(0, 0, HEADER_BYTES)
        .fill(0, HEADER_BYTES + keptBytes);
      return old;
    }
    const block = machine.allocate(size);
    if (!old) return block;
    machine.bytes(block.address + HEADER_BYTES, keptBytes).set(machine.bytes(old.address + HEADER_BYTES, keptBytes));
    machine.free(old);
    return block;
  }

  /** Gives a table room for that many rows. Its columns move one by one, so each can reuse the room that others left. */
  #rehouse(layout: Layout, table: RecordView, capacity: number): void {
    const { machine } = this;
    const rows = capacity + SPARE_ROWS;
    const blocks = this.#tables.get(table.address) ?? [];
    this.#tables.set(table.address, blocks);
    for (const [index, { key, type, offset }] of offsetsOf(layout).columns.entries()) {
      const block = this.#blockFor(columnBytes(type, capacity), blocks[index], table.count * widthOf(type));
      const start = block.address + HEADER_BYTES;
      blocks[index] = block;
      machine.data.setUint32(start + columnHeader.rows, rows, true);
      machine.data.setUint32(start + columnHeader.width, widthOf(type), true);
      machine.data.setUint32(start + columnHeader.holdsSlots, Number(type === "slot"), true);
      machine.data.setUint32(start + columnHeader.key, key, true);
      machine.data.setUint32(table.address + offset, start, true);
    }
    table.capacity = capacity;
  }
}
