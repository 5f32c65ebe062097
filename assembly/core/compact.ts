// Takes rows out of a table and keeps the order of the rest. Filling the holes from the end would move less, but units
// that stand together would no longer be stored together, and every later pass would pay for that in cache misses.
import { Battle, ThreadScratch } from "../generated/layout";
import { parallelWith } from "./parallel";
import { Table } from "./table";

/** Removes the rows that `battle.rowList` lists in rising order. */
export function closeHoles(battle: Battle, table: Table): void {
  const holes = battle.rowList.count;
  if (holes === 0) return;
  // The table's end closes the last run, as a hole does each of the others.
  battle.rowList.at[holes] = table.count;
  parallelWith<Table>(battle, table.movedColumns, table, closeInColumn);
  table.count -= holes;
}

function closeInColumn(battle: Battle, index: i32, _scratch: ThreadScratch, table: Table): void {
  const column = table.column(index);
  const start = changetype<usize>(column);
  const width = column.width;
  const holes = battle.rowList.at;
  let end = start + <usize>holes[0] * width;
  let shift: usize = 0;
  for (let hole = 1, count = battle.rowList.count; hole <= count; hole++) {
    let from = end + width;
    end = start + <usize>holes[hole] * width;
    shift += width;
    // Once the gap is as wide as a vector, what a copy writes past its run's end falls into the gap.
    if (shift >= 16) {
      do {
        v128.store(from - shift, v128.load(from));
        from += 16;
      } while (from < end);
    } else {
      for (; from + 16 <= end; from += 16) v128.store(from - shift, v128.load(from));
      for (; from < end; from++) store<u8>(from - shift, load<u8>(from));
    }
  }
}
