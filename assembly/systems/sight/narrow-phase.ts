// The full search for the nearest enemy that one tank sees.
import { listLanes } from "../../core/lists";
import { Battle, BLOCK, ThreadScratch } from "../../generated/layout";
import { lengthSquared } from "../../math/geometry";
import {
  add,
  and,
  andNot,
  any,
  atMost,
  below,
  counting,
  first,
  firstLanes,
  mul,
  or,
  reduceMinUnsigned,
  root,
  splat,
  splatInts,
  squared,
  sub,
} from "../../math/lanes";
import { extentsOf, inCone } from "../../spatial/cone";
import { beginGaze, lookFar, lookPastCover } from "../../spatial/gaze";
import { binsOfBox, MARGIN, onTeam, slotOf, slotsOf } from "../../spatial/grid";
import { depthInShadows, projectOccluders } from "../../spatial/occluders";
import { nearReach } from "../../spatial/quadtree";
import { enemyRun, hasEnemyInTile, lastRowOfTile, NO_ENEMY } from "../../spatial/tiles";
import { isVisible } from "../../spatial/visibility";
import { staysBlind } from "./blindness";
import { keepOccluders } from "./broad-phase";

/** After this many hidden enemies, casting shadows costs less than casting more rays. */
const MOST_HIDDEN = 5;
const MOST_RIVALS = BLOCK - 4;

/** Improves `nearest`, and its `nearestSquared`, to the nearest enemy that is seen. */
export function search(battle: Battle, slot: i32, lane: i32, scratch: ThreadScratch): void {
  const tanks = battle.tanks;
  const sight = scratch.sight;
  const grid = battle.tankGrid;
  const near = nearReach(grid);
  const bound = sight.nearestSquared[lane];
  const isFar = bound > near * near;
  const sawNothing = tanks.sees[slot] < 0 && battle.tick > 0;
  const amongHulls = battle.types.blockedByTanks[tanks.type[slot]] ? slot : -1;
  if (isFar && sawNothing && amongHulls < 0 && staysBlind(battle, slot, sight.lookX[lane], sight.lookY[lane], scratch))
    return;
  let isCovered = false;
  if (!isFar || (sight.nearest[lane] < 0 && hasEnemyInTile(grid, tanks.x[slot], tanks.y[slot], tanks.team[slot]))) {
    sight.nearestSquared[lane] = isFar ? (near * near) / 4 : bound;
    isCovered = !searchWithin(battle, slot, lane, scratch);
    if (!isCovered && (!isFar || sight.nearest[lane] >= 0)) return;
  }

  const gaze = scratch.gaze;
  const cone = f32x4(sight.lookX[lane], sight.lookY[lane], sight.coneCos[lane], sight.coneSin[lane]);
  beginGaze(gaze, tanks.x[slot], tanks.y[slot], tanks.team[slot], cone, bound, amongHulls);
  gaze.nearest = sight.nearest[lane];
  if (gaze.nearest >= 0) gaze.bound = sight.nearestSquared[lane];
  if (isCovered) lookPastCover(battle, scratch);
  else lookFar(battle, sawNothing && (amongHulls >= 0 || battle.ground.hasObstacles !== 0), scratch);
  sight.nearest[lane] = gaze.nearest;
}

/** Lists the rivals in the bins that the cone meets, and tries them nearest first. It gives up, with false, among many. */
function searchWithin(battle: Battle, slot: i32, lane: i32, scratch: ThreadScratch): bool {
  const rivals = scratch.sight.rivals;
  let count = inline.always(listRivals(battle, slot, lane, scratch));
  if (count === MOST_RIVALS) return false;
  let hidden = 0;
  scratch.search.anyShaded = 0;
  while (count > 0) {
    const key = inline.always(nearestUnshaded(battle, slot, count, scratch));
    if ((key & -BLOCK) > reinterpret<u32>(scratch.sight.nearestSquared[lane])) break;
    hidden += <i32>weighRival(battle, slot, lane, rivals[key % BLOCK], scratch);
    if (hidden === MOST_HIDDEN) return false;
    rivals[key % BLOCK] = rivals[--count];
  }
  keepOccluders(battle, slot, hidden > 0 || scratch.search.anyShaded !== 0);
  return true;
}

/** The entries of the enemies in the cone that would beat the best so far. It gives their number, up to MOST_RIVALS. */
function listRivals(battle: Battle, slot: i32, lane: i32, scratch: ThreadScratch): i32 {
  const tanks = battle.tanks;
  const sight = scratch.sight;
  const grid = battle.tankGrid;
  const starts = grid.starts.at;
  const entryX = grid.x;
  const entryY = grid.y;
  const tags = grid.tag;
  const columns = grid.columns;
  const x = tanks.x.splat(slot);
  const y = tanks.y.splat(slot);
  const team = <i32>tanks.team[slot];
  const lookX = sight.lookX.splat(lane);
  const lookY = sight.lookY.splat(lane);
  const coneCos = sight.coneCos.splat(lane);
  const coneSin = sight.coneSin.splat(lane);
  const best = sight.nearest.splat(lane);
  const bound = sight.nearestSquared.splat(lane);
  const extents = inline.always(extentsOf(f32x4(first(lookX), first(lookY), first(coneCos), first(coneSin))));
  const box = inline.always(binsOfBox(grid, first(x), first(y), add(mul(extents, root(bound)), splat(MARGIN))));
  const left = i32x4.extract_lane(box, 0);
  const right = i32x4.extract_lane(box, 1);
  let count = 0;
  for (let row = i32x4.extract_lane(box, 2), bottom = i32x4.extract_lane(box, 3); row <= bottom; row++) {
    const run = inline.always(enemyRun(grid, starts, columns, row, left, right, team));
    if (run === NO_ENEMY) {
      row = lastRowOfTile(row);
      continue;
    }
    const end = <i32>(run >> 32);
    let entry = <i32>run;
    do {
      const dx = sub(entryX.lanes(entry), x);
      const dy = sub(entryY.lanes(entry), y);
      const isInView = and(atMost(squared(dx, dy), bound), inCone(dx, dy, lookX, lookY, coneCos, coneSin));
      const isKnown = or(onTeam(tags.lanes(entry), splatInts(team)), i32x4.eq(slotsOf(tags.lanes(entry)), best));
      count = min(inline.always(listLanes(sight.rivals, count, entry, andNot(isInView, isKnown))), MOST_RIVALS);
      entry += 4;
    } while (entry < end);
  }
  return count;
}

/**
 * Of the listed rivals that no occluder hides, about the nearest: its squared distance, whose last bits have given way
 * to its place in the list. With none, all ones.
 */
function nearestUnshaded(battle: Battle, slot: i32, count: i32, scratch: ThreadScratch): u32 {
  const tanks = battle.tanks;
  const grid = battle.tankGrid;
  const search = scratch.search;
  const x = tanks.x.splat(slot);
  const y = tanks.y.splat(slot);
  const hasOccluder = tanks.occluder[slot] !== 0;
  if (hasOccluder)
    inline.always(projectOccluders(battle.ground, tanks.occluder[slot], tanks.olderOccluder[slot], x, y, search));
  let least = splatInts(-1);
  for (let place = 0; place < count; place += 4) {
    const isListed = firstLanes(count - place);
    const entries = and(scratch.sight.rivals.lanes(place), isListed);
    const dx = sub(grid.x.gather(entries), x);
    const dy = sub(grid.y.gather(entries), y);
    let keys = or(or(and(squared(dx, dy), splatInts(-BLOCK)), counting(place)), v128.not(isListed));
    if (hasOccluder) {
      const isShaded = below(splat(0), inline.always(depthInShadows(search, dx, dy)));
      search.anyShaded |= <u8>any(and(isShaded, isListed));
      keys = or(keys, isShaded);
    }
    least = i32x4.min_u(least, keys);
  }
  return reduceMinUnsigned(least);
}

/** Takes a rival for the best so far if it is nearer and seen. It tells whether a ray was cast in vain. */
function weighRival(battle: Battle, slot: i32, lane: i32, entry: i32, scratch: ThreadScratch): bool {
  const tanks = battle.tanks;
  const grid = battle.tankGrid;
  const other = slotOf(grid.tag[entry]);
  const distance = lengthSquared(grid.x[entry] - tanks.x[slot], grid.y[entry] - tanks.y[slot]);
  const best = scratch.sight.nearest[lane];
  scratch.counters.candidates++;
  if (distance > scratch.sight.nearestSquared[lane]) return false;
  if (distance === scratch.sight.nearestSquared[lane] && best >= 0 && tanks.id[other] >= tanks.id[best]) return false;
  scratch.counters.rays++;
  if (!isVisible(battle, slot, other, scratch)) return true;
  scratch.sight.nearest[lane] = other;
  scratch.sight.nearestSquared[lane] = distance;
  return false;
}
