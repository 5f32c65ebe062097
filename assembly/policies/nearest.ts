// The k nearest units that pass a test, the lower id first on a tie. A search goes outward ring by ring, and tests
// only those that would make the list, so its answer does not depend on the grid.
import { listLanes } from "../core/lists";
import { Battle, Grid, ThreadScratch } from "../generated/layout";
import { add, and, atMost, below, counting, firstLanes, mul, or, splat, splatInts, squared, sub } from "../math/lanes";
import { extent, inCone } from "../spatial/cone";
import { binColumn, binRow, MARGIN, onTeam, runEnd, runStart, slotsOf, unitsOf } from "../spatial/grid";
import { keepDoubts } from "../spatial/ray-batch";
import { CLEAR, findBlocker } from "../spatial/rays";

export type Test = (battle: Battle, observer: i32, other: i32, scratch: ThreadScratch) => bool;

/** The test that walls alone decide, which is made for many units at once. */
export function isInLineOfSight(battle: Battle, observer: i32, other: i32, _scratch: ThreadScratch): bool {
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

/** Leaves the slots in `found`, nearest first and -1 after the last, and their squared distances in `foundSquared`. */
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
  scratch: ThreadScratch,
): void {
  const lookX = f32x4.extract_lane(cone, 0);
  const lookY = f32x4.extract_lane(cone, 1);
  const coneCos = splat(f32x4.extract_lane(cone, 2));
  const coneSin = splat(f32x4.extract_lane(cone, 3));
  const sides = extent(f32x4(-lookX, lookX, -lookY, lookY), f32x4(lookY, lookY, lookX, lookX), coneCos, coneSin);
  const flip = splatInts(wantsFriends ? 0 : -1);
  for (let place = 0; place < wanted; place += 4) {
    scratch.nearest.found.setLanes(place, splatInts(-1));
    scratch.nearest.foundSquared.setLanes(place, splat(Infinity));
  }
  let searched: f32 = -1;
  let reach = max<f32>(sqrt<f32>((BINS_PER_FIND * <f32>wanted) / (grid.perWidth * grid.perHeight)), 1);
  while (true) {
    // A last thin ring would cost nearly as much as the whole.
    if (<f32>1.25 * reach > range) reach = range;
    const box = add(mul(sides, splat(reach)), splat(MARGIN));
    const left = binColumn(grid, x - f32x4.extract_lane(box, 0));
    const right = binColumn(grid, x + f32x4.extract_lane(box, 1));
    const last = binRow(grid, y + f32x4.extract_lane(box, 3));
    let listed = 0;
    for (let row = binRow(grid, y - f32x4.extract_lane(box, 2)); row <= last; row++) {
      for (let entry = runStart(grid, row, left), end = runEnd(grid, row, right); entry < end; entry += 4) {
        const dx = sub(grid.x.lanes(entry), splat(x));
        const dy = sub(grid.y.lanes(entry), splat(y));
        const distances = squared(dx, dy);
        const isInRing = and(below(splat(searched), distances), atMost(distances, splat(reach * reach)));
        const isOfSide = and(v128.xor(onTeam(grid.tag.lanes(entry), splatInts(team)), flip), firstLanes(end - entry));
        const isInView = inline.always(inCone(dx, dy, splat(lookX), splat(lookY), coneCos, coneSin));
        listed = inline.always(
          listLanes(scratch.nearest.entries, listed, entry, and(and(isInRing, isOfSide), isInView)),
        );
        if (listed <= BATCH - 4) continue;
        weigh(battle, grid, observer, x, y, listed, wanted, passes, scratch);
        listed = 0;
      }
    }
    weigh(battle, grid, observer, x, y, listed, wanted, passes, scratch);
    if (scratch.nearest.found[wanted - 1] >= 0 || reach >= range) return;
    searched = reach * reach;
    reach *= 1.6;
  }
}

/** Takes in the first `entries`, four at a time and nearest first, until the rest are too far. */
function weigh(
  battle: Battle,
  grid: Grid,
  observer: i32,
  x: f32,
  y: f32,
  listed: i32,
  wanted: i32,
  passes: Test,
  scratch: ThreadScratch,
): void {
  const keys = scratch.nearest.key;
  const sorted = scratch.nearest.sorted;
  // The lanes past the last must name an entry too.
  scratch.nearest.entries.setLanes(listed, splatInts(0));
  for (let lane = 0; lane < listed; lane += 4) {
    const entries = scratch.nearest.entries.lanes(lane);
    const toX = grid.x.gather(entries);
    const toY = grid.y.gather(entries);
    const distances = squared(sub(toX, splat(x)), sub(toY, splat(y)));
    scratch.nearest.fromX.setLanes(lane, splat(x));
    scratch.nearest.fromY.setLanes(lane, splat(y));
    scratch.rays.toX.setLanes(lane, toX);
    scratch.rays.toY.setLanes(lane, toY);
    scratch.nearest.gapSquared.setLanes(lane, distances);
    scratch.nearest.slot.setLanes(lane, slotsOf(grid.tag.gather(entries)));
    keys.setLanes(lane, or(and(distances, splatInts(-BATCH)), counting(lane)));
  }
  inline.always(sortKeys(listed, scratch));
  for (let first = 0; first < listed; first += 4) {
    if (reinterpret<f32>(sorted[first] & -BATCH) > scratch.nearest.foundSquared[wanted - 1]) return;
    const count = min(listed - first, 4);
    let doubtful = -1;
    if (passes === isInLineOfSight) {
      scratch.rays.queue.setLanes(0, and(sorted.lanes(first), splatInts(BATCH - 1)));
      doubtful = 0;
      for (
        let doubts = keepDoubts(battle.ground, scratch.nearest.fromX, scratch.nearest.fromY, 0, count, scratch.rays);
        doubts > 0;
        doubts--
      ) {
        doubtful |= 1 << scratch.rays.queue[doubts - 1];
      }
    }
    for (let index = first; index < first + count; index++) {
      const lane = sorted[index] & (BATCH - 1);
      if (scratch.nearest.gapSquared[lane] > scratch.nearest.foundSquared[wanted - 1]) continue;
      if ((doubtful >> lane) & 1 && !passes(battle, observer, scratch.nearest.slot[lane], scratch)) continue;
      inline.always(insert(grid, lane, wanted, scratch));
    }
  }
}

/**
 * From `key` into `sorted`. A key is a squared distance whose last bits have given way to its lane, so
 * no two are equal, and a key's place is the number of smaller ones: a sort with no branch to guess wrong.
 */
function sortKeys(count: i32, scratch: ThreadScratch): void {
  for (let lane = 0; lane < count; lane += 4) {
    const keys = scratch.nearest.key.lanes(lane);
    let places = splatInts(0);
    for (let other = 0; other < count; other++)
      places = i32x4.sub(places, i32x4.lt_s(scratch.nearest.key.splat(other), keys));
    scratch.nearest.rank.setLanes(lane, places);
  }
  for (let lane = 0; lane < count; lane++)
    scratch.nearest.sorted[scratch.nearest.rank[lane]] = scratch.nearest.key[lane];
}

/** The farthest drops out, into the place after the last. */
function insert(grid: Grid, lane: i32, wanted: i32, scratch: ThreadScratch): void {
  const ids = unitsOf(grid).id;
  const slot = scratch.nearest.slot[lane];
  const distance = scratch.nearest.gapSquared[lane];
  let place = wanted;
  for (; place > 0; place--) {
    const rival = scratch.nearest.foundSquared[place - 1];
    if (rival < distance || (rival === distance && ids[scratch.nearest.found[place - 1]] < ids[slot])) break;
    scratch.nearest.found[place] = scratch.nearest.found[place - 1];
    scratch.nearest.foundSquared[place] = rival;
  }
  scratch.nearest.found[place] = slot;
  scratch.nearest.foundSquared[place] = distance;
}
