/** Ground from a grey picture, one cell a pixel: low ground is water and steep ground is wall. */
import { refuseAt } from "../input/errors.js";
import { Cell } from "../names.js";
import type { MapInput } from "../schema/map.js";
import type { Ground } from "../setup.js";
import { type Grid, openGround, oversize, roundHeight } from "./grid.js";
import { readPngGreys, readPngHeader } from "./png.js";

function readPicture(bytes: Uint8Array, file: string, cellSize: number): { grid: Grid; greys: Uint16Array } {
  try {
    const header = readPngHeader(bytes);
    const grid = { columns: header.width, rows: header.height, cellSize };
    const tooLarge = oversize(grid);
    if (tooLarge) throw new Error(tooLarge);
    return { grid, greys: readPngGreys(bytes, header) };
  } catch (error) {
    const message = `can't use ${file} as a heightmap: ${(error as Error).message}`;
    refuseAt(["map", "file"], message);
  }
}

/** A land cell is a cliff when it stands more than `drop` above any of its four neighbours. */
function markCliffs({ columns, rows, cells }: Ground, heights: Float32Array, drop: number): void {
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) {
      const cell = row * columns + column;
      const lowest = Math.min(
        heights[column > 0 ? cell - 1 : cell] as number,
        heights[column < columns - 1 ? cell + 1 : cell] as number,
        heights[row > 0 ? cell - columns : cell] as number,
        heights[row < rows - 1 ? cell + columns : cell] as number,
      );
      if ((heights[cell] as number) - lowest > drop) cells[cell] = Cell.wall;
    }
  }
}

/** Heights are measured from the sea's surface, which is where water cells lie. */
export function readHeightmap(bytes: Uint8Array, file: string, map: MapInput, cellSize: number): Ground {
  const { heightScale = 32, seaLevel = 4, cliffSlope = 1 } = map;
  const { grid, greys } = readPicture(bytes, file, cellSize);
  const ground = openGround(grid);
  const heights = new Float32Array(greys.length);
  for (let cell = 0; cell < greys.length; cell++) {
    const height = ((greys[cell] as number) * heightScale) / 0xffff - seaLevel;
    if (height < 0) ground.cells[cell] = Cell.water;
    else heights[cell] = roundHeight(height);
  }
  markCliffs(ground, heights, cliffSlope * cellSize);
  return { ...ground, heights };
}
