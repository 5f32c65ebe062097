// Tanks move little in a tick, so most searches would only repeat their last answer. As with a Verlet list, a search
// reaches a skin farther than it must, and notes its slack: how far tanks may close in on one another before the answer
// can change. Each tick takes from the slack the most that any two can have closed, and only when none is left is the
// search made again. So no answer differs from that of a search on every tick. Without a skin the melee takes 27% longer.
import { Column } from "../core/table";
import { Battle } from "../generated/layout";
import { indexOf, mul, splat, splatInts, sub } from "../math/lanes";
import { MARGIN } from "./grid";

/** A slack is a byte, in these parts of a unit. */
export const SLACK_PARTS: f32 = 64;
export const MOST_SLACK = 255;

/** In widths of a bin. A thicker skin spares more searches, and makes each dearer. */
const THICKNESS: f32 = 0.4;

/** None where tanks are so fast that it would not last a tick. */
export function skinOf(battle: Battle): f32 {
  const skin = min<f32>(THICKNESS / battle.tankGrid.perWidth, <f32>MOST_SLACK / SLACK_PARTS);
  return battle.tanks.maxStep * 2 < skin ? skin : 0;
}

/** Rounded down, and less the one part by which `closed` may lag behind. */
export function toSlack(distance: v128): v128 {
  return indexOf(sub(mul(distance, splat(SLACK_PARTS)), splat(1 + MARGIN * SLACK_PARTS)), splatInts(MOST_SLACK));
}

/** Once in each tick, for a block. */
export function spendSlacks(battle: Battle, slacks: Column<u8>, first: i32, end: i32): void {
  const closed = i8x16.splat(battle.tanks.closed);
  for (let slot = first; slot < end; slot += 16) slacks.setVector(slot, i8x16.sub_sat_u(slacks.vector(slot), closed));
}
