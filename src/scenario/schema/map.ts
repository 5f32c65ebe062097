import * as z from "zod";
import { limits } from "../../input/limits.js";
import { field, list, name, number, seed, size } from "./fields.js";

export const DEFAULT_CELL_SIZE = 2;
const generatorNames = ["islands", "city", "maze", "scatter", "country"] as const;
export type GeneratorName = (typeof generatorNames)[number];

export const mapSchema = z.strictObject({
  cellSize: field(number(0.1, 512), "The width of a cell in world units. Default 2."),
  size: field(size, "[width, height] in world units: open ground, or the size of a generated map."),
  rows: field(list(z.string()), 'One string a row of cells: "." is ground, "#" wall and "~" water.'),
  file: field(name, "A Moving AI .map file or a PNG heightmap, relative to the scenario."),
  generate: field(z.enum(generatorNames), "The generator that draws the map; it needs a size."),
  seed: field(seed, "Generated maps: a seed of their own, to keep one map for many battles. Default: the scenario's."),
  heightScale: field(number(0, limits.height), "Heightmaps: how far white is above black. Default 32."),
  stretch: field(
    z.boolean(),
    "Heightmaps: take the darkest pixel for black and the lightest for white. Default false.",
  ),
  seaLevel: field(number(0, limits.height), "Heightmaps: ground less than this above black is water. Default 4."),
  cliffSlope: field(number(0, 1e6), "Heightmaps: ground that rises more than this for each unit is wall. Default 1."),
});

export type MapInput = z.input<typeof mapSchema>;
