// The nearest enemy, walls or not: from the bins round the point if it is near, and else by the quadtree. It keeps no
// list, and by way of k-nearest.ts a battle of chasers and evaders takes 42% longer.
import { packLanes } from "../core/lists";
import { VALIDATES } from "../core/validation";
import { Grid } from "../generated/layout";
import {
  and,
  andNot,
  any,
  bitsOf,
  choose,
  equalInts,
  firstLanes,
  or,
  reduceMinUnsigned,
  splat,
  splatInts,
  squared,
  sub,
} from "../math/lanes";
import { everyWay, inWholeCone, isAllRound } from "./cone";
import { binsOfBox, MARGIN, onTeam, slotOf, slotsOf, unitsOf } from "./grid";
import { hasTree, nearReach, walkTree } from "./quadtree";
import { enemyRun, hasEnemyInTile, lastRowOfTile, mayHaveEnemy, NO_ENEMY } from "./tiles";
import { validateNearestEnemy } from "./validate-searches";

/** In rows of bins: the first ring, in a tile that has an enemy and in one that has none; and the last before the tree. */
const FIRST_MIXED_RING: f32 = 1;
const FIRST_RING: f32 = 3;
const LAST_RING: f32 = 2;

/** Rings double until they are within this factor of the range. A last thin one would cost nearly as much as the whole. */
const NEARLY_ALL: f32 = 1.4;

/** The slot of the nearest enemy within `range`, the lower id on a tie, or -1. A `guess` at its distance only saves time. */
export function nearestEnemy(grid: Grid, x: f32, y: f32, team: i32, range: f32, guess: f32 = 0): i32 {
  const found = inline.always(searchRings(grid, x, y, team, range, guess));
  if (VALIDATES) validateNearestEnemy(grid, x, y, team, everyWay(), range * range, found);
  return found;
}

/** A slot, and above it the bits of a distance that no other enemy is within. */
export function withOthers(slot: i32, distance: f32): i64 {
  return ((<i64>reinterpret<u32>(distance)) << 32) | <i64>(<u32>slot);
}

/** The nearest within `reach` and the distance of the next, as `withOthers` joins them. With none, or on a tie, the slot is -1. */
export function nearestTwo(grid: Grid, x: f32, y: f32, team: i32, reach: f32): i64 {
  const box = inline.always(binsOfBox(grid, x, y, splat(reach + MARGIN)));
  const starts = grid.starts.at;
  const entryX = grid.x;
  const entryY = grid.y;
  const entryTags = grid.tag;
  const columns = grid.columns;
  const left = i32x4.extract_lane(box, 0);
  const right = i32x4.extract_lane(box, 1);
  let nearest = splat(reach * reach);
  let next = nearest;
  let nearestTags = splatInts(-1);
  for (let row = i32x4.extract_lane(box, 2), bottom = i32x4.extract_lane(box, 3); row <= bottom; row++) {
    const run = inline.always(enemyRun(grid, starts, columns, row, left, right, team));
    if (run === NO_ENEMY) {
      row = lastRowOfTile(row);
      continue;
    }
    const end = <i32>(run >> 32);
    let entry = <i32>run;
    do {
      const tags = entryTags.lanes(entry);
      const gaps = squared(sub(entryX.lanes(entry), splat(x)), sub(entryY.lanes(entry), splat(y)));
      const distances = or(gaps, or(onTeam(tags, splatInts(team)), v128.not(firstLanes(end - entry))));
      const nearer = i32x4.min_u(nearest, distances);
      nearestTags = choose(i32x4.eq(nearer, nearest), nearestTags, tags);
      next = i32x4.min_u(next, i32x4.max_u(nearest, distances));
      nearest = nearer;
      entry += 4;
    } while (entry < end);
  }
  const isLeast = equalInts(nearest, reduceMinUnsigned(nearest));
  const others = i32x4.min_u(next, or(nearest, isLeast));
  const isTied = popcnt(bitsOf(isLeast)) > 1 || any(and(i32x4.eq(others, nearest), isLeast));
  const slot = slotOf(i32x4.extract_lane(packLanes(nearestTags, bitsOf(isLeast)), 0));
  return withOthers(isTied ? -1 : slot, sqrt<f32>(reinterpret<f32>(reduceMinUnsigned(others))));
}

function searchRings(grid: Grid, x: f32, y: f32, team: i32, range: f32, guess: f32): i32 {
  const isMixed = inline.always(hasEnemyInTile(grid, x, y, team));
  const usesTree = range > nearReach(grid) && hasTree(grid);
  if (!isMixed && !usesTree && !mayHaveEnemy(grid, x, y, range, team)) return -1;
  const lastRing: f32 = usesTree ? LAST_RING / grid.perHeight : range / NEARLY_ALL;
  const firstRing: f32 = guess > 0 ? guess : (isMixed ? FIRST_MIXED_RING : FIRST_RING) / grid.perHeight;
  for (let reach = firstRing; reach < lastRing; reach *= 2) {
    const found = nearestWithin(grid, x, y, team, reach);
    if (found >= 0) return found;
  }
  return usesTree ? nearestInCone(grid, x, y, team, everyWay(), range * range) : nearestWithin(grid, x, y, team, range);
}

/** The same within a cone and a squared distance, on a grid that has its tree. */
export function nearestInCone(grid: Grid, x: f32, y: f32, team: i32, cone: v128, bound: f32): i32 {
  const found = slotOfBest(walkTree(grid, x, y, team, cone, nothingWithin(bound), searchBins));
  if (VALIDATES) validateNearestEnemy(grid, x, y, team, cone, bound, found);
  return found;
}

function nearestWithin(grid: Grid, x: f32, y: f32, team: i32, reach: f32): i32 {
  const box = inline.always(binsOfBox(grid, x, y, splat(reach + MARGIN)));
  return slotOfBest(inline.always(searchBins(grid, x, y, team, everyWay(), box, nothingWithin(reach * reach))));
}

/** The best so far is the bits of a squared distance above a tag. With none yet, those are just out of bounds and -1. */
function nothingWithin(bound: f32): u64 {
  return ((<u64>(reinterpret<u32>(bound) + 1)) << 32) | u32.MAX_VALUE;
}

function slotOfBest(best: u64): i32 {
  return <i32>best === -1 ? -1 : slotOf(<i32>best);
}

/** Each lane keeps the nearest that it has met. Squared distances compare as unsigned integers, and all ones is beyond any. */
function searchBins(grid: Grid, x: f32, y: f32, team: i32, cone: v128, box: v128, best: u64): u64 {
  const starts = grid.starts.at;
  const entryX = grid.x;
  const entryY = grid.y;
  const entryTags = grid.tag;
  const columns = grid.columns;
  const left = i32x4.extract_lane(box, 0);
  const right = i32x4.extract_lane(box, 1);
  const hasCone = !isAllRound(cone);
  let nearest = splatInts(<i32>(best >> 32));
  let nearestTags = splatInts(<i32>best);
  for (let row = i32x4.extract_lane(box, 2), bottom = i32x4.extract_lane(box, 3); row <= bottom; row++) {
    const run = inline.always(enemyRun(grid, starts, columns, row, left, right, team));
    if (run === NO_ENEMY) {
      row = lastRowOfTile(row);
      continue;
    }
    const end = <i32>(run >> 32);
    let entry = <i32>run;
    do {
      const tags = entryTags.lanes(entry);
      const dx = sub(entryX.lanes(entry), splat(x));
      const dy = sub(entryY.lanes(entry), splat(y));
      let distances = or(squared(dx, dy), onTeam(tags, splatInts(team)));
      if (hasCone) distances = or(distances, v128.not(inline.always(inWholeCone(cone, dx, dy))));
      let isNearer = i32x4.lt_u(distances, nearest);
      const isTied = andNot(i32x4.eq(distances, nearest), equalInts(nearestTags, -1));
      if (any(isTied))
        isNearer = or(
          isNearer,
          and(
            isTied,
            i32x4.lt_s(inline.always(idsOf(grid, tags, isTied)), inline.always(idsOf(grid, nearestTags, isTied))),
          ),
        );
      nearest = i32x4.min_u(nearest, distances);
      nearestTags = choose(isNearer, tags, nearestTags);
      entry += 4;
    } while (entry < end);
  }
  const least = reduceMinUnsigned(nearest);
  return ((<u64>least) << 32) | inline.always(tagOfLowestId(grid, nearestTags, equalInts(nearest, least)));
}

/** Among the lanes of the mask. Mostly they are of one unit, and no id need be read. */
function tagOfLowestId(grid: Grid, tags: v128, mask: v128): u32 {
  const lowestTag = leastWhere(tags, mask);
  if (!any(andNot(mask, equalInts(tags, lowestTag)))) return lowestTag;
  const ids = idsOf(grid, tags, mask);
  return leastWhere(tags, and(mask, equalInts(ids, leastWhere(ids, mask))));
}

function leastWhere(values: v128, mask: v128): u32 {
  return reduceMinUnsigned(or(values, v128.not(mask)));
}

/** Only the lanes of the mask mean anything. */
function idsOf(grid: Grid, tags: v128, mask: v128): v128 {
  return unitsOf(grid).id.gather(and(slotsOf(tags), mask));
}
