// Keeps every column of slots true, whichever table declares it.
import { Battle, BLOCK, forEachTableOfSlots, ThreadScratch } from "../generated/layout";
import { blockEnd, blocksOf, parallelWith } from "./parallel";
import { Column, Table } from "./table";

export function noteCasualty(battle: Battle, id: i32): void {
  const row = battle.casualties.append();
  battle.casualties.at[row] = id;
}

/** The tanks that died in the last tick stop naming others, so that sorts need never visit them again. */
export function unlinkCasualties(battle: Battle): void {
  const casualties = battle.casualties;
  for (let index = 0; casualties.count > 0 && index < battle.tanks.movedColumns; index++) {
    const column = battle.tanks.column(index);
    if (!column.holdsSlots) continue;
    for (let row = 0; row < casualties.count; row++) {
      changetype<Column<i32>>(column)[battle.roster.slot[casualties.at[row]]] = -1;
    }
  }
  casualties.count = 0;
}

/** After the active tanks have moved to their `newSlot`. */
export function remapSlots(battle: Battle): void {
  forEachTableOfSlots(battle, (battle: Battle, table: Table): void => {
    parallelWith<Table>(battle, blocksOf(linkedRows(battle, table)), table, remapBlock);
  });
}

function linkedRows(battle: Battle, table: Table): i32 {
  return table === battle.tanks ? battle.tanks.active : table.count;
}

function remapBlock(battle: Battle, block: i32, _scratch: ThreadScratch, table: Table): void {
  const newSlots = battle.tanks.newSlot;
  const active = <u32>battle.tanks.active;
  for (let index = 0; index < table.movedColumns; index++) {
    if (!table.column(index).holdsSlots) continue;
    const slots = changetype<Column<i32>>(table.column(index));
    for (let row = block * BLOCK, end = blockEnd(block, linkedRows(battle, table)); row < end; row++) {
      if (<u32>slots[row] < active) slots[row] = newSlots[slots[row]];
    }
  }
}
