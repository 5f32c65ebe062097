// The first ring of nearest.ts's search, for many tanks at once. It reaches a little beyond where each tank's last search
// ended, so for most it is the only one. Short passes over all of them let the processor overlap their work, and fill
// every lane of a batch of rays.
import { Column } from "../core/table";
import { Battle, BLOCK, FirstRings, MOST_CANDIDATES, Neighbours, RING_LOT, ThreadScratch } from "../generated/layout";
import { and, counting, firstLanes, splatInts } from "../math/lanes";
import { slotOf, slotsOf } from "../spatial/grid";
import { cullClearRays, isSurelyBlocked } from "../spatial/ray-batch";
import { isPastHulls } from "../spatial/visibility";
import { aimAt, binsOfRing, fitRing, isInLineOfSight, lastRingOf, listCandidates, sortCandidates } from "./nearest";
import { coneOf, rangeOf } from "./views";

/** Of a squared distance, for what has changed since the last search. */
const LEEWAY: f32 = 1.15;

if (4 * RING_LOT > BLOCK) ERROR("Four rays for each tank of a lot fit a batch");

/**
 * For up to RING_LOT of the query's `slots` and `rows`, from `from` on. It leaves in `found` how many places of each
 * tank's list are filled, and in `searched` the squared distance up to which they are all, or -1. `needed` holds, by slot,
 * the squared distance of the last one found, or 0.
 */
export function searchFirstRings(
  battle: Battle,
  list: Neighbours,
  needed: Column<f32>,
  from: i32,
  count: i32,
  scratch: ThreadScratch,
): void {
  const query = scratch.nearest;
  const rings = scratch.firstRings;
  boundRings(battle, needed, from, count, scratch);
  listAll(battle, from, count, scratch);
  const mayHide = battle.ground.hasObstacles || battle.types.anyBlockedByTanks;
  if (mayHide && !query.wantsFriends && !battle.policies.fullSight) keepVisible(battle, from, count, scratch);
  else for (let tank = 0; tank < count; tank++) rings.found[tank] = min(rings.end[tank] - rings.first[tank], list.size);

  for (let tank = 0; tank < count; tank++) {
    const first = rings.first[tank];
    const found = rings.found[tank];
    const firstPlace = query.rows[from + tank] * list.size;
    for (let place = 0; place < found; place++) list.slot[firstPlace + place] = slotOf(rings.pool.tag[first + place]);
    if (found === list.size) needed[query.slots[from + tank]] = rings.pool.gapSquared[first + found - 1];
  }
}

function boundRings(battle: Battle, needed: Column<f32>, from: i32, count: i32, scratch: ThreadScratch): void {
  const query = scratch.nearest;
  const rings = scratch.firstRings;
  const ofFriends = query.wantsFriends !== 0;
  const lastRing = lastRingOf(query);
  for (let tank = 0; tank < count; tank++) {
    const slot = query.slots[from + tank];
    const guess = needed[slot] > 0 ? needed[slot] * LEEWAY : query.guess;
    const reach = fitRing(sqrt<f32>(guess) + 1, inline.always(rangeOf(battle, slot, ofFriends)));
    const cone = inline.always(coneOf(battle, slot, ofFriends));
    rings.searched[tank] = reach > lastRing ? -1 : reach * reach;
    rings.cone.setLanes(4 * tank, cone);
    rings.box.setLanes(
      4 * tank,
      inline.always(binsOfRing(query, battle.tanks.x[slot], battle.tanks.y[slot], reach, cone)),
    );
  }
}

/** Gives each tank a run of the pool, with its candidates in order. One with too many is left to the full search. */
function listAll(battle: Battle, from: i32, count: i32, scratch: ThreadScratch): void {
  const query = scratch.nearest;
  const rings = scratch.firstRings;
  let pooled = 0;
  for (let tank = 0; tank < count; tank++) {
    rings.first[tank] = pooled;
    if (rings.searched[tank] >= 0) {
      const box = rings.box.lanes(4 * tank);
      inline.always(aimAt(query, battle.tanks.base, query.slots[from + tank]));
      query.row = i32x4.extract_lane(box, 2);
      query.entry = 0;
      const listed = listCandidates(query, box, rings.cone.lanes(4 * tank), -1, rings.searched[tank], 0);
      if (listed > MOST_CANDIDATES) rings.searched[tank] = -1;
      else {
        inline.always(sortCandidates(query, listed, rings.pool.tag, rings.pool.gapSquared, pooled));
        pooled += listed;
      }
    }
    rings.end[tank] = pooled;
  }
}

/** Moves the nearest visible candidates to the front of each run. In a round, a tank tries no more than it still wants. */
function keepVisible(battle: Battle, from: i32, count: i32, scratch: ThreadScratch): void {
  const rings = scratch.firstRings;
  for (let tank = 0; tank < count; tank++) {
    rings.trying[tank] = tank;
    rings.found[tank] = 0;
    rings.next[tank] = rings.first[tank];
  }
  for (let trying = count; trying > 0; ) {
    const rays = inline.always(listRays(trying, scratch.nearest.wanted, rings));
    inline.always(castRays(battle, from, rays, scratch));
    for (let ray = 0; ray < rays; ray++) {
      const tank = rings.rayTank[ray];
      const place = rings.first[tank] + rings.found[tank];
      rings.pool.tag[place] = rings.pool.tag[rings.rayCandidate[ray]];
      rings.pool.gapSquared[place] = rings.pool.gapSquared[rings.rayCandidate[ray]];
      rings.found[tank] -= scratch.rays.isOpen[ray];
    }
    let left = 0;
    for (let index = 0; index < trying; index++) {
      const tank = rings.trying[index];
      rings.trying[left] = tank;
      left += <i32>(rings.found[tank] < scratch.nearest.wanted) & <i32>(rings.next[tank] < rings.end[tank]);
    }
    trying = left;
  }
}

function listRays(trying: i32, wanted: i32, rings: FirstRings): i32 {
  let rays = 0;
  for (let index = 0; index < trying; index++) {
    const tank = rings.trying[index];
    const next = rings.next[tank];
    const tries = min(min(wanted - rings.found[tank], rings.end[tank] - next), 4);
    rings.rayTank.setLanes(rays, splatInts(tank));
    rings.rayCandidate.setLanes(rays, counting(next));
    rings.next[tank] = next + tries;
    rays += tries;
  }
  return rays;
}

/** Leaves a mask for each in `isOpen`. */
function castRays(battle: Battle, from: i32, count: i32, scratch: ThreadScratch): void {
  const tanks = battle.tanks;
  const query = scratch.nearest;
  const rings = scratch.firstRings;
  const rays = scratch.rays;
  for (let ray = 0; ray < count; ray += 4) {
    const isListed = firstLanes(count - ray);
    const observers = query.slots.gather(i32x4.add(and(rings.rayTank.lanes(ray), isListed), splatInts(from)));
    const others = slotsOf(rings.pool.tag.gather(and(rings.rayCandidate.lanes(ray), isListed)));
    rings.rayFrom.setLanes(ray, observers);
    rings.rayTo.setLanes(ray, others);
    query.fromX.setLanes(ray, tanks.x.gather(observers));
    query.fromY.setLanes(ray, tanks.y.gather(observers));
    rays.toX.setLanes(ray, tanks.x.gather(others));
    rays.toY.setLanes(ray, tanks.y.gather(others));
    rays.queue.setLanes(ray, counting(ray));
    rays.isOpen.setLanes(ray, splatInts(-1));
  }
  const doubts = battle.ground.hasObstacles
    ? cullClearRays(battle.ground, query.fromX, query.fromY, 0, count, rays)
    : 0;
  for (let index = 0; index < doubts; index++) {
    const ray = rays.queue[index];
    const isBlocked =
      inline.always(isSurelyBlocked(battle.ground, index, rays)) ||
      !isInLineOfSight(battle, rings.rayFrom[ray], rings.rayTo[ray], scratch);
    if (isBlocked) rays.isOpen[ray] = 0;
  }
  for (let ray = 0; battle.types.anyBlockedByTanks && ray < count; ray++) {
    if (rays.isOpen[ray] && !isPastHulls(battle, rings.rayFrom[ray], rings.rayTo[ray], scratch)) rays.isOpen[ray] = 0;
  }
}
