// One quick pass over each tank's surroundings, which tells whether it may see a nearer enemy than the one that it
// knows of, and whether it touches another hull. Most tanks do neither. The pass only counts, so it has few branches.

import { listLanes } from "../../core/lists";
import { Column } from "../../core/table";
import { Battle, TankState, ThreadScratch, Touch } from "../../generated/layout";
import {
  add,
  and,
  andNot,
  atMost,
  below,
  choose,
  dot,
  equalInts,
  firstLanes,
  magnitude,
  max,
  mul,
  negate,
  or,
  root,
  splat,
  splatInts,
  squared,
  sub,
  sumsOfTwo,
} from "../../math/lanes";
import { extent } from "../../spatial/cone";
import { binColumns, binRows, MARGIN, onTeam } from "../../spatial/grid";
import { nearReach } from "../../spatial/quadtree";

/** Widens the cone by more than rounding can narrow it. */
const CONE_SLACK: f32 = 1e-5;

/** Adds to `searches`, of that length, the lanes that need a search, and gives the new length. */
export function sift(
  battle: Battle,
  first: i32,
  from: i32,
  to: i32,
  length: i32,
  touches: Column<i32>,
  scratch: ThreadScratch,
): i32 {
  frame(battle, first, from, to, scratch);
  count(battle, first, from, to, scratch);
  for (let lane = from; lane < to; lane += 4) {
    // Each tank has counted itself among the hulls, and the one that it knows of among the enemies.
    const isNear = i32x4.gt_s(scratch.sight.hullsNear.lanes(lane), splatInts(1));
    touches.setLanes(lane, choose(isNear, splatInts(Touch.likely), splatInts(Touch.none)));
    const hasRival = or(
      i32x4.gt_s(scratch.sight.inView.lanes(lane), splatInts(1)),
      scratch.sight.mustSearch.lanes(lane),
    );
    const isLooking = andNot(firstLanes(to - lane), equalInts(battle.tanks.state.lanes(first + lane), TankState.dead));
    length = inline.always(listLanes(scratch.sight.searches, length, lane, and(hasRival, isLooking)));
  }
  return length;
}

/** Finds the bins that hold both the cone, as far as the enemy still seen if that is near, and every hull within reach. */
function frame(battle: Battle, first: i32, from: i32, to: i32, scratch: ThreadScratch): void {
  const tanks = battle.tanks;
  const grid = battle.tankGrid;
  const hullReach = splat(2 * tanks.maxRadius + MARGIN);
  const columns = splatInts(grid.columns);
  const near = splat(nearReach(grid));
  for (let lane = from; lane < to; lane += 4) {
    const x = tanks.x.lanes(first + lane);
    const y = tanks.y.lanes(first + lane);
    const isSeen = scratch.rays.isOpen.lanes(lane);
    const bound = and(squared(sub(scratch.rays.toX.lanes(lane), x), sub(scratch.rays.toY.lanes(lane), y)), isSeen);
    scratch.sight.nearest.setLanes(lane, choose(isSeen, tanks.sees.lanes(first + lane), splatInts(-1)));
    scratch.sight.nearestSquared.setLanes(lane, bound);

    const lookX = scratch.sight.lookX.lanes(lane);
    const lookY = scratch.sight.lookY.lanes(lane);
    const coneCos = scratch.sight.coneCos.lanes(lane);
    const coneSin = scratch.sight.coneSin.lanes(lane);
    // A tank with an occluder has lately had a rival behind it, which the count cannot rule out.
    const isCounted = and(
      and(isSeen, atMost(bound, mul(near, near))),
      equalInts(tanks.occluder.lanes(first + lane), 0),
    );
    scratch.sight.mustSearch.setLanes(lane, v128.not(isCounted));
    const reach = and(root(bound), isCounted);
    const left = binColumns(grid, sub(x, side(extent(negate(lookX), lookY, coneCos, coneSin), reach, hullReach)));
    const right = binColumns(grid, add(x, side(extent(lookX, lookY, coneCos, coneSin), reach, hullReach)));
    const top = binRows(grid, sub(y, side(extent(negate(lookY), lookX, coneCos, coneSin), reach, hullReach)));
    const bottom = binRows(grid, add(y, side(extent(lookY, lookX, coneCos, coneSin), reach, hullReach)));
    scratch.sight.firstBin.setLanes(lane, i32x4.add(i32x4.mul(top, columns), left));
    scratch.sight.lastBin.setLanes(lane, i32x4.add(i32x4.mul(bottom, columns), left));
    scratch.sight.binsWide.setLanes(lane, i32x4.add(i32x4.sub(right, left), splatInts(1)));
    scratch.sight.looseCone.setLanes(lane, sub(signedSquare(coneCos), splat(CONE_SLACK)));
  }
}

function side(coneExtent: v128, reach: v128, hullReach: v128): v128 {
  return max(add(mul(coneExtent, reach), splat(MARGIN)), hullReach);
}

/** Cosines compare as these do, which saves a root. */
function signedSquare(value: v128): v128 {
  return mul(value, magnitude(value));
}

/** Counts, in `inView`, the enemies in the cone within the bound, and in `hullsNear` the hulls within reach. */
function count(battle: Battle, first: i32, from: i32, to: i32, scratch: ThreadScratch): void {
  const tanks = battle.tanks;
  const grid = battle.tankGrid;
  const starts = grid.starts.at;
  const entryX = grid.x;
  const entryY = grid.y;
  const tags = grid.tag;
  const columns = grid.columns;
  const hullReach = splat(2 * tanks.maxRadius);
  const hullBound = mul(hullReach, hullReach);
  for (let lane = from; lane < to; lane++) {
    let bin = scratch.sight.firstBin[lane];
    const lastBin = scratch.sight.lastBin[lane];
    const width = scratch.sight.binsWide[lane];
    const x = tanks.x.splat(first + lane);
    const y = tanks.y.splat(first + lane);
    const team = tanks.team.splat(first + lane);
    const lookX = scratch.sight.lookX.splat(lane);
    const lookY = scratch.sight.lookY.splat(lane);
    const cone = scratch.sight.looseCone.splat(lane);
    const bound = scratch.sight.nearestSquared.splat(lane);
    let enemies = splatInts(0);
    let hulls = splatInts(0);
    // Most rows hold one to four units, so taking at least four entries keeps these loops predictable.
    do {
      let entry = starts[bin];
      const end = starts[bin + width];
      do {
        const dx = sub(entryX.lanes(entry), x);
        const dy = sub(entryY.lanes(entry), y);
        const distance = squared(dx, dy);
        const isInCone = atMost(mul(distance, cone), signedSquare(dot(dx, dy, lookX, lookY)));
        enemies = i32x4.sub(enemies, andNot(and(atMost(distance, bound), isInCone), onTeam(tags.lanes(entry), team)));
        hulls = i32x4.sub(hulls, below(distance, hullBound));
        entry += 4;
      } while (entry < end);
      bin += columns;
    } while (bin <= lastBin);
    const sums = sumsOfTwo(enemies, hulls);
    v128.store32_lane(scratch.sight.inView.address(lane), sums, 0);
    v128.store32_lane(scratch.sight.hullsNear.address(lane), sums, 2);
  }
}
