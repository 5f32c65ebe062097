import { Battle } from "../generated/layout";

/** True once in that many seconds. Tanks take turns by id, so that work done only so often is spread over the ticks. */
export function isTurnOf(battle: Battle, slot: i32, seconds: f32): bool {
  return (battle.tick + battle.tanks.id[slot]) % max(<i32>(seconds * battle.tickRate), 1) === 0;
}
