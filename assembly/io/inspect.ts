// Explains one tank. Answers are lists of numbers in `battle.input`. Nothing here writes state: only caches, which
// make no difference to any result.

import { enter, scratchOf } from "../core/enter";
import { Battle, Behavior, BehaviorTraits, Plan, Sighting, TankState } from "../generated/layout";
import { cosine, sine } from "../math/angles";
import { lengthSquared } from "../math/geometry";
import { any, splat } from "../math/lanes";
import { serveRoutes } from "../routes/distance-fields";
import { trace } from "../routes/flow-field";
import { routeOf, stopOf } from "../routes/travellers";
import { columnAt, middleOf, packCell, packedColumn, packedRow, rowAt } from "../spatial/cells";
import { inWholeCone } from "../spatial/cone";
import { hullBetween } from "../spatial/hulls";
import { CLEAR, entryTime, findBlocker } from "../spatial/rays";
import { coneOf } from "../spatial/view";

/** Rays along the rim of a view cone. */
const CONE_RAYS = 240;

/** A route is listed for about this many cells at most. */
const ROUTE_CELLS = 4096;

function begin(battle: Battle, tank: i32): i32 {
  enter(battle);
  battle.input.count = 0;
  return battle.roster.slot[tank];
}

function put(battle: Battle, first: f64, second: f64): void {
  const row = battle.input.count;
  battle.input.resize(row + 2);
  battle.input.at[row] = first;
  battle.input.at[row + 1] = second;
}

/** Lists the points at which rays across the tank's cone meet a wall or run out of range. */
export function inspectCone(battle: Battle, tank: i32): void {
  const slot = begin(battle, tank);
  const type = <i32>battle.tanks.type[slot];
  const x = <f64>battle.tanks.x[slot];
  const y = <f64>battle.tanks.y[slot];
  const range = <f64>battle.types.sightRange[type];
  const lookX = <f64>f32x4.extract_lane(coneOf(battle, slot), 0);
  const lookY = <f64>f32x4.extract_lane(coneOf(battle, slot), 1);
  for (let ray = 0; ray <= CONE_RAYS; ray++) {
    const offset: f32 = battle.types.halfCone[type] * ((<f32>ray / <f32>CONE_RAYS) * 2 - 1);
    const dx = range * (lookX * <f64>cosine(offset) - lookY * <f64>sine(offset));
    const dy = range * (lookY * <f64>cosine(offset) + lookX * <f64>sine(offset));
    const blocker = findBlocker(battle.ground, x, y, x + dx, y + dy, true);
    const share: f64 = blocker === CLEAR ? 1 : entryTime(battle.ground.cellSize, blocker, x, y, x + dx, y + dy);
    put(battle, x + dx * share, y + dy * share);
  }
}

/** Gives the first test of sight that the other tank fails, and lists the blocking cell, or the hull's id and radius. */
export function inspectSight(battle: Battle, tank: i32, otherTank: i32): u8 {
  const slot = begin(battle, tank);
  const other = battle.roster.slot[otherTank];
  const tanks = battle.tanks;
  const types = battle.types;
  const type = <i32>tanks.type[slot];
  if (tanks.state[slot] === TankState.dead || tanks.state[other] === TankState.dead) return Sighting.dead;
  if (tanks.team[slot] === tanks.team[other]) return Sighting.friend;

  const toX = tanks.x[other];
  const toY = tanks.y[other];
  const dx = toX - tanks.x[slot];
  const dy = toY - tanks.y[slot];
  if (lengthSquared(dx, dy) > types.sightRange[type] * types.sightRange[type]) return Sighting.range;
  if (!any(inWholeCone(coneOf(battle, slot), splat(dx), splat(dy)))) return Sighting.angle;
  const blocker = findBlocker(battle.ground, tanks.x[slot], tanks.y[slot], toX, toY, true);
  if (blocker !== CLEAR) {
    put(battle, packedColumn(blocker), packedRow(blocker));
    return Sighting.cell;
  }
  const scratch = scratchOf(battle, 0);
  if (!types.blockedByTanks[type] || !hullBetween(battle, scratch, slot, other, toX, toY)) return Sighting.visible;
  put(battle, tanks.id[scratch.rays.lastHull], tanks.radius[scratch.rays.lastHull]);
  return Sighting.hull;
}

/** Lists, for each threshold of `chase` or `evade`, the distance at which it is entered and at which it is left. */
export function inspectRings(battle: Battle, tank: i32): void {
  const slot = begin(battle, tank);
  const types = battle.types;
  const type = <i32>battle.tanks.type[slot];
  if (battle.tanks.behavior[slot] === Behavior.chase) {
    const band: f32 = 0.5 * types.chaseHysteresis[type];
    put(battle, types.chaseDistance[type] - band, types.chaseDistance[type] + band);
    put(battle, types.chaseCaught[type] - band, types.chaseCaught[type] + band);
  } else if (battle.tanks.behavior[slot] === Behavior.evade) {
    const band = types.evadeHysteresis[type];
    put(battle, types.evadeDistance[type] - band, types.evadeDistance[type] + band);
  }
}

/** Lists the point that the tank steers for, and then the middles of the cells that its route runs through. */
export function inspectRoute(battle: Battle, tank: i32): void {
  const slot = begin(battle, tank);
  const tanks = battle.tanks;
  const ground = battle.ground;
  const isAdvancing = BehaviorTraits.seeksEnemy(tanks.behavior[slot]);
  if (tanks.plan[slot] < Plan.passing || (!isAdvancing && stopOf(battle, slot) < 0)) return;
  put(battle, tanks.steerX[slot], tanks.steerY[slot]);
  if (tanks.plan[slot] === Plan.final) return;

  const route = isAdvancing ? <i32>tanks.team[slot] : routeOf(battle, slot);
  const scratch = scratchOf(battle, 0);
  let column = columnAt(ground, tanks.steerX[slot]);
  let row = rowAt(ground, tanks.steerY[slot]);
  let traced = 0;
  do {
    traced = trace(battle, slot, route, packCell(column, row), 0, scratch);
    if (traced === 0) serveRoutes(battle);
    for (let index = 1; index < abs(traced); index++) {
      column = packedColumn(scratch.routes.path.at[index]);
      row = packedRow(scratch.routes.path.at[index]);
      put(battle, middleOf(ground, column), middleOf(ground, row));
    }
  } while (traced >= 0 && traced !== 1 && battle.input.count < 2 * ROUTE_CELLS);
}
