import { Battle, Behavior, BehaviorTraits, Immunity, Plan, TankState, ThreadScratch } from "../generated/layout";
import { lengthOf, lengthSquared } from "../math/geometry";
import { clamp, splat } from "../math/lanes";
import { defeatedBy, isShielded } from "../rules/effect";
import { isClosing } from "../rules/halting";
import { awayX, awayY, cellAt, columnAt, middleOf, packedColumn, packedRow, rowAt } from "../spatial/cells";
import { nearestEnemy } from "../spatial/nearest";
import { keepsClear } from "../spatial/rays";
import { slide } from "../spatial/walls";
import { nearestBeacon } from "./beacons";
import { trace } from "./flow-field";
import { advanceOf } from "./numbering";
import { stopOf } from "./travellers";

/** Within this distance an advancing tank goes by where the enemy is now, not by its beacon. */
const CLOSE_QUARTERS: f32 = 48;

/** The tangent of the angle within which a distant enemy counts as straight ahead. */
const ON_COURSE: f32 = 0.3;

/** Within this many cells of its point, a tank looks for the next. */
const NEAR_CELLS: f32 = 2.5;

/** How near a tank circles a target, in the sum of their radii. */
const FLANKING_ROOM: f32 = 3;

/** In radii. */
const WIDEST_BERTH: f32 = 24;
/** A straight drive must keep this far from blocked cells, in radii. A hull slides round what it then grazes. */
const CLEARANCE: f32 = 0.7;

export function plan(battle: Battle, slot: i32, scratch: ThreadScratch): void {
  const tanks = battle.tanks;
  // A chaser needs a route only to get round something.
  if (
    tanks.behavior[slot] === Behavior.chase &&
    (tanks.state[slot] !== TankState.chasing || !battle.ground.hasObstacles)
  ) {
    steerFor(battle, slot, tanks.x[slot], tanks.y[slot], Plan.final);
    return;
  }
  if (BehaviorTraits.seeksEnemy(battle.tanks.behavior[slot])) {
    if (!isClosing(battle, slot) || !planFlanking(battle, slot)) planAdvance(battle, slot, true, scratch);
    return;
  }
  const stop = stopOf(battle, slot);
  if (stop >= 0 && !isWellOnItsWay(battle, slot))
    planTo(battle, slot, battle.stops.x[stop], battle.stops.y[stop], battle.stops.route[stop], scratch);
}

/** A goal stays put, so a plan holds until its point is near or out of reach. That spares lone tanks most fine fields. */
function isWellOnItsWay(battle: Battle, slot: i32): bool {
  const tanks = battle.tanks;
  if (tanks.plan[slot] !== Plan.passing || tanks.berth[slot] > 0) return false;
  const gap = lengthOf(tanks.steerX[slot] - tanks.x[slot], tanks.steerY[slot] - tanks.y[slot]);
  return gap * battle.ground.perCell > NEAR_CELLS && canDrive(battle, slot, tanks.steerX[slot], tanks.steerY[slot]);
}

/**
 * The point that a policy's tank would steer for, in the first two lanes: on its route, or on that to the flag of
 * a team that is not -1. The third is 1 if it must wait for `serveRoutes`. Its own plan stays as it is.
 */
export function planAside(battle: Battle, slot: i32, flag: i32, scratch: ThreadScratch): v128 {
  const tanks = battle.tanks;
  const x = tanks.steerX[slot];
  const y = tanks.steerY[slot];
  const kind = tanks.plan[slot];
  const teams = battle.teams;
  if (flag >= 0) planTo(battle, slot, teams.flagX[flag], teams.flagY[flag], teams.flagRoute[flag], scratch);
  else if (stopOf(battle, slot) < 0) planAdvance(battle, slot, false, scratch);
  else plan(battle, slot, scratch);
  const point = f32x4(tanks.steerX[slot], tanks.steerY[slot], <f32>(tanks.plan[slot] === Plan.waiting), 0);
  steerFor(battle, slot, x, y, kind);
  return point;
}

function planAdvance(battle: Battle, slot: i32, mayKeepPlan: bool, scratch: ThreadScratch): void {
  const tanks = battle.tanks;
  const ground = battle.ground;
  const x = tanks.x[slot];
  const y = tanks.y[slot];
  const team = <i32>tanks.team[slot];
  const immunity = avoidedBy(battle, slot);
  const advance = advanceOf(battle, team, immunity);
  const beacon = nearestBeacon(battle, advance, columnAt(ground, x), rowAt(ground, y));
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
    const isSought = enemy >= 0 && (immunity !== Immunity.shots || !battle.types.isShotProof[tanks.type[enemy]]);
    const seeksBuildings = battle.buildings.count > 0 && immunity !== Immunity.salvos;
    if (isSought && (!seeksBuildings || nearestEnemy(battle.buildingGrid, x, y, team, gap) < 0)) {
      goalX = tanks.x[enemy];
      goalY = tanks.y[enemy];
    }
  }

  // A distant enemy is as good as a goal that stays put. That takes a quarter off a tick of armies among walls.
  const isDistant = lengthSquared(goalX - x, goalY - y) > CLOSE_QUARTERS * CLOSE_QUARTERS;
  if (mayKeepPlan && isDistant && isWellOnItsWay(battle, slot)) return;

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
  planTo(battle, slot, goalX, goalY, advance, scratch);
}

/** The `Immunity` of the enemies that a tank's advance leaves out. It leaves out none if it can hurt none, or chases. */
function avoidedBy(battle: Battle, slot: i32): i32 {
  if (battle.routes.immunities === 1 || battle.tanks.behavior[slot] === Behavior.chase) return Immunity.none;
  const immunity = <i32>defeatedBy(battle, slot);
  if (immunity >= battle.routes.immunities) return Immunity.none;
  return nearestBeacon(battle, advanceOf(battle, battle.tanks.team[slot], immunity), 0, 0) < 0
    ? Immunity.none
    : immunity;
}

/** Spirals in round a target whose armour stops all from here, toward a face that does not. False if it need not, or cannot. */
function planFlanking(battle: Battle, slot: i32): bool {
  const tanks = battle.tanks;
  const target = tanks.target[slot];
  if (target < 0 || !isShielded(battle, slot, target) || defeatedBy(battle, slot) !== Immunity.shots) return false;
  const dx = tanks.x[slot] - tanks.x[target];
  const dy = tanks.y[slot] - tanks.y[target];
  const type = <i32>tanks.type[target];
  const isInFront = dx * tanks.headX[target] + dy * tanks.headY[target] > 0;
  const goesAft = battle.types.armorSide[type] < 1 ? isInFront : battle.types.armorRear[type] < 1;
  const turn = copysign<f32>(1, tanks.headX[target] * dy - tanks.headY[target] * dx) * <f32>(goesAft ? 1 : -1);
  const least = FLANKING_ROOM * (tanks.radius[slot] + tanks.radius[target]);
  const scale = max<f32>(0.5, (<f32>0.7 * least) / (lengthOf(dx, dy) + <f32>1e-6));
  // An eighth of a turn on, and a little nearer.
  const x = clamp<f32>(
    tanks.x[target] + (dx - turn * dy) * scale,
    0,
    <f32>(battle.ground.columns * battle.ground.cellSize),
  );
  const y = clamp<f32>(
    tanks.y[target] + (dy + turn * dx) * scale,
    0,
    <f32>(battle.ground.rows * battle.ground.cellSize),
  );
  if (!canDrive(battle, slot, x, y)) return false;
  steerFor(battle, slot, x, y, Plan.passing);
  return true;
}

function planTo(battle: Battle, slot: i32, goalX: f32, goalY: f32, route: i32, scratch: ThreadScratch): void {
  const tanks = battle.tanks;
  const ground = battle.ground;
  const radius = tanks.radius[slot];
  const size = <f32>ground.cellSize;
  goalX = clamp<f32>(goalX, radius, <f32>ground.columns * size - radius);
  goalY = clamp<f32>(goalY, radius, <f32>ground.rows * size - radius);
  if (!ground.hasObstacles) {
    steerFor(battle, slot, goalX, goalY, Plan.final);
    return;
  }
  if (canDrive(battle, slot, goalX, goalY)) {
    // A goal may be nearer to a wall than a hull can be.
    const end = scratch.movement.slide;
    slide(ground, splat(goalX), splat(goalY), splat(goalX), splat(goalY), splat(radius), end);
    steerFor(battle, slot, end.x[0], end.y[0], Plan.final);
    return;
  }

  const traced = trace(battle, slot, route, columnAt(ground, tanks.x[slot]), rowAt(ground, tanks.y[slot]), scratch);
  if (traced === 0) {
    tanks.plan[slot] = Plan.waiting;
    return;
  }
  const last = abs(traced) - 1;
  const farthest = farthestDrivable(battle, slot, last, scratch);
  const x = middleOf(ground, packedColumn(scratch.routes.path[farthest]));
  const y = middleOf(ground, packedRow(scratch.routes.path[farthest]));
  if (traced < 0 && farthest === last) {
    // In the last cell it goes as near to the goal as its hull allows.
    const room: f32 = 0.5 * size - radius;
    steerFor(battle, slot, clamp<f32>(goalX, x - room, x + room), clamp<f32>(goalY, y - room, y + room), Plan.final);
  } else if (last > 0) steerWide(battle, slot, x, y, scratch.routes.path[min(farthest + 2, last)]);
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
  // Any wider, and it would drive across its own convoy, or against it.
  const widest = min<f32>(min<f32>(tanks.berth[slot], WIDEST_BERTH * tanks.radius[slot]), lengthOf(dx, dy));
  for (let berth = widest; berth >= 0.5 * size; berth *= 0.5) {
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
function farthestDrivable(battle: Battle, slot: i32, last: i32, scratch: ThreadScratch): i32 {
  const ground = battle.ground;
  let good = min(1, last);
  let bad = last + 1;
  for (let index = last; index > good; index = (good + bad) >> 1) {
    const cell = scratch.routes.path[index];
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
