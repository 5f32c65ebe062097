// Which enemy a `tactical` tank should shoot: of those that it sees and can reach, the one that is soonest killed, unless
// the friends in sight of it that attack that one already are enough. It reads only what a policy could observe.

import { blockEnd } from "../../../core/parallel";
import { Battle, Behavior, BLOCK, Shortlist, ThreadScratch, WEAPON_MOUNTS } from "../../../generated/layout";
import { lengthOf } from "../../../math/geometry";
import {
  and,
  andNot,
  any,
  atMost,
  equalInts,
  firstLanes,
  lane0,
  lane1,
  lane2,
  lane3,
  or,
  splat,
  splatInts,
  squared,
  sub,
} from "../../../math/lanes";
import { attackRangeOf } from "../../../rules/arms";
import { shareTaken, ticksToKill } from "../../../rules/effect";
import { isTurnOf } from "../../../rules/turns";
import { binsOfBox, MARGIN, onTeam, runEnd, runStart, slotsOf } from "../../../spatial/grid";
import { hullBetween } from "../../../spatial/hulls";
import { foldEnemiesInView } from "../../../spatial/in-view";
import { isVisible } from "../../../spatial/visibility";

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
  foldEnemiesInView(battle, slot, attackRangeOf(battle, slot), battle.tanks.target[slot], scratch, considerOther);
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

function considerOther(battle: Battle, slot: i32, other: i32, target: i32, scratch: ThreadScratch): i32 {
  if (other !== target) consider(battle, slot, other, scratch);
  return target;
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
  const tanks = battle.tanks;
  const grid = battle.tankGrid;
  const range = battle.types.sightRange[tanks.type[slot]];
  const listed = shortlist.slot.lanes(0);
  const box = binsOfBox(grid, tanks.x[slot], tanks.y[slot], splat(range + MARGIN));
  let counts = splatInts(0);
  for (let row = i32x4.extract_lane(box, 2); row <= i32x4.extract_lane(box, 3); row++) {
    const end = runEnd(grid, row, i32x4.extract_lane(box, 1));
    for (let entry = runStart(grid, row, i32x4.extract_lane(box, 0)); entry < end; entry += 4) {
      const tags = grid.tag.lanes(entry);
      const gapSquared = squared(
        sub(grid.x.lanes(entry), tanks.x.splat(slot)),
        sub(grid.y.lanes(entry), tanks.y.splat(slot)),
      );
      const isNear = andNot(
        and(atMost(gapSquared, splat(range * range)), firstLanes(end - entry)),
        equalInts(slotsOf(tags), slot),
      );
      const isFriend = and(isNear, onTeam(tags, tanks.team.splat(slot)));
      if (!any(isFriend)) continue;
      const targets = or(tanks.target.gather(slotsOf(tags)), v128.not(isFriend));
      const early = i32x4.add(i32x4.eq(lane0(targets), listed), i32x4.eq(lane1(targets), listed));
      const late = i32x4.add(i32x4.eq(lane2(targets), listed), i32x4.eq(lane3(targets), listed));
      counts = i32x4.sub(counts, i32x4.add(early, late));
    }
  }
  shortlist.attackers.setLanes(0, counts);
}
