// The exact shortest route between two cells, by A*. Steps are counted, not summed, so the result is rounded once.
import { scratchOf } from "../core/enter";
import { Battle } from "../generated/layout";
import { Side, sideX, sideY, stopsTanks } from "../spatial/cells";
import { empty, offer, takeLeast } from "./heap";

function lengthOf(straight: i32, diagonal: i32): f64 {
  return <f64>straight + Math.SQRT2 * <f64>diagonal;
}

/** The neighbours that cannot be stepped to: the blocked ones, and the diagonals that would cut a corner. */
function barredSides(around: u32): u32 {
  let barred = around;
  if (around & Side.left) barred |= Side.upLeft | Side.downLeft;
  if (around & Side.right) barred |= Side.upRight | Side.downRight;
  if (around & Side.up) barred |= Side.upLeft | Side.upRight;
  if (around & Side.down) barred |= Side.downLeft | Side.downRight;
  return barred;
}

/** In cells, between two cells inside the map. */
export function pathLength(battle: Battle, fromColumn: i32, fromRow: i32, toColumn: i32, toRow: i32): f64 {
  const ground = battle.ground;
  if (stopsTanks(ground, fromColumn, fromRow) || stopsTanks(ground, toColumn, toRow)) return Infinity;
  const columns = ground.columns;
  const heap = scratchOf(battle, 0).routes.search.heap;
  const steps = scratchOf(battle, 0).routes.steps;
  heap.reserve(columns * ground.rows);
  steps.resize(columns * ground.rows);
  // A cell not yet reached has -1 straight steps.
  steps.straight.fillBytes(0xff, 0, steps.count);

  const start = fromRow * columns + fromColumn;
  const goal = toRow * columns + toColumn;
  steps.straight[start] = 0;
  steps.diagonal[start] = 0;
  offer(heap, start, 0);
  while (heap.count > 0) {
    const cell = takeLeast(heap);
    if (cell === goal) {
      empty(heap);
      return lengthOf(steps.straight[goal], steps.diagonal[goal]);
    }
    const row = cell / columns;
    const column = cell - row * columns;
    for (let sides = ~barredSides(ground.around.at[cell]) & 0xff; sides !== 0; sides &= sides - 1) {
      const dx = sideX(ctz(sides));
      const dy = sideY(ctz(sides));
      const next = cell + dy * columns + dx;
      const isDiagonal = dx & dy & 1;
      const straight = steps.straight[cell] + 1 - isDiagonal;
      const diagonal = steps.diagonal[cell] + isDiagonal;
      const known = steps.straight[next];
      if (known >= 0 && lengthOf(known, steps.diagonal[next]) <= lengthOf(straight, diagonal)) continue;
      steps.straight[next] = straight;
      steps.diagonal[next] = diagonal;
      const across = abs(toColumn - column - dx);
      const down = abs(toRow - row - dy);
      offer(heap, next, lengthOf(straight + abs(across - down), diagonal + min(across, down)));
    }
  }
  return Infinity;
}
