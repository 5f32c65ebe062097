// A policy's tank is told of the enemies that it sees just before a tick, and the nearest of them is the very one that the
// tick's sight would search for. So that answer is handed on, which takes 5% off a tick of `trained-army`. invalidation.ts
// says for how long it holds.
import { Battle } from "../generated/layout";
import { splatInts } from "../math/lanes";

/** For a tank that has not been told. A row holds its slot less this, so that a cleared one says so. */
export const UNTOLD = -2;

/** Before any `noteSightings`. */
export function expectSightings(battle: Battle): void {
  if (hasSightings(battle)) return;
  battle.sightings.resize(battle.tanks.active);
  battle.sightings.seen.fillBytes(0, 0, battle.tanks.active);
}

/** The four tanks see those in `seen`, where -1 is nobody. */
export function noteSightings(battle: Battle, slots: v128, seen: v128): void {
  battle.sightings.seen.scatter(slots, i32x4.sub(seen, splatInts(UNTOLD)));
}

export function hasSightings(battle: Battle): bool {
  return battle.sightings.count > 0;
}

export function sightingLanes(battle: Battle, slot: i32): v128 {
  return i32x4.add(battle.sightings.seen.lanes(slot), splatInts(UNTOLD));
}
