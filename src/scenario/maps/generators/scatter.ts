import { Cell } from "../../names.js";
import type { Random } from "../../random.js";
import type { Ground } from "../../setup.js";
import { fillCells } from "../grid.js";

const WALL_SHARE = 0.06;
const [SHORTEST, LONGEST] = [4, 12];

/** Open ground strewn with short straight walls. */
export function drawScatter(ground: Ground, random: Random): void {
  const walls = Math.floor((ground.cells.length * WALL_SHARE) / ((SHORTEST + LONGEST) / 2));
  for (let wall = 0; wall < walls; wall++) {
    const [x, y] = [random.between(0, ground.columns - 1), random.between(0, ground.rows - 1)];
    const length = random.between(SHORTEST, LONGEST);
    const [width, height] = random.chance(0.5) ? [length, 1] : [1, length];
    const [left, top] = [x - (width >> 1), y - (height >> 1)];
    fillCells(ground, ground.cells, { left, top, right: left + width - 1, bottom: top + height - 1 }, Cell.wall);
  }
}
