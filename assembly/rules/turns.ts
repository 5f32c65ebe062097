// Tanks take turns by id, so that work done only so often is spread over the ticks.

import { Battle } from "../generated/layout";
import { quotients, splatInts } from "../math/lanes";
import { Purpose, randomLanesAt } from "../math/random";

function ticksOf(battle: Battle, seconds: f32): i32 {
  return max(<i32>(seconds * battle.tickRate), 1);
}

/** True once in that many seconds. */
export function isTurnOf(battle: Battle, slot: i32, seconds: f32): bool {
  return (battle.tick + battle.tanks.id[slot]) % ticksOf(battle, seconds) === 0;
}

/** The same for four ids. */
export function turnLanes(battle: Battle, ids: v128, seconds: f32): v128 {
  const clocks = i32x4.add(splatInts(battle.tick), ids);
  const ticks = ticksOf(battle, seconds);
  return i32x4.eq(i32x4.mul(inline.always(quotients(clocks, ticks)), splatInts(ticks)), clocks);
}

/** For each of four ids, a random number from -1 to 1 that is drawn anew at each of its turns. */
export function whimLanes(battle: Battle, purpose: Purpose, ids: v128, seconds: f32): v128 {
  const turns = inline.always(quotients(i32x4.add(splatInts(battle.tick), ids), ticksOf(battle, seconds)));
  return inline.always(randomLanesAt(battle.seed, purpose, turns, ids));
}
