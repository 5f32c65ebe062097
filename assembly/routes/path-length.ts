// The exact shortest route between two cells, by jump point search: A* that leaps over open ground, and stops only where
// a route may have to turn (jumps.ts). Steps are counted, not summed, so the result is rounded once.
import { scratchOf } from "../core/enter";
import { Battle, Ground, PathSearch } from "../generated/layout";
import { sideX, sideY } from "../spatial/cells";
import { empty, offer, takeLeast } from "./heap";
import { equipForJumps, jumpFrom, sideAt, turnsTo } from "./jumps";

function lengthOf(straight: i32, diagonal: i32): f64 {
  return <f64>straight + Math.SQRT2 * <f64>diagonal;
}

/** In cells, between two open cells that are connected. */
export function pathLength(battle: Battle, start: i32, goal: i32): f64 {
  const ground = battle.ground;
  const search = scratchOf(battle, 0).routes.paths;
  equipForJumps(ground);
  search.resize(ground.cells.count);
  search.heap.reserve(ground.cells.count);
  search.round++;
  search.goalColumn = goal % ground.columns;
  search.goalRow = goal / ground.columns;
  reach(ground, search, start % ground.columns, start / ground.columns, 0, 0, 0, 0);
  for (let cell = takeLeast(search.heap); cell !== goal; cell = takeLeast(search.heap)) leapOn(ground, search, cell);
  empty(search.heap);
  return lengthOf(search.straight[goal], search.diagonal[goal]);
}

/** From the start every way; from a turning point straight on, and round each corner that it has passed. */
function leapOn(ground: Ground, search: PathSearch, cell: i32): void {
  const stepX = <i32>search.stepX[cell];
  const stepY = <i32>search.stepY[cell];
  if ((stepX | stepY) === 0) {
    for (let side = 0; side < 8; side++) leap(ground, search, cell, sideX(side), sideY(side));
    return;
  }
  leap(ground, search, cell, stepX, stepY);
  for (let hand = -1; hand <= 1; hand += 2) {
    if (!turnsTo(ground.around.at[cell], stepX, stepY, hand)) continue;
    leap(ground, search, cell, hand * abs(stepY), hand * abs(stepX));
    leap(ground, search, cell, stepX + hand * abs(stepY), stepY + hand * abs(stepX));
  }
}

/** A diagonal goes on until it would cut a corner, and jumps along both axes from each of its cells. */
function leap(ground: Ground, search: PathSearch, cell: i32, stepX: i32, stepY: i32): void {
  let column = cell % ground.columns;
  let row = cell / ground.columns;
  const straight = search.straight[cell];
  let diagonal = search.diagonal[cell];
  if (stepX * stepY === 0) {
    jump(ground, search, column, row, stepX, stepY, straight, diagonal);
    return;
  }
  const inTheWay = sideAt(stepX, 0) | sideAt(0, stepY) | sideAt(stepX, stepY);
  while (!(ground.around.at[row * ground.columns + column] & inTheWay)) {
    column += stepX;
    row += stepY;
    diagonal++;
    jump(ground, search, column, row, stepX, 0, straight, diagonal);
    jump(ground, search, column, row, 0, stepY, straight, diagonal);
  }
}

/** Straight to the next turning point, or to the goal if that comes first. */
function jump(
  ground: Ground,
  search: PathSearch,
  column: i32,
  row: i32,
  stepX: i32,
  stepY: i32,
  straight: i32,
  diagonal: i32,
): void {
  let steps = inline.always(jumpFrom(ground, column, row, stepX, stepY));
  const toGoal = (search.goalColumn - column) * stepX + (search.goalRow - row) * stepY;
  const isInLine = stepX === 0 ? column === search.goalColumn : row === search.goalRow;
  if (isInLine && <u32>toGoal <= <u32>abs(steps)) steps = toGoal;
  else if (steps <= 0) return;
  reach(ground, search, column + steps * stepX, row + steps * stepY, stepX, stepY, straight + steps, diagonal);
}

function reach(
  ground: Ground,
  search: PathSearch,
  column: i32,
  row: i32,
  stepX: i32,
  stepY: i32,
  straight: i32,
  diagonal: i32,
): void {
  const cell = row * ground.columns + column;
  const isKnown = search.reachedIn[cell] === search.round;
  if (isKnown && lengthOf(search.straight[cell], search.diagonal[cell]) <= lengthOf(straight, diagonal)) return;
  search.reachedIn[cell] = search.round;
  search.straight[cell] = straight;
  search.diagonal[cell] = diagonal;
  search.stepX[cell] = <i8>stepX;
  search.stepY[cell] = <i8>stepY;
  const across = abs(search.goalColumn - column);
  const down = abs(search.goalRow - row);
  offer(search.heap, cell, lengthOf(straight + abs(across - down), diagonal + min(across, down)));
}
