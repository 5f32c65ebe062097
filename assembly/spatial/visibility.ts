import { listValues } from "../core/lists";
import { Column } from "../core/table";
import { Battle, Desk, TankState } from "../generated/layout";
import { all, allInts, both, choose, counting, either, equalInts, mul, unless } from "../math/lanes";
import { hullBetween } from "./hulls";
import { keepDoubts, SQUARES, WIDE } from "./ray-batch";
import { CLEAR, findBlocker } from "./rays";
import { shadeOf } from "./shade";

/** Whether no wall, nor any hull if those count, is between two tanks. */
export function isVisible(battle: Battle, slot: i32, other: i32, desk: Desk): bool {
  return isPastWalls(battle, slot, other) && isPastHulls(battle, slot, other, desk);
}

/** The first tank remembers a wall that is in the way. */
function isPastWalls(battle: Battle, slot: i32, other: i32): bool {
  const tanks = battle.tanks;
  const x = tanks.x[slot];
  const y = tanks.y[slot];
  const toX = tanks.x[other];
  const toY = tanks.y[other];
  const blocker = findBlocker(battle.ground, x, y, toX, toY, false);
  if (blocker === CLEAR) return true;
  tanks.olderShade[slot] = tanks.shade[slot];
  tanks.shade[slot] = shadeOf(battle.ground, blocker, toX - x, toY - y);
  return false;
}

function isPastHulls(battle: Battle, slot: i32, other: i32, desk: Desk): bool {
  const tanks = battle.tanks;
  return (
    !battle.types.blockedByTanks[tanks.type[slot]] ||
    !hullBetween(battle, desk, slot, other, tanks.x[other], tanks.y[other])
  );
}

/** Writes to the desk where each tank's other one is, and asks for a ray where there is one and it lives. */
export function locateOthers(battle: Battle, others: Column<i32>, first: i32, from: i32, to: i32, desk: Desk): void {
  const xs = battle.tanks.x;
  const ys = battle.tanks.y;
  const states = battle.tanks.state;
  const toXs = desk.toX;
  const toYs = desk.toY;
  const askeds = desk.asked;
  for (let lane = from; lane < to; lane += 4) {
    const named = others.lanes(first + lane);
    const other = i32x4.max_s(named, allInts(0));
    toXs.setLanes(lane, xs.gather(other));
    toYs.setLanes(lane, ys.gather(other));
    askeds.setLanes(lane, unless(i32x4.eq(named, other), equalInts(states.gather(other), TankState.dead)));
  }
}

/** The bits of a memo above its two squares: the whole way between them is clear, or it passes close to a wall. */
const ROOMY = 1 << 30;
const NARROW = 1 << 31;

/**
 * Leaves `asked` set only where the other tank is visible. Each tank keeps a memo of the two squares that its last ray
 * joined. If every ray between those is clear, none need be cast until an end has left its square.
 */
export function keepVisible(
  battle: Battle,
  others: Column<i32>,
  memos: Column<i32>,
  first: i32,
  from: i32,
  to: i32,
  desk: Desk,
): void {
  const tanks = battle.tanks;
  const cast = listRays(battle, memos, first, from, to, desk);
  const doubts = keepDoubts(battle.ground, tanks.x, tanks.y, first, cast, desk);
  for (let index = 0; index < doubts; index++) {
    const slot = first + (desk.leads[index] & (WIDE - 1));
    memos[slot] = (memos[slot] & ~ROOMY) | NARROW;
    if (!isPastWalls(battle, slot, others[slot])) desk.asked[slot - first] = 0;
  }
  desk.rays += cast;
  if (!battle.types.anyBlockedByTanks) return;
  for (let lane = from; lane < to; lane++) {
    if (desk.asked[lane] && !isPastHulls(battle, first + lane, others[first + lane], desk)) desk.asked[lane] = 0;
  }
}

function squareOf(value: v128, perCell: v128): v128 {
  return i32x4.trunc_sat_f32x4_s(mul(mul(value, perCell), all(SQUARES)));
}

/**
 * A memo holds the low 7 bits of the column and row of the tank's square, and the offset to the other's in 8 each. That tells all
 * rays apart that can be roomy: those are short, and a memo is checked or dropped on every tick, as the tank moves.
 */
function listRays(battle: Battle, memos: Column<i32>, first: i32, from: i32, to: i32, desk: Desk): i32 {
  const tanks = battle.tanks;
  const perCell = all(battle.ground.perCell);
  let listed = 0;
  for (let lane = from; lane < to; lane += 4) {
    const asked = desk.asked.lanes(lane);
    const column = squareOf(tanks.x.lanes(first + lane), perCell);
    const row = squareOf(tanks.y.lanes(first + lane), perCell);
    const across = i32x4.sub(squareOf(desk.toX.lanes(lane), perCell), column);
    const down = i32x4.sub(squareOf(desk.toY.lanes(lane), perCell), row);
    const start = either(both(column, allInts(127)), i32x4.shl(both(row, allInts(127)), 7));
    const span = either(i32x4.shl(asByte(across), 14), i32x4.shl(asByte(down), 22));
    const squares = either(start, span);
    const memo = memos.lanes(first + lane);
    const isRoomy = i32x4.eq(memo, either(squares, allInts(ROOMY)));
    const isNarrow = i32x4.eq(memo, either(squares, allInts(NARROW)));
    memos.setLanes(first + lane, both(choose(isNarrow, memo, either(squares, allInts(ROOMY))), asked));
    const entries = i32x4.add(counting(lane), unless(allInts(WIDE), isNarrow));
    listed = inline.always(listValues(desk.leads, listed, entries, unless(asked, isRoomy)));
  }
  return listed;
}

/** Offsets too long to be roomy all come out as 0 or 255. */
function asByte(offset: v128): v128 {
  return i32x4.min_s(i32x4.max_s(i32x4.add(offset, allInts(128)), allInts(0)), allInts(255));
}
