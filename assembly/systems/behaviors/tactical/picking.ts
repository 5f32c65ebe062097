// Which enemy a `tactical` tank should shoot: of those that it sees and can reach, the one that is soonest killed, unless
// the friends in sight of it that attack that one already are enough. It reads only what a policy could observe.

import { blockEnd } from "../../../core/parallel";
import { Battle, Behavior, BLOCK, Shortlist, ThreadScratch, WEAPON_MOUNTS } from "../../../generated/layout";
import { lengthOf } from "../../../math/geometry";
import { splat, splatInts } from "../../../math/lanes";
import { attackRangeOf } from "../../../rules/arms";
import { shareTaken, ticksToKill } from "../../../rules/effect";
import { isTurnOf } from "../../../rules/turns";
import { hullBetween } from "../../../spatial/hulls";
import { Among, queryRound, queryView } from "../../../spatial/query";
import { isVisible } from "../../../spatial/visibility";
import { firstUnit, nextUnit } from "../../../spatial/within";

const PICK_SECONDS: f32 = 0.5;
const SHORTLIST = 4;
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

function pickFor(battle: Battle, slot: i32, scratch: ThreadScratch): i32 {
  const shortlist = scratch.shortlist;
  shortlist.slot.setLanes(0, splatInts(-1));
  shortlist.cost.setLanes(0, splat(Infinity));
  consider(battle, slot, battle.tanks.target[slot], scratch);
  const query = queryView(battle, slot, attackRangeOf(battle, slot));
  query.excluded = battle.tanks.target[slot];
  for (let other = firstUnit(query); other >= 0; other = nextUnit(query, other)) consider(battle, slot, other, scratch);
  countAttackers(battle, slot, shortlist);
  let best = 0;
  let leastOverkill: f64 = Infinity;
  for (let place = 0; place < SHORTLIST && shortlist.slot[place] >= 0; place++) {
    // Friends are taken to be armed as it is.
    let volley: f64 = 0;
    for (let mount = 0; mount < WEAPON_MOUNTS; mount++)
      volley += shareTaken(battle, slot, mount, shortlist.slot[place]);
    const overkill = floor<f64>(<f64>shortlist.attackers[place] * min<f64>(volley, 1));
    if (overkill >= leastOverkill) continue;
    best = place;
    leastOverkill = overkill;
  }
  return shortlist.slot[best];
}

/** Puts an enemy on the shortlist if it is cheap enough, and a shot can get to it. The last drops out. */
function consider(battle: Battle, slot: i32, other: i32, scratch: ThreadScratch): void {
  const tanks = battle.tanks;
  const shortlist = scratch.shortlist;
  const distance = lengthOf(tanks.x[other] - tanks.x[slot], tanks.y[other] - tanks.y[slot]);
  // A far tank has more time to get out of the way.
  let cost = <f32>ticksToKill(battle, slot, other) * (distance + NEAR);
  if (cost === Infinity) return;
  if (other === tanks.target[slot]) cost *= KEPT;
  if (attackRangeOf(battle, other) < 0) cost *= UNARMED;
  let place = SHORTLIST;
  while (place > 0 && isCheaper(battle, cost, other, shortlist, place - 1)) place--;
  if (place === SHORTLIST || !isVisible(battle, slot, other, scratch)) return;
  if (battle.friendlyFire && hullBetween(battle, scratch, slot, other, tanks.x[other], tanks.y[other])) return;
  for (let later = SHORTLIST - 1; later > place; later--) {
    shortlist.slot[later] = shortlist.slot[later - 1];
    shortlist.cost[later] = shortlist.cost[later - 1];
  }
  shortlist.slot[place] = other;
  shortlist.cost[place] = cost;
}

function isCheaper(battle: Battle, cost: f32, other: i32, shortlist: Shortlist, place: i32): bool {
  if (cost !== shortlist.cost[place]) return cost < shortlist.cost[place];
  return battle.tanks.id[other] < battle.tanks.id[shortlist.slot[place]];
}

/** For each tank of the shortlist, the other friends within sight range that attack it. */
function countAttackers(battle: Battle, slot: i32, shortlist: Shortlist): void {
  const range = battle.types.sightRange[battle.tanks.type[slot]];
  const query = queryRound(battle, slot, Among.friends, range * range);
  let counts = splatInts(0);
  for (let friend = firstUnit(query); friend >= 0; friend = nextUnit(query, friend)) {
    counts = i32x4.sub(counts, i32x4.eq(battle.tanks.target.splat(friend), shortlist.slot.lanes(0)));
  }
  shortlist.attackers.setLanes(0, counts);
}
