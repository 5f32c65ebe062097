/** Ground from a grey picture, one cell a pixel: low ground is water and steep ground is wall. */
import { refuseAt } from "../../input/errors.js";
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

function rangeOf(greys: Uint16Array): [darkest: number, lightest: number] {
  let [darkest, lightest] = [0xffff, 0];
  for (let cell = 0; cell < greys.length; cell++) {
    darkest = Math.min(darkest, greys[cell] as number);
    lightest = Math.max(lightest, greys[cell] as number);
  }
  return [darkest, lightest];
}

/** Real elevation data is often metres in 16 bits, and so all but black. */
function refuseFlooded(file: string, lowest: number, highest: number, seaLevel: number, isStretched: boolean): never {
  const [from, to] = [lowest, highest].map((height) => Number(height.toPrecision(3)));
  const cause = `the whole map lies under the "seaLevel" of ${seaLevel}: the heights in ${file} run from ${from} to ${to}`;
  const stretching =
    isStretched || lowest === highest ? "" : 'add "stretch": true to spread them over "heightScale", or ';
  refuseAt(["map", "file"], `${cause}; ${stretching}lower "seaLevel"`);
}

/** Heights are measured from the sea's surface, which is where water cells lie. */
export function readHeightmap(bytes: Uint8Array, file: string, map: MapInput, cellSize: number): Ground {
  const { heightScale = 32, seaLevel = 4, cliffSlope = 1, stretch = false } = map;
  const { grid, greys } = readPicture(bytes, file, cellSize);
  const ground = openGround(grid);
  const heights = new Float32Array(greys.length);
  const [darkest, lightest] = rangeOf(greys);
  const [black, white] = stretch && darkest < lightest ? [darkest, lightest] : [0, 0xffff];
  const heightOf = (grey: number) => ((grey - black) * heightScale) / (white - black);
  if (heightOf(lightest) < seaLevel) refuseFlooded(file, heightOf(darkest), heightOf(lightest), seaLevel, stretch);
  for (let cell = 0; cell < greys.length; cell++) {
    const height = heightOf(greys[cell] as number) - seaLevel;
    if (height < 0) ground.cells[cell] = Cell.water;
    else heights[cell] = roundHeight(height);
  }
  markCliffs(ground, heights, cliffSlope * cellSize);
  return { ...ground, heights };
}
