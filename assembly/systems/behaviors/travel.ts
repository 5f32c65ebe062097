// Drives to the steering point that route planning chose: the work of `advance`, `goal` and `patrol`.
import { Battle, Behavior, Desk, Plan, TankState } from "../../generated/layout";
import { lengthOf, lengthSquared } from "../../math/geometry";
import { routeOf } from "../../routes/travellers";
import { binColumn, binRow, runEnd, runStart, slotOf, stateOf } from "../../spatial/grid";

/** Near enough to a point to be on it, in units. */
const ON_THE_SPOT: f32 = 0.1;

export function travel(battle: Battle, slot: i32, lane: i32, desk: Desk): void {
  const tanks = battle.tanks;
  const dx = tanks.steerX[slot] - tanks.x[slot];
  const dy = tanks.steerY[slot] - tanks.y[slot];
  const distance = lengthOf(dx, dy);
  const behavior = tanks.behavior[slot];
  if (behavior === Behavior.goal && restsAtGoal(battle, slot, distance, desk.squeeze[lane] > 0)) return;
  if (behavior === Behavior.patrol) passWaypoint(battle, slot, distance, desk.squeeze[lane] > 0);
  if (distance <= ON_THE_SPOT) return;

  desk.wantX[lane] = dx;
  desk.wantY[lane] = dy;
  const type = <i32>tanks.type[slot];
  const ahead = dx * tanks.headX[slot] + dy * tanks.headY[slot];
  const aside = abs<f32>(dx * tanks.headY[slot] - dy * tanks.headX[slot]);
  if (ahead <= 0) return;

  // It slows for a sharp turn, and to what keeps the point outside its turning circle.
  const straightness = ahead / distance;
  let drive = battle.types.step[type] * straightness * straightness * straightness;
  const tightest: f32 = 0.5 * battle.types.turnStep[type] * distance * distance;
  if (drive * aside > tightest && tightest > 0) drive = tightest / aside;
  tanks.drive[slot] = select<f32>(drive, ahead, drive < ahead);
}

/** The radius that all tanks bound for the same place would fill. */
function crowdRadius(battle: Battle, slot: i32): f32 {
  const crowd = <f32>battle.routes.crowd[routeOf(battle, slot)];
  return battle.tanks.radius[slot] * (1 + 1.2 * sqrt<f32>(crowd));
}

/** A tank has arrived when it is on its goal, or is held up by those that have. It goes back if pushed well away. */
function restsAtGoal(battle: Battle, slot: i32, distance: f32, isHeldUp: bool): bool {
  const tanks = battle.tanks;
  let hasArrived = false;
  if (tanks.plan[slot] === Plan.final) {
    if (tanks.state[slot] === TankState.arrived) hasArrived = distance <= 1.1 * crowdRadius(battle, slot);
    else if (distance <= ON_THE_SPOT) hasArrived = true;
    else
      hasArrived =
        isHeldUp &&
        distance <= crowdRadius(battle, slot) &&
        (distance <= tanks.radius[slot] || touchesArrived(battle, slot));
  }
  tanks.state[slot] = hasArrived ? TankState.arrived : TankState.travelling;
  return hasArrived;
}

/** It reads states from the grid, as they were before this phase. */
function touchesArrived(battle: Battle, slot: i32): bool {
  const tanks = battle.tanks;
  const grid = battle.tankGrid;
  const x = tanks.x[slot];
  const y = tanks.y[slot];
  const reach = tanks.radius[slot] + tanks.maxRadius;
  for (let row = binRow(grid, y - 2 * reach), last = binRow(grid, y + 2 * reach); row <= last; row++) {
    const end = runEnd(grid, row, binColumn(grid, x + 2 * reach));
    for (let entry = runStart(grid, row, binColumn(grid, x - 2 * reach)); entry < end; entry++) {
      const tag = grid.tag[entry];
      if (stateOf(tag) !== TankState.arrived || lengthSquared(grid.x[entry] - x, grid.y[entry] - y) > reach * reach)
        continue;
      if (routeOf(battle, slotOf(tag)) === routeOf(battle, slot)) return true;
    }
  }
  return false;
}

function passWaypoint(battle: Battle, slot: i32, distance: f32, isHeldUp: bool): void {
  const tanks = battle.tanks;
  if (tanks.plan[slot] !== Plan.final) return;
  const isThere = distance <= max<f32>(tanks.radius[slot], ON_THE_SPOT);
  if (!isThere && !(isHeldUp && distance <= crowdRadius(battle, slot))) return;
  tanks.leg[slot] = (tanks.leg[slot] + 1) % battle.orders.stops[tanks.order[slot]];
  tanks.plan[slot] = Plan.none;
}
