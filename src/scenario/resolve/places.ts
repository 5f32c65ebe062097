/** Checks points and areas against the ground. With no ground, as when the map could not be read, all pass. */
import type { Report } from "../../input/errors.js";
import { limits } from "../../input/limits.js";
import type { Path } from "../../input/path.js";
import { grouped, quote } from "../../input/wording.js";
import { cellAt, contains, extentText, fillCells } from "../maps/grid.js";
import { Cell } from "../names.js";
import { MOST_PROBLEMS_A_LIST } from "../schema/fields.js";
import type { Area, Building, Ground, Group, Point } from "../setup.js";

const obstacles: Record<number, string> = {
  [Cell.water]: "water",
  [Cell.wall]: "a wall",
  [Cell.building]: "a building",
};

const outside = (ground: Ground, point: Point) => (contains(ground, point) ? null : `is outside ${extentText(ground)}`);

function checkEach(points: readonly Point[], path: Path, report: Report, fault: (point: Point) => string | null): void {
  let faults = 0;
  points.forEach((point, index) => {
    const reason = fault(point);
    if (reason && faults++ < MOST_PROBLEMS_A_LIST) report([...path, index], `${quote(point)} ${reason}`);
  });
  const untold = faults - MOST_PROBLEMS_A_LIST;
  if (untold > 0) report(path, `${grouped(untold)} more of these points are out of place`);
}

export function checkOnMap(ground: Ground | null, point: Point, path: Path, report: Report): void {
  const reason = ground && outside(ground, point);
  if (reason) report(path, `${quote(point)} ${reason}`);
}

export function checkAllOnMap(ground: Ground | null, points: readonly Point[], path: Path, report: Report): void {
  if (ground) checkEach(points, path, report, (point) => outside(ground, point));
}

export function checkArea(ground: Ground | null, area: Area, path: Path, report: Report): void {
  if (!ground) return;
  const [x, y, width, height] = area;
  const { columns, rows, cellSize } = ground;
  if (x < columns * cellSize && y < rows * cellSize && x + width > 0 && y + height > 0) return;
  report(path, `${quote(area)} lies wholly outside ${extentText(ground)}`);
}

const builtOnCache = new WeakMap<Building[], Uint8Array>();

/** `Cell.building` in each cell under a building, worked out once for all groups. */
function builtOn(ground: Ground, buildings: Building[]): Uint8Array {
  let cells = builtOnCache.get(buildings);
  if (!cells) {
    cells = new Uint8Array(buildings.length > 0 ? ground.cells.length : 0);
    for (const { footprint } of buildings) fillCells(ground, cells, footprint, Cell.building);
    builtOnCache.set(buildings, cells);
  }
  return cells;
}

export function checkStarts(
  { ground, buildings }: { ground: Ground | null; buildings: Building[] },
  points: readonly Point[],
  path: Path,
  report: Report,
): void {
  if (!ground) return;
  const built = builtOn(ground, buildings);
  checkEach(points, path, report, (point) => {
    if (!contains(ground, point)) return outside(ground, point);
    const cell = cellAt(ground, point);
    const obstacle = obstacles[built[cell] || ground.cells[cell] || Cell.ground];
    return obstacle ? `is in ${obstacle}; a tank must start on open ground` : null;
  });
}

export function checkCrowding(ground: Ground | null, groups: Group[], report: Report): void {
  const placed = groups.reduce((sum, { place }) => sum + ("at" in place ? place.at.length : 0), 0);
  if (!ground || placed <= limits.tanksPerCell) return;
  const crowds = new Uint32Array(ground.cells.length);
  const limit = `the limit of ${grouped(limits.tanksPerCell)} tanks that start in one cell`;
  for (const { place, path } of groups) {
    if (!("at" in place)) continue;
    checkEach(place.at, [...path, "at"], report, (point) => {
      if (!contains(ground, point)) return null;
      const cell = cellAt(ground, point);
      crowds[cell] = (crowds[cell] ?? 0) + 1;
      return crowds[cell] === limits.tanksPerCell + 1 ? `is over ${limit}` : null;
    });
  }
}
