// Drives to the steering point that route planning chose: the work of `advance`, `goal` and `patrol`.
import { Battle, Behavior, Desk, Plan, TankState } from "../../generated/layout";
import { clamp, lengthOf } from "../../math/geometry";
import { routeOf } from "../../routes/travellers";

/** Near enough to a point to be on it, in units. */
const ON_THE_SPOT: f32 = 0.1;

/** A berth grows and shrinks by these shares of what the tank could drive, up to this many radii. */
const BERTH_GAIN: f32 = 0.5;
const BERTH_LOSS: f32 = 0.15;
const WIDEST_BERTH: f32 = 24;

export function travel(battle: Battle, slot: i32, lane: i32, desk: Desk): void {
  const tanks = battle.tanks;
  const dx = tanks.steerX[slot] - tanks.x[slot];
  const dy = tanks.steerY[slot] - tanks.y[slot];
  const distance = lengthOf(dx, dy);
  const behavior = tanks.behavior[slot];
  widenBerth(battle, slot, desk.squeeze[lane]);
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

/** The radius that a crowd of tanks like this one fills, loosely. */
function crowdRadius(battle: Battle, slot: i32, crowd: i32): f32 {
  return battle.tanks.radius[slot] * (1 + 1.35 * sqrt<f32>(<f32>crowd));
}

/** A tank has arrived when it is on its goal, or is held up among those that have. It goes back if pushed well away. */
function restsAtGoal(battle: Battle, slot: i32, distance: f32, isHeldUp: bool): bool {
  const tanks = battle.tanks;
  const hadArrived = tanks.state[slot] === TankState.arrived;
  const near = crowdRadius(battle, slot, battle.routes.arrived[routeOf(battle, slot)] - <i32>hadArrived);
  const isThere = distance <= ON_THE_SPOT || (isHeldUp && distance <= near);
  const staysThere = hadArrived && distance <= 1.15 * near;
  const hasArrived = tanks.plan[slot] === Plan.final && (isThere || staysThere);
  tanks.state[slot] = hasArrived ? TankState.arrived : TankState.travelling;
  return hasArrived;
}

/** A tank that is held up steers ever wider of its route, so that a crowd uses the whole width of a street. */
function widenBerth(battle: Battle, slot: i32, squeeze: f32): void {
  const tanks = battle.tanks;
  const step = battle.types.step[tanks.type[slot]];
  const berth = tanks.berth[slot] + step * (squeeze > 0.05 ? BERTH_GAIN : -BERTH_LOSS);
  tanks.berth[slot] = clamp<f32>(berth, 0, WIDEST_BERTH * tanks.radius[slot]);
}

function passWaypoint(battle: Battle, slot: i32, distance: f32, isHeldUp: bool): void {
  const tanks = battle.tanks;
  if (tanks.plan[slot] !== Plan.final) return;
  const isThere = distance <= max<f32>(tanks.radius[slot], ON_THE_SPOT);
  if (!isThere && !(isHeldUp && distance <= crowdRadius(battle, slot, battle.routes.crowd[routeOf(battle, slot)])))
    return;
  tanks.leg[slot] = (tanks.leg[slot] + 1) % battle.orders.stops[tanks.order[slot]];
  tanks.plan[slot] = Plan.none;
}
