// Drives to the steering point that route planning chose: the work of `advance`, `goal` and `patrol`.
import { Battle, Behavior, Plan, Steering, TankState } from "../../generated/layout";
import { lengthOf } from "../../math/geometry";
import {
  add,
  and,
  andNot,
  any,
  below,
  bitsOf,
  choose,
  clamp,
  cross,
  div,
  dot,
  equalInts,
  magnitude,
  min,
  mul,
  or,
  root,
  splat,
  squared,
  sub,
} from "../../math/lanes";
import { haltedLanes, routeOf, travellingLanes } from "../../routes/travellers";

/** Near enough to a point to be on it, in units. */
const ON_THE_SPOT: f32 = 0.1;

/** A berth grows and shrinks by these shares of what the tank could drive, up to this many radii. */
const BERTH_GAIN: f32 = 0.5;
const BERTH_LOSS: f32 = 0.15;
const WIDEST_BERTH: f32 = 24;

/** A squeeze that widens a berth. */
const HELD_UP: f32 = 0.05;

export function travel(battle: Battle, first: i32, end: i32, steering: Steering): void {
  const tanks = battle.tanks;
  for (let slot = first; slot < end; slot += 4) {
    const isTravelling = travellingLanes(battle, slot);
    if (!any(isTravelling)) continue;
    const lane = slot - first;
    const type = tanks.type.lanes(slot);
    const step = battle.types.step.lookUp(type);
    const travels = andNot(isTravelling, inline.always(haltedLanes(battle, slot)));
    const dx = sub(tanks.steerX.lanes(slot), tanks.x.lanes(slot));
    const dy = sub(tanks.steerY.lanes(slot), tanks.y.lanes(slot));
    const distance = root(squared(dx, dy));
    inline.always(widenBerths(battle, slot, travels, step, tanks.squeeze.lanes(slot)));

    // A stop can be reached only at the end of a route.
    const state = tanks.state.lanes(slot);
    const mayBeThere = andNot(equalInts(tanks.plan.lanes(slot), Plan.final), equalInts(state, TankState.advancing));
    for (
      let lanes = bitsOf(and(or(mayBeThere, equalInts(state, TankState.arrived)), travels));
      lanes !== 0;
      lanes &= lanes - 1
    ) {
      checkArrival(battle, slot + ctz(lanes));
    }
    const steers = andNot(
      and(travels, below(splat(ON_THE_SPOT), distance)),
      equalInts(tanks.state.lanes(slot), TankState.arrived),
    );
    steering.wantX.setLanes(lane, choose(steers, dx, steering.wantX.lanes(lane)));
    steering.wantY.setLanes(lane, choose(steers, dy, steering.wantY.lanes(lane)));

    // It slows for a sharp turn, and to what keeps the point outside its turning circle.
    const headX = tanks.headX.lanes(slot);
    const headY = tanks.headY.lanes(slot);
    const ahead = dot(dx, dy, headX, headY);
    const straightness = div(ahead, distance);
    const cruising = mul(mul(mul(step, straightness), straightness), straightness);
    const tightest = mul(mul(mul(splat(0.5), battle.types.turnStep.lookUp(type)), distance), distance);
    const aside = magnitude(cross(dx, dy, headX, headY));
    const isTight = and(below(tightest, mul(cruising, aside)), below(splat(0), tightest));
    const drive = min(ahead, choose(isTight, div(tightest, aside), cruising));
    tanks.drive.setLanes(slot, choose(and(steers, below(splat(0), ahead)), drive, tanks.drive.lanes(slot)));
  }
}

function checkArrival(battle: Battle, slot: i32): void {
  const tanks = battle.tanks;
  const isHeldUp = tanks.squeeze[slot] > 0;
  const distance = lengthOf(tanks.steerX[slot] - tanks.x[slot], tanks.steerY[slot] - tanks.y[slot]);
  if (tanks.behavior[slot] === Behavior.goal) restAtGoal(battle, slot, distance, isHeldUp);
  else passWaypoint(battle, slot, distance, isHeldUp);
}

/** The radius that a crowd of tanks like this one fills, loosely. */
function crowdRadius(battle: Battle, slot: i32, crowd: i32): f32 {
  return battle.tanks.radius[slot] * (1 + 1.35 * sqrt<f32>(<f32>crowd));
}

/** A tank has arrived when it is on its goal, or is held up among those that have. It goes back if pushed well away. */
function restAtGoal(battle: Battle, slot: i32, distance: f32, isHeldUp: bool): void {
  const tanks = battle.tanks;
  const hadArrived = tanks.state[slot] === TankState.arrived;
  const near = crowdRadius(battle, slot, battle.routes.arrived[routeOf(battle, slot)] - <i32>hadArrived);
  const isThere = distance <= ON_THE_SPOT || (isHeldUp && distance <= near);
  const staysThere = hadArrived && distance <= 1.15 * near;
  const hasArrived = tanks.plan[slot] === Plan.final && (isThere || staysThere);
  tanks.state[slot] = hasArrived ? TankState.arrived : TankState.travelling;
}

/** A tank that is held up steers ever wider of its route, so that a crowd uses the whole width of a street. */
function widenBerths(battle: Battle, slot: i32, travels: v128, step: v128, squeeze: v128): void {
  const tanks = battle.tanks;
  const before = tanks.berth.lanes(slot);
  const berth = add(before, mul(step, choose(below(splat(HELD_UP), squeeze), splat(BERTH_GAIN), splat(-BERTH_LOSS))));
  tanks.berth.setLanes(
    slot,
    choose(travels, clamp(berth, splat(0), mul(splat(WIDEST_BERTH), tanks.radius.lanes(slot))), before),
  );
}

function passWaypoint(battle: Battle, slot: i32, distance: f32, isHeldUp: bool): void {
  const tanks = battle.tanks;
  const isThere = distance <= max<f32>(tanks.radius[slot], ON_THE_SPOT);
  if (!isThere && !(isHeldUp && distance <= crowdRadius(battle, slot, battle.routes.crowd[routeOf(battle, slot)])))
    return;
  tanks.leg[slot] = (tanks.leg[slot] + 1) % battle.orders.stops[tanks.order[slot]];
  tanks.plan[slot] = Plan.none;
}
