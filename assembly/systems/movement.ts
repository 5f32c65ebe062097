// Turns and moves hulls, and swings barrels, four tanks at a time.
import { blockEnd } from "../core/parallel";
import { Aim, Battle, BLOCK, Desk, TankState } from "../generated/layout";
import { bearings, cosines, sines, wrap } from "../math/angles";
import {
  add,
  all,
  allInts,
  any,
  below,
  bitsOf,
  choose,
  div,
  either,
  equalInts,
  indexOf,
  least,
  magnitude,
  most,
  mostLane,
  mul,
  negate,
  root,
  signOf,
  sub,
  unless,
  within,
} from "../math/lanes";
import { slide } from "../spatial/walls";

export function move(battle: Battle, block: i32, desk: Desk): void {
  const first = block * BLOCK;
  const end = blockEnd(block, battle.tanks.active);
  for (let slot = first; slot < end; slot += 4) turnHulls(battle, slot);
  const nearWalls = driveHulls(battle, first, end, desk);
  for (let index = 0; index < nearWalls; index++) slideAlongWalls(battle, first, desk.list[index], desk);
  noteLongestStep(battle, first, end, desk);
  for (let slot = first; slot < end; slot += 4) swingBarrels(battle, slot);
}

function limit(value: v128, size: v128): v128 {
  return within(value, negate(size), size);
}

function turnHulls(battle: Battle, slot: i32): void {
  const tanks = battle.tanks;
  const wanted = tanks.turn.lanes(slot);
  if (!any(wanted)) return;
  const turn = limit(wanted, battle.types.turnStep.gather(tanks.type.lanes(slot)));
  const heading = wrap(add(tanks.heading.lanes(slot), turn));

  // Lanes that do not turn keep their very bits, whoever shares their vector.
  const kept = choose(equalInts(wanted, 0), tanks.heading.lanes(slot), heading);
  tanks.heading.setLanes(slot, kept);
  tanks.headX.setLanes(slot, inline.always(cosines(kept)));
  tanks.headY.setLanes(slot, inline.always(sines(kept)));
}

/** Adding 0 turns -0 into 0: the sign of a zero push depends on which tanks share a vector. */
function stepAlong(head: v128, drive: v128, push: v128, cellSize: v128): v128 {
  return limit(add(add(mul(head, drive), push), all(0)), cellSize);
}

/** Moves every hull as if there were no walls, and lists those that may have met one. */
function driveHulls(battle: Battle, first: i32, end: i32, desk: Desk): i32 {
  const tanks = battle.tanks;
  const ground = battle.ground;
  const cellSize = all(<f32>ground.cellSize);
  const perCell = all(ground.perCell);
  let listed = 0;
  for (let slot = first; slot < end; slot += 4) {
    const isDead = equalInts(tanks.state.lanes(slot), TankState.dead);
    const drive = tanks.drive.lanes(slot);
    const stepX = unless(stepAlong(tanks.headX.lanes(slot), drive, tanks.pushX.lanes(slot), cellSize), isDead);
    const stepY = unless(stepAlong(tanks.headY.lanes(slot), drive, tanks.pushY.lanes(slot), cellSize), isDead);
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
    tanks.vx.setLanes(slot, mul(stepX, all(battle.tickRate)));
    tanks.vy.setLanes(slot, mul(stepY, all(battle.tickRate)));
    desk.wantX.setLanes(slot - first, x);
    desk.wantY.setLanes(slot - first, y);

    const column = indexOf(mul(x, perCell), allInts(ground.columns - 1));
    const row = indexOf(mul(y, perCell), allInts(ground.rows - 1));
    const around = ground.around.at.gather(i32x4.add(i32x4.mul(row, allInts(ground.columns)), column));
    const isFast = below(mul(cellSize, all(0.5)), most(magnitude(stepX), magnitude(stepY)));
    const near = bitsOf(unless(either(v128.not(equalInts(around, 0)), isFast), isDead));
    for (let lane = 0; lane < 4; lane++) {
      desk.list[listed] = slot - first + lane;
      listed += (near >> lane) & 1;
    }
  }
  return listed;
}

/** The desk holds where the tank came from. */
function slideAlongWalls(battle: Battle, first: i32, lane: i32, desk: Desk): void {
  const tanks = battle.tanks;
  const slot = first + lane;
  const fromX = desk.wantX[lane];
  const fromY = desk.wantY[lane];
  const end = slide(battle.ground, fromX, fromY, tanks.x[slot], tanks.y[slot], tanks.radius[slot]);
  const x = f32x4.extract_lane(end, 0);
  const y = f32x4.extract_lane(end, 1);
  if (x !== tanks.x[slot]) {
    tanks.x[slot] = x;
    tanks.carryX[slot] = 0;
    tanks.vx[slot] = (x - fromX) * battle.tickRate;
  }
  if (y !== tanks.y[slot]) {
    tanks.y[slot] = y;
    tanks.carryY[slot] = 0;
    tanks.vy[slot] = (y - fromY) * battle.tickRate;
  }
}

function noteLongestStep(battle: Battle, first: i32, end: i32, desk: Desk): void {
  const tanks = battle.tanks;
  let fastest = all(0);
  for (let slot = first; slot < end; slot += 4) {
    fastest = most(fastest, most(magnitude(tanks.vx.lanes(slot)), magnitude(tanks.vy.lanes(slot))));
  }
  desk.maxStep = max<f32>(desk.maxStep, mostLane(fastest) * battle.tickLength);
}

/**
 * The greatest speed from which a motor that sheds `force` a tick stops within `distance`, this tick's move included.
 * After this tick it brakes for `ticks` more, the most that fit: distance ≥ force × ticks × (ticks + 1) / 2.
 */
function stoppingSpeed(distance: v128, force: v128): v128 {
  const ticks = f32x4.floor(sub(root(add(div(add(distance, distance), force), all(0.25))), all(0.5)));
  return add(div(distance, add(ticks, all(1))), mul(mul(force, ticks), all(0.5)));
}

function swingBarrels(battle: Battle, slot: i32): void {
  const tanks = battle.tanks;
  const type = tanks.type.lanes(slot);
  const followsHull = equalInts(tanks.aim.lanes(slot), Aim.hull);
  let wanted = tanks.heading.lanes(slot);
  if (!i32x4.all_true(followsHull)) {
    const dx = sub(tanks.aimX.lanes(slot), tanks.x.lanes(slot));
    const dy = sub(tanks.aimY.lanes(slot), tanks.y.lanes(slot));
    wanted = choose(followsHull, wanted, inline.always(bearings(dx, dy)));
  }

  const barrel = tanks.barrel.lanes(slot);
  const error = wrap(sub(wanted, barrel));
  const force = battle.types.barrelForce.gather(type);
  const speed = least(stoppingSpeed(magnitude(error), force), battle.types.barrelStep.gather(type));
  const before = tanks.spin.lanes(slot);
  const isDead = equalInts(tanks.state.lanes(slot), TankState.dead);
  const spin = unless(within(v128.or(speed, signOf(error)), sub(before, force), add(before, force)), isDead);
  tanks.spin.setLanes(slot, spin);
  tanks.barrel.setLanes(slot, choose(isDead, barrel, wrap(add(barrel, spin))));
}
