import { Cell } from "../../names.js";
import { Random } from "../../random.js";
import type { Ground, Point } from "../../setup.js";
import { type Footprint, fillCells, roundHeight } from "../grid.js";
import { drawPlot } from "./city.js";
import { addNoise } from "./noise.js";

/** The land is planned on this many squares each way, so that one seed gives one country at any size. */
const SQUARES = 6;
const HILLS = 30;
/** Levels of the noise that water is drawn from: rivers run where it is near 0, and lakes lie where it is lowest. */
const [RIVER, LAKE] = [0.016, -0.33];
const TOWN_SHARE = 0.36;
/** As shares of a square's side. */
const [BRIDGE, SMALLEST_TOWN, LARGEST_TOWN] = [0.1, 0.24, 0.46];
const NARROWEST_BRIDGE = 5;
const TOWN_ROADS = [
  { over: 70, width: 6 },
  { over: 24, width: 4 },
  { over: 9, width: 2 },
];

function drawLandAndWater(ground: Ground, random: Random): void {
  const { columns, rows, cells } = ground;
  const levels = new Float32Array(cells.length);
  for (let octave = 0, waves = 3, height = 1; octave < 5; octave++, waves *= 2, height *= 0.42) {
    addNoise(levels, ground, new Random(random.between(0, 2 ** 30)), [columns / waves, rows / waves], height);
  }
  // On a small map a river would be too thin to join up.
  const river = Math.max(RIVER, 3 / Math.min(columns, rows));
  for (let cell = 0; cell < levels.length; cell++) {
    const level = levels[cell] as number;
    const aboveWater = Math.min(Math.abs(level) - river, level - LAKE);
    cells[cell] = aboveWater < 0 ? Cell.water : Cell.ground;
    levels[cell] = roundHeight(Math.max(0, (HILLS * aboveWater) / (1 + Math.abs(aboveWater))));
  }
  ground.heights = levels;
}

/** The blocks of a city that lie within an ellipse, on dry land. They thin out toward its edge. */
function drawTown(ground: Ground, random: Random, [x, y]: Point, [across, down]: Point): void {
  const plot = {
    left: Math.max(0, Math.floor(x - across)),
    right: Math.min(ground.columns - 1, Math.floor(x + across)),
    top: Math.max(0, Math.floor(y - down)),
    bottom: Math.min(ground.rows - 1, Math.floor(y + down)),
  };
  const isDry = (column: number, row: number) => ground.cells[row * ground.columns + column] !== Cell.water;
  const isBuiltOn = ({ left, right, top, bottom }: Footprint) => {
    const [dx, dy] = [((left + right) / 2 - x) / across, ((top + bottom) / 2 - y) / down];
    const isOnLand = isDry(left, top) && isDry(right, top) && isDry(left, bottom) && isDry(right, bottom);
    return isOnLand && dx * dx + dy * dy < 0.5 + 0.6 * random.fraction();
  };
  drawPlot(ground, random, plot, { roads: TOWN_ROADS, isBuiltOn });
}

/** Roads between the squares cross rivers and lakes, so that no land is cut off for long. */
function drawBridges(ground: Ground): void {
  const { columns, rows } = ground;
  const road = (line: number, cells: number) => {
    const width = Math.max(NARROWEST_BRIDGE, Math.round((BRIDGE * cells) / SQUARES));
    const first = Math.round((line * cells) / SQUARES - width / 2);
    return [first, first + width - 1] as const;
  };
  for (let line = 1; line < SQUARES; line++) {
    const [left, right] = road(line, columns);
    const [top, bottom] = road(line, rows);
    fillCells(ground, ground.cells, { left, right, top: 0, bottom: rows - 1 }, Cell.ground);
    fillCells(ground, ground.cells, { left: 0, right: columns - 1, top, bottom }, Cell.ground);
  }
}

/** Rolling fields with towns, rivers and lakes. On a larger map all of those are larger, but houses and streets are not. */
export function drawCountry(ground: Ground, random: Random): void {
  drawLandAndWater(ground, random);
  const [width, height] = [ground.columns / SQUARES, ground.rows / SQUARES];
  for (let square = 0; square < SQUARES * SQUARES; square++) {
    const own = new Random(random.between(0, 2 ** 30));
    if (!own.chance(TOWN_SHARE)) continue;
    const radius = SMALLEST_TOWN + (LARGEST_TOWN - SMALLEST_TOWN) * own.fraction();
    const within = () => radius + (1 - 2 * radius) * own.fraction();
    const x = ((square % SQUARES) + within()) * width;
    const y = (Math.floor(square / SQUARES) + within()) * height;
    drawTown(ground, own, [x, y], [radius * width, radius * height]);
  }
  drawBridges(ground);
}
