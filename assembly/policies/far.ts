// The k nearest enemies, where they may be far off: by the quadtree and, if any of those is hidden, by shadowcasting.
import { threadScratch } from "../core/enter";
import { Battle, Grid, Nearest, ThreadScratch } from "../generated/layout";
import { lengthSquared } from "../math/geometry";
import { and, andNot, atMost, bitsOf, firstLanes, splat, splatInts, squared, sub } from "../math/lanes";
import { inWholeCone } from "../spatial/cone";
import { beginGaze } from "../spatial/gaze";
import { onTeam, runEnd, runStart, slotOf, tagOf, unitsOf } from "../spatial/grid";
import { nearestInCone } from "../spatial/nearest";
import { walkTree } from "../spatial/quadtree";
import { shadowcast } from "../spatial/shadowcasting";
import { isVisible } from "../spatial/visibility";

/** Leaves them in `tag` and `gapSquared`, nearest first, and gives their number. With `mustSee`, the observer is a tank. */
export function findFar(battle: Battle, range: f32, cone: v128, mustSee: bool, scratch: ThreadScratch): i32 {
  const grid = battle.tankGrid;
  const query = scratch.nearest;
  const gaze = scratch.gaze;
  const amongHulls = mustSee && battle.types.blockedByTanks[battle.tanks.type[query.observer]] ? query.observer : -1;
  beginGaze(gaze, query.x, query.y, query.team, cone, range * range, amongHulls);
  query.found = 0;
  const nearest =
    mustSee || query.wanted === 1 ? nearestInCone(grid, query.x, query.y, query.team, cone, gaze.bound) : 0;
  if (nearest < 0) return 0;
  if (mustSee && !isVisible(battle, query.observer, nearest, scratch))
    return findUnhidden(battle, nearest, range, scratch);
  if (query.wanted === 1) {
    query.tag[0] = tagOf(nearest, 0);
    query.gapSquared[0] = gapTo(battle, query, nearest);
    return 1;
  }
  walkTree(grid, query.x, query.y, query.team, cone, asBest(gaze.bound), searchLeaf);
  for (let place = 1; mustSee && place < query.found; place++) {
    if (!isVisible(battle, query.observer, slotOf(query.tag[place]), scratch))
      return findUnhidden(battle, nearest, range, scratch);
  }
  return query.found;
}

function gapTo(battle: Battle, query: Nearest, slot: i32): f32 {
  return lengthSquared(battle.tanks.x[slot] - query.x, battle.tanks.y[slot] - query.y);
}

function asBest(bound: f32): u64 {
  return (<u64>reinterpret<u32>(bound)) << 32;
}

function searchLeaf(grid: Grid, x: f32, y: f32, team: i32, cone: v128, bins: v128, _best: u64): u64 {
  const scratch = threadScratch();
  for (let row = i32x4.extract_lane(bins, 2); row <= i32x4.extract_lane(bins, 3); row++) {
    const end = runEnd(grid, row, i32x4.extract_lane(bins, 1));
    for (let entry = runStart(grid, row, i32x4.extract_lane(bins, 0)); entry < end; entry += 4) {
      const dx = sub(grid.x.lanes(entry), splat(x));
      const dy = sub(grid.y.lanes(entry), splat(y));
      const isInView = and(atMost(squared(dx, dy), splat(scratch.gaze.bound)), inWholeCone(cone, dx, dy));
      const isEnemy = andNot(firstLanes(end - entry), onTeam(grid.tag.lanes(entry), splatInts(team)));
      for (let lanes = bitsOf(and(isInView, isEnemy)); lanes !== 0; lanes &= lanes - 1)
        insert(grid, entry + ctz(lanes), scratch);
    }
  }
  return asBest(scratch.gaze.bound);
}

/** Starts again, where the nearest in the cone is known. */
function findUnhidden(battle: Battle, nearest: i32, range: f32, scratch: ThreadScratch): i32 {
  const query = scratch.nearest;
  query.found = 0;
  scratch.gaze.least = gapTo(battle, query, nearest);
  scratch.gaze.bound = range * range;
  shadowcast(battle, scratch, (battle: Battle, entry: i32, scratch: ThreadScratch): void => {
    const query = scratch.nearest;
    const tag = battle.tankGrid.tag[entry];
    for (let place = 0; place < query.found; place++) if (query.tag[place] === tag) return;
    if (isVisible(battle, query.observer, slotOf(tag), scratch)) insert(battle.tankGrid, entry, scratch);
  });
  return query.found;
}

/** The farthest drops out of a full list, and the last that stays is the new bound. */
function insert(grid: Grid, entry: i32, scratch: ThreadScratch): void {
  const query = scratch.nearest;
  const ids = unitsOf(grid).id;
  const tag = grid.tag[entry];
  const gap = lengthSquared(grid.x[entry] - query.x, grid.y[entry] - query.y);
  let place = query.found;
  for (; place > 0; place--) {
    const rival = query.gapSquared[place - 1];
    if (rival < gap || (rival === gap && ids[slotOf(query.tag[place - 1])] < ids[slotOf(tag)])) break;
    query.tag[place] = query.tag[place - 1];
    query.gapSquared[place] = rival;
  }
  query.tag[place] = tag;
  query.gapSquared[place] = gap;
  query.found = min(query.found + 1, query.wanted);
  if (query.found === query.wanted) scratch.gaze.bound = query.gapSquared[query.found - 1];
}
