/** Opens the spots that a scenario needs, and cuts roads from those and from the groups' ground to the largest stretch. */

import { Cell } from "../../names.js";
import type { Ground } from "../../setup.js";
import { type Footprint, fillCells } from "../grid.js";
import type { Sites } from "./sites.js";

/** Cells to each side of a road's middle: wide enough for a crowd. */
const ROAD_MARGIN = 2;
/** A mark in the cells themselves, wiped before they are handed on. */
const JOINED = 255;

/** Turns the stretch of like cells round `start` into `mark`, a run of a row at a time, and returns its size. */
function flood({ cells, columns }: Ground, start: number, mark: number): number {
  const kind = cells[start];
  const pending = [start];
  const queueRuns = (from: number, to: number) => {
    for (let cell = from; cell <= to; cell++) {
      if (cells[cell] === kind && (cell === to || cells[cell + 1] !== kind)) pending.push(cell);
    }
  };
  let size = 0;
  for (let cell = pending.pop(); cell !== undefined; cell = pending.pop()) {
    if (cells[cell] !== kind) continue;
    const rowStart = cell - (cell % columns);
    let [from, to] = [cell, cell];
    while (from > rowStart && cells[from - 1] === kind) from--;
    while (to < rowStart + columns - 1 && cells[to + 1] === kind) to++;
    cells.fill(mark, from, to + 1);
    size += to - from + 1;
    if (rowStart > 0) queueRuns(from - columns, to - columns);
    if (rowStart + columns < cells.length) queueRuns(from + columns, to + columns);
  }
  return size;
}

/** The first of equals. All are marked to measure them, and the smaller ones are then made ground again. */
function joinLargestStretch(ground: Ground): void {
  const { cells } = ground;
  const starts: number[] = [];
  let [best, bestSize] = [0, 0];
  for (let cell = cells.indexOf(Cell.ground); cell >= 0; cell = cells.indexOf(Cell.ground, cell)) {
    const size = flood(ground, cell, JOINED);
    starts.push(cell);
    if (size > bestSize) [best, bestSize] = [cell, size];
  }
  for (const start of starts) if (start !== best) flood(ground, start, Cell.ground);
}

/** Searches diamonds of growing size. At least one cell is joined, so it ends. */
function nearestJoined({ cells, columns, rows }: Ground, x: number, y: number): [column: number, row: number] {
  for (let reach = 1; ; reach++) {
    for (let row = Math.max(0, y - reach); row <= Math.min(rows - 1, y + reach); row++) {
      const aside = reach - Math.abs(row - y);
      if (x - aside >= 0 && cells[row * columns + x - aside] === JOINED) return [x - aside, row];
      if (x + aside < columns && cells[row * columns + x + aside] === JOINED) return [x + aside, row];
    }
  }
}

function cutRoad(ground: Ground, x: number, y: number): void {
  const [endX, endY] = nearestJoined(ground, x, y);
  const steps = Math.max(Math.abs(endX - x), Math.abs(endY - y));
  for (let step = 0; step <= steps; step++) {
    const [column, row] = [x + Math.round(((endX - x) * step) / steps), y + Math.round(((endY - y) * step) / steps)];
    const [left, top] = [column - ROAD_MARGIN, row - ROAD_MARGIN];
    const square = { left, top, right: column + ROAD_MARGIN, bottom: row + ROAD_MARGIN };
    fillCells(ground, ground.cells, square, Cell.ground);
  }
}

/** A group starts on the stretch with the largest share of its area. Until that is surely joined, this gives a cell of another. */
function cellToJoin({ cells, columns, rows }: Ground, { left, right, top, bottom }: Footprint) {
  const apart: number[] = [];
  let joined = 0;
  for (let row = Math.max(top, 0); row <= Math.min(bottom, rows - 1); row++) {
    for (let cell = row * columns + Math.max(left, 0); cell <= row * columns + Math.min(right, columns - 1); cell++) {
      if (cells[cell] === JOINED) joined++;
      else if (cells[cell] === Cell.ground) apart.push(cell);
    }
  }
  return joined > apart.length ? undefined : apart[apart.length >> 1];
}

export function keepReachable(ground: Ground, { spots, areas }: Sites): void {
  if (spots.length + areas.length === 0) return;
  const { cells, columns } = ground;
  for (const spot of spots) fillCells(ground, cells, spot, Cell.ground);
  if (!cells.includes(Cell.ground)) return;
  joinLargestStretch(ground);
  const join = (cell: number) => {
    cutRoad(ground, cell % columns, Math.floor(cell / columns));
    flood(ground, cell, JOINED);
  };
  for (const { left, top } of spots) if (cells[top * columns + left] !== JOINED) join(top * columns + left);
  for (const area of areas) {
    for (let cell = cellToJoin(ground, area); cell !== undefined; cell = cellToJoin(ground, area)) join(cell);
  }
  for (let cell = 0; cell < cells.length; cell++) if (cells[cell] === JOINED) cells[cell] = Cell.ground;
}
