/** Picks the reader or generator that a scenario's `map` asks for. */
import { hasPngSignature } from "fast-png";
import { checked, type Report, refuseAt } from "../../input/errors.js";
import { decodeText, readBytes, shortAddress } from "../../input/files.js";
import { choices, quote } from "../../input/wording.js";
import { foldSeed } from "../random.js";
import { DEFAULT_CELL_SIZE, type MapInput } from "../schema/map.js";
import type { Scenario } from "../schema/scenario.js";
import type { Ground } from "../setup.js";
import { fittedSize } from "./fitted.js";
import { generateGround } from "./generators/generate.js";
import { gridCovering, openGround, oversize } from "./grid.js";
import { readHeightmap } from "./heightmap.js";
import { readMovingAi } from "./moving-ai.js";
import { readRows } from "./rows.js";

function checkNoHeightKeys(map: MapInput, report: Report): void {
  for (const key of ["heightScale", "seaLevel", "cliffSlope", "stretch"] as const) {
    if (map[key] !== undefined) report(["map", key], `${quote(key)} needs a "file" that is a PNG heightmap`);
  }
}

function checkKeys(map: MapInput, report: Report): void {
  const sources = (["rows", "file", map.generate ? "generate" : "size"] as const).filter((key) => map[key]);
  if (sources.length > 1) {
    report(["map"], `a map has only one of "size", "rows", "file" and "generate", but this has ${choices(sources)}`);
  } else if (map.generate && !map.size) {
    report(["map"], `the generator ${quote(map.generate)} needs a "size": [width, height]`);
  }
  if (map.seed !== undefined && !map.generate) report(["map", "seed"], 'only a map with "generate" has a seed');
  if (!map.file) checkNoHeightKeys(map, report);
}

async function readMapFile(address: string, map: MapInput, cellSize: number): Promise<Ground> {
  const path = ["map", "file"];
  const bytes = await readBytes(address, path);
  const file = shortAddress(address);
  if (hasPngSignature(bytes)) return readHeightmap(bytes, file, map, cellSize);
  if (/\.(png|jpe?g|gif|bmp|tiff?|webp)$/i.test(file)) {
    refuseAt(path, `${file} is not a PNG image; save the heightmap as a grey PNG`);
  }
  checked((report) => checkNoHeightKeys(map, report));
  return readMovingAi(decodeText(bytes, file, path), file, cellSize);
}

export async function buildGround({ map = {}, teams }: Scenario, seed: number): Promise<Ground> {
  checked((report) => checkKeys(map, report));
  const { cellSize = DEFAULT_CELL_SIZE } = map;
  if (map.rows) return readRows(map.rows, cellSize);
  if (map.file) return readMapFile(map.file, map, cellSize);
  const grid = gridCovering(map.size ?? fittedSize(teams, cellSize), cellSize);
  const message = oversize(grid);
  if (message) refuseAt(["map", "size"], message);
  return map.generate ? generateGround(map.generate, grid, foldSeed(map.seed ?? seed), teams) : openGround(grid);
}
