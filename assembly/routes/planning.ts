// Routes are hierarchical flow fields. The map is cut into sectors, and the openings between them are the nodes of a
// graph; a node as one sector sees it is a portal (graph.ts). A search from a route's ends gives every node its
// distance (distance-fields.ts). Inside a sector, a flood from its portals then gives each cell a direction
// (flow-field.ts), but only where a tank asks. A tank follows those cells toward its goal (goals.ts), and steers for the
// farthest that it can drive straight to (steering.ts). A goal that few tanks share gets no whole field, but a corridor
// for each (corridors.ts).
//
//     +-------o-------+-------+     o  portals, with their distance to the goal G
//     | T > > > v  ## | . . . |     >  the flow field of the one sector that tank T is in
//     | > ^ ### > > > o . . G |
//     +---------------+-------+
//
// This file says when routes are refreshed, and which tanks plan in this tick. Fields are only a cache: when they are
// worked out makes no difference to any plan.
import { listLanes } from "../core/lists";
import { blockEnd, blocksOf, parallel } from "../core/parallel";
import { Battle, Behavior, BehaviorTraits, BLOCK, Cell, Plan, TankState, ThreadScratch } from "../generated/layout";
import {
  and,
  andNot,
  any,
  below,
  choose,
  clamp,
  div,
  equalInts,
  mul,
  or,
  splat,
  splatInts,
  squared,
  sub,
} from "../math/lanes";
import { noteChange } from "../spatial/ground";
import { serveRoutes } from "./distance-fields";
import { plan } from "./goals";
import { spoilSectors } from "./graph";
import { beginNextFields, clearBeacons, renewBeacons, switchBeacons, workOnNextField } from "./refresh";
import { PITCH, sectorCount } from "./sectors";
import { finishPlans } from "./steering";
import { haltedLanes, routeOf, seesOwnGoal } from "./travellers";

const REPLAN_SECONDS: f32 = 0.4;

export function planRoutes(battle: Battle): void {
  const routes = battle.routes;
  refreshWhenDue(battle);
  const kinds = battle.stops.count > 0 ? BehaviorTraits.routedBits : BehaviorTraits.seeksEnemyBits;
  if (!(battle.orders.behaviors & kinds)) return;
  while (routes.reachedCount > 0) routes.arrived[routes.reached[--routes.reachedCount]] = 0;
  // The next fields are the longest jobs, so they go first.
  routes.fieldJobs = beginNextFields(battle);
  parallel(
    battle,
    routes.fieldJobs + blocksOf(battle.tanks.active),
    (battle: Battle, job: i32, scratch: ThreadScratch): void => {
      const block = job - battle.routes.fieldJobs;
      if (block < 0) workOnNextField(battle, job, scratch);
      else planDue(battle, block, scratch);
    },
  );
  while (routes.anyWanted) {
    serveRoutes(battle);
    parallel(battle, blocksOf(battle.tanks.active), planWaiting);
  }
}

/** The only moment at which what routes are made from changes: once a second, or less often for a few tanks on a huge map. */
export function refreshWhenDue(battle: Battle): void {
  const routes = battle.routes;
  if (routes.switchAt > 0 && battle.tick >= min(routes.switchAt, routes.refreshAt)) switchBeacons(battle);
  if (battle.tick < routes.refreshAt) return;
  const seconds = clamp<i32>(sectorCount(battle) / (64 * battle.tanks.living + 64), 1, 8);
  routes.refreshAt = battle.tick + max(<i32>(<f32>seconds * battle.tickRate), 1);
  if (clearRuins(battle)) {
    routes.stamp.fillBytes(0, 0, routes.count);
    // Two rounds, as a tank that drives into another row of sectors may miss its turn in one.
    routes.replanUntil = battle.tick + 2 * <i32>replanPeriod(battle);
    rouseCrowds(battle);
  }
  if (battle.orders.behaviors & BehaviorTraits.seeksEnemyBits) renewBeacons(battle);
  else clearBeacons(battle);
}

/** A crowd that has settled as near to its goal as it could get may now get nearer. */
function rouseCrowds(battle: Battle): void {
  const tanks = battle.tanks;
  if (!(battle.orders.behaviors & (1 << (<u32>Behavior.goal)))) return;
  for (let slot = 0; slot < tanks.active; slot++) {
    if (tanks.state[slot] === TankState.arrived && !seesOwnGoal(battle, slot)) tanks.state[slot] = TankState.travelling;
  }
}

function replanPeriod(battle: Battle): f32 {
  return max<f32>(floor<f32>(REPLAN_SECONDS * battle.tickRate), 1);
}

function clearRuins(battle: Battle): bool {
  const buildings = battle.buildings;
  let hasChanged = false;
  for (let id = 0; id < buildings.count; id++) {
    if (buildings.state[id] || buildings.cleared[id]) continue;
    buildings.cleared[id] = 1;
    hasChanged = true;
    for (let row = <i32>buildings.top[id]; row <= <i32>buildings.bottom[id]; row++) {
      for (let column = <i32>buildings.left[id]; column <= <i32>buildings.right[id]; column++) {
        battle.ground.cells.at[row * battle.ground.columns + column] = Cell.ruin;
        spoilSectors(battle, column, row);
        noteChange(battle, column, row);
      }
    }
  }
  return hasChanged;
}

/** Rows of sectors take turns to plan, so that tanks which need the same directions need them together. */
function planDue(battle: Battle, block: i32, scratch: ThreadScratch): void {
  const tanks = battle.tanks;
  const plans = tanks.plan;
  const period = replanPeriod(battle);
  // A tank that is well on its way would otherwise keep to it, however short the way through a ruin is.
  const dropsPlans = splatInts(-(<i32>(battle.tick < battle.routes.replanUntil)));
  const turn = splat(<f32>(battle.tick % <i32>period));
  const bandsPerUnit = splat(battle.ground.perCell / <f32>PITCH);
  const nearEnough = splat(<f32>(0.25 * battle.ground.cellSize * battle.ground.cellSize));
  let due = 0;
  for (let slot = block * BLOCK, end = blockEnd(block, tanks.active); slot < end; slot += 4) {
    const state = tanks.state.lanes(slot);
    const isRouted = andNot(BehaviorTraits.routedLanes(tanks.behavior.lanes(slot)), equalInts(state, TankState.dead));
    if (!any(isRouted)) continue;
    if (any(equalInts(state, TankState.arrived))) countArrivals(battle, slot);
    const isHalted = inline.always(haltedLanes(battle, slot));
    const y = tanks.y.lanes(slot);
    const band = f32x4.floor(mul(y, bandsPerUnit));
    const isTurn = f32x4.eq(sub(band, mul(f32x4.floor(div(band, splat(period))), splat(period))), turn);
    const isStale = and(and(isTurn, dropsPlans), and(isRouted, equalInts(plans.lanes(slot), Plan.passing)));
    const kind = choose(or(isHalted, isStale), splatInts(Plan.none), plans.lanes(slot));
    plans.setLanes(slot, kind);

    const gapSquared = squared(sub(tanks.steerX.lanes(slot), tanks.x.lanes(slot)), sub(tanks.steerY.lanes(slot), y));
    const isPast = and(below(gapSquared, nearEnough), equalInts(kind, Plan.passing));
    const isDue = and(or(isTurn, or(isPast, equalInts(kind, Plan.none))), andNot(isRouted, isHalted));
    if (!any(isDue)) continue;
    const hasNoStop = equalInts(battle.orders.stops.gather(tanks.order.lanes(slot)), 0);
    const isAimless = andNot(hasNoStop, BehaviorTraits.seeksEnemyLanes(tanks.behavior.lanes(slot)));
    due = inline.always(listLanes(scratch.routes.due, due, slot, andNot(isDue, isAimless)));
  }
  for (let index = 0; index < due; index++) plan(battle, scratch.routes.due[index], scratch);
  finishPlans(battle, scratch);
}

function countArrivals(battle: Battle, first: i32): void {
  const routes = battle.routes;
  for (let slot = first; slot < first + 4; slot++) {
    if (battle.tanks.state[slot] !== TankState.arrived) continue;
    const route = routeOf(battle, slot);
    if (atomic.add<i32>(routes.arrived.address(route), 1) > 0) continue;
    routes.reached[atomic.add<i32>(routes.reachedCountAddress, 1)] = route;
  }
}

function planWaiting(battle: Battle, block: i32, scratch: ThreadScratch): void {
  for (let slot = block * BLOCK, end = blockEnd(block, battle.tanks.active); slot < end; slot++) {
    if (battle.tanks.plan[slot] === Plan.waiting) plan(battle, slot, scratch);
  }
  finishPlans(battle, scratch);
}
