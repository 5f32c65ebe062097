// The enemy that a chaser or an evader goes by: the nearest, walls or not. Each keeps the one that it last found, and how far
// off all others were then, less what tanks have closed since. It searches again only once another may be the nearest.
// With that, and deciding four at a time, `cat-and-mouse` takes a fifth less time.

import { listLanes } from "../../core/lists";
import { Battle, Behavior, BehaviorTraits, BLOCK, Steering, TankState, ThreadScratch } from "../../generated/layout";
import { lengthOf, lengthSquared } from "../../math/geometry";
import {
  add,
  and,
  andNot,
  any,
  below,
  choose,
  equalInts,
  max,
  min,
  mul,
  or,
  root,
  splat,
  splatInts,
  squared,
  sub,
} from "../../math/lanes";
import { MARGIN } from "../../spatial/grid";
import { nearestEnemy, nearestTwo, withOthers } from "../../spatial/nearest";
import { prefetchRound } from "../../spatial/prefetch";
import { nearReach } from "../../spatial/quadtree";

/** In widths of a bin: how far a search reaches beyond the quarry, or beyond the range. */
const SKIN: f32 = 1;

/**
 * Leaves in `steering` where each tank's quarry is, and its squared distance, which is infinite for none. Where that is beyond any
 * distance that the tank cares about, another may be nearer. It tells whether the block has any tank that wants one.
 */
export function findQuarries(battle: Battle, first: i32, end: i32, scratch: ThreadScratch): bool {
  const steering = scratch.steering;
  const tanks = battle.tanks;
  const quarries = battle.quarries;
  const closed = splat(quarries.closed);
  let due = 0;
  let anyWants = splatInts(0);
  for (let slot = first; slot < end; slot += 4) {
    const others = sub(quarries.others.lanes(slot), closed);
    quarries.others.setLanes(slot, others);
    const isDead = equalInts(tanks.state.lanes(slot), TankState.dead);
    const wants = andNot(BehaviorTraits.hasQuarryLanes(tanks.behavior.lanes(slot)), isDead);
    if (!any(wants)) continue;
    anyWants = wants;
    const quarry = and(quarries.slot.lanes(slot), wants);
    const known = i32x4.max_s(quarry, splatInts(0));
    const x = tanks.x.gather(known);
    const y = tanks.y.gather(known);
    const isLost = or(i32x4.shr_s(quarry, 31), equalInts(tanks.state.gather(known), TankState.dead));
    const gapSquared = choose(
      isLost,
      splat(Infinity),
      squared(sub(x, tanks.x.lanes(slot)), sub(y, tanks.y.lanes(slot))),
    );
    const reach = min(root(gapSquared), inline.always(rangeLanes(battle, slot)));
    steering.quarryX.setLanes(slot - first, x);
    steering.quarryY.setLanes(slot - first, y);
    steering.gapSquared.setLanes(slot - first, gapSquared);
    steering.reach.setLanes(slot - first, reach);
    due = inline.always(
      listLanes(steering.due, due, slot - first, andNot(wants, below(add(reach, splat(MARGIN)), others))),
    );
  }
  if (due > 0) scratch.prefetched = prefetchRound(battle.tankGrid, first / BLOCK);
  for (let index = 0; index < due; index++)
    inline.always(search(battle, first + steering.due[index], steering.due[index], steering));
  return any(anyWants);
}

/** The living of four tanks that have that behaviour. */
export function followsLanes(battle: Battle, slot: i32, behavior: u8): v128 {
  return andNot(
    equalInts(battle.tanks.behavior.lanes(slot), behavior),
    equalInts(battle.tanks.state.lanes(slot), TankState.dead),
  );
}

/** The farthest that an enemy can be and matter, in any state. */
export function rangeLanes(battle: Battle, slot: i32): v128 {
  const types = battle.types;
  const type = battle.tanks.type.lanes(slot);
  const ofChasers = add(types.chaseDistance.lookUp(type), mul(splat(0.5), types.chaseHysteresis.lookUp(type)));
  const ofEvaders = add(types.evadeDistance.lookUp(type), types.evadeHysteresis.lookUp(type));
  return max(choose(equalInts(battle.tanks.behavior.lanes(slot), Behavior.chase), ofChasers, ofEvaders), splat(0));
}

function search(battle: Battle, slot: i32, lane: i32, steering: Steering): void {
  const tanks = battle.tanks;
  const grid = battle.tankGrid;
  const x = tanks.x[slot];
  const y = tanks.y[slot];
  const skin = SKIN / grid.perWidth;
  const reach = steering.reach[lane] + skin;
  const isGuess = steering.gapSquared[lane] < reach * reach && reach < nearReach(grid);
  let found: i64 = isGuess ? inline.always(nearestTwo(grid, x, y, tanks.team[slot], reach)) : -1;
  if (<i32>found < 0) found = searchAfresh(battle, slot, skin);
  const quarry = <i32>found;
  battle.quarries.slot[slot] = quarry;
  battle.quarries.others[slot] = reinterpret<f32>(<u32>(found >> 32));
  const quarryX = tanks.x[max(quarry, 0)];
  const quarryY = tanks.y[max(quarry, 0)];
  steering.quarryX[lane] = quarryX;
  steering.quarryY[lane] = quarryY;
  steering.gapSquared[lane] = quarry < 0 ? Infinity : lengthSquared(quarryX - x, quarryY - y);
}

/** As `nearestTwo`, at any distance, though it knows only that no other is nearer than the nearest. */
function searchAfresh(battle: Battle, slot: i32, skin: f32): i64 {
  const tanks = battle.tanks;
  const x = tanks.x[slot];
  const y = tanks.y[slot];
  const reach = f32x4.extract_lane(rangeLanes(battle, slot), 0) + skin;
  const quarry = nearestEnemy(battle.tankGrid, x, y, tanks.team[slot], reach);
  return withOthers(quarry, quarry < 0 ? reach : lengthOf(tanks.x[quarry] - x, tanks.y[quarry] - y));
}
