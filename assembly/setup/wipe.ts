// For a battle that is set up anew in the same memory. JavaScript fills shared memory one element at a time.
import { Table } from "../core/table";
import { ColumnHeader } from "../generated/layout";

/** Up to this many bytes, a loop is quicker than the call out of the kernel that `memory.fill` is. */
const SHORT: usize = 512;

/** Zeroes all the room of a table that has that many columns. */
export function wipe(table: Table, columns: i32): void {
  for (let index = 0; index < columns; index++) {
    const column = table.column(index);
    const start = column.address(0);
    const bytes = load<usize>(start + ColumnHeader.rows) * column.width;
    if (bytes > SHORT) memory.fill(start, 0, bytes);
    else for (let at = start; at < start + bytes; at += 16) v128.store(at, i32x4.splat(0));
  }
}
