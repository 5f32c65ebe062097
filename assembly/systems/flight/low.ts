// Moves shells and seekers. Those with no wall or hull anywhere near their path, which is most, go four at a time.
import { listLanes } from "../../core/lists";
import { Battle, Desk, WeaponKind } from "../../generated/layout";
import {
  add,
  all,
  allInts,
  atMost,
  both,
  choose,
  equalInts,
  firstLanes,
  mul,
  root,
  squared,
  unless,
} from "../../math/lanes";
import { nearestSquared } from "../../spatial/crowding";
import { MARGIN } from "../../spatial/grid";
import { keepDoubts } from "../../spatial/ray-batch";
import { sweep } from "./sweep";

/** What a missile may meet. */
const HULLS = 1;
const WALLS = 2;

export function flyLow(battle: Battle, first: i32, end: i32, desk: Desk): void {
  const missiles = battle.missiles;
  const hazards = desk.best;
  const tickLength = all(battle.tickLength);
  // A hull can be met wherever it has been during this tick.
  const hullReach = all(battle.tanks.maxRadius + 1.5 * battle.tanks.maxStep + MARGIN);
  let low = 0;
  for (let row = first; row < end; row += 4) {
    const lane = row - first;
    const isLow = both(i32x4.le_s(missiles.kind.lanes(row), allInts(WeaponKind.seeker)), firstLanes(end - row));
    const x = missiles.x.lanes(row);
    const y = missiles.y.lanes(row);
    const moveX = mul(missiles.vx.lanes(row), tickLength);
    const moveY = mul(missiles.vy.lanes(row), tickLength);
    const reach = add(mul(root(squared(moveX, moveY)), all(0.5)), hullReach);
    const middleX = add(x, mul(moveX, all(0.5)));
    const gapSquared = inline.always(
      nearestSquared(battle.tankGrid, middleX, add(y, mul(moveY, all(0.5))), reach, allInts(-1)),
    );
    hazards.setLanes(lane, both(atMost(gapSquared, mul(reach, reach)), allInts(HULLS)));
    desk.toX.setLanes(lane, add(x, moveX));
    desk.toY.setLanes(lane, add(y, moveY));
    desk.asked.setLanes(lane, isLow);
    low = inline.always(listLanes(desk.leads, low, lane, isLow));
  }
  const nearWalls = keepDoubts(battle.ground, missiles.x, missiles.y, first, low, desk);
  for (let index = 0; index < nearWalls; index++) hazards[desk.leads[index]] |= WALLS;

  let doubtful = 0;
  for (let row = first; row < end; row += 4) {
    const lane = row - first;
    const isLow = desk.asked.lanes(lane);
    const isFree = both(isLow, equalInts(hazards.lanes(lane), 0));
    missiles.x.setLanes(row, choose(isFree, desk.toX.lanes(lane), missiles.x.lanes(row)));
    missiles.y.setLanes(row, choose(isFree, desk.toY.lanes(lane), missiles.y.lanes(row)));
    doubtful = inline.always(listLanes(desk.list, doubtful, row, unless(isLow, isFree)));
  }
  for (let index = 0; index < doubtful; index++)
    sweep(battle, desk.list[index], hazards[desk.list[index] - first] >= WALLS);
}
