// Every unit of a query's kind that is in range and, if an enemy, in the cone; hidden or not, and in no order:
//
//   for (let unit = firstUnit(query); unit >= 0; unit = nextUnit(query, unit)) ...
import { packLanes, sizeOfLanes } from "../core/lists";
import { VALIDATES } from "../core/validation";
import { BLOCK, Grid, Query } from "../generated/layout";
import {
  add,
  and,
  andNot,
  atMost,
  below,
  bitsOf,
  firstLanes,
  lane0,
  lane1,
  lane2,
  lane3,
  mul,
  or,
  splat,
  splatInts,
  squared,
  sub,
} from "../math/lanes";
import { extentsOf, inCone, isAllRound } from "./cone";
import { binsOfBox, MARGIN, onTeam, slotsOf } from "./grid";
import { Among, gridOf } from "./query";
import { enemyRun, lastRowOfTile, NO_ENEMY } from "./tiles";
import { validateListed } from "./validate-searches";

/** As many as the list has room for. */
export const MOST_LISTED = BLOCK - 4;

export function firstUnit(query: Query): i32 {
  listUnits(query);
  return takeUnit(query);
}

/** Of those in a box of bins. */
export function firstUnitIn(query: Query, bins: v128): i32 {
  listUnitsIn(query, bins);
  return takeUnit(query);
}

/** No other query may begin on the way. Lowering this one's bound spares work, though some beyond it may still come. */
export function nextUnit(query: Query, last: i32): i32 {
  assert(query.unit[query.taken - 1] === last);
  return inline.always(takeUnit(query));
}

function takeUnit(query: Query): i32 {
  if (query.taken === query.listed && listRest(query) === 0) return -1;
  return query.unit[query.taken++];
}

/** The squared distance of the unit that was given last. */
export function lastGap(query: Query): f32 {
  return query.gap[query.taken - 1];
}

/** Lists them in `unit` and `gap`, and gives their number. From MOST_LISTED on there may be more. */
export function listUnits(query: Query): i32 {
  const bins = inline.always(binsOfCone(gridOf(query), query.x, query.y, query.cone.lanes(0), query.bound));
  const listed = listUnitsIn(query, bins);
  if (VALIDATES) validateListed(query, listed, MOST_LISTED);
  return listed;
}

/** Lists those for which there was no room, in place of the last. */
export function listRest(query: Query): i32 {
  return query.listed < MOST_LISTED ? 0 : listMore(query);
}

/** The box of bins that holds a cone up to a squared distance. */
export function binsOfCone(grid: Grid, x: f32, y: f32, cone: v128, bound: f32): v128 {
  const extents = isAllRound(cone) ? splat(1) : inline.always(extentsOf(cone));
  return inline.always(binsOfBox(grid, x, y, add(mul(extents, splat(sqrt<f32>(bound))), splat(MARGIN))));
}

export function listUnitsIn(query: Query, bins: v128): i32 {
  query.bins.setLanes(0, bins);
  query.entry = 0;
  return listMore(query);
}

/** Goes on from the top row of the query's `bins` and its `entry`. It calls nothing, so all that it needs stays in registers. */
function listMore(query: Query): i32 {
  return query.among === Among.enemies ? inline.always(listRows(query, true)) : inline.always(listRows(query, false));
}

function listRows(query: Query, ofEnemies: bool): i32 {
  const grid = gridOf(query);
  const starts = grid.starts.at;
  const entryX = grid.x;
  const entryY = grid.y;
  const entryTags = grid.tag;
  const columns = grid.columns;
  const left = query.bins[0];
  const right = query.bins[1];
  const x = splat(query.x);
  const y = splat(query.y);
  const team = splatInts(query.team);
  const least = splat(query.least);
  const bound = splat(query.bound);
  const excluded = splatInts(query.excluded);
  const ofAll = splatInts(-(<i32>(query.among === Among.all)));
  const cone = query.cone.lanes(0);
  const lookX = lane0(cone);
  const lookY = lane1(cone);
  const coneCos = lane2(cone);
  const coneSin = lane3(cone);
  let listed = 0;
  query.taken = 0;
  for (let row = query.bins[2], bottom = query.bins[3]; row <= bottom; row++) {
    let entry = starts[row * columns + left];
    let end = starts[row * columns + right + 1];
    if (ofEnemies) {
      const run = inline.always(enemyRun(grid, starts, columns, row, left, right, query.team));
      if (run === NO_ENEMY) {
        row = lastRowOfTile(row);
        continue;
      }
      entry = <i32>run;
      end = <i32>(run >> 32);
    }
    entry = max(entry, query.entry);
    do {
      const tags = entryTags.lanes(entry);
      const dx = sub(entryX.lanes(entry), x);
      const dy = sub(entryY.lanes(entry), y);
      const gaps = squared(dx, dy);
      const isInRange = and(and(below(least, gaps), atMost(gaps, bound)), firstLanes(end - entry));
      const isWanted = ofEnemies
        ? andNot(inline.always(inCone(dx, dy, lookX, lookY, coneCos, coneSin)), onTeam(tags, team))
        : or(onTeam(tags, team), ofAll);
      const bits = bitsOf(andNot(and(isInRange, isWanted), i32x4.eq(slotsOf(tags), excluded)));
      const packedGaps = inline.always(packLanes(gaps, bits));
      query.unit.setLanes(listed, inline.always(packLanes(slotsOf(tags), bits)));
      query.gap.setLanes(listed, packedGaps);
      listed += sizeOfLanes(bits);
      entry += 4;
      if (listed < MOST_LISTED) continue;
      query.bins[2] = row;
      query.entry = min(entry, end);
      query.listed = listed;
      return listed;
    } while (entry < end);
  }
  query.listed = listed;
  return listed;
}
