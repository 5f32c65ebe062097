// Finds the nearest enemy that each tank sees. The one seen in the last tick, if still in sight, bounds the search:
// only a nearer one could take its place, so most tanks cast a single ray and scan a small box.
import { blockEnd } from "../../core/parallel";
import { Battle, BLOCK, Desk, TankState } from "../../generated/layout";
import { cosines, sines } from "../../math/angles";
import {
  add,
  all,
  allInts,
  atMost,
  both,
  choose,
  equalInts,
  firstLanes,
  least,
  leastLane,
  most,
  mostLane,
  mul,
  negate,
  root,
  squared,
  sub,
  unless,
} from "../../math/lanes";
import { extent, inCone } from "../../spatial/cone";
import { binColumn, binColumns, binRow, binRows, MARGIN, mayHaveEnemy, NOWHERE, teamsIn } from "../../spatial/grid";
import { keepVisible, locateOthers } from "../../spatial/visibility";
import { search, sift } from "./scan";

/** With nothing to bound it, a search starts at this reach and doubles. */
const FIRST_REACH: f32 = 32;

/** Tanks that are asked together whether any enemy is near. */
const RUN = 16;

export function look(battle: Battle, block: i32, desk: Desk): void {
  const first = block * BLOCK;
  const end = blockEnd(block, battle.tanks.active);
  desk.best.fillBytes(0xff, 0, BLOCK);
  let count = 0;
  for (let from = first; from < end; from += RUN) {
    let to = from;
    while (to < end && !isFarFromEnemies(battle, to, min(to + RUN, end))) to = min(to + RUN, end);
    if (to > from) count = prepareSearches(battle, first, from - first, to - first, count, desk);
    from = to;
  }
  for (let index = 0; index < count; index++) {
    const lane = desk.list[index];
    let searched = FIRST_REACH;
    search(battle, first + lane, lane, desk);
    while (desk.best[lane] < 0 && widen(battle, first + lane, lane, searched, desk)) {
      search(battle, first + lane, lane, desk);
      searched *= 2;
    }
  }
  const sees = battle.tanks.sees;
  for (let slot = first; slot < end; slot += 4) {
    sees.setLanes(slot, choose(firstLanes(end - slot), desk.best.lanes(slot - first), sees.lanes(slot)));
  }
}

/** Whether these tanks saw nothing, and have no enemy anywhere in range now. */
function isFarFromEnemies(battle: Battle, from: i32, to: i32): bool {
  const tanks = battle.tanks;
  const team = <i32>tanks.team[from];
  let left = all(NOWHERE);
  let top = left;
  let right = all(0);
  let bottom = right;
  for (let slot = from; slot < to; slot += 4) {
    const isQuiet = both(equalInts(tanks.sees.lanes(slot), -1), equalInts(tanks.team.lanes(slot), team));
    if (!i32x4.all_true(isQuiet)) return false;
    const x = tanks.x.lanes(slot);
    const y = tanks.y.lanes(slot);
    left = least(left, x);
    right = most(right, x);
    top = least(top, y);
    bottom = most(bottom, y);
  }
  const grid = battle.tankGrid;
  const reach = battle.types.maxSightRange + MARGIN;
  const firstColumn = binColumn(grid, leastLane(left) - reach);
  const lastColumn = binColumn(grid, mostLane(right) + reach);
  const teams = teamsIn(
    grid,
    firstColumn,
    lastColumn,
    binRow(grid, leastLane(top) - reach),
    binRow(grid, mostLane(bottom) + reach),
  );
  return (teams & ~(1 << team)) === 0;
}

/** Sets up the searches of some lanes of the desk, adds those that need more work to the list of that length, and gives the new length. */
function prepareSearches(battle: Battle, first: i32, from: i32, to: i32, count: i32, desk: Desk): i32 {
  locateOthers(battle, battle.tanks.sees, first, from, to, desk);
  keepInCone(battle, first, from, to, desk);
  keepVisible(battle, battle.tanks.sees, battle.tanks.seesMemo, first, from, to, desk);
  frameSearches(battle, first, from, to, desk);
  return sift(battle, first, from, to, count, desk);
}

function keepInCone(battle: Battle, first: i32, from: i32, to: i32, desk: Desk): void {
  const tanks = battle.tanks;
  const types = battle.types;
  for (let lane = from; lane < to; lane += 4) {
    const slot = first + lane;
    const type = tanks.type.lanes(slot);
    let lookX = tanks.headX.lanes(slot);
    let lookY = tanks.headY.lanes(slot);
    if (types.anyBarrelSight) {
      const alongHull = equalInts(types.looksAlongBarrel.gather(type), 0);
      lookX = choose(alongHull, lookX, inline.always(cosines(tanks.barrel.lanes(slot))));
      lookY = choose(alongHull, lookY, inline.always(sines(tanks.barrel.lanes(slot))));
    }
    const coneCos = types.coneCos.lookUp(type);
    const coneSin = types.coneSin.lookUp(type);
    const range = types.sightRange.lookUp(type);
    const dx = sub(desk.toX.lanes(lane), tanks.x.lanes(slot));
    const dy = sub(desk.toY.lanes(lane), tanks.y.lanes(slot));
    const isInView = both(atMost(squared(dx, dy), mul(range, range)), inCone(dx, dy, lookX, lookY, coneCos, coneSin));
    const isLooking = unless(firstLanes(to - lane), equalInts(tanks.state.lanes(slot), TankState.dead));
    desk.asked.setLanes(lane, both(desk.asked.lanes(lane), both(isInView, isLooking)));
    desk.lookX.setLanes(lane, lookX);
    desk.lookY.setLanes(lane, lookY);
    desk.coneCos.setLanes(lane, coneCos);
    desk.coneSin.setLanes(lane, coneSin);
    desk.bound.setLanes(lane, least(range, all(FIRST_REACH)));
  }
}

/** The desk's `bound` comes in as the reach of a search with nothing to go by. */
function frameSearches(battle: Battle, first: i32, from: i32, to: i32, desk: Desk): void {
  const tanks = battle.tanks;
  const grid = battle.tankGrid;
  const margin = all(MARGIN);
  for (let lane = from; lane < to; lane += 4) {
    const x = tanks.x.lanes(first + lane);
    const y = tanks.y.lanes(first + lane);
    const isSeen = desk.asked.lanes(lane);
    const firstReach = desk.bound.lanes(lane);
    const distance = squared(sub(desk.toX.lanes(lane), x), sub(desk.toY.lanes(lane), y));
    const bound = choose(isSeen, distance, mul(firstReach, firstReach));
    const best = choose(isSeen, tanks.sees.lanes(first + lane), allInts(-1));

    const lookX = desk.lookX.lanes(lane);
    const lookY = desk.lookY.lanes(lane);
    const coneCos = desk.coneCos.lanes(lane);
    const coneSin = desk.coneSin.lanes(lane);
    const reach = root(bound);
    const left = binColumns(grid, sub(x, add(mul(reach, extent(negate(lookX), lookY, coneCos, coneSin)), margin)));
    const right = binColumns(grid, add(x, add(mul(reach, extent(lookX, lookY, coneCos, coneSin)), margin)));
    const top = binRows(grid, sub(y, add(mul(reach, extent(negate(lookY), lookX, coneCos, coneSin)), margin)));
    const bottom = binRows(grid, add(y, add(mul(reach, extent(lookY, lookX, coneCos, coneSin)), margin)));
    desk.best.setLanes(lane, best);
    desk.bound.setLanes(lane, bound);
    desk.left.setLanes(lane, left);
    desk.right.setLanes(lane, right);
    desk.top.setLanes(lane, top);
    desk.bottom.setLanes(lane, bottom);
  }
}

/** Doubles the reach of a search that found nothing within `searched`, unless there is nothing more to find. */
function widen(battle: Battle, slot: i32, lane: i32, searched: f32, desk: Desk): bool {
  const tanks = battle.tanks;
  const grid = battle.tankGrid;
  const x = tanks.x[slot];
  const y = tanks.y[slot];
  const range = battle.types.sightRange[tanks.type[slot]];
  if (searched >= range || !mayHaveEnemy(grid, x, y, range, tanks.team[slot])) return false;
  const reach = min<f32>(2 * searched, range);
  const lookX = desk.lookX[lane];
  const lookY = desk.lookY[lane];
  const sides = extent(
    f32x4(-lookX, lookX, -lookY, lookY),
    f32x4(lookY, lookY, lookX, lookX),
    desk.coneCos.splat(lane),
    desk.coneSin.splat(lane),
  );
  const box = add(mul(sides, all(reach)), all(MARGIN));
  desk.bound[lane] = reach * reach;
  desk.left[lane] = binColumn(grid, x - f32x4.extract_lane(box, 0));
  desk.right[lane] = binColumn(grid, x + f32x4.extract_lane(box, 1));
  desk.top[lane] = binRow(grid, y - f32x4.extract_lane(box, 2));
  desk.bottom[lane] = binRow(grid, y + f32x4.extract_lane(box, 3));
  return true;
}
