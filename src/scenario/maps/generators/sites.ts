import type { TeamInput } from "../../schema/team.js";
import type { Point } from "../../setup.js";
import { cellAt, contains, type Footprint, footprintAt, type Grid } from "../grid.js";

/** The cells that a scenario has plans for. */
export interface Sites {
  /** Under and round flags, buildings, starting points, goals and waypoints: these must be open and reachable. */
  spots: Footprint[];
  /** Where groups are placed. These may reach past the map. */
  areas: Footprint[];
}

/** Cells kept open round a building or a flag, so that tanks can get at it from every side. */
const YARD = 2;

export function sitesOf(teams: TeamInput[], grid: Grid): Sites {
  const sites: Sites = { spots: [], areas: [] };
  const addSpot = ({ left, right, top, bottom }: Footprint, margin: number) =>
    sites.spots.push({
      left: Math.max(0, left - margin),
      right: Math.min(grid.columns - 1, right + margin),
      top: Math.max(0, top - margin),
      bottom: Math.min(grid.rows - 1, bottom + margin),
    });
  const addPoint = (point: Point | undefined, margin: number) => {
    if (!point || !contains(grid, point)) return;
    const cell = cellAt(grid, point);
    const [column, row] = [cell % grid.columns, Math.floor(cell / grid.columns)];
    addSpot({ left: column, right: column, top: row, bottom: row }, margin);
  };
  const toCell = (units: number) => Math.floor(units / grid.cellSize);
  for (const { flag, groups = [], buildings = [] } of teams) {
    addPoint(flag, YARD);
    for (const { at } of buildings) if (contains(grid, at)) addSpot(footprintAt(at, grid.cellSize), YARD);
    for (const { at = [], waypoints = [], goal, area } of groups) {
      for (const point of at) addPoint(point, 0);
      for (const point of [goal, ...waypoints]) addPoint(point, 1);
      if (!area) continue;
      const [x, y, width, height] = area;
      sites.areas.push({ left: toCell(x), right: toCell(x + width), top: toCell(y), bottom: toCell(y + height) });
    }
  }
  return sites;
}
