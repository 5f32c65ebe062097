// Whether one tank sees another, past walls and hulls.
import { listValues } from "../core/lists";
import { Column } from "../core/table";
import { VALIDATES } from "../core/validation";
import { Battle, TankState, ThreadScratch } from "../generated/layout";
import { and, andNot, biasedWholeParts, choose, counting, equalInts, mul, or, splat, splatInts } from "../math/lanes";
import { hullBetween } from "./hulls";
import { occluderOf } from "./occluders";
import { cullClearRays, SQUARES, WIDE } from "./ray-batch";
import { CLEAR, findBlocker } from "./rays";
import { isClear } from "./validate-searches";

/** Whether no wall, nor any hull if those count, is between two tanks. */
export function isVisible(battle: Battle, slot: i32, other: i32, scratch: ThreadScratch): bool {
  const tanks = battle.tanks;
  const isOpen =
    tanks.areInTheOpen ||
    findBlocker(battle.ground, tanks.x[slot], tanks.y[slot], tanks.x[other], tanks.y[other], false) === CLEAR;
  return isOpen && isPastHulls(battle, slot, other, scratch);
}

/** For sight: the first tank remembers a wall that is in the way. */
export function isPastWalls(battle: Battle, slot: i32, other: i32): bool {
  const tanks = battle.tanks;
  if (tanks.areInTheOpen) return true;
  const x = tanks.x[slot];
  const y = tanks.y[slot];
  const toX = tanks.x[other];
  const toY = tanks.y[other];
  const blocker = findBlocker(battle.ground, x, y, toX, toY, false);
  if (blocker === CLEAR) return true;
  tanks.olderOccluder[slot] = tanks.occluder[slot];
  tanks.occluder[slot] = occluderOf(battle.ground, blocker, toX - x, toY - y);
  return false;
}

export function isPastHulls(battle: Battle, slot: i32, other: i32, scratch: ThreadScratch): bool {
  const tanks = battle.tanks;
  return (
    !battle.types.blockedByTanks[tanks.type[slot]] ||
    !hullBetween(battle, scratch, slot, other, tanks.x[other], tanks.y[other])
  );
}

/** Writes to the ray batch where each tank's other one is, and asks for a ray where there is one and it lives. */
export function locateOthers(
  battle: Battle,
  others: Column<i32>,
  first: i32,
  from: i32,
  to: i32,
  scratch: ThreadScratch,
): void {
  const xs = battle.tanks.x;
  const ys = battle.tanks.y;
  const states = battle.tanks.state;
  const toXs = scratch.rays.toX;
  const toYs = scratch.rays.toY;
  const askeds = scratch.rays.isOpen;
  const anyDied = battle.casualties.count > 0;
  for (let lane = from; lane < to; lane += 4) {
    const named = others.lanes(first + lane);
    const other = i32x4.max_s(named, splatInts(0));
    toXs.setLanes(lane, xs.gather(other));
    toYs.setLanes(lane, ys.gather(other));
    let asked = i32x4.eq(named, other);
    if (anyDied) asked = andNot(asked, equalInts(states.gather(other), TankState.dead));
    askeds.setLanes(lane, asked);
  }
}

/** A cached ray has the last bits of its first square's column and row, and below them a byte each for the offset to its second. */
const PLACE_BITS = 7;
const PLACE_MASK = (1 << PLACE_BITS) - 1;
/** Its top bits say that the whole way between the squares is clear, or that it passes close to a wall. */
const ALL_CLEAR = 1 << 30;
const GRAZING = 1 << 31;

/**
 * Leaves `isOpen` set only where the other tank is visible. Each tank caches the two squares that its last ray
 * joined. If every ray between those is clear, none need be cast until an end has left its square. Without that
 * the melee takes 18% longer.
 */
export function keepVisible(
  battle: Battle,
  others: Column<i32>,
  cachedRays: Column<i32>,
  first: i32,
  from: i32,
  to: i32,
  scratch: ThreadScratch,
): void {
  const tanks = battle.tanks;
  // A cached ray holds only if it is checked on every tick.
  if (tanks.areInTheOpen) for (let lane = from; lane < to; lane += 4) cachedRays.setLanes(first + lane, splatInts(0));
  const cast = tanks.areInTheOpen ? 0 : listRays(battle, cachedRays, first, from, to, scratch);
  const kept = cullClearRays(battle.ground, tanks.x, tanks.y, first, cast, scratch.rays);
  for (let index = 0; index < kept; index++) {
    const slot = first + (scratch.rays.queue[index] & (WIDE - 1));
    cachedRays[slot] = (cachedRays[slot] & ~ALL_CLEAR) | GRAZING;
    if (!isPastWalls(battle, slot, others[slot])) scratch.rays.isOpen[slot - first] = 0;
  }
  scratch.counters.rays += cast;
  for (let slot = first + from; VALIDATES && slot < first + to; slot++) {
    const other = others[slot];
    if (scratch.rays.isOpen[slot - first])
      assert(isClear(battle, tanks.x[slot], tanks.y[slot], tanks.x[other], tanks.y[other]));
  }
  if (!battle.types.anyBlockedByTanks) return;
  for (let lane = from; lane < to; lane++) {
    if (scratch.rays.isOpen[lane] && !isPastHulls(battle, first + lane, others[first + lane], scratch))
      scratch.rays.isOpen[lane] = 0;
  }
}

/** With a bias, which leaves the last bits and all differences as they are. */
function squareOf(value: v128, perSquare: v128): v128 {
  return biasedWholeParts(mul(value, perSquare));
}

/** The few bits of a cached ray are enough: only a short one can be all clear, and each is checked or dropped on every tick. */
function listRays(
  battle: Battle,
  cachedRays: Column<i32>,
  first: i32,
  from: i32,
  to: i32,
  scratch: ThreadScratch,
): i32 {
  const tanks = battle.tanks;
  const perSquare = splat(battle.ground.perCell * SQUARES);
  let listed = 0;
  for (let lane = from; lane < to; lane += 4) {
    const asked = scratch.rays.isOpen.lanes(lane);
    const column = squareOf(tanks.x.lanes(first + lane), perSquare);
    const row = squareOf(tanks.y.lanes(first + lane), perSquare);
    const across = i32x4.sub(squareOf(scratch.rays.toX.lanes(lane), perSquare), column);
    const down = i32x4.sub(squareOf(scratch.rays.toY.lanes(lane), perSquare), row);
    const start = or(and(column, splatInts(PLACE_MASK)), i32x4.shl(and(row, splatInts(PLACE_MASK)), PLACE_BITS));
    const squares = or(i32x4.shl(start, 16), asBytes(across, down));
    const cached = cachedRays.lanes(first + lane);
    const isAllClear = i32x4.eq(cached, or(squares, splatInts(ALL_CLEAR)));
    const isGrazing = i32x4.eq(cached, or(squares, splatInts(GRAZING)));
    cachedRays.setLanes(first + lane, and(choose(isGrazing, cached, or(squares, splatInts(ALL_CLEAR))), asked));
    const entries = i32x4.add(counting(lane), andNot(splatInts(WIDE), isGrazing));
    listed = inline.always(listValues(scratch.rays.queue, listed, entries, andNot(asked, isAllClear)));
  }
  return listed;
}

/** In the lower half of each lane. Offsets too long to be all clear all come out as the least or the greatest. */
function asBytes(across: v128, down: v128): v128 {
  const halves = i16x8.narrow_i32x4_s(across, down);
  const bytes = i8x16.narrow_i16x8_s(halves, halves);
  return i8x16.swizzle(bytes, i8x16(0, 4, -1, -1, 1, 5, -1, -1, 2, 6, -1, -1, 3, 7, -1, -1));
}
