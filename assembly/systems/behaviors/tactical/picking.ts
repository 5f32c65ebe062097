// Which enemy a `tactical` tank should shoot: of those that it sees and can reach, the one that is soonest killed, unless
// the friends in sight of it that attack that one already are enough. It reads only what a policy could observe.

import { blockEnd } from "../../../core/parallel";
import { Battle, Behavior, BLOCK, ThreadScratch, WEAPON_MOUNTS } from "../../../generated/layout";
import { lengthOf, rankOf } from "../../../math/geometry";
import { attackRangeOf } from "../../../rules/arms";
import { leastTicksToKill, shareTaken, ticksToKill } from "../../../rules/effect";
import { isTurnOf } from "../../../rules/turns";
import { hullBetween } from "../../../spatial/hulls";
import { Among, queryRound, queryView } from "../../../spatial/query";
import { isVisible } from "../../../spatial/visibility";
import { firstUnit, nextUnit } from "../../../spatial/within";

const PICK_SECONDS: f32 = 0.5;
const MOST_TRIED = 4;
const NOBODY = u64.MAX_VALUE;
/** A target's cost is the time to kill it, times these where they apply. Swinging the barrel takes time; the unarmed can wait. */
const KEPT: f32 = 0.85;
const UNARMED: f32 = 16;
/** Nearer than about this, distance hardly changes the chance of a hit. */
const NEAR: f32 = 20;

/** A job of its own, as it reads the targets of friends, which the next job changes. */
export function pickTargets(battle: Battle, block: i32, scratch: ThreadScratch): void {
  const tanks = battle.tanks;

  for (let slot = block * BLOCK, end = blockEnd(block, tanks.active); slot < end; slot++) {
    tanks.pick[slot] = -1;
    if (tanks.behavior[slot] !== Behavior.tactical || tanks.target[slot] < 0) continue;
    if (isTurnOf(battle, slot, PICK_SECONDS)) tanks.pick[slot] = pickFor(battle, slot, scratch);
  }
}

/** Goes through the cheapest few in turn. Nearly always the first will do, and the others need no rays. */
function pickFor(battle: Battle, slot: i32, scratch: ThreadScratch): i32 {
  let best = -1;
  let leastOverkill: f64 = Infinity;
  let rank: u64 = 0;
  for (let tried = 0; tried < MOST_TRIED && leastOverkill > 0; tried++) {
    rank = cheapestAbove(battle, slot, rank, scratch);
    if (rank === NOBODY) break;
    const other = battle.roster.slot[<i32>rank];
    const overkill = floor<f64>(<f64>countAttackers(battle, slot, other) * volleyShare(battle, slot, other));
    if (overkill >= leastOverkill) continue;
    best = other;
    leastOverkill = overkill;
  }
  return best;
}

/** The least rank above `floor` among its target and the enemies in view that a shot can get to; or NOBODY. */
function cheapestAbove(battle: Battle, slot: i32, floor: u64, scratch: ThreadScratch): u64 {
  const target = battle.tanks.target[slot];
  let least = improve(battle, slot, target, floor, NOBODY, scratch);
  const query = queryView(battle, slot, attackRangeOf(battle, slot));
  query.excluded = target;
  for (let other = firstUnit(query); other >= 0; other = nextUnit(query, other)) {
    least = inline.always(improve(battle, slot, other, floor, least, scratch));
  }
  return least;
}

function improve(battle: Battle, slot: i32, other: i32, floor: u64, least: u64, scratch: ThreadScratch): u64 {
  const tanks = battle.tanks;
  const isKept = other === tanks.target[slot];
  const distance = lengthOf(tanks.x[other] - tanks.x[slot], tanks.y[other] - tanks.y[slot]);
  if (!isKept && rankOf(false, leastTicksToKill(battle, slot, other) * (distance + NEAR), 0) > least) return least;
  // A far tank has more time to get out of the way.
  let cost = <f32>ticksToKill(battle, slot, other) * (distance + NEAR);
  if (isKept) cost *= KEPT;
  if (attackRangeOf(battle, other) < 0) cost *= UNARMED;
  const rank = rankOf(false, cost, tanks.id[other]);
  if (rank >= least || rank <= floor || cost === Infinity) return least;
  if (!isKept && !isVisible(battle, slot, other, scratch)) return least;
  return battle.friendlyFire && hullBetween(battle, scratch, slot, other, tanks.x[other], tanks.y[other])
    ? least
    : rank;
}

/** The share of the enemy's health that a shot from each weapon takes. Friends are taken to be armed alike. */
function volleyShare(battle: Battle, slot: i32, other: i32): f64 {
  let share: f64 = 0;
  for (let mount = 0; mount < WEAPON_MOUNTS; mount++) share += shareTaken(battle, slot, mount, other);
  return min<f64>(share, 1);
}

/** The other friends within sight range that attack it. */
function countAttackers(battle: Battle, slot: i32, other: i32): i32 {
  const range = battle.types.sightRange[battle.tanks.type[slot]];
  const query = queryRound(battle, slot, Among.friends, range * range);
  let count = 0;
  for (let friend = firstUnit(query); friend >= 0; friend = nextUnit(query, friend)) {
    count += <i32>(battle.tanks.target[friend] === other);
  }
  return count;
}
