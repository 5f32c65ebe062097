/** Each squad's memories as of its last decision. They lie in the kernel's tables, to be hashed and saved. */
import type { TableView } from "../memory/store.js";
import type { World } from "../world.js";

function placeOf({ state: { policies } }: World, squad: number) {
  const { units, width } = policies.squads;
  let [firstMember, firstFloat] = [0, 0];
  for (let before = 0; before < Math.min(squad, units.length); before++) {
    firstMember += units[before] as number;
    firstFloat += (units[before] as number) * (width[before] as number);
  }
  return { firstMember, firstFloat, units: units[squad] ?? 0, width: width[squad] ?? 0 };
}

/** Fills `memory` for these rising ids. A newcomer starts at 0, and so does everyone when the width has changed. */
export function recall(world: World, squad: number, ids: Int32Array, width: number, memory: Float32Array): void {
  const place = placeOf(world, squad);
  memory.fill(0);
  if (place.width !== width) return;
  const members = world.state.policies.members.id.subarray(place.firstMember, place.firstMember + place.units);
  const kept = world.state.policies.memories.at.subarray(place.firstFloat);
  for (let row = 0, old = 0; row < ids.length; row++) {
    while (old < members.length && (members[old] as number) < (ids[row] as number)) old++;
    if (members[old] !== ids[row]) continue;
    for (let float = 0; float < width; float++) memory[row * width + float] = kept[old * width + float] as number;
  }
}

function splice(
  table: TableView,
  column: () => Int32Array | Float32Array,
  at: number,
  old: number,
  rows: ArrayLike<number>,
) {
  const { count } = table;
  table.resize(Math.max(count, count - old + rows.length));
  column()
    .copyWithin(at + rows.length, at + old, count)
    .set(rows, at);
  table.count = count - old + rows.length;
}

export function remember(world: World, squad: number, ids: Int32Array, width: number, memory: Float32Array): void {
  const { squads, members, memories } = world.state.policies;
  if (width === 0 && squad >= squads.count) return;
  const place = placeOf(world, squad);
  const kept = width > 0 ? ids : [];
  splice(members, () => members.id, place.firstMember, place.units, kept);
  splice(memories, () => memories.at, place.firstFloat, place.units * place.width, memory);
  squads.resize(Math.max(squads.count, squad + 1));
  squads.units[squad] = kept.length;
  squads.width[squad] = width;
}
