// Finds the nearest enemy that each tank sees: a nearest-neighbour search on a uniform grid, by branch and bound with
// temporal coherence. The enemy seen in the last tick, if a ray shows it still in sight, is the bound, since only a nearer
// one could take its place. A broad phase measures how far the other enemies are from being such a rival, which spares
// most tanks the next few ticks' (broad-phase.ts). Only a tank that has a rival, or has lost its enemy, gets the narrow phase
// (narrow-phase.ts), which casts a ray at each candidate that no known occluder hides. Beyond a few bins, or among many hidden
// enemies, spatial/far.ts takes over.

import { blockEnd } from "../../core/parallel";
import { VALIDATES } from "../../core/validation";
import { Battle, BLOCK, TankState, ThreadScratch } from "../../generated/layout";
import {
  and,
  andNot,
  any,
  atMost,
  choose,
  equalInts,
  firstLanes,
  mul,
  splatInts,
  squared,
  sub,
} from "../../math/lanes";
import { prefetchBlock, prefetchWalls } from "../../spatial/prefetch";
import { spendSlacks } from "../../spatial/skin";
import { teamsRound } from "../../spatial/tiles";
import { inViews, loadViews } from "../../spatial/view";
import { keepVisible, locateOthers } from "../../spatial/visibility";
import { listDue, scan } from "./broad-phase";
import { search } from "./narrow-phase";
import { validateSight } from "./validate";

/** Tanks that are asked together whether any enemy is near. Without that, `siege` takes 19% longer. */
const RUN = 16;

export function look(battle: Battle, block: i32, scratch: ThreadScratch): void {
  const tanks = battle.tanks;
  const first = block * BLOCK;
  const end = blockEnd(block, battle.tanks.active);
  scratch.sight.nearest.fillBytes(0xff, 0, BLOCK);
  spendSlacks(battle, battle.tanks.sightSlack, first, end);
  scratch.sight.openCount = 0;
  scratch.sight.obstructedCount = 0;
  scratch.sight.searchCount = 0;
  if (any(v128.not(equalInts(tanks.sees.lanes(first), -1)))) scratch.prefetched = prefetchSight(battle, block);
  for (let from = first; from < end; from += RUN) {
    let to = from;
    while (to < end && !isFarFromEnemies(battle, to, min(to + RUN, end))) to = min(to + RUN, end);
    if (to > from) {
      recheckSeen(battle, first, from - first, to - first, scratch);
      listDue(battle, first, from - first, to - first, scratch);
    }
    from = to;
  }
  scan(battle, first, scratch);
  for (let index = 0; index < scratch.sight.searchCount; index++)
    search(battle, first + scratch.sight.searches[index], scratch.sight.searches[index], scratch);
  const sees = battle.tanks.sees;
  for (let slot = first; slot < end; slot += 4) {
    sees.setLanes(slot, choose(firstLanes(end - slot), scratch.sight.nearest.lanes(slot - first), sees.lanes(slot)));
  }
  if (VALIDATES) validateSight(battle, first, end);
}

/** For a block that seems to be in contact; see spatial/prefetch.ts. */
function prefetchSight(battle: Battle, block: i32): i32 {
  const tanks = battle.tanks;
  const places = prefetchBlock(battle, tanks.x, block) | prefetchBlock(battle, tanks.y, block);
  const occluders = prefetchBlock(battle, tanks.occluder, block) | prefetchBlock(battle, tanks.olderOccluder, block);
  return places | occluders | prefetchWalls(battle, block);
}

/** Whether these tanks saw nothing, and have no enemy anywhere in range now. */
function isFarFromEnemies(battle: Battle, from: i32, to: i32): bool {
  const tanks = battle.tanks;
  const team = <i32>tanks.team[from];
  for (let slot = from; slot < to; slot += 4) {
    const isQuiet = and(equalInts(tanks.sees.lanes(slot), -1), equalInts(tanks.team.lanes(slot), team));
    if (!i32x4.all_true(isQuiet)) return false;
  }
  return (teamsRound(battle.tankGrid, tanks.base, from, to, battle.types.maxSightRange) & ~(1 << team)) === 0;
}

/** For some lanes of the block: whether each tank still sees the enemy that it saw. */
function recheckSeen(battle: Battle, first: i32, from: i32, to: i32, scratch: ThreadScratch): void {
  locateOthers(battle, battle.tanks.sees, first, from, to, scratch);
  keepInCone(battle, first, from, to, scratch);
  keepVisible(battle, battle.tanks.sees, battle.tanks.seesRay, first, from, to, scratch);
}

function keepInCone(battle: Battle, first: i32, from: i32, to: i32, scratch: ThreadScratch): void {
  const tanks = battle.tanks;
  for (let lane = from; lane < to; lane += 4) {
    const slot = first + lane;
    inline.always(loadViews(battle, splatInts(slot), true, scratch.views, lane));
    const range = battle.types.sightRange.lookUp(tanks.type.lanes(slot));
    const dx = sub(scratch.rays.toX.lanes(lane), tanks.x.lanes(slot));
    const dy = sub(scratch.rays.toY.lanes(lane), tanks.y.lanes(slot));
    const isInView = and(
      atMost(squared(dx, dy), mul(range, range)),
      inline.always(inViews(scratch.views, lane, dx, dy)),
    );
    const isLooking = andNot(firstLanes(to - lane), equalInts(tanks.state.lanes(slot), TankState.dead));
    scratch.rays.isOpen.setLanes(lane, and(scratch.rays.isOpen.lanes(lane), and(isInView, isLooking)));
  }
}
