// Typed views of the memory that the host lays out.
import { ColumnHeader } from "../generated/layout";
import { reenter } from "./enter";
import { grow } from "./host";

/** Up to this many bytes, a loop is quicker than the call out of the kernel that `memory.fill` is. */
const SHORT: usize = 512;

export function fill(start: usize, byte: u8, bytes: usize): void {
  if (bytes > SHORT) memory.fill(start, byte, bytes);
  else if (bytes < 16) for (let at = start; at < start + bytes; at++) store<u8>(at, byte);
  else {
    const last = start + bytes - 16;
    for (let at = start; at < last; at += 16) v128.store(at, i8x16.splat(byte));
    v128.store(last, i8x16.splat(byte));
  }
}

/** An array at an address. A build with assertions checks every index. */
@unmanaged
export class Column<T> {
  @inline
  address(row: i32): usize {
    if (!ASC_NO_ASSERT) assert(<u32>row < load<u32>(changetype<usize>(this) + ColumnHeader.rows));
    return changetype<usize>(this) + ((<usize>row) << alignof<T>());
  }

  @inline
  @operator("[]")
  get(row: i32): T {
    return load<T>(this.address(row));
  }

  @inline
  @operator("[]=")
  set(row: i32, value: T): void {
    store<T>(this.address(row), value);
  }

  /** Four rows from `row` on, each widened to a 32-bit lane. */
  @inline
  lanes(row: i32): v128 {
    if (sizeof<T>() === 1) {
      return i32x4.extend_low_i16x8_u(i16x8.extend_low_i8x16_u(v128.load32_zero(this.address(row))));
    }
    return sizeof<T>() === 2 ? v128.load16x4_u(this.address(row)) : v128.load(this.address(row));
  }

  @inline
  setLanes(row: i32, lanes: v128): void {
    if (sizeof<T>() === 1) {
      const halves = i16x8.narrow_i32x4_u(lanes, lanes);
      v128.store32_lane(this.address(row), i8x16.narrow_i16x8_u(halves, halves), 0);
    } else if (sizeof<T>() === 2) v128.store64_lane(this.address(row), i16x8.narrow_i32x4_u(lanes, lanes), 0);
    else v128.store(this.address(row), lanes);
  }

  /** As many rows from `row` on as fit a vector, as they are. */
  @inline
  vector(row: i32): v128 {
    return v128.load(this.address(row));
  }

  @inline
  setVector(row: i32, rows: v128): void {
    v128.store(this.address(row), rows);
  }

  /** One row in all four lanes. */
  @inline
  splat(row: i32): v128 {
    return sizeof<T>() === 4 ? v128.load32_splat(this.address(row)) : i32x4.splat(<i32>this[row]);
  }

  /** The rows that the four lanes name. */
  @inline
  gather(rows: v128): v128 {
    const a = this.address(i32x4.extract_lane(rows, 0));
    const b = this.address(i32x4.extract_lane(rows, 1));
    const c = this.address(i32x4.extract_lane(rows, 2));
    const d = this.address(i32x4.extract_lane(rows, 3));
    const zero = i32x4.splat(0);
    if (sizeof<T>() === 1)
      return v128.load8_lane(d, v128.load8_lane(c, v128.load8_lane(b, v128.load8_lane(a, zero, 0), 4), 8), 12);
    if (sizeof<T>() === 2)
      return v128.load16_lane(d, v128.load16_lane(c, v128.load16_lane(b, v128.load16_lane(a, zero, 0), 2), 4), 6);
    return v128.load32_lane(d, v128.load32_lane(c, v128.load32_lane(b, v128.load32_zero(a), 1), 2), 3);
  }

  /** For a column of f64: the rows that the first two lanes name, and those that the last two do. */
  @inline
  gatherLow(rows: v128): v128 {
    const low = v128.load64_zero(this.address(i32x4.extract_lane(rows, 0)));
    return v128.load64_lane(this.address(i32x4.extract_lane(rows, 1)), low, 1);
  }

  @inline
  gatherHigh(rows: v128): v128 {
    const low = v128.load64_zero(this.address(i32x4.extract_lane(rows, 2)));
    return v128.load64_lane(this.address(i32x4.extract_lane(rows, 3)), low, 1);
  }

  /** Writes each lane to the row that it names. */
  @inline
  scatter(rows: v128, lanes: v128): void {
    store<T>(this.address(i32x4.extract_lane(rows, 0)), v128.extract_lane<T>(lanes, 0));
    store<T>(this.address(i32x4.extract_lane(rows, 1)), v128.extract_lane<T>(lanes, <u8>(4 / sizeof<T>())));
    store<T>(this.address(i32x4.extract_lane(rows, 2)), v128.extract_lane<T>(lanes, <u8>(8 / sizeof<T>())));
    store<T>(this.address(i32x4.extract_lane(rows, 3)), v128.extract_lane<T>(lanes, <u8>(12 / sizeof<T>())));
  }

  /** As `gather`, for a column of rules. Most hold one value throughout, and then need no gathering. */
  @inline
  lookUp(rows: v128): v128 {
    return changetype<AnyColumn>(this).isUniform ? this.splat(0) : this.gather(rows);
  }

  @inline
  fillBytes(byte: u8, from: i32, to: i32): void {
    fill(this.address(from), byte, (<usize>(to - from)) << alignof<T>());
  }
}

/** A column whose type is known only at run time. */
@unmanaged
export class AnyColumn {
  @inline
  get width(): usize {
    return load<u32>(changetype<usize>(this) + ColumnHeader.width);
  }

  @inline
  get holdsSlots(): bool {
    return load<u32>(changetype<usize>(this) + ColumnHeader.holdsSlots) !== 0;
  }

  @inline
  get isUniform(): bool {
    return load<u32>(changetype<usize>(this) + ColumnHeader.isUniform) !== 0;
  }

  /** Stands for its name. */
  @inline
  get key(): u32 {
    return load<u32>(changetype<usize>(this) + ColumnHeader.key);
  }

  /** Notes for `lookUp` whether that many rows are all the same. They must not change afterwards. */
  noteUniformity(rows: i32): void {
    let row = 1;
    while (row < rows && this.bits(row) === this.bits(0)) row++;
    store<u32>(changetype<usize>(this) + ColumnHeader.isUniform, <u32>(row >= rows));
  }

  @inline
  address(row: i32): usize {
    return changetype<usize>(this) + <usize>row * this.width;
  }

  /** A row's bits. Every column is followed by spare rows, so reading eight bytes is always safe. */
  @inline
  bits(row: i32): u64 {
    return load<u64>(this.address(row)) & (<u64>-1 >> (64 - 8 * <u64>this.width));
  }
}

@unmanaged
export class Table {
  count: i32;
  capacity: i32;
  /** The first columns are the battle's state. */
  stateColumns: i32;
  /** Those and the cached ones after them move with their row. */
  movedColumns: i32;

  @inline
  column(index: i32): AnyColumn {
    return changetype<AnyColumn>(load<usize>(changetype<usize>(this) + 4 * <usize>index, offsetof<Table>()));
  }

  /** Makes room for that many rows. Columns read from the table before this call are stale after it. */
  @inline
  reserve(rows: i32): void {
    if (rows <= this.capacity) return;
    grow(changetype<usize>(this), rows);
    reenter();
  }

  @inline
  resize(rows: i32): void {
    this.reserve(rows);
    this.count = rows;
  }

  /** Adds a row, and gives its index. */
  @inline
  append(): i32 {
    this.reserve(this.count + 1);
    return this.count++;
  }

  /** From a table of the same layout. */
  copyFrom(other: Table): void {
    this.resize(other.count);
    for (let index = 0; index < this.movedColumns; index++) {
      const column = this.column(index);
      memory.copy(column.address(0), other.column(index).address(0), <usize>this.count * column.width);
    }
  }

  swapRows(a: i32, b: i32): void {
    for (let index = 0; index < this.movedColumns; index++) {
      const column = this.column(index);
      const difference = column.bits(a) ^ column.bits(b);
      store<u64>(column.address(a), load<u64>(column.address(a)) ^ difference);
      store<u64>(column.address(b), load<u64>(column.address(b)) ^ difference);
    }
  }

  /** Adds cleared rows until there are that many. */
  extendTo(rows: i32): void {
    const before = this.count;
    if (rows <= before) return;
    this.resize(rows);
    this.clearRows(before, rows);
  }

  /** To 0, and slots to -1. A table of state also has `clearRow`, for one. */
  clearRows(from: i32, to: i32): void {
    for (let index = 0; index < this.movedColumns; index++) {
      const column = this.column(index);
      fill(column.address(from), column.holdsSlots ? 0xff : 0, <usize>(to - from) * column.width);
    }
  }
}
