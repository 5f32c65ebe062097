// Moves shells and seekers. Those with no wall or hull anywhere near their path, which is most, go four at a time.
import { listLanes } from "../../core/lists";
import { VALIDATES } from "../../core/validation";
import { Battle, ThreadScratch, WeaponTraits } from "../../generated/layout";
import {
  add,
  and,
  andNot,
  bitsOf,
  choose,
  equalInts,
  firstLanes,
  mul,
  or,
  root,
  splat,
  splatInts,
  squared,
} from "../../math/lanes";
import { findRuns, nearEntry, readRuns } from "../../spatial/crowding";
import { slotOf } from "../../spatial/grid";
import { cullClearRays } from "../../spatial/ray-batch";
import { isShortAndClear } from "../../spatial/strips";
import { hullReach, sweep } from "./sweep";
import { validateSweep } from "./validate";

export function flyLow(battle: Battle, first: i32, end: i32, scratch: ThreadScratch): void {
  const missiles = battle.missiles;
  findWalls(battle, first, end, scratch);
  findHulls(battle, first, end, scratch);
  let candidates = 0;
  for (let row = first; row < end; row += 4) {
    const lane = row - first;
    const isLow = scratch.flight.isLow.lanes(lane);
    const isFree = and(isLow, equalInts(or(scratch.flight.nearWall.lanes(lane), scratch.nearRuns.bits.lanes(lane)), 0));
    for (let bits = VALIDATES ? bitsOf(isFree) : 0; bits !== 0; bits &= bits - 1)
      validateSweep(battle, row + ctz(bits), 1, true);
    missiles.x.setLanes(row, choose(isFree, scratch.rays.toX.lanes(lane), missiles.x.lanes(row)));
    missiles.y.setLanes(row, choose(isFree, scratch.rays.toY.lanes(lane), missiles.y.lanes(row)));
    candidates = inline.always(listLanes(scratch.flight.candidates, candidates, lane, andNot(isLow, isFree)));
  }
  scratch.prefetched = prefetchHulls(battle, candidates, scratch);
  for (let index = 0; index < candidates; index++)
    sweep(battle, first + scratch.flight.candidates[index], scratch.flight.candidates[index], scratch);
}

/** As in spatial/prefetch.ts, for the first hull that each of that many listed missiles is near. */
function prefetchHulls(battle: Battle, count: i32, scratch: ThreadScratch): i32 {
  const tanks = battle.tanks;
  let sum: f32 = 0;
  for (let index = 0; index < count; index++) {
    const lane = scratch.flight.candidates[index];
    const slot = slotOf(battle.tankGrid.tag[nearEntry(lane, ctz(scratch.nearRuns.bits[lane]), scratch.nearRuns)]);
    sum += tanks.x[slot] + tanks.y[slot] + (tanks.vx[slot] + tanks.vy[slot]);
  }
  return reinterpret<i32>(sum);
}

/** Finds which missiles fly low, where each would end, and whether it may meet a wall on the way. */
function findWalls(battle: Battle, first: i32, end: i32, scratch: ThreadScratch): void {
  const missiles = battle.missiles;
  const tickLength = splat(battle.tickLength);
  let unsure = 0;
  for (let row = first; row < end; row += 4) {
    const lane = row - first;
    const isLow = and(WeaponTraits.fliesLowLanes(missiles.kind.lanes(row)), firstLanes(end - row));
    const x = missiles.x.lanes(row);
    const y = missiles.y.lanes(row);
    const toX = add(x, mul(missiles.vx.lanes(row), tickLength));
    const toY = add(y, mul(missiles.vy.lanes(row), tickLength));
    const isClear = inline.always(isShortAndClear(battle.ground, x, y, toX, toY));
    scratch.rays.toX.setLanes(lane, toX);
    scratch.rays.toY.setLanes(lane, toY);
    scratch.flight.isLow.setLanes(lane, isLow);
    scratch.flight.nearWall.setLanes(lane, splatInts(0));
    unsure = inline.always(listLanes(scratch.rays.queue, unsure, lane, andNot(isLow, isClear)));
  }
  const kept = cullClearRays(battle.ground, missiles.x, missiles.y, first, unsure, scratch.rays);
  for (let index = 0; index < kept; index++) scratch.flight.nearWall[scratch.rays.queue[index]] = 1;
}

function findHulls(battle: Battle, first: i32, end: i32, scratch: ThreadScratch): void {
  const missiles = battle.missiles;
  const halfTick = splat(0.5 * battle.tickLength);
  const beyondPath = splat(hullReach(battle));
  for (let row = first; row < end; row += 4) {
    const halfX = mul(missiles.vx.lanes(row), halfTick);
    const halfY = mul(missiles.vy.lanes(row), halfTick);
    const reach = add(root(squared(halfX, halfY)), beyondPath);
    const middleX = add(missiles.x.lanes(row), halfX);
    const middleY = add(missiles.y.lanes(row), halfY);
    inline.always(findRuns(battle.tankGrid, middleX, middleY, reach, row - first, scratch.nearRuns));
  }
  for (let lane = 0; lane < end - first; lane += 4) inline.always(readRuns(battle.tankGrid, lane, scratch.nearRuns));
}
