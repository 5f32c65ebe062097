// Moves shells and seekers. Those with no wall or hull anywhere near their path, which is most, go four at a time.
import { listLanes } from "../../core/lists";
import { Battle, Desk, WeaponKind } from "../../generated/layout";
import {
  add,
  all,
  allInts,
  both,
  choose,
  either,
  equalInts,
  firstLanes,
  mul,
  root,
  squared,
  unless,
} from "../../math/lanes";
import { nearBits } from "../../spatial/crowding";
import { keepDoubts } from "../../spatial/ray-batch";
import { isShortAndClear } from "../../spatial/strips";
import { hullReach, sweep } from "./sweep";

export function flyLow(battle: Battle, first: i32, end: i32, desk: Desk): void {
  const missiles = battle.missiles;
  findWalls(battle, first, end, desk);
  findHulls(battle, first, end, desk);
  let doubtful = 0;
  for (let row = first; row < end; row += 4) {
    const lane = row - first;
    const isLow = desk.asked.lanes(lane);
    const isFree = both(isLow, equalInts(either(desk.nearWall.lanes(lane), desk.nearHulls.lanes(lane)), 0));
    missiles.x.setLanes(row, choose(isFree, desk.toX.lanes(lane), missiles.x.lanes(row)));
    missiles.y.setLanes(row, choose(isFree, desk.toY.lanes(lane), missiles.y.lanes(row)));
    doubtful = inline.always(listLanes(desk.list, doubtful, lane, unless(isLow, isFree)));
  }
  for (let index = 0; index < doubtful; index++) sweep(battle, first + desk.list[index], desk.list[index], desk);
}

/** Writes to the desk which missiles fly low, where each would end, and whether it may meet a wall on the way. */
function findWalls(battle: Battle, first: i32, end: i32, desk: Desk): void {
  const missiles = battle.missiles;
  const tickLength = all(battle.tickLength);
  let unsure = 0;
  for (let row = first; row < end; row += 4) {
    const lane = row - first;
    const isLow = both(i32x4.le_s(missiles.kind.lanes(row), allInts(WeaponKind.seeker)), firstLanes(end - row));
    const x = missiles.x.lanes(row);
    const y = missiles.y.lanes(row);
    const toX = add(x, mul(missiles.vx.lanes(row), tickLength));
    const toY = add(y, mul(missiles.vy.lanes(row), tickLength));
    const isClear = inline.always(isShortAndClear(battle.ground, x, y, toX, toY));
    desk.toX.setLanes(lane, toX);
    desk.toY.setLanes(lane, toY);
    desk.asked.setLanes(lane, isLow);
    desk.nearWall.setLanes(lane, allInts(0));
    unsure = inline.always(listLanes(desk.leads, unsure, lane, unless(isLow, isClear)));
  }
  const doubts = keepDoubts(battle.ground, missiles.x, missiles.y, first, unsure, desk);
  for (let index = 0; index < doubts; index++) desk.nearWall[desk.leads[index]] = 1;
}

function findHulls(battle: Battle, first: i32, end: i32, desk: Desk): void {
  const missiles = battle.missiles;
  const halfTick = all(0.5 * battle.tickLength);
  const beyondPath = all(hullReach(battle));
  for (let row = first; row < end; row += 4) {
    const halfX = mul(missiles.vx.lanes(row), halfTick);
    const halfY = mul(missiles.vy.lanes(row), halfTick);
    const reach = add(root(squared(halfX, halfY)), beyondPath);
    const middleX = add(missiles.x.lanes(row), halfX);
    const middleY = add(missiles.y.lanes(row), halfY);
    desk.nearHulls.setLanes(
      row - first,
      inline.always(nearBits(battle.tankGrid, middleX, middleY, reach, row - first, desk)),
    );
  }
}
