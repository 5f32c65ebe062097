// For a battle that is set up anew in the same memory. JavaScript fills shared memory one element at a time.
import { fill, Table } from "../core/table";
import { ColumnHeader } from "../generated/layout";

/** Zeroes all the room of a table that has that many columns. */
export function wipe(table: Table, columns: i32): void {
  for (let index = 0; index < columns; index++) {
    const column = table.column(index);
    const start = column.address(0);
    fill(start, 0, load<usize>(start + ColumnHeader.rows) * column.width);
  }
}
