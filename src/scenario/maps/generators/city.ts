import { Cell } from "../../names.js";
import type { Random } from "../../random.js";
import type { Ground } from "../../setup.js";
import { type Footprint, fillCells } from "../grid.js";

export interface StreetPlan {
  /** In cells: a plot longer than `over` is cut in two by a road of `width`. The first that fits is used. */
  roads: { over: number; width: number }[];
  isBuiltOn(block: Footprint): boolean;
}

const cityPlan: StreetPlan = {
  roads: [
    { over: 110, width: 8 },
    { over: 44, width: 5 },
    { over: 18, width: 3 },
  ],
  isBuiltOn: () => true,
};
const RING_ROAD = 3;
const [SQUARE_SHARE, POND_SHARE, CORNER_YARD_SHARE] = [0.1, 0.04, 0.45];

function inset({ left, right, top, bottom }: Footprint, by: number): Footprint {
  return { left: left + by, right: right - by, top: top + by, bottom: bottom - by };
}

/** A block of houses, whole or with a yard in one corner, or else an open square or a pond. */
function drawBlock(ground: Ground, random: Random, block: Footprint): void {
  const fill = (part: Footprint, cell: number) => fillCells(ground, ground.cells, part, cell);
  if (random.chance(SQUARE_SHARE)) return;
  if (random.chance(POND_SHARE)) {
    fill({ ...inset(block, 1), top: block.top + 2, bottom: block.bottom - 2 }, Cell.water);
    fill({ ...inset(block, 1), left: block.left + 2, right: block.right - 2 }, Cell.water);
    return;
  }
  fill(block, Cell.wall);
  if (!random.chance(CORNER_YARD_SHARE)) return;
  const yard = { ...block };
  yard[random.chance(0.5) ? "left" : "right"] = (block.left + block.right) >> 1;
  yard[random.chance(0.5) ? "top" : "bottom"] = (block.top + block.bottom) >> 1;
  fill(yard, Cell.ground);
}

export function drawPlot(ground: Ground, random: Random, plot: Footprint, plan: StreetPlan): void {
  const isWide = plot.right - plot.left > plot.bottom - plot.top;
  const [start, end] = isWide ? (["left", "right"] as const) : (["top", "bottom"] as const);
  const length = plot[end] - plot[start] + 1;
  const road = plan.roads.find(({ over }) => length > over);
  if (!road) {
    if (plan.isBuiltOn(plot)) drawBlock(ground, random, plot);
    return;
  }
  const cut = plot[start] + Math.floor((length - road.width) * (0.35 + 0.3 * random.fraction()));
  drawPlot(ground, random, { ...plot, [end]: cut - 1 }, plan);
  drawPlot(ground, random, { ...plot, [start]: cut + road.width }, plan);
}

/** Blocks between avenues, streets and lanes, inside a ring road. */
export function drawCity(ground: Ground, random: Random): void {
  drawPlot(
    ground,
    random,
    inset({ left: 0, right: ground.columns - 1, top: 0, bottom: ground.rows - 1 }, RING_ROAD),
    cityPlan,
  );
}
