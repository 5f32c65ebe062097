// The full search for the nearest enemy that one tank sees.

import { Battle, BLOCK, Query, Shadows, ThreadScratch } from "../../generated/layout";
import { and, any, below, counting, firstLanes, or, reduceMinUnsigned, splat, splatInts, sub } from "../../math/lanes";
import { findFar } from "../../spatial/far";
import { depthInShadows, projectOccluders } from "../../spatial/occluders";
import { nearReach } from "../../spatial/quadtree";
import { insertAt, nearestOf, offer, placeFor, querySeen } from "../../spatial/query";
import { shadowcast } from "../../spatial/shadowcasting";
import { hasEnemyInTile } from "../../spatial/tiles";
import { coneAt } from "../../spatial/view";
import { isPastHulls, isPastWalls } from "../../spatial/visibility";
import { listUnits, MOST_LISTED } from "../../spatial/within";
import { staysBlind } from "./blindness";
import { keepOccluders } from "./broad-phase";

/** After this many hidden enemies it casts shadows. With rays alone, two crowds whose hulls block sight take 77% longer. */
const MOST_HIDDEN = 5;

/** Improves the lane's `nearest` to the nearest enemy that is seen. */
export function search(battle: Battle, slot: i32, lane: i32, scratch: ThreadScratch): void {
  const sight = scratch.sight;
  const grid = battle.tankGrid;
  const near = nearReach(grid);
  const bound = sight.nearestSquared[lane];
  const cone = inline.always(coneAt(scratch.views, lane));
  const isFar = bound > near * near;
  const sawNothing = battle.tanks.sees[slot] < 0 && battle.tick > 0;
  if (isFar && sawNothing && staysBlind(battle, slot, cone)) return;

  const query = inline.always(querySeen(battle, slot, cone, bound));
  query.excluded = query.nearest[0] = sight.nearest[lane];
  query.nearestGap[0] = bound;
  query.found = <i32>(sight.nearest[lane] >= 0);
  let isCovered = false;
  let isDone = false;
  if (!isFar || (query.found === 0 && hasEnemyInTile(grid, query.x, query.y, query.team))) {
    if (isFar) query.bound = (near * near) / 4;
    isCovered = !inline.always(tryRivals(battle, slot, query, scratch));
    isDone = !isFar || query.found > 0;
    if (query.found === 0) query.bound = bound;
  }
  if (isCovered) shadowcast(battle, query, offer);
  else if (!isDone) findFar(battle, query, sawNothing && (query.amongHulls >= 0 || battle.ground.hasObstacles !== 0));
  sight.nearest[lane] = nearestOf(query);
}

/** Lists the enemies that would beat the best so far, and tries them nearest first. It gives up, with false, among many. */
function tryRivals(battle: Battle, slot: i32, query: Query, scratch: ThreadScratch): bool {
  let count = inline.always(listUnits(query));
  if (count >= MOST_LISTED) return false;
  let hidden = 0;
  scratch.shadows.anyShaded = 0;
  while (count > 0) {
    const key = inline.always(nearestUnshaded(battle, slot, query, count, scratch.shadows));
    if ((key & -BLOCK) > reinterpret<u32>(query.bound)) break;
    const rival = query.unit[key % BLOCK];
    const gap = query.gap[key % BLOCK];
    scratch.counters.candidates++;
    if (inline.always(placeFor(query, rival, gap)) === 0) {
      scratch.counters.rays++;
      if (isPastWalls(battle, slot, rival) && isPastHulls(battle, slot, rival, scratch))
        inline.always(insertAt(query, 0, rival, gap));
      else if (++hidden === MOST_HIDDEN) return false;
    }
    query.unit[key % BLOCK] = query.unit[--count];
    query.gap[key % BLOCK] = query.gap[count];
  }
  keepOccluders(battle, slot, hidden > 0 || scratch.shadows.anyShaded !== 0);
  return true;
}

/**
 * Of the listed rivals that no occluder hides, about the nearest: its squared distance, whose last bits have given way
 * to its place in the list. With none, all ones.
 */
function nearestUnshaded(battle: Battle, slot: i32, query: Query, count: i32, shadows: Shadows): u32 {
  const tanks = battle.tanks;
  const x = splat(query.x);
  const y = splat(query.y);
  const hasOccluder = tanks.occluder[slot] !== 0;
  if (hasOccluder)
    inline.always(projectOccluders(battle.ground, tanks.occluder[slot], tanks.olderOccluder[slot], x, y, shadows));
  let least = splatInts(-1);
  for (let place = 0; place < count; place += 4) {
    const isListed = firstLanes(count - place);
    let keys = or(or(and(query.gap.lanes(place), splatInts(-BLOCK)), counting(place)), v128.not(isListed));
    if (hasOccluder) {
      const rivals = and(query.unit.lanes(place), isListed);
      const depth = inline.always(
        depthInShadows(shadows, sub(tanks.x.gather(rivals), x), sub(tanks.y.gather(rivals), y)),
      );
      shadows.anyShaded |= <u8>any(and(below(splat(0), depth), isListed));
      keys = or(keys, below(splat(0), depth));
    }
    least = i32x4.min_u(least, keys);
  }
  return reduceMinUnsigned(least);
}
