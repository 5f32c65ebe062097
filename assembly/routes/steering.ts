// From a tank's goal to the point that it steers for. Most of that is asking whether it can drive straight to some point,
// so a block's errands go through each step together, four at a time. That takes a tenth off a tick of armies among walls.

import { listLanes, listValues, padList } from "../core/lists";
import { Battle, BLOCK, Errands, Plan, ThreadScratch } from "../generated/layout";
import { lengthOf } from "../math/geometry";
import {
  and,
  andNot,
  any,
  below,
  bitsOf,
  choose,
  clamp,
  equalInts,
  firstLanes,
  lesser,
  min,
  mul,
  root,
  splat,
  splatInts,
  squared,
  sub,
} from "../math/lanes";
import {
  awayX,
  awayY,
  cellAt,
  columnAt,
  middleOf,
  middlesOf,
  packCell,
  packedColumn,
  packedColumns,
  packedRow,
  packedRows,
  rowAt,
} from "../spatial/cells";
import { clearLanes, keepsClear } from "../spatial/clearance";
import { slide } from "../spatial/walls";
import { PATH_CELLS, trace } from "./flow-field";

/** Within this distance an advancing tank goes by where the enemy is now, not by its beacon. */
export const CLOSE_QUARTERS: f32 = 48;

/** The tangent of the angle within which a distant enemy counts as straight ahead. */
const ON_COURSE: f32 = 0.3;

/** Within this many cells of its point, a tank looks for the next. */
const NEAR_CELLS: f32 = 2.5;

/** In radii. */
const WIDEST_BERTH: f32 = 24;
/** A straight drive must keep this far from blocked cells, in radii. A hull slides round what it then grazes. */
const CLEARANCE: f32 = 0.7;

/** As many as `path` has room for. */
const TRACES = (4 * BLOCK) / PATH_CELLS;

/** The bits of an errand's `options`. */
export namespace May {
  export const keepPlan = 1;
  export const keepCourse = 2;
}

/** At most a block of tanks may be given a goal before `finishPlans`. */
export function planTo(slot: i32, goalX: f32, goalY: f32, route: i32, options: i32, scratch: ThreadScratch): void {
  const errands = scratch.routes.errands;
  const errand = errands.listed++;
  errands.slot[errand] = slot;
  errands.goalX[errand] = goalX;
  errands.goalY[errand] = goalY;
  errands.route[errand] = route;
  errands.options[errand] = options;
}

export function finishPlans(battle: Battle, scratch: ThreadScratch): void {
  const errands = scratch.routes.errands;
  if (errands.listed === 0) return;
  const left = driveStraight(battle, keepPlans(battle, errands), scratch);
  for (let first = 0; first < left; first += TRACES) followRoutes(battle, first, min(left - first, TRACES), scratch);
  errands.listed = 0;
}

/**
 * A goal that stays put lets a plan hold until its point is near or out of reach. That spares lone tanks most fine
 * fields. It lists the other errands in `left`, and gives their number.
 */
function keepPlans(battle: Battle, errands: Errands): i32 {
  const tanks = battle.tanks;
  const count = errands.listed;
  let left = 0;
  padList(errands.slot, count);
  for (let errand = 0; errand < count; errand += 4) {
    const slots = errands.slot.lanes(errand);
    let holds = andNot(
      firstLanes(count - errand),
      equalInts(and(errands.options.lanes(errand), splatInts(May.keepPlan)), 0),
    );
    if (any(holds)) {
      const x = tanks.steerX.gather(slots);
      const y = tanks.steerY.gather(slots);
      const gap = root(squared(sub(x, tanks.x.gather(slots)), sub(y, tanks.y.gather(slots))));
      const isOnItsWay = andNot(
        equalInts(tanks.plan.gather(slots), Plan.passing),
        below(splat(0), tanks.berth.gather(slots)),
      );
      const isFar = below(splat(NEAR_CELLS), mul(gap, splat(battle.ground.perCell)));
      holds = drivableLanes(battle, slots, x, y, and(holds, and(isOnItsWay, isFar)));
    }
    left = inline.always(listLanes(errands.left, left, errand, andNot(firstLanes(count - errand), holds)));
  }
  return left;
}

/** Of that many errands in `left`, it keeps those whose goal is out of straight reach, and gives their number. */
function driveStraight(battle: Battle, count: i32, scratch: ThreadScratch): i32 {
  const ground = battle.ground;
  const errands = scratch.routes.errands;
  const size = <f32>ground.cellSize;
  let left = 0;
  padList(errands.left, count);
  for (let index = 0; index < count; index += 4) {
    const rows = errands.left.lanes(index);
    const slots = errands.slot.gather(rows);
    const radius = battle.tanks.radius.gather(slots);
    const x = clamp(errands.goalX.gather(rows), radius, sub(splat(<f32>ground.columns * size), radius));
    const y = clamp(errands.goalY.gather(rows), radius, sub(splat(<f32>ground.rows * size), radius));
    errands.goalX.scatter(rows, x);
    errands.goalY.scatter(rows, y);
    const isListed = firstLanes(count - index);
    const isStraight = ground.hasObstacles ? drivableLanes(battle, slots, x, y, isListed) : isListed;
    for (let lanes = bitsOf(isStraight); lanes !== 0; lanes &= lanes - 1)
      steerStraight(battle, errands.left[index + ctz(lanes)], scratch);
    left = inline.always(listValues(errands.left, left, rows, andNot(isListed, isStraight)));
  }
  return left;
}

function steerStraight(battle: Battle, errand: i32, scratch: ThreadScratch): void {
  const errands = scratch.routes.errands;
  const slot = errands.slot[errand];
  const x = errands.goalX[errand];
  const y = errands.goalY[errand];
  if (errands.options[errand] & May.keepCourse && keepsCourse(battle, slot, x, y)) return;
  if (!battle.ground.hasObstacles) {
    steerFor(battle, slot, x, y, Plan.final);
    return;
  }
  // A goal may be nearer to a wall than a hull can be.
  const end = scratch.movement.slide;
  slide(battle.ground, splat(x), splat(y), splat(x), splat(y), battle.tanks.radius.splat(slot), end);
  steerFor(battle, slot, end.x[0], end.y[0], Plan.final);
}

/**
 * An army that all steered for the same few points of a distant front would fall into lanes, so a tank that is heading
 * about right keeps its course.
 */
function keepsCourse(battle: Battle, slot: i32, goalX: f32, goalY: f32): bool {
  const tanks = battle.tanks;
  const ground = battle.ground;
  const x = tanks.x[slot];
  const y = tanks.y[slot];
  const ahead = (goalX - x) * tanks.headX[slot] + (goalY - y) * tanks.headY[slot];
  const aside = abs<f32>((goalX - x) * tanks.headY[slot] - (goalY - y) * tanks.headX[slot]);
  if (!(ahead > CLOSE_QUARTERS && aside < ON_COURSE * ahead && aside < CLOSE_QUARTERS)) return false;
  const courseX = clamp<f32>(x + ahead * tanks.headX[slot], 0, <f32>(ground.columns * ground.cellSize));
  const courseY = clamp<f32>(y + ahead * tanks.headY[slot], 0, <f32>(ground.rows * ground.cellSize));
  if (ground.hasObstacles && !canDrive(battle, slot, courseX, courseY)) return false;
  steerFor(battle, slot, courseX, courseY, Plan.final);
  return true;
}

/** For some errands in `left`. Each has its own stretch of `path`. */
function followRoutes(battle: Battle, first: i32, count: i32, scratch: ThreadScratch): void {
  const errands = scratch.routes.errands;
  const traces = scratch.routes.traces;
  let open = 0;
  for (let row = 0; row < count; row++) {
    const errand = errands.left[first + row];
    const slot = errands.slot[errand];
    const cell = packCell(columnAt(battle.ground, battle.tanks.x[slot]), rowAt(battle.ground, battle.tanks.y[slot]));
    const traced = trace(battle, slot, errands.route[errand], cell, row * PATH_CELLS, scratch);
    traces.slot[row] = slot;
    traces.cells[row] = traced;
    // The next cell will always do.
    traces.good[row] = min(abs(traced) - 1, 1);
    traces.bad[row] = abs(traced);
    traces.open[open] = row;
    open += <i32>(abs(traced) > 2);
  }
  for (let isFirst = true; open > 0; isFirst = false) open = bisect(battle, open, isFirst, scratch);
  for (let row = 0; row < count; row++) steerAlong(battle, errands.left[first + row], row, scratch);
}

/**
 * One round of the search for the farthest traced cell that each tank can drive to, which tries the last cell first. It
 * keeps in `open` the rows that need another, and gives their number. Against four tanks that go through all rounds
 * together, that takes 3% off a tick of armies among walls.
 */
function bisect(battle: Battle, count: i32, isFirst: bool, scratch: ThreadScratch): i32 {
  const traces = scratch.routes.traces;
  let open = 0;
  padList(traces.open, count);
  for (let index = 0; index < count; index += 4) {
    const rows = traces.open.lanes(index);
    let good = traces.good.gather(rows);
    let bad = traces.bad.gather(rows);
    const tried = isFirst ? i32x4.sub(bad, splatInts(1)) : i32x4.shr_s(i32x4.add(good, bad), 1);
    const cells = scratch.routes.path.at.gather(i32x4.add(i32x4.mul(rows, splatInts(PATH_CELLS)), tried));
    const x = middlesOf(battle.ground, packedColumns(cells));
    const y = middlesOf(battle.ground, packedRows(cells));
    const isDrivable = inline.always(drivableLanes(battle, traces.slot.gather(rows), x, y, splatInts(-1)));
    good = choose(isDrivable, tried, good);
    bad = choose(isDrivable, bad, tried);
    traces.good.scatter(rows, good);
    traces.bad.scatter(rows, bad);
    const isOpen = and(i32x4.gt_s(i32x4.sub(bad, good), splatInts(1)), firstLanes(count - index));
    open = inline.always(listValues(traces.open, open, rows, isOpen));
  }
  return open;
}

function steerAlong(battle: Battle, errand: i32, lane: i32, scratch: ThreadScratch): void {
  const ground = battle.ground;
  const errands = scratch.routes.errands;
  const slot = errands.slot[errand];
  const traced = scratch.routes.traces.cells[lane];
  if (traced === 0) {
    battle.tanks.plan[slot] = Plan.waiting;
    return;
  }
  const goalX = errands.goalX[errand];
  const goalY = errands.goalY[errand];
  const path = scratch.routes.path.at;
  const start = lane * PATH_CELLS;
  const last = abs(traced) - 1;
  const farthest = scratch.routes.traces.good[lane];
  const x = middleOf(ground, packedColumn(path[start + farthest]));
  const y = middleOf(ground, packedRow(path[start + farthest]));
  if (traced < 0 && farthest === last) {
    // In the last cell it goes as near to the goal as its hull allows.
    const room: f32 = 0.5 * <f32>ground.cellSize - battle.tanks.radius[slot];
    steerFor(battle, slot, clamp<f32>(goalX, x - room, x + room), clamp<f32>(goalY, y - room, y + room), Plan.final);
  } else if (last > 0) steerWide(battle, slot, x, y, path[start + min(farthest + 2, last)]);
  // It stands on a ruin that routes do not know of yet.
  else steerFor(battle, slot, goalX, goalY, Plan.passing);
}

/** Steers past a point of the route by the tank's berth: outside the bend that follows, or else off the wall. */
function steerWide(battle: Battle, slot: i32, x: f32, y: f32, onward: i32): void {
  const tanks = battle.tanks;
  const ground = battle.ground;
  const dx = x - tanks.x[slot];
  const dy = y - tanks.y[slot];
  const size = <f32>ground.cellSize;
  // Any wider, and it would drive across its own convoy, or against it.
  const widest = lesser(lesser(tanks.berth[slot], WIDEST_BERTH * tanks.radius[slot]), lengthOf(dx, dy));
  steerFor(battle, slot, x, y, Plan.passing);
  if (widest < 0.5 * size) return;
  const around = <u32>ground.around.at[cellAt(ground, x, y)];
  const bend = dx * (middleOf(ground, packedRow(onward)) - y) - dy * (middleOf(ground, packedColumn(onward)) - x);
  const side = bend !== 0 ? -bend : dx * awayY(around) - dy * awayX(around);
  const perLength = copysign<f32>(1, side) / (lengthOf(dx, dy) + <f32>1e-6);
  for (let berth = widest; berth >= 0.5 * size; berth *= 0.5) {
    const wideX = clamp<f32>(x - dy * perLength * berth, 0, <f32>ground.columns * size);
    const wideY = clamp<f32>(y + dx * perLength * berth, 0, <f32>ground.rows * size);
    const isOnRoute = keepsClear(ground, ground.solid.at, x, y, wideX, wideY, CLEARANCE * tanks.radius[slot]);
    if (!isOnRoute || !canDrive(battle, slot, wideX, wideY)) continue;
    steerFor(battle, slot, wideX, wideY, Plan.passing);
    return;
  }
}

export function canDrive(battle: Battle, slot: i32, toX: f32, toY: f32): bool {
  const tanks = battle.tanks;
  const ground = battle.ground;
  return keepsClear(ground, ground.solid.at, tanks.x[slot], tanks.y[slot], toX, toY, CLEARANCE * tanks.radius[slot]);
}

/** The same for the lanes of `isAsked`. */
function drivableLanes(battle: Battle, slots: v128, toX: v128, toY: v128, isAsked: v128): v128 {
  const tanks = battle.tanks;
  const ground = battle.ground;
  if (!any(isAsked)) return isAsked;
  const margin = mul(splat(CLEARANCE), tanks.radius.gather(slots));
  return clearLanes(ground, ground.solid.at, tanks.x.gather(slots), tanks.y.gather(slots), toX, toY, margin, isAsked);
}

export function steerFor(battle: Battle, slot: i32, x: f32, y: f32, kind: u8): void {
  battle.tanks.steerX[slot] = x;
  battle.tanks.steerY[slot] = y;
  battle.tanks.plan[slot] = kind;
}
