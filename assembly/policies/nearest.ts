// The k nearest units that pass a test, the lower id first on a tie. A search goes outward ring by ring, and tests
// only those that would make the list, so its answer does not depend on the grid.
import { listLanes } from "../core/lists";
import { Battle, Desk, Grid } from "../generated/layout";
import { add, all, allInts, atMost, below, both, counting, either, firstLanes, mul, squared, sub } from "../math/lanes";
import { extent, inCone } from "../spatial/cone";
import { binColumn, binRow, MARGIN, onTeam, runEnd, runStart, slotsOf, unitsOf } from "../spatial/grid";
import { keepDoubts } from "../spatial/ray-batch";
import { CLEAR, findBlocker } from "../spatial/rays";

export type Test = (battle: Battle, observer: i32, other: i32, desk: Desk) => bool;

/** The test that walls alone decide, which is made for many units at once. */
export function isInLineOfSight(battle: Battle, observer: i32, other: i32, _desk: Desk): bool {
  const tanks = battle.tanks;
  return (
    findBlocker(battle.ground, tanks.x[observer], tanks.y[observer], tanks.x[other], tanks.y[other], false) === CLEAR
  );
}

/** Looks every way: the direction looked in, and the cosine and sine of half the cone. */
export function allRound(): v128 {
  return f32x4(1, 0, -1, 0);
}

/** The first ring spans about this many bins for each unit wanted. */
const BINS_PER_FIND: f32 = 8;

/** Units are sorted and tested in lots of at most this many, a bit of a word for each. */
const BATCH = 32;

/** Leaves the slots in the desk's `best`, nearest first and -1 after the last, and their squared distances in `bound`. */
export function findNearest(
  battle: Battle,
  grid: Grid,
  observer: i32,
  x: f32,
  y: f32,
  team: i32,
  wantsFriends: bool,
  range: f32,
  cone: v128,
  wanted: i32,
  passes: Test,
  desk: Desk,
): void {
  const lookX = f32x4.extract_lane(cone, 0);
  const lookY = f32x4.extract_lane(cone, 1);
  const coneCos = all(f32x4.extract_lane(cone, 2));
  const coneSin = all(f32x4.extract_lane(cone, 3));
  const sides = extent(f32x4(-lookX, lookX, -lookY, lookY), f32x4(lookY, lookY, lookX, lookX), coneCos, coneSin);
  const flip = allInts(wantsFriends ? 0 : -1);
  for (let place = 0; place < wanted; place += 4) {
    desk.best.setLanes(place, allInts(-1));
    desk.bound.setLanes(place, all(Infinity));
  }
  let searched: f32 = -1;
  let reach = max<f32>(sqrt<f32>((BINS_PER_FIND * <f32>wanted) / (grid.perWidth * grid.perHeight)), 1);
  while (true) {
    // A last thin ring would cost nearly as much as the whole.
    if (<f32>1.25 * reach > range) reach = range;
    const box = add(mul(sides, all(reach)), all(MARGIN));
    const left = binColumn(grid, x - f32x4.extract_lane(box, 0));
    const right = binColumn(grid, x + f32x4.extract_lane(box, 1));
    const last = binRow(grid, y + f32x4.extract_lane(box, 3));
    let listed = 0;
    for (let row = binRow(grid, y - f32x4.extract_lane(box, 2)); row <= last; row++) {
      for (let entry = runStart(grid, row, left), end = runEnd(grid, row, right); entry < end; entry += 4) {
        const dx = sub(grid.x.lanes(entry), all(x));
        const dy = sub(grid.y.lanes(entry), all(y));
        const distances = squared(dx, dy);
        const isInRing = both(below(all(searched), distances), atMost(distances, all(reach * reach)));
        const isOfSide = both(v128.xor(onTeam(grid.tag.lanes(entry), allInts(team)), flip), firstLanes(end - entry));
        const isInView = inline.always(inCone(dx, dy, all(lookX), all(lookY), coneCos, coneSin));
        listed = inline.always(listLanes(desk.list, listed, entry, both(both(isInRing, isOfSide), isInView)));
        if (listed <= BATCH - 4) continue;
        weigh(battle, grid, observer, x, y, listed, wanted, passes, desk);
        listed = 0;
      }
    }
    weigh(battle, grid, observer, x, y, listed, wanted, passes, desk);
    if (desk.best[wanted - 1] >= 0 || reach >= range) return;
    searched = reach * reach;
    reach *= 1.6;
  }
}

/** Takes in the first entries of the desk's `list`, four at a time and nearest first, until the rest are too far. */
function weigh(
  battle: Battle,
  grid: Grid,
  observer: i32,
  x: f32,
  y: f32,
  listed: i32,
  wanted: i32,
  passes: Test,
  desk: Desk,
): void {
  const keys = desk.key;
  const sorted = desk.sorted;
  // The lanes past the last must name an entry too.
  desk.list.setLanes(listed, allInts(0));
  for (let lane = 0; lane < listed; lane += 4) {
    const entries = desk.list.lanes(lane);
    const toX = grid.x.gather(entries);
    const toY = grid.y.gather(entries);
    const distances = squared(sub(toX, all(x)), sub(toY, all(y)));
    desk.lookX.setLanes(lane, all(x));
    desk.lookY.setLanes(lane, all(y));
    desk.toX.setLanes(lane, toX);
    desk.toY.setLanes(lane, toY);
    desk.wantX.setLanes(lane, distances);
    desk.asked.setLanes(lane, slotsOf(grid.tag.gather(entries)));
    keys.setLanes(lane, either(both(distances, allInts(-BATCH)), counting(lane)));
  }
  inline.always(sortKeys(listed, desk));
  for (let first = 0; first < listed; first += 4) {
    if (reinterpret<f32>(sorted[first] & -BATCH) > desk.bound[wanted - 1]) return;
    const count = min(listed - first, 4);
    let doubtful = -1;
    if (passes === isInLineOfSight) {
      desk.leads.setLanes(0, both(sorted.lanes(first), allInts(BATCH - 1)));
      doubtful = 0;
      for (let doubts = keepDoubts(battle.ground, desk.lookX, desk.lookY, 0, count, desk); doubts > 0; doubts--) {
        doubtful |= 1 << desk.leads[doubts - 1];
      }
    }
    for (let index = first; index < first + count; index++) {
      const lane = sorted[index] & (BATCH - 1);
      if (desk.wantX[lane] > desk.bound[wanted - 1]) continue;
      if ((doubtful >> lane) & 1 && !passes(battle, observer, desk.asked[lane], desk)) continue;
      inline.always(insert(grid, lane, wanted, desk));
    }
  }
}

/**
 * From the desk's `key` into its `sorted`. A key is a squared distance whose last bits have given way to its lane, so
 * no two are equal, and a key's place is the number of smaller ones: a sort with no branch to guess wrong.
 */
function sortKeys(count: i32, desk: Desk): void {
  for (let lane = 0; lane < count; lane += 4) {
    const keys = desk.key.lanes(lane);
    let places = allInts(0);
    for (let other = 0; other < count; other++) places = i32x4.sub(places, i32x4.lt_s(desk.key.splat(other), keys));
    desk.place.setLanes(lane, places);
  }
  for (let lane = 0; lane < count; lane++) desk.sorted[desk.place[lane]] = desk.key[lane];
}

/** The farthest drops out, into the place after the last. */
function insert(grid: Grid, lane: i32, wanted: i32, desk: Desk): void {
  const ids = unitsOf(grid).id;
  const slot = desk.asked[lane];
  const distance = desk.wantX[lane];
  let place = wanted;
  for (; place > 0; place--) {
    const rival = desk.bound[place - 1];
    if (rival < distance || (rival === distance && ids[desk.best[place - 1]] < ids[slot])) break;
    desk.best[place] = desk.best[place - 1];
    desk.bound[place] = rival;
  }
  desk.best[place] = slot;
  desk.bound[place] = distance;
}
