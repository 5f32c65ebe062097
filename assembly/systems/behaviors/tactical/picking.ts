// Which enemy a `tactical` tank should shoot: of those that it sees and can reach, the one that is soonest killed, unless
// the friends in sight of it that attack that one already are enough. It reads only what a policy could observe.

import { listValues, padList } from "../../../core/lists";
import { blockEnd, blocksOf, parallel } from "../../../core/parallel";
import { Column } from "../../../core/table";
import { Battle, BLOCK, Query, TankState, ThreadScratch, WEAPON_MOUNTS } from "../../../generated/layout";
import { lengthOf, lengthSquared, rankOf } from "../../../math/geometry";
import { add, and, andNot, below, bitsOf, firstLanes, mul, root, splat, splatInts } from "../../../math/lanes";
import { attackRangeOf, takeTarget } from "../../../rules/arms";
import { leastTicksToKill, shareTaken, ticksToKill } from "../../../rules/effect";
import { turnLanes } from "../../../rules/turns";
import { hullBetween } from "../../../spatial/hulls";
import { prefetchRows } from "../../../spatial/prefetch";
import { queryView } from "../../../spatial/query";
import { isVisible } from "../../../spatial/visibility";
import { listRest, listUnits, MOST_LISTED } from "../../../spatial/within";

const PICK_SECONDS: f32 = 0.5;
const MOST_TRIED = 4;
const NOBODY = u64.MAX_VALUE;
/** A target's cost is the time to kill it, times these where they apply. Swinging the barrel takes time; the unarmed can wait. */
const KEPT: f32 = 0.85;
const UNARMED: f32 = 16;
/** Nearer than about this, distance hardly changes the chance of a hit. */
const NEAR: f32 = 20;

/** Before any tank picks, so that all go by the same targets. */
export function listAttackers(battle: Battle): void {
  const active = battle.tanks.active;
  battle.spare.resize(2 * active);
  linksOf(battle).fillBytes(0xff, 0, active);
  parallel(battle, blocksOf(active), linkAttackers);
}

/** A linked list of each tank's attackers, in no order: by slot the first, and from `active` on the next; or -1. */
function linksOf(battle: Battle): Column<i32> {
  return changetype<Column<i32>>(battle.spare.at);
}

/** For a block of tanks; see spatial/prefetch.ts. */
export function prefetchAttackers(battle: Battle, block: i32): i32 {
  const links = linksOf(battle);
  const first = block * BLOCK;
  const end = blockEnd(block, battle.tanks.active);
  return prefetchRows(links, first, end) | prefetchRows(links, battle.tanks.active + first, battle.tanks.active + end);
}

function linkAttackers(battle: Battle, block: i32, _scratch: ThreadScratch): void {
  const links = linksOf(battle);
  const active = battle.tanks.active;
  for (let slot = block * BLOCK, end = blockEnd(block, active); slot < end; slot++) {
    const target = battle.tanks.target[slot];
    if (target >= 0) links[active + slot] = atomic.xchg<i32>(links.address(target), slot);
  }
}

/** For those of that many `fighters` whose turn it is. */
export function pickTargets(battle: Battle, count: i32, scratch: ThreadScratch): void {
  const tanks = battle.tanks;
  const due = scratch.steering.due;
  let dueCount = 0;
  for (let index = 0; index < count; index += 4) {
    const slots = scratch.steering.fighters.lanes(index);
    const isDue = inline.always(turnLanes(battle, tanks.id.gather(slots), PICK_SECONDS));
    dueCount = inline.always(listValues(due, dueCount, slots, and(isDue, firstLanes(count - index))));
  }
  for (let index = 0; index < dueCount; index++) {
    const slot = due[index];
    const pick = pickFor(battle, slot, scratch);
    if (pick >= 0 && pick !== tanks.target[slot]) takeTarget(battle, slot, pick);
  }
}

/** Goes through the cheapest few in turn. Nearly always the first will do, and the others need no rays. */
function pickFor(battle: Battle, slot: i32, scratch: ThreadScratch): i32 {
  let best = -1;
  let leastOverkill: f64 = Infinity;
  let rank: u64 = 0;
  const query = queryView(battle, slot, attackRangeOf(battle, slot));
  query.excluded = battle.tanks.target[slot];
  const listed = priceListed(battle, slot, query, listUnits(query));
  for (let tried = 0; tried < MOST_TRIED && leastOverkill > 0; tried++) {
    // A list that holds them all serves every try.
    if (tried > 0 && listed >= MOST_LISTED) priceListed(battle, slot, query, listUnits(query));
    rank = cheapestAbove(battle, slot, query, rank, scratch);
    if (rank === NOBODY) break;
    const other = battle.roster.slot[<i32>rank];
    const overkill = overkillOf(battle, slot, other);
    if (overkill >= leastOverkill) continue;
    best = other;
    leastOverkill = overkill;
  }
  return best;
}

/** Puts in place of each listed enemy's squared distance the least that it can cost. It gives the count back. */
function priceListed(battle: Battle, slot: i32, query: Query, count: i32): i32 {
  padList(query.unit, count);
  for (let place = 0; place < count; place += 4) {
    const ticks = inline.always(leastTicksToKill(battle, slot, query.unit.lanes(place)));
    query.gap.setLanes(place, mul(ticks, add(root(query.gap.lanes(place)), splat(NEAR))));
  }
  return count;
}

/** The least rank above `floor` among its target and the query's enemies that a shot can get to; or NOBODY. */
function cheapestAbove(battle: Battle, slot: i32, query: Query, floor: u64, scratch: ThreadScratch): u64 {
  let least = improve(battle, slot, battle.tanks.target[slot], floor, NOBODY, scratch);
  for (let count = query.listed; count > 0; count = priceListed(battle, slot, query, listRest(query))) {
    for (let place = 0; place < count; place += 4) {
      // The cost of NOBODY is NaN, which nothing is above.
      const isDearer = below(splatInts(<i32>(least >> 32)), query.gap.lanes(place));
      for (let lanes = bitsOf(andNot(firstLanes(count - place), isDearer)); lanes !== 0; lanes &= lanes - 1)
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
  const attackers = countAttackers(battle, slot, other);
  return attackers === 0 ? 0 : floor<f64>(<f64>attackers * volleyShare(battle, slot, other));
}

/** The share of the enemy's health that a shot from each weapon takes. Friends are taken to be armed alike. */
function volleyShare(battle: Battle, slot: i32, other: i32): f64 {
  let share: f64 = 0;
  for (let mount = 0; mount < WEAPON_MOUNTS; mount++) share += shareTaken(battle, slot, mount, other);
  return min<f64>(share, 1);
}

/** The other friends within sight range that attack it. */
function countAttackers(battle: Battle, slot: i32, other: i32): i32 {
  const tanks = battle.tanks;
  const links = linksOf(battle);
  const range = battle.types.sightRange[tanks.type[slot]];
  let count = 0;
  for (let friend = links[other]; friend >= 0; friend = links[tanks.active + friend]) {
    const isNear = lengthSquared(tanks.x[friend] - tanks.x[slot], tanks.y[friend] - tanks.y[slot]) <= range * range;
    const isFriend = <i32>(tanks.team[friend] === tanks.team[slot]) & <i32>(tanks.state[friend] !== TankState.dead);
    count += <i32>isNear & isFriend & <i32>(friend !== slot);
  }
  return count;
}
