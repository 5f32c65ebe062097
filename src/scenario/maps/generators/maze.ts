import { Cell } from "../../names.js";
import type { Random } from "../../random.js";
import type { Ground } from "../../setup.js";
import { fillCells } from "../grid.js";

/** Cells from one wall to the next, about. */
const PITCH = 8;
/** The chance that a room gets one more opening, so that armies have more than one way to each other. */
const LOOP_CHANCE = 0.25;

/** Rooms on a lattice, joined by a random depth-first walk. */
export function drawMaze(ground: Ground, random: Random): void {
  const across = Math.max(1, Math.round(ground.columns / PITCH));
  const down = Math.max(1, Math.round(ground.rows / PITCH));
  // The last room's wall falls just off the map, whose edge is a wall already.
  const columnOf = (x: number) => Math.floor((x * (ground.columns + 1)) / across);
  const rowOf = (y: number) => Math.floor((y * (ground.rows + 1)) / down);
  const join = (a: number, b: number) => {
    const [first, last] = [Math.min(a, b), Math.max(a, b)];
    const [left, right] = [columnOf(first % across), columnOf((last % across) + 1) - 2];
    const [top, bottom] = [rowOf(Math.floor(first / across)), rowOf(Math.floor(last / across) + 1) - 2];
    fillCells(ground, ground.cells, { left, right, top, bottom }, Cell.ground);
  };
  const neighbours = (room: number) =>
    [
      room % across > 0 ? room - 1 : -1,
      room % across < across - 1 ? room + 1 : -1,
      room - across,
      room + across,
    ].filter((other) => other >= 0 && other < across * down);

  ground.cells.fill(Cell.wall);
  join(0, 0);
  const visited = new Uint8Array(across * down);
  const trail = [0];
  for (let room = trail.pop(); room !== undefined; room = trail.pop()) {
    visited[room] = 1;
    const around = neighbours(room);
    const fresh = around.filter((other) => !visited[other]);
    const options = fresh.length > 0 ? fresh : random.chance(LOOP_CHANCE) ? around : [];
    const next = options[random.between(0, options.length - 1)];
    if (next === undefined) continue;
    join(room, next);
    if (fresh.length > 0) trail.push(room, next);
  }
}
