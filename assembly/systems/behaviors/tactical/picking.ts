// Which enemy a `tactical` tank should shoot: of those that it sees and can reach, the one that is soonest killed, unless
// the friends in sight of it that attack that one already are enough. It reads only what a policy could observe.

import { listLanes } from "../../../core/lists";
import { blockEnd, blocksOf, parallel } from "../../../core/parallel";
import { Column } from "../../../core/table";
import { VALIDATES } from "../../../core/validation";
import { Battle, Behavior, BLOCK, ThreadScratch, WEAPON_MOUNTS } from "../../../generated/layout";
import { lengthOf, rankOf } from "../../../math/geometry";
import {
  add,
  and,
  andNot,
  any,
  below,
  bitsOf,
  equalInts,
  firstLanes,
  mul,
  root,
  splat,
  splatInts,
} from "../../../math/lanes";
import { attackRangeOf } from "../../../rules/arms";
import { leastTicksToKill, shareTaken, ticksToKill } from "../../../rules/effect";
import { turnLanes } from "../../../rules/turns";
import { hullBetween } from "../../../spatial/hulls";
import { Among, queryRound, queryView } from "../../../spatial/query";
import { isVisible } from "../../../spatial/visibility";
import { firstUnit, listRest, listUnits, nextUnit } from "../../../spatial/within";

const PICK_SECONDS: f32 = 0.5;
const MOST_TRIED = 4;
const NOBODY = u64.MAX_VALUE;
/** A target's cost is the time to kill it, times these where they apply. Swinging the barrel takes time; the unarmed can wait. */
const KEPT: f32 = 0.85;
const UNARMED: f32 = 16;
/** Nearer than about this, distance hardly changes the chance of a hit. */
const NEAR: f32 = 20;

/** Jobs of their own, as they read the targets of friends, which the next job changes. */
export function pickTargets(battle: Battle): void {
  const active = battle.tanks.active;
  battle.spare.resize(active);
  attackersOf(battle).fillBytes(0, 0, active);
  parallel(battle, blocksOf(active), tallyAttackers);
  parallel(battle, blocksOf(active), pickInBlock);
}

/** By slot: how many tanks attack that one, wherever they are. */
function attackersOf(battle: Battle): Column<u32> {
  return battle.spare.at;
}

function tallyAttackers(battle: Battle, block: i32, _scratch: ThreadScratch): void {
  for (let slot = block * BLOCK, end = blockEnd(block, battle.tanks.active); slot < end; slot++) {
    const target = battle.tanks.target[slot];
    if (target >= 0) atomic.add<u32>(attackersOf(battle).address(target), 1);
  }
}

function pickInBlock(battle: Battle, block: i32, scratch: ThreadScratch): void {
  const tanks = battle.tanks;
  const due = scratch.steering.fighters;
  let count = 0;
  for (let slot = block * BLOCK, end = blockEnd(block, tanks.active); slot < end; slot += 4) {
    tanks.pick.setLanes(slot, splatInts(-1));
    const isTactical = and(equalInts(tanks.behavior.lanes(slot), Behavior.tactical), firstLanes(end - slot));
    const fights = andNot(isTactical, equalInts(tanks.target.lanes(slot), -1));
    if (!any(fights)) continue;
    const isDue = and(fights, inline.always(turnLanes(battle, tanks.id.lanes(slot), PICK_SECONDS)));
    count = inline.always(listLanes(due, count, slot, isDue));
  }
  for (let index = 0; index < count; index++) tanks.pick[due[index]] = pickFor(battle, due[index], scratch);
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
    const overkill = overkillOf(battle, slot, other);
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
  for (let count = listUnits(query); count > 0; count = listRest(query)) {
    for (let place = 0; place < count; place += 4) {
      const isListed = firstLanes(count - place);
      const ticks = inline.always(leastTicksToKill(battle, slot, and(query.unit.lanes(place), isListed)));
      const leastCosts = mul(ticks, add(root(query.gap.lanes(place)), splat(NEAR)));
      // The cost of NOBODY is NaN, which nothing is above.
      const isDearer = below(splatInts(<i32>(least >> 32)), leastCosts);
      for (let lanes = bitsOf(andNot(isListed, isDearer)); lanes !== 0; lanes &= lanes - 1)
        least = improve(battle, slot, query.unit[place + ctz(lanes)], floor, least, scratch);
    }
  }
  return least;
}

function improve(battle: Battle, slot: i32, other: i32, floor: u64, least: u64, scratch: ThreadScratch): u64 {
  const tanks = battle.tanks;
  const isKept = other === tanks.target[slot];
  const distance = lengthOf(tanks.x[other] - tanks.x[slot], tanks.y[other] - tanks.y[slot]);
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

/** How many times over the volleys of the friends that attack it would kill it. */
function overkillOf(battle: Battle, slot: i32, other: i32): f64 {
  const share = volleyShare(battle, slot, other);
  // Seldom would all its attackers be enough. Without this a tick of `tactical` tanks in contact takes 9% longer.
  const most = <i32>attackersOf(battle)[other] - <i32>(battle.tanks.target[slot] === other);
  if (VALIDATES) assert(countAttackers(battle, slot, other) <= most);
  return <f64>most * share < 1 ? 0 : floor<f64>(<f64>countAttackers(battle, slot, other) * share);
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
