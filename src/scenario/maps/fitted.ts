import type { TeamInput } from "../schema/team.js";
import type { Point } from "../setup.js";
import { BUILDING_SIDE, longestSide } from "./grid.js";

/** Square units for each tank of a group that names no area. */
const ROOM_PER_TANK = 40;

/** The size of open ground that is just large enough for all that the teams place or name, within the limit. */
export function fittedSize(teams: TeamInput[], cellSize: number): Point {
  let [width, height, loose] = [cellSize, cellSize, 0];
  const include = (point: Point, margin = cellSize) => {
    width = Math.max(width, point[0] + margin);
    height = Math.max(height, point[1] + margin);
  };
  for (const { flag, groups = [], buildings = [] } of teams) {
    if (flag) include(flag);
    for (const { at } of buildings) include(at, BUILDING_SIDE / 2 + cellSize);
    for (const { at = [], waypoints = [], goal, area, count = 0 } of groups) {
      for (const point of at) include(point);
      for (const point of waypoints) include(point);
      if (goal) include(goal);
      if (area) include([area[0] + area[2], area[1] + area[3]], 0);
      else loose += count;
    }
  }
  // Tanks start one to a cell at most, so large cells need more ground.
  const side = Math.sqrt(loose * Math.max(ROOM_PER_TANK, 2 * cellSize * cellSize));
  include([side, side], 0);
  return [Math.min(width, longestSide(cellSize)), Math.min(height, longestSide(cellSize))];
}
