// Gives each travelling tank a point to steer for: its goal, if it can drive straight there, or else the farthest
// point of its route that it can. Fields are only a cache: when they are worked out makes no difference to any plan.

import { listLanes } from "../core/lists";
import { blockEnd, blocksOf, parallel } from "../core/parallel";
import { Battle, Behavior, BLOCK, Cell, Desk, Plan, TankState } from "../generated/layout";
import { clamp, lengthOf, lengthSquared } from "../math/geometry";
import {
  all,
  allInts,
  any,
  below,
  both,
  choose,
  div,
  either,
  equalInts,
  mul,
  squared,
  sub,
  unless,
} from "../math/lanes";
import { awayX, awayY, cellAt, columnAt, middleOf, packedColumn, packedRow, rowAt } from "../spatial/cells";
import { nearestEnemy } from "../spatial/grid";
import { noteChange } from "../spatial/ground";
import { keepsClear } from "../spatial/rays";
import { trace } from "./arrows";
import { dropBeacons, nearestBeacon } from "./beacons";
import { serveRoutes } from "./fields";
import { PITCH } from "./flood";
import { sectorCount, spoilSectors } from "./graph";
import { haltedLanes, ROUTED, routeOf, stopOf, travellingLanes } from "./travellers";

const REPLAN_SECONDS: f32 = 0.4;

/** Within this distance an advancing tank goes by where the enemy is now, not by its beacon. */
const CLOSE_QUARTERS: f32 = 48;

/** The tangent of the angle within which a distant enemy counts as straight ahead. */
const ON_COURSE: f32 = 0.3;

/** A straight drive must keep this far from blocked cells, in radii. A hull slides round what it then grazes. */
const CLEARANCE: f32 = 0.7;

export function planRoutes(battle: Battle): void {
  const routes = battle.routes;
  refreshWhenDue(battle);
  if (!(battle.orders.behaviors & ROUTED)) return;
  routes.arrived.fillBytes(0, 0, routes.count);
  parallel(battle, blocksOf(battle.tanks.active), planDue);
  if (!routes.anyWanted) return;
  serveRoutes(battle);
  parallel(battle, blocksOf(battle.tanks.active), planWaiting);
}

/** The only moment at which what routes are made from changes: once a second, or less often for a few tanks on a huge map. */
export function refreshWhenDue(battle: Battle): void {
  const routes = battle.routes;
  if (battle.tick < routes.refreshAt) return;
  const seconds = clamp<i32>(sectorCount(battle) / (64 * battle.tanks.living + 64), 1, 8);
  routes.refreshAt = battle.tick + max(<i32>(<f32>seconds * battle.tickRate), 1);
  if (clearRuins(battle)) routes.stamp.fillBytes(0, 0, routes.count);
  if (!(battle.orders.behaviors & (1 << (<u32>Behavior.advance)))) return;
  dropBeacons(battle);
  routes.stamp.fillBytes(0, 0, battle.teams.count);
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

/** Rows of sectors take turns to plan, so that tanks which need the same arrows need them together. */
function planDue(battle: Battle, block: i32, desk: Desk): void {
  const tanks = battle.tanks;
  const plans = tanks.plan;
  const period = max<f32>(floor<f32>(REPLAN_SECONDS * battle.tickRate), 1);
  const turn = all(<f32>(battle.tick % <i32>period));
  const bandsPerUnit = all(battle.ground.perCell / <f32>PITCH);
  const nearEnough = all(<f32>(0.25 * battle.ground.cellSize * battle.ground.cellSize));
  let due = 0;
  for (let slot = block * BLOCK, end = blockEnd(block, tanks.active); slot < end; slot += 4) {
    const state = tanks.state.lanes(slot);
    const isRouted = either(travellingLanes(battle, slot), equalInts(state, TankState.flocking));
    if (!any(isRouted)) continue;
    if (any(equalInts(state, TankState.arrived))) countArrivals(battle, slot);
    const isHalted = inline.always(haltedLanes(battle, slot));
    const kind = choose(isHalted, allInts(Plan.none), plans.lanes(slot));
    plans.setLanes(slot, kind);

    const y = tanks.y.lanes(slot);
    const band = f32x4.floor(mul(y, bandsPerUnit));
    const isTurn = f32x4.eq(sub(band, mul(f32x4.floor(div(band, all(period))), all(period))), turn);
    const gapSquared = squared(sub(tanks.steerX.lanes(slot), tanks.x.lanes(slot)), sub(tanks.steerY.lanes(slot), y));
    const isPast = both(below(gapSquared, nearEnough), equalInts(kind, Plan.passing));
    const isDue = both(either(isTurn, either(isPast, equalInts(kind, Plan.none))), unless(isRouted, isHalted));
    if (any(isDue)) due = listLanes(desk.leads, due, slot, isDue);
  }
  for (let index = 0; index < due; index++) plan(battle, desk.leads[index], desk);
}

function countArrivals(battle: Battle, first: i32): void {
  for (let slot = first; slot < first + 4; slot++) {
    if (battle.tanks.state[slot] === TankState.arrived)
      atomic.add<i32>(battle.routes.arrived.address(routeOf(battle, slot)), 1);
  }
}

function planWaiting(battle: Battle, block: i32, desk: Desk): void {
  for (let slot = block * BLOCK, end = blockEnd(block, battle.tanks.active); slot < end; slot++) {
    if (battle.tanks.plan[slot] === Plan.waiting) plan(battle, slot, desk);
  }
}

function plan(battle: Battle, slot: i32, desk: Desk): void {
  if (battle.tanks.behavior[slot] === Behavior.advance) {
    planAdvance(battle, slot, desk);
    return;
  }
  const stop = stopOf(battle, slot);
  if (stop >= 0) planTo(battle, slot, battle.stops.x[stop], battle.stops.y[stop], battle.stops.route[stop], desk);
}

/** The point that a policy's tank would steer for, in the first two lanes. Its own plan stays as it is. */
export function planAside(battle: Battle, slot: i32, desk: Desk): v128 {
  const tanks = battle.tanks;
  const x = tanks.steerX[slot];
  const y = tanks.steerY[slot];
  const kind = tanks.plan[slot];
  if (stopOf(battle, slot) < 0) planAdvance(battle, slot, desk);
  else plan(battle, slot, desk);
  const point = f32x4(tanks.steerX[slot], tanks.steerY[slot], 0, 0);
  steerFor(battle, slot, x, y, kind);
  return point;
}

function planAdvance(battle: Battle, slot: i32, desk: Desk): void {
  const tanks = battle.tanks;
  const ground = battle.ground;
  const x = tanks.x[slot];
  const y = tanks.y[slot];
  const team = <i32>tanks.team[slot];
  const beacon = nearestBeacon(battle, team, columnAt(ground, x), rowAt(ground, y));
  if (beacon < 0) {
    steerFor(battle, slot, x, y, Plan.final);
    return;
  }
  let goalX = middleOf(ground, packedColumn(beacon));
  let goalY = middleOf(ground, packedRow(beacon));
  const beaconGap = lengthSquared(goalX - x, goalY - y);
  if (beaconGap < 4 * CLOSE_QUARTERS * CLOSE_QUARTERS) {
    const enemy = nearestEnemy(battle.tankGrid, x, y, team, CLOSE_QUARTERS);
    const gap: f32 = enemy < 0 ? 0 : sqrt<f32>(lengthSquared(tanks.x[enemy] - x, tanks.y[enemy] - y));
    if (enemy >= 0 && (battle.buildings.count === 0 || nearestEnemy(battle.buildingGrid, x, y, team, gap) < 0)) {
      goalX = tanks.x[enemy];
      goalY = tanks.y[enemy];
    }
  }

  // An army that all steered for the same few points of a distant front would fall into lanes, so a tank that is
  // heading about right keeps its course.
  const ahead = (goalX - x) * tanks.headX[slot] + (goalY - y) * tanks.headY[slot];
  const aside = abs<f32>((goalX - x) * tanks.headY[slot] - (goalY - y) * tanks.headX[slot]);
  if (ahead > CLOSE_QUARTERS && aside < ON_COURSE * ahead && aside < CLOSE_QUARTERS) {
    const courseX = clamp<f32>(x + ahead * tanks.headX[slot], 0, <f32>(ground.columns * ground.cellSize));
    const courseY = clamp<f32>(y + ahead * tanks.headY[slot], 0, <f32>(ground.rows * ground.cellSize));
    if (!ground.hasObstacles || (canDrive(battle, slot, goalX, goalY) && canDrive(battle, slot, courseX, courseY))) {
      steerFor(battle, slot, courseX, courseY, Plan.final);
      return;
    }
  }
  planTo(battle, slot, goalX, goalY, team, desk);
}

function planTo(battle: Battle, slot: i32, goalX: f32, goalY: f32, route: i32, desk: Desk): void {
  const tanks = battle.tanks;
  const ground = battle.ground;
  const routes = battle.routes;
  const radius = tanks.radius[slot];
  const size = <f32>ground.cellSize;
  goalX = clamp<f32>(goalX, radius, <f32>ground.columns * size - radius);
  goalY = clamp<f32>(goalY, radius, <f32>ground.rows * size - radius);
  if (!ground.hasObstacles || canDrive(battle, slot, goalX, goalY)) {
    steerFor(battle, slot, goalX, goalY, Plan.final);
    return;
  }

  // Threads that write these at once all write the same.
  routes.usedAt[route] = battle.tick;
  if (routes.stamp[route] === 0) {
    routes.wanted[route] = 1;
    routes.anyWanted = 1;
    tanks.plan[slot] = Plan.waiting;
    return;
  }

  const traced = trace(battle, route, columnAt(ground, tanks.x[slot]), rowAt(ground, tanks.y[slot]), desk);
  const last = abs(traced) - 1;
  const farthest = farthestDrivable(battle, slot, last, desk);
  const x = middleOf(ground, packedColumn(desk.list[farthest]));
  const y = middleOf(ground, packedRow(desk.list[farthest]));
  if (traced < 0 && farthest === last) {
    // In the last cell it goes as near to the goal as its hull allows.
    const room: f32 = 0.5 * size - radius;
    steerFor(battle, slot, clamp<f32>(goalX, x - room, x + room), clamp<f32>(goalY, y - room, y + room), Plan.final);
  } else if (last > 0) steerWide(battle, slot, x, y, desk.list[min(farthest + 2, last)]);
  // It stands on a ruin that routes do not know of yet.
  else steerFor(battle, slot, goalX, goalY, Plan.passing);
}

/** Steers past a point of the route by the tank's berth: outside the bend that follows, or else off the wall. */
function steerWide(battle: Battle, slot: i32, x: f32, y: f32, onward: i32): void {
  const tanks = battle.tanks;
  const ground = battle.ground;
  const dx = x - tanks.x[slot];
  const dy = y - tanks.y[slot];
  const around = <u32>ground.around.at[cellAt(ground, x, y)];
  const bend = dx * (middleOf(ground, packedRow(onward)) - y) - dy * (middleOf(ground, packedColumn(onward)) - x);
  const side = bend !== 0 ? -bend : dx * awayY(around) - dy * awayX(around);
  const perLength = copysign<f32>(1, side) / (lengthOf(dx, dy) + <f32>1e-6);
  const size = <f32>ground.cellSize;
  for (let berth = tanks.berth[slot]; berth >= 0.5 * size; berth *= 0.5) {
    const wideX = clamp<f32>(x - dy * perLength * berth, 0, <f32>ground.columns * size);
    const wideY = clamp<f32>(y + dx * perLength * berth, 0, <f32>ground.rows * size);
    const isOnRoute = keepsClear(ground, ground.solid.at, x, y, wideX, wideY, CLEARANCE * tanks.radius[slot]);
    if (!isOnRoute || !canDrive(battle, slot, wideX, wideY)) continue;
    steerFor(battle, slot, wideX, wideY, Plan.passing);
    return;
  }
  steerFor(battle, slot, x, y, Plan.passing);
}

/** Bisects the traced cells. The next one will always do. */
function farthestDrivable(battle: Battle, slot: i32, last: i32, desk: Desk): i32 {
  const ground = battle.ground;
  let good = min(1, last);
  let bad = last + 1;
  for (let index = last; index > good; index = (good + bad) >> 1) {
    const cell = desk.list[index];
    if (canDrive(battle, slot, middleOf(ground, packedColumn(cell)), middleOf(ground, packedRow(cell)))) good = index;
    else bad = index;
  }
  return good;
}

function canDrive(battle: Battle, slot: i32, toX: f32, toY: f32): bool {
  const tanks = battle.tanks;
  const ground = battle.ground;
  return keepsClear(ground, ground.solid.at, tanks.x[slot], tanks.y[slot], toX, toY, CLEARANCE * tanks.radius[slot]);
}

function steerFor(battle: Battle, slot: i32, x: f32, y: f32, kind: u8): void {
  battle.tanks.steerX[slot] = x;
  battle.tanks.steerY[slot] = y;
  battle.tanks.plan[slot] = kind;
}
