// The k nearest units that pass a test, the lower id first on a tie. A search goes outward ring by ring, and tests
// only those that would make the list, so its answer does not depend on the grid.
import { Battle, Desk, Grid } from "../generated/layout";
import { lengthSquared } from "../math/geometry";
import { add, all, allInts, atMost, below, bitsOf, both, firstLanes, mul, squared, sub } from "../math/lanes";
import { extent, inCone } from "../spatial/cone";
import { binColumn, binRow, MARGIN, onTeam, runEnd, runStart, slotOf, unitsOf } from "../spatial/grid";

export type Test = (battle: Battle, observer: i32, other: i32, desk: Desk) => bool;

/** Looks every way: the direction looked in, and the cosine and sine of half the cone. */
export function allRound(): v128 {
  return f32x4(1, 0, -1, 0);
}

/** The first ring spans about this many bins for each unit wanted. */
const BINS_PER_FIND: f32 = 8;

/** Leaves the slots in the desk's `best`, nearest first, and gives their number. */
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
): i32 {
  const lookX = f32x4.extract_lane(cone, 0);
  const lookY = f32x4.extract_lane(cone, 1);
  const coneCos = all(f32x4.extract_lane(cone, 2));
  const coneSin = all(f32x4.extract_lane(cone, 3));
  const sides = extent(f32x4(-lookX, lookX, -lookY, lookY), f32x4(lookY, lookY, lookX, lookX), coneCos, coneSin);
  const flip = allInts(wantsFriends ? 0 : -1);
  let found = 0;
  let searched: f32 = -1;
  let reach = min<f32>(max<f32>(sqrt<f32>((BINS_PER_FIND * <f32>wanted) / (grid.perWidth * grid.perHeight)), 1), range);
  while (true) {
    const box = add(mul(sides, all(reach)), all(MARGIN));
    const left = binColumn(grid, x - f32x4.extract_lane(box, 0));
    const right = binColumn(grid, x + f32x4.extract_lane(box, 1));
    const last = binRow(grid, y + f32x4.extract_lane(box, 3));
    let bound = reach * reach;
    for (let row = binRow(grid, y - f32x4.extract_lane(box, 2)); row <= last; row++) {
      for (let entry = runStart(grid, row, left), end = runEnd(grid, row, right); entry < end; entry += 4) {
        const dx = sub(grid.x.lanes(entry), all(x));
        const dy = sub(grid.y.lanes(entry), all(y));
        const distances = squared(dx, dy);
        const isInRing = both(below(all(searched), distances), atMost(distances, all(bound)));
        const isOfSide = both(v128.xor(onTeam(grid.tag.lanes(entry), allInts(team)), flip), firstLanes(end - entry));
        const isInView = inline.always(inCone(dx, dy, all(lookX), all(lookY), coneCos, coneSin));
        for (let lanes = bitsOf(both(both(isInRing, isOfSide), isInView)); lanes !== 0; lanes &= lanes - 1) {
          const at = entry + ctz(lanes);
          const other = slotOf(grid.tag[at]);
          const distance = lengthSquared(grid.x[at] - x, grid.y[at] - y);
          if (found === wanted && !comesBefore(grid, other, distance, found - 1, desk)) continue;
          if (!passes(battle, observer, other, desk)) continue;
          found = min(found + 1, wanted);
          inline.always(insert(grid, other, distance, found - 1, desk));
          if (found === wanted) bound = desk.bound[found - 1];
        }
      }
    }
    if (found === wanted || reach >= range) return found;
    searched = reach * reach;
    reach = reach * 2 < range ? <f32>1.6 * reach : range;
  }
}

function comesBefore(grid: Grid, slot: i32, distance: f32, place: i32, desk: Desk): bool {
  const rival = desk.bound[place];
  return distance < rival || (distance === rival && unitsOf(grid).id[slot] < unitsOf(grid).id[desk.best[place]]);
}

/** Whatever is at `place` drops out. */
function insert(grid: Grid, slot: i32, distance: f32, place: i32, desk: Desk): void {
  for (; place > 0 && inline.always(comesBefore(grid, slot, distance, place - 1, desk)); place--) {
    desk.best[place] = desk.best[place - 1];
    desk.bound[place] = desk.bound[place - 1];
  }
  desk.best[place] = slot;
  desk.bound[place] = distance;
}
