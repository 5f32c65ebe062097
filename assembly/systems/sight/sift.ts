// One quick pass over each tank's surroundings, which tells whether it may see a nearer enemy than the one that it
// knows of, and whether it touches another hull. Most tanks do neither. The pass only counts, so it has few branches.
import { listLanes } from "../../core/lists";
import { Battle, Desk, TankState, Touch } from "../../generated/layout";
import {
  add,
  all,
  allInts,
  atMost,
  below,
  both,
  choose,
  dot,
  either,
  equalInts,
  firstLanes,
  magnitude,
  most,
  mul,
  negate,
  root,
  squared,
  sub,
  sumsOfTwo,
  unless,
} from "../../math/lanes";
import { extent } from "../../spatial/cone";
import { binColumns, binRows, MARGIN, onTeam } from "../../spatial/grid";

/** Widens the cone by more than rounding can narrow it. */
const CONE_SLACK: f32 = 1e-5;

/** Adds to the desk's list, of that length, the lanes that need a search, and gives the new length. */
export function sift(battle: Battle, first: i32, from: i32, to: i32, length: i32, desk: Desk): i32 {
  frame(battle, first, from, to, desk);
  count(battle, first, from, to, desk);
  for (let lane = from; lane < to; lane += 4) {
    // Each tank has counted itself among the hulls, and the one that it knows of among the enemies.
    const touches = i32x4.gt_s(desk.touch.lanes(lane), allInts(1));
    desk.touch.setLanes(lane, choose(touches, allInts(Touch.likely), allInts(Touch.none)));
    const hasRival = either(i32x4.gt_s(desk.inView.lanes(lane), allInts(1)), equalInts(desk.best.lanes(lane), -1));
    const isLooking = unless(firstLanes(to - lane), equalInts(battle.tanks.state.lanes(first + lane), TankState.dead));
    length = inline.always(listLanes(desk.list, length, lane, both(hasRival, isLooking)));
  }
  return length;
}

/** Finds the bins that hold both the cone, as far as the enemy still seen, and every hull within reach. */
function frame(battle: Battle, first: i32, from: i32, to: i32, desk: Desk): void {
  const tanks = battle.tanks;
  const grid = battle.tankGrid;
  const hullReach = all(2 * tanks.maxRadius + MARGIN);
  const columns = allInts(grid.columns);
  for (let lane = from; lane < to; lane += 4) {
    const x = tanks.x.lanes(first + lane);
    const y = tanks.y.lanes(first + lane);
    const isSeen = desk.asked.lanes(lane);
    const bound = both(squared(sub(desk.toX.lanes(lane), x), sub(desk.toY.lanes(lane), y)), isSeen);
    desk.best.setLanes(lane, choose(isSeen, tanks.sees.lanes(first + lane), allInts(-1)));
    desk.bound.setLanes(lane, bound);

    const lookX = desk.lookX.lanes(lane);
    const lookY = desk.lookY.lanes(lane);
    const coneCos = desk.coneCos.lanes(lane);
    const coneSin = desk.coneSin.lanes(lane);
    const reach = root(bound);
    const left = binColumns(grid, sub(x, side(extent(negate(lookX), lookY, coneCos, coneSin), reach, hullReach)));
    const right = binColumns(grid, add(x, side(extent(lookX, lookY, coneCos, coneSin), reach, hullReach)));
    const top = binRows(grid, sub(y, side(extent(negate(lookY), lookX, coneCos, coneSin), reach, hullReach)));
    const bottom = binRows(grid, add(y, side(extent(lookY, lookX, coneCos, coneSin), reach, hullReach)));
    desk.firstBin.setLanes(lane, i32x4.add(i32x4.mul(top, columns), left));
    desk.lastBin.setLanes(lane, i32x4.add(i32x4.mul(bottom, columns), left));
    desk.binsWide.setLanes(lane, i32x4.add(i32x4.sub(right, left), allInts(1)));
    desk.looseCone.setLanes(lane, sub(signedSquare(coneCos), all(CONE_SLACK)));
  }
}

function side(coneExtent: v128, reach: v128, hullReach: v128): v128 {
  return most(add(mul(coneExtent, reach), all(MARGIN)), hullReach);
}

/** Cosines compare as these do, which saves a root. */
function signedSquare(value: v128): v128 {
  return mul(value, magnitude(value));
}

/** Counts, in the desk's `inView`, the enemies in the cone within the bound, and in `touch` the hulls within reach. */
function count(battle: Battle, first: i32, from: i32, to: i32, desk: Desk): void {
  const tanks = battle.tanks;
  const grid = battle.tankGrid;
  const starts = grid.starts.at;
  const entryX = grid.x;
  const entryY = grid.y;
  const tags = grid.tag;
  const columns = grid.columns;
  const hullReach = all(2 * tanks.maxRadius);
  const hullBound = mul(hullReach, hullReach);
  for (let lane = from; lane < to; lane++) {
    let bin = desk.firstBin[lane];
    const lastBin = desk.lastBin[lane];
    const width = desk.binsWide[lane];
    const x = tanks.x.splat(first + lane);
    const y = tanks.y.splat(first + lane);
    const team = tanks.team.splat(first + lane);
    const lookX = desk.lookX.splat(lane);
    const lookY = desk.lookY.splat(lane);
    const cone = desk.looseCone.splat(lane);
    const bound = desk.bound.splat(lane);
    let enemies = allInts(0);
    let hulls = allInts(0);
    // Most rows hold one to four units, so taking at least four entries keeps these loops predictable.
    do {
      let entry = starts[bin];
      const end = starts[bin + width];
      do {
        const dx = sub(entryX.lanes(entry), x);
        const dy = sub(entryY.lanes(entry), y);
        const distance = squared(dx, dy);
        const isInCone = atMost(mul(distance, cone), signedSquare(dot(dx, dy, lookX, lookY)));
        enemies = i32x4.sub(enemies, unless(both(atMost(distance, bound), isInCone), onTeam(tags.lanes(entry), team)));
        hulls = i32x4.sub(hulls, below(distance, hullBound));
        entry += 4;
      } while (entry < end);
      bin += columns;
    } while (bin <= lastBin);
    const sums = sumsOfTwo(enemies, hulls);
    v128.store32_lane(desk.inView.address(lane), sums, 0);
    v128.store32_lane(desk.touch.address(lane), sums, 2);
  }
}
