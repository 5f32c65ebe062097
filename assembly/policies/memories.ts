// Each squad's memories as of its last decision. The squads' ids and floats follow one another in two tables.
import { Column, Table } from "../core/table";
import { Battle, ObservationBatch, Squads } from "../generated/layout";

function membersBefore(squads: Squads, squad: i32): i32 {
  let members = 0;
  for (let before = 0; before < squad; before++) members += squads.units[before];
  return members;
}

function floatsBefore(squads: Squads, squad: i32): i32 {
  let floats = 0;
  for (let before = 0; before < squad; before++) floats += squads.units[before] * squads.width[before];
  return floats;
}

/** Writes them from row `start` of `floats` on. A newcomer starts at 0, and so does everyone when the width has changed. */
export function recall(battle: Battle, batch: ObservationBatch, floats: Column<f32>, start: i32): void {
  const policies = battle.policies;
  const squad = batch.squad;
  const width = batch.memory.size;
  if (width === 0) return;
  floats.fillBytes(0, start, start + batch.memory.count);
  if (squad >= policies.squads.count || policies.squads.width[squad] !== width) return;
  const ids = policies.members.id;
  const kept = policies.memories.at;
  const first = membersBefore(policies.squads, squad);
  const end = first + policies.squads.units[squad];
  const firstFloat = floatsBefore(policies.squads, squad);
  for (let row = 0, member = first; row < batch.count; row++) {
    while (member < end && ids[member] < batch.id[row]) member++;
    if (member === end || ids[member] !== batch.id[row]) continue;
    const from = firstFloat + (member - first) * width;
    for (let float = 0; float < width; float++) floats[start + row * width + float] = kept[from + float];
  }
}

/** Replaces `old` rows of a table whose one column is four bytes wide. */
function splice(table: Table, at: i32, old: i32, from: usize, rows: i32): void {
  const after = table.count - at - old;
  table.reserve(at + rows + after);
  const column = table.column(0);
  if (rows !== old) memory.copy(column.address(at + rows), column.address(at + old), 4 * <usize>after);
  memory.copy(column.address(at), from, 4 * <usize>rows);
  table.count = at + rows + after;
}

export function remember(battle: Battle, batch: ObservationBatch): void {
  const policies = battle.policies;
  const squads = policies.squads;
  const squad = batch.squad;
  const width = batch.memory.size;
  if (width === 0 && squad >= squads.count) return;
  squads.resize(max(squads.count, squad + 1));
  const before = squads.units[squad];
  const units = width > 0 ? batch.count : 0;
  splice(policies.members, membersBefore(squads, squad), before, batch.id.address(0), units);
  const floats = batch.memory.at.address(0);
  splice(policies.memories, floatsBefore(squads, squad), before * squads.width[squad], floats, units * width);
  squads.units[squad] = units;
  squads.width[squad] = width;
}
