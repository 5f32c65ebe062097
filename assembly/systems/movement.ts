// Turns and moves hulls, and swings barrels, four tanks at a time.

import { listLanes, padList } from "../core/lists";
import { blockEnd } from "../core/parallel";
import { Aim, Battle, BLOCK, Movement, TankState, ThreadScratch } from "../generated/layout";
import { bearings, cosines, sines, wrap } from "../math/angles";
import {
  add,
  and,
  andNot,
  any,
  atMost,
  below,
  choose,
  clamp,
  div,
  equalInts,
  magnitude,
  max,
  min,
  mul,
  negate,
  or,
  reduceMax,
  root,
  signOf,
  splat,
  splatInts,
  squared,
  sub,
} from "../math/lanes";
import { aroundsOf, columnsAt, rowsAt, Side } from "../spatial/cells";
import { CELL_EPSILON } from "../spatial/strips";
import { slide } from "../spatial/walls";

export function move(battle: Battle, block: i32, scratch: ThreadScratch): void {
  const movement = scratch.movement;
  const first = block * BLOCK;
  const end = blockEnd(block, battle.tanks.active);
  turnHulls(battle, first, end);
  const nearWalls = enterOpenCells(battle, first, driveHulls(battle, first, end, movement), movement);
  if (nearWalls > 0) slideAlongWalls(battle, first, nearWalls, movement);
  noteLongestStep(battle, first, end, movement);
  findBarrelErrors(battle, first, end, movement);
  swingBarrels(battle, first, end, movement);
}

function limit(value: v128, size: v128): v128 {
  return clamp(value, negate(size), size);
}

function turnHulls(battle: Battle, first: i32, end: i32): void {
  const tanks = battle.tanks;
  const turns = tanks.turn;
  const types = tanks.type;
  const headings = tanks.heading;
  const headXs = tanks.headX;
  const headYs = tanks.headY;
  const turnSteps = battle.types.turnStep;
  for (let slot = first; slot < end; slot += 4) {
    const wanted = turns.lanes(slot);
    if (!any(wanted)) continue;
    const before = headings.lanes(slot);
    // Lanes that do not turn keep their very bits, whoever shares their vector.
    const heading = choose(
      equalInts(wanted, 0),
      before,
      wrap(add(before, limit(wanted, turnSteps.lookUp(types.lanes(slot))))),
    );
    const headX = inline.always(cosines(heading));
    const headY = inline.always(sines(heading));
    headings.setLanes(slot, heading);
    headXs.setLanes(slot, headX);
    headYs.setLanes(slot, headY);
  }
}

/** Adding 0 turns -0 into 0: the sign of a zero push depends on which tanks share a vector. */
function stepAlong(head: v128, drive: v128, push: v128, cellSize: v128): v128 {
  return limit(add(add(mul(head, drive), push), splat(0)), cellSize);
}

/** The neighbours along one axis that are out of reach of a hull which is that far across its cell. */
function sidesBeyond(across: v128, reach: v128, low: u32, high: u32): v128 {
  return or(and(below(reach, across), splatInts(low)), and(below(add(across, reach), splat(1)), splatInts(high)));
}

/** Moves every hull as if there were no walls, and lists those that may have met one. */
function driveHulls(battle: Battle, first: i32, end: i32, movement: Movement): i32 {
  const tanks = battle.tanks;
  const ground = battle.ground;
  const cellSize = splat(<f32>ground.cellSize);
  const perCell = splat(ground.perCell);
  let listed = 0;
  for (let slot = first; slot < end; slot += 4) {
    const isDead = equalInts(tanks.state.lanes(slot), TankState.dead);
    const drive = tanks.drive.lanes(slot);
    const stepX = andNot(stepAlong(tanks.headX.lanes(slot), drive, tanks.pushX.lanes(slot), cellSize), isDead);
    const stepY = andNot(stepAlong(tanks.headY.lanes(slot), drive, tanks.pushY.lanes(slot), cellSize), isDead);
    const x = tanks.x.lanes(slot);
    const y = tanks.y.lanes(slot);
    const owedX = add(stepX, tanks.carryX.lanes(slot));
    const owedY = add(stepY, tanks.carryY.lanes(slot));
    const toX = add(x, owedX);
    const toY = add(y, owedY);
    tanks.x.setLanes(slot, toX);
    tanks.y.setLanes(slot, toY);
    tanks.carryX.setLanes(slot, sub(owedX, sub(toX, x)));
    tanks.carryY.setLanes(slot, sub(owedY, sub(toY, y)));
    tanks.vx.setLanes(slot, mul(stepX, splat(battle.tickRate)));
    tanks.vy.setLanes(slot, mul(stepY, splat(battle.tickRate)));
    movement.fromX.setLanes(slot - first, x);
    movement.fromY.setLanes(slot - first, y);

    // A hull that keeps to its cell can have met only the neighbours that it now reaches into.
    const column = f32x4.floor(mul(x, perCell));
    const row = f32x4.floor(mul(y, perCell));
    const acrossX = sub(mul(toX, perCell), column);
    const acrossY = sub(mul(toY, perCell), row);
    const keepsCell = and(atMost(splat(0), min(acrossX, acrossY)), below(max(acrossX, acrossY), splat(1)));
    const reach = add(mul(tanks.radius.lanes(slot), perCell), splat(CELL_EPSILON));
    const unreached = or(
      sidesBeyond(acrossX, reach, Side.lefts, Side.rights),
      sidesBeyond(acrossY, reach, Side.ups, Side.downs),
    );
    const isFree = and(keepsCell, equalInts(andNot(tanks.around.lanes(slot), unreached), 0));
    const mayTouch = v128.not(or(isFree, isDead));
    listed = inline.always(listLanes(movement.nearWalls, listed, slot - first, mayTouch));
  }
  return listed;
}

/**
 * Of that many tanks in `nearWalls`, drops those that have only gone from one cell with no blocked neighbour to another,
 * and gives the number left. In this short loop the misses of the map overlap, which halves the cost of sliding.
 */
function enterOpenCells(battle: Battle, first: i32, count: i32, movement: Movement): i32 {
  const tanks = battle.tanks;
  const ground = battle.ground;
  const listed = movement.nearWalls;
  // Rounding can carry a longer step past the next cell.
  const longest = splat((1 - CELL_EPSILON) * <f32>ground.cellSize);
  let kept = 0;
  padList(listed, count);
  for (let index = 0; index < count; index += 4) {
    const lanes = listed.lanes(index);
    const slots = i32x4.add(lanes, splatInts(first));
    const x = tanks.x.gather(slots);
    const y = tanks.y.gather(slots);
    const step = max(magnitude(sub(x, movement.fromX.gather(lanes))), magnitude(sub(y, movement.fromY.gather(lanes))));
    const entered = inline.always(aroundsOf(ground, columnsAt(ground, x), rowsAt(ground, y)));
    movement.mayTouch.setLanes(index, or(or(entered, tanks.around.gather(slots)), below(longest, step)));
  }
  for (let index = 0; index < count; index++) {
    listed[kept] = listed[index];
    kept += <i32>(movement.mayTouch[index] !== 0);
  }
  return kept;
}

/** For that many tanks in `nearWalls`. */
function slideAlongWalls(battle: Battle, first: i32, count: i32, movement: Movement): void {
  const tanks = battle.tanks;
  const ground = battle.ground;
  const listed = movement.nearWalls;
  const ends = movement.slide;
  padList(listed, count);
  for (let index = 0; index < count; index += 4) {
    const slots = i32x4.add(listed.lanes(index), splatInts(first));
    const fromX = movement.fromX.gather(listed.lanes(index));
    const fromY = movement.fromY.gather(listed.lanes(index));
    const toX = tanks.x.gather(slots);
    const toY = tanks.y.gather(slots);
    inline.always(slide(ground, fromX, fromY, toX, toY, tanks.radius.gather(slots), ends));
    const x = ends.x.lanes(0);
    const y = ends.y.lanes(0);
    const isFreeX = f32x4.eq(x, toX);
    const isFreeY = f32x4.eq(y, toY);
    tanks.around.scatter(slots, inline.always(aroundsOf(ground, columnsAt(ground, x), rowsAt(ground, y))));
    tanks.x.scatter(slots, x);
    tanks.y.scatter(slots, y);
    tanks.carryX.scatter(slots, and(tanks.carryX.gather(slots), isFreeX));
    tanks.carryY.scatter(slots, and(tanks.carryY.gather(slots), isFreeY));
    tanks.vx.scatter(slots, choose(isFreeX, tanks.vx.gather(slots), mul(sub(x, fromX), splat(battle.tickRate))));
    tanks.vy.scatter(slots, choose(isFreeY, tanks.vy.gather(slots), mul(sub(y, fromY), splat(battle.tickRate))));
  }
}

function noteLongestStep(battle: Battle, first: i32, end: i32, movement: Movement): void {
  const tanks = battle.tanks;
  let longest = splat(0);
  for (let slot = first; slot < end; slot += 4) {
    const stepX = sub(tanks.x.lanes(slot), movement.fromX.lanes(slot - first));
    const stepY = sub(tanks.y.lanes(slot), movement.fromY.lanes(slot - first));
    longest = max(longest, squared(stepX, stepY));
  }
  movement.maxStep = max<f32>(movement.maxStep, sqrt<f32>(reduceMax(longest)));
}

/**
 * The greatest speed from which a motor that sheds `force` a tick stops within `distance`, this tick's move included.
 * After this tick it brakes for `ticks` more, the most that fit: distance ≥ force × ticks × (ticks + 1) / 2.
 */
function stoppingSpeed(distance: v128, force: v128): v128 {
  const ticks = f32x4.floor(sub(root(add(div(add(distance, distance), force), splat(0.25))), splat(0.5)));
  return add(div(distance, add(ticks, splat(1))), mul(mul(force, ticks), splat(0.5)));
}

/** How far each barrel is from where it should point. */
function findBarrelErrors(battle: Battle, first: i32, end: i32, movement: Movement): void {
  const tanks = battle.tanks;
  const aims = tanks.aim;
  const aimXs = tanks.aimX;
  const aimYs = tanks.aimY;
  const xs = tanks.x;
  const ys = tanks.y;
  const headings = tanks.heading;
  const barrels = tanks.barrel;
  const errors = movement.barrelError;
  for (let slot = first; slot < end; slot += 4) {
    const followsHull = equalInts(aims.lanes(slot), Aim.hull);
    let wanted = headings.lanes(slot);
    if (!i32x4.all_true(followsHull)) {
      const bearing = inline.always(
        bearings(sub(aimXs.lanes(slot), xs.lanes(slot)), sub(aimYs.lanes(slot), ys.lanes(slot))),
      );
      wanted = choose(followsHull, wanted, bearing);
    }
    errors.setLanes(slot - first, wrap(sub(wanted, barrels.lanes(slot))));
  }
}

function swingBarrels(battle: Battle, first: i32, end: i32, movement: Movement): void {
  const tanks = battle.tanks;
  const types = tanks.type;
  const states = tanks.state;
  const barrels = tanks.barrel;
  const spins = tanks.spin;
  const forces = battle.types.barrelForce;
  const steps = battle.types.barrelStep;
  const errors = movement.barrelError;
  for (let slot = first; slot < end; slot += 4) {
    const error = errors.lanes(slot - first);
    const force = forces.lookUp(types.lanes(slot));
    const step = steps.lookUp(types.lanes(slot));
    const speed = min(stoppingSpeed(magnitude(error), force), step);
    const before = spins.lanes(slot);
    const barrel = barrels.lanes(slot);
    const isDead = equalInts(states.lanes(slot), TankState.dead);
    const spin = andNot(clamp(v128.or(speed, signOf(error)), sub(before, force), add(before, force)), isDead);
    spins.setLanes(slot, spin);
    const swung = choose(equalInts(step, 0), tanks.heading.lanes(slot), wrap(add(barrel, spin)));
    barrels.setLanes(slot, choose(isDead, barrel, swung));
  }
}
