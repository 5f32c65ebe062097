import { Cell } from "../../names.js";
import type { Random } from "../../random.js";
import type { Ground } from "../../setup.js";
import { fillCells, type Grid, roundHeight } from "../grid.js";
import { addNoise, smoothstep } from "./noise.js";
import type { Sites } from "./sites.js";

/** No ground reaches this height, so cruise missiles clear it all. */
const SUMMIT = 22;
/** Ground above this is bare rock that tanks can't climb. */
const CRAG = 14;
const OCTAVES = 6;
/** The lie of the land is planned on a coarse grid with this many patches along the map's longer side. */
const PATCHES = 48;
/** How far, in patches, the land that is raised for a site reaches. */
const SHORE = 4;

/** For each patch, from 0 to 1, how near it is to something that needs land. */
function nearnessToSites(coarse: Grid, patchSide: number, { spots, areas }: Sites): Float32Array {
  const wanted = new Uint8Array(coarse.columns * coarse.rows);
  const patch = (cell: number) => Math.round(cell / patchSide);
  for (const { left, right, top, bottom } of [...spots, ...areas]) {
    const patches = { left: patch(left), right: patch(right), top: patch(top), bottom: patch(bottom) };
    // An area over most of the map means "anywhere", and must not drain the sea.
    const size = (patches.right - patches.left + 1) * (patches.bottom - patches.top + 1);
    if (size < wanted.length / 2) fillCells(coarse, wanted, patches, 1);
  }
  return Float32Array.from(wanted, (_, index) => {
    const [x, y] = [index % coarse.columns, Math.floor(index / coarse.columns)];
    let nearest = SHORE;
    for (let row = Math.max(0, y - SHORE); row <= Math.min(coarse.rows - 1, y + SHORE); row++) {
      for (let column = Math.max(0, x - SHORE); column <= Math.min(coarse.columns - 1, x + SHORE); column++) {
        if (!wanted[row * coarse.columns + column]) continue;
        nearest = Math.min(nearest, Math.sqrt((column - x) * (column - x) + (row - y) * (row - y)));
      }
    }
    return smoothstep(1 - nearest / SHORE);
  });
}

/** The broad shapes: islands at random, sea along the edges, and lowland wherever the scenario needs it. */
function planLand(coarse: Grid, random: Random, nearness: Float32Array): Float32Array {
  const plan = new Float32Array(nearness.length);
  addNoise(plan, coarse, random, [PATCHES / 4, PATCHES / 4], 1);
  return plan.map((level, index) => {
    const [x, y] = [index % coarse.columns, Math.floor(index / coarse.columns)];
    const inland = Math.min(x, y, coarse.columns - 2 - x, coarse.rows - 2 - y, SHORE) / SHORE;
    const near = nearness[index] as number;
    return (level - 0.04 - 0.4 * (1 - inland)) * (1 - near) + (0.2 + 0.3 * level) * near;
  });
}

function enlarge(plan: Float32Array, coarse: Grid, patchSide: number, { columns, rows }: Grid): Float32Array {
  const field = new Float32Array(columns * rows);
  const between = (values: Float32Array, first: number, next: number, share: number) =>
    (values[first] as number) * (1 - share) + (values[next] as number) * share;
  for (let row = 0; row < rows; row++) {
    const y = Math.floor(row / patchSide);
    const line = Float32Array.from({ length: coarse.columns }, (_, x) =>
      between(plan, y * coarse.columns + x, (y + 1) * coarse.columns + x, row / patchSide - y),
    );
    for (let column = 0; column < columns; column++) {
      const x = Math.floor(column / patchSide);
      field[row * columns + column] = between(line, x, x + 1, column / patchSide - x);
    }
  }
  return field;
}

/** Hilly islands in a sea at height 0. A larger map has larger islands, with finer coasts. */
export function drawIslands(ground: Ground, random: Random, sites: Sites): void {
  const patchSide = Math.max(ground.columns, ground.rows) / PATCHES;
  const patchesAlong = (cells: number) => Math.floor(cells / patchSide) + 2;
  const coarse = { ...ground, columns: patchesAlong(ground.columns), rows: patchesAlong(ground.rows) };
  const plan = planLand(coarse, random, nearnessToSites(coarse, patchSide, sites));
  const heights = enlarge(plan, coarse, patchSide, ground);
  for (let octave = 0, wavelength = 6 * patchSide, height = 0.36; octave < OCTAVES && wavelength >= 3; octave++) {
    addNoise(heights, ground, random, [wavelength, wavelength], height);
    [wavelength, height] = [wavelength / 2, height / 2];
  }
  for (let cell = 0; cell < heights.length; cell++) {
    const level = Math.max(0, heights[cell] as number);
    // Flat by the shore, steeper inland, and levelling off below the summit.
    const rise = level + 9 * level * level;
    const height = roundHeight((SUMMIT * rise) / (1 + rise));
    heights[cell] = height;
    ground.cells[cell] = level === 0 ? Cell.water : height > CRAG ? Cell.wall : Cell.ground;
  }
  ground.heights = heights;
}
