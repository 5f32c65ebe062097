// The broad phase of sight: one quick pass over a tank's surroundings, which tells how far every other enemy is from
// being a rival to the one that it sees. That is its slack (spatial/skin.ts), which turning uses up too.
//
//        \  .-'''-.  /       An enemy is no rival while it is farther off than the one seen (s),
//       a \'   s   '/        or outside the cone (a), or in the shadow of an occluder (b).
//          \   b   /         Its slack is the greatest of the three, and the tank's is the least of its enemies'.
//           \ ### /
//             tank
//
// Say that the one seen is r away (with none, r is the range), and that each tank then drives up to c / 2 while this one
// turns by t. An enemy that is d away and outside the cone by o, and whose line misses the occluder's corners by m, is
// still no rival if 2c < d - r, as both distances change by up to c; or if c + rt < o; or if c / 2 < m, as the line shifts
// no more than its ends do. So the answer stands while
//
//   c + rt  <  slack  =  the least, over the enemies, of max((d - r) / 2, o, 2m)

import { listLanes } from "../../core/lists";
import { Column } from "../../core/table";
import { VALIDATES } from "../../core/validation";
import { Battle, Sight, TankState, ThreadScratch } from "../../generated/layout";
import { TURN } from "../../math/angles";
import {
  add,
  and,
  andNot,
  atMost,
  below,
  choose,
  div,
  equalInts,
  firstLanes,
  max,
  min,
  mul,
  negate,
  or,
  reduceMin,
  root,
  splat,
  splatInts,
  squared,
  sub,
  toInts,
} from "../../math/lanes";
import { extent, outsideCone } from "../../spatial/cone";
import { binColumns, binRows, MARGIN, onTeam, slotsOf } from "../../spatial/grid";
import { depthInShadows, projectOccluders } from "../../spatial/occluders";
import { nearReach } from "../../spatial/quadtree";
import { hasSightings, sightingLanes, UNTOLD } from "../../spatial/sightings";
import { SLACK_PARTS, skinOf, toSlack } from "../../spatial/skin";
import { enemyRun, lastRowOfTile, NO_ENEMY } from "../../spatial/tiles";
import { BLIND, BLIND_RADIUS } from "./blindness";
import { validateSlack } from "./validate";

/** `slackAngle` is in these parts of a turn. */
const ANGLE_PARTS = 65536;
const ANGLE_ROUNDING: f32 = 2;

/** In widths of a bin. An enemy that is farther off is mostly seen over a crowd of friends; passing those over takes 8% off `war`. */
const CLOSE_BINS: f32 = 8;

/** For some lanes of the block: notes the bound, and lists each tank whose slack is spent for a scan or a search. */
export function listDue(battle: Battle, first: i32, from: i32, to: i32, scratch: ThreadScratch): void {
  const tanks = battle.tanks;
  const sight = scratch.sight;
  const near = splat(nearReach(battle.tankGrid));
  const close = splat(CLOSE_BINS / battle.tankGrid.perWidth);
  let open = sight.openCount;
  let obstructed = sight.obstructedCount;
  let searches = sight.searchCount;
  for (let lane = from; lane < to; lane += 4) {
    const slot = first + lane;
    const isSeen = scratch.rays.isOpen.lanes(lane);
    const saw = tanks.sees.lanes(slot);
    const dx = sub(scratch.rays.toX.lanes(lane), tanks.x.lanes(slot));
    const dy = sub(scratch.rays.toY.lanes(lane), tanks.y.lanes(slot));
    const range = battle.types.sightRange.lookUp(tanks.type.lanes(slot));
    const bound = choose(isSeen, squared(dx, dy), mul(range, range));
    const reach = root(bound);
    sight.nearest.setLanes(lane, or(saw, v128.not(isSeen)));
    sight.nearestSquared.setLanes(lane, bound);

    const angle = toInts(mul(scratch.views.angle.lanes(lane), splat(<f32>ANGLE_PARTS / TURN)));
    const slackAngle = tanks.slackAngle.lanes(slot);
    const slack = tanks.sightSlack.lanes(slot);
    const isUnchanged = or(isSeen, equalInts(saw, -1));
    const radius = choose(equalInts(and(slackAngle, splatInts(BLIND)), 0), reach, splat(BLIND_RADIUS));
    const holds = and(isUnchanged, below(sweptParts(angle, slackAngle, radius), f32x4.convert_i32x4_s(slack)));
    tanks.sightSlack.setLanes(slot, and(slack, holds));
    tanks.slackAngle.setLanes(slot, choose(holds, slackAngle, and(angle, splatInts((ANGLE_PARTS - 1) & ~BLIND))));

    let isDue = andNot(firstLanes(to - lane), or(holds, equalInts(tanks.state.lanes(slot), TankState.dead)));
    if (hasSightings(battle)) {
      const told = sightingLanes(battle, slot);
      const isTold = andNot(isDue, equalInts(told, UNTOLD));
      sight.nearest.setLanes(lane, choose(isTold, told, sight.nearest.lanes(lane)));
      isDue = andNot(isDue, isTold);
    }
    const isScanned = and(isDue, and(isUnchanged, atMost(reach, near)));
    const isInTheOpen = and(and(isSeen, below(reach, close)), equalInts(tanks.occluder.lanes(slot), 0));
    open = inline.always(listLanes(sight.open, open, lane, and(isScanned, isInTheOpen)));
    obstructed = inline.always(listLanes(sight.obstructed, obstructed, lane, andNot(isScanned, isInTheOpen)));
    searches = inline.always(listLanes(sight.searches, searches, lane, andNot(isDue, isScanned)));
  }
  sight.openCount = open;
  sight.obstructedCount = obstructed;
  sight.searchCount = searches;
}

/** How far the cone's edges have swept at that reach, in parts of slack. */
function sweptParts(angle: v128, before: v128, reach: v128): v128 {
  const turned = and(i16x8.abs(i16x8.sub(angle, before)), splatInts(ANGLE_PARTS - 1));
  return mul(
    add(f32x4.convert_i32x4_s(turned), splat(ANGLE_ROUNDING)),
    mul(reach, splat((SLACK_PARTS * TURN) / <f32>ANGLE_PARTS)),
  );
}

/** Gives the listed tanks their slack, and adds those that may have a rival to `searches`. */
export function scan(battle: Battle, first: i32, scratch: ThreadScratch): void {
  const sight = scratch.sight;
  if (sight.openCount > 0) {
    boundCones(battle, first, sight.open, sight.openCount, scratch);
    inline.always(measureSlacks(battle, first, sight.open, sight.openCount, false, scratch));
    keepSlacks(battle, first, sight.open, sight.openCount, sight);
  }
  if (sight.obstructedCount > 0) scanObstructed(battle, first, scratch);
}

/** Those that see nothing, or only far off, may look over a crowd of friends, or at a wall. With all in this list, the melee takes 4% longer. */
function scanObstructed(battle: Battle, first: i32, scratch: ThreadScratch): void {
  const sight = scratch.sight;
  boundCones(battle, first, sight.obstructed, sight.obstructedCount, scratch);
  inline.always(measureSlacks(battle, first, sight.obstructed, sight.obstructedCount, true, scratch));
  keepSlacks(battle, first, sight.obstructed, sight.obstructedCount, sight);
}

/** Finds the bins with every enemy whose slack may be less than the skin. Both it and the one seen may move that far. */
function boundCones(battle: Battle, first: i32, list: Column<i32>, count: i32, scratch: ThreadScratch): void {
  const sight = scratch.sight;
  const views = scratch.views;
  const grid = battle.tankGrid;
  const skin = splat(skinOf(battle) + 2 * MARGIN);
  list.setLanes(count, list.splat(0));
  for (let index = 0; index < count; index += 4) {
    const lanes = list.lanes(index);
    const x = battle.tanks.x.gather(i32x4.add(lanes, splatInts(first)));
    const y = battle.tanks.y.gather(i32x4.add(lanes, splatInts(first)));
    const lookX = views.lookX.gather(lanes);
    const lookY = views.lookY.gather(lanes);
    const coneCos = views.coneCos.gather(lanes);
    const coneSin = views.coneSin.gather(lanes);
    const reach = add(root(sight.nearestSquared.gather(lanes)), skin);
    const left = add(mul(extent(negate(lookX), lookY, coneCos, coneSin), reach), skin);
    const right = add(mul(extent(lookX, lookY, coneCos, coneSin), reach), skin);
    const up = add(mul(extent(negate(lookY), lookX, coneCos, coneSin), reach), skin);
    const down = add(mul(extent(lookY, lookX, coneCos, coneSin), reach), skin);
    sight.left.setLanes(index, binColumns(grid, sub(x, left)));
    sight.right.setLanes(index, binColumns(grid, add(x, right)));
    sight.top.setLanes(index, binRows(grid, sub(y, up)));
    sight.bottom.setLanes(index, binRows(grid, add(y, down)));
    sight.perReach.setLanes(index, div(splat(1), add(reach, skin)));
  }
}

/**
 * Leaves each listed tank's slack in `slack`, where a rival makes it 0 or less. Dividing by the reach, in place of an
 * enemy's own distance, saves a root; it makes no slack too great that is less than the skin.
 */
function measureSlacks(
  battle: Battle,
  first: i32,
  list: Column<i32>,
  count: i32,
  isObstructed: bool,
  scratch: ThreadScratch,
): void {
  const tanks = battle.tanks;
  const sight = scratch.sight;
  const views = scratch.views;
  const grid = battle.tankGrid;
  const starts = grid.starts.at;
  const entryX = grid.x;
  const entryY = grid.y;
  const tags = grid.tag;
  const columns = grid.columns;
  const skin = splat(skinOf(battle) + 2 * MARGIN);
  for (let index = 0; index < count; index++) {
    const lane = list[index];
    const slot = first + lane;
    const x = tanks.x.splat(slot);
    const y = tanks.y.splat(slot);
    const team = <i32>tanks.team[slot];
    const lookX = views.lookX.splat(lane);
    const lookY = views.lookY.splat(lane);
    const coneCos = views.coneCos.splat(lane);
    const coneSin = views.coneSin.splat(lane);
    const seen = sight.nearest.splat(lane);
    const bound = sight.nearestSquared.splat(lane);
    // (d - r) / 2 is (d² - r²) / 2(d + r), and m is a depth in the shadow over d.
    const perBeyond = mul(sight.perReach.splat(index), splat(0.25));
    const perDepth = mul(sight.perReach.splat(index), splat(2));
    const left = sight.left[index];
    const right = sight.right[index];
    const bottom = sight.bottom[index];
    const isShaded = isObstructed && tanks.occluder[slot] !== 0;
    if (isShaded)
      inline.always(
        projectOccluders(battle.ground, tanks.occluder[slot], tanks.olderOccluder[slot], x, y, scratch.shadows),
      );
    let least = skin;
    let leastUnshaded = skin;
    let row = sight.top[index];
    do {
      let entry = starts[row * columns + left];
      let end = starts[row * columns + right + 1];
      if (isObstructed) {
        const run = inline.always(enemyRun(grid, starts, columns, row, left, right, team));
        if (run === NO_ENEMY) {
          row = lastRowOfTile(row);
          continue;
        }
        entry = <i32>run;
        end = <i32>(run >> 32);
      }
      // Most rows hold one to four units, so taking at least four entries keeps this loop predictable.
      do {
        const dx = sub(entryX.lanes(entry), x);
        const dy = sub(entryY.lanes(entry), y);
        const beyond = mul(sub(squared(dx, dy), bound), perBeyond);
        const isKnown = or(onTeam(tags.lanes(entry), splatInts(team)), i32x4.eq(slotsOf(tags.lanes(entry)), seen));
        // `max` keeps, and `min` passes over, the NaN that a true mask is.
        let slack = or(max(beyond, outsideCone(dx, dy, lookX, lookY, coneCos, coneSin)), isKnown);
        if (isShaded) {
          leastUnshaded = min(leastUnshaded, slack);
          slack = max(slack, mul(inline.always(depthInShadows(scratch.shadows, dx, dy)), perDepth));
        }
        least = min(least, slack);
        entry += 4;
      } while (entry < end);
    } while (++row <= bottom);
    sight.slack[index] = reduceMin(least);
    if (isShaded) keepOccluders(battle, slot, reduceMin(leastUnshaded) <= MARGIN);
  }
}

/** Occluders that hide nobody are forgotten. */
export function keepOccluders(battle: Battle, slot: i32, hideAnyone: bool): void {
  battle.tanks.occluder[slot] &= -(<i32>hideAnyone);
  battle.tanks.olderOccluder[slot] &= -(<i32>hideAnyone);
}

function keepSlacks(battle: Battle, first: i32, list: Column<i32>, count: i32, sight: Sight): void {
  let searches = sight.searchCount;
  for (let index = 0; index < count; index++) {
    const lane = list[index];
    battle.tanks.sightSlack[first + lane] = <u8>i32x4.extract_lane(toSlack(sight.slack.splat(index)), 0);
    if (VALIDATES) validateSlack(battle, first + lane, sight.nearest[lane], sqrt<f32>(sight.nearestSquared[lane]));
    sight.searches[searches] = lane;
    searches += <i32>(sight.slack[index] <= MARGIN);
  }
  sight.searchCount = searches;
}
