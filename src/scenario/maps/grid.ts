/** Where things fall on the grid of cells. */

import { limits } from "../../input/limits.js";
import { grouped } from "../../input/wording.js";
import type { Building, Ground, Point } from "../setup.js";

export type Grid = Pick<Ground, "columns" | "rows" | "cellSize">;
export type Footprint = Building["footprint"];

export const BUILDING_SIDE = 4;

/** Heights are whole 256ths of a unit, so that craters add up exactly. */
export function roundHeight(height: number): number {
  return Math.floor(height * 256 + 0.5) / 256;
}

/** The side of the largest map with cells of this size, in world units. */
export function longestSide(cellSize: number): number {
  return Math.min(limits.mapCells, Math.floor(limits.mapUnits / cellSize)) * cellSize;
}

/** The grid that covers a size in world units. The tolerance keeps 2.1 / 0.3 from gaining a cell. */
export function gridCovering([width, height]: Point, cellSize: number): Grid {
  const cellsAlong = (length: number) => Math.max(1, Math.ceil(length / cellSize - 1e-9));
  return { columns: cellsAlong(width), rows: cellsAlong(height), cellSize };
}

/** Why a grid is too large, or null. */
export function oversize({ columns, rows, cellSize }: Grid): string | null {
  const side = Math.max(columns, rows);
  if (side <= limits.mapCells && side * cellSize <= limits.mapUnits) return null;
  const cells = `${grouped(columns)} × ${grouped(rows)} cells`;
  const units = `${grouped(columns * cellSize)} × ${grouped(rows * cellSize)} units`;
  const limit = `${grouped(limits.mapCells)} cells and ${grouped(limits.mapUnits)} units a side`;
  return `a map of ${cells} (${units}) is over the limit of ${limit}`;
}

export function openGround(grid: Grid): Ground {
  return { ...grid, cells: new Uint8Array(grid.columns * grid.rows), heights: null };
}

/** The edges count as inside. */
export function contains({ columns, rows, cellSize }: Grid, point: Point): boolean {
  return point[0] >= 0 && point[1] >= 0 && point[0] <= columns * cellSize && point[1] <= rows * cellSize;
}

export function extentText({ columns, rows, cellSize }: Grid): string {
  return `the map, which runs from [0, 0] to [${columns * cellSize}, ${rows * cellSize}]`;
}

/** The index of the cell under a point of the map. */
export function cellAt({ columns, rows, cellSize }: Grid, point: Point): number {
  const column = Math.min(columns - 1, Math.floor(point[0] / cellSize));
  return Math.min(rows - 1, Math.floor(point[1] / cellSize)) * columns + column;
}

/** The cells that a building centred on a point overlaps; they may lie off the map. */
export function footprintAt([x, y]: Point, cellSize: number): Footprint {
  const first = (centre: number) => Math.floor((centre - BUILDING_SIDE / 2) / cellSize);
  const last = (centre: number) => Math.ceil((centre + BUILDING_SIDE / 2) / cellSize) - 1;
  return { left: first(x), right: last(x), top: first(y), bottom: last(y) };
}

/** Sets a rectangle of cells, or the part of it that is on the map. */
export function fillCells(grid: Grid, cells: Uint8Array, { left, right, top, bottom }: Footprint, value: number): void {
  const [from, to] = [Math.max(0, left), Math.min(grid.columns - 1, right)];
  for (let row = Math.max(0, top); row <= Math.min(grid.rows - 1, bottom); row++) {
    for (let column = from; column <= to; column++) cells[row * grid.columns + column] = value;
  }
}
