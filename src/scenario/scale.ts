/** The same battle with more or fewer tanks. */
import { sum } from "d3-array";
import { InputError } from "../input/errors.js";
import { limits } from "../input/limits.js";
import { parseWith } from "../input/validate.js";
import { grouped } from "../input/wording.js";
import { fittedSize } from "./maps/fitted.js";
import { BUILDING_SIDE, longestSide } from "./maps/grid.js";
import { integer } from "./schema/fields.js";
import { DEFAULT_CELL_SIZE } from "./schema/map.js";
import { type Scenario, scenarioSchema } from "./schema/scenario.js";
import type { GroupInput, TeamInput } from "./schema/team.js";
import type { Area, Point } from "./setup.js";
import { type Warp, warpsFor } from "./stretch.js";

/** The map and its areas shrink to no fewer cells a side than this, so that a few tanks still find room. */
const FEWEST_CELLS = 16;

const tanksSchema = integer(1, limits.tanks);

/** Places are rounded down to hundredths, so that a scaled scenario is still fit to read. */
const GRAIN = 100;
const rounded = (coordinate: number) => Math.floor(coordinate * GRAIN + 1e-6) / GRAIN;

/** Whole numbers in proportion to `counts` that add up to `total`. No group vanishes while there are enough for all. */
function apportion(counts: number[], total: number): number[] {
  const factor = total / sum(counts);
  const least = total >= counts.filter(Boolean).length ? 1 : 0;
  const shares = counts.map((count) => ({
    exact: count * factor,
    whole: count > 0 ? Math.max(least, Math.floor(count * factor)) : 0,
  }));
  let spare = total - sum(shares.map(({ whole }) => whole));
  while (spare !== 0) {
    const step = Math.sign(spare);
    const open = shares.filter(({ exact, whole }) => (step > 0 ? exact > 0 : whole > least));
    open.sort((a, b) => step * (b.exact - b.whole - (a.exact - a.whole)));
    for (const share of open.slice(0, Math.abs(spare))) {
      share.whole += step;
      spare -= step;
    }
  }
  return shares.map(({ whole }) => whole);
}

/** The least gap between two centres, along whichever axis parts them more. */
function closestGap(centres: Point[]): number {
  const sorted = centres.toSorted((a, b) => a[0] - b[0]);
  let gap = Number.POSITIVE_INFINITY;
  sorted.forEach(([x, y], index) => {
    for (let next = index + 1, other = sorted[next]; other && other[0] - x < gap; other = sorted[++next]) {
      gap = Math.min(gap, Math.max(other[0] - x, Math.abs(other[1] - y)));
    }
  });
  return gap;
}

/** How far the ground may shrink before areas get too small, or buildings meet each other, a tank or the edge. */
function leastStretch(teams: TeamInput[], size: Point, cellSize: number): number {
  const groups = teams.flatMap(({ groups = [] }) => groups);
  const centres = teams.flatMap(({ buildings = [] }) => buildings.map(({ at }) => at));
  const sides = [...size, ...groups.flatMap(({ area }) => area?.slice(2) ?? [])];
  const starts = centres.length > 0 ? groups.flatMap(({ at = [] }) => at) : [];
  const clearance = BUILDING_SIDE + cellSize + 2 / GRAIN;
  const needs = [
    ...sides.map((side) => (FEWEST_CELLS * cellSize) / side),
    ...centres.map(([x, y]) => clearance / 2 / Math.min(x, y, size[0] - x, size[1] - y)),
    clearance / closestGap([...centres, ...starts]),
  ];
  const neediest = needs.reduce((most, need) => Math.max(most, need));
  return Math.min(1, neediest);
}

function stretchTeam(team: TeamInput, [across, down]: [Warp, Warp]): TeamInput {
  const point = ([x, y]: Point): Point => [rounded(across(x)), rounded(down(y))];
  const region = ([x, y, width, height]: Area): Area => {
    const [[left, top], [right, bottom]] = [point([x, y]), point([x + width, y + height])];
    return [left, top, rounded(right - left), rounded(bottom - top)];
  };
  const stretchGroup = (group: GroupInput): GroupInput => ({
    ...group,
    ...(group.at && { at: group.at.map(point) }),
    ...(group.area && { area: region(group.area) }),
    ...(group.goal && { goal: point(group.goal) }),
    ...(group.waypoints && { waypoints: group.waypoints.map(point) }),
  });
  return {
    ...team,
    ...(team.flag && { flag: point(team.flag) }),
    ...(team.groups && { groups: team.groups.map(stretchGroup) }),
    ...(team.buildings && { buildings: team.buildings.map((building) => ({ ...building, at: point(building.at) })) }),
  };
}

/** Multiplies the ground's area by `growth`, as far as the map and what stands on it allow. */
function stretchGround(scenario: Scenario, growth: number, before: TeamInput[]): Scenario {
  const { map = {} } = scenario;
  if (map.rows || map.file) return scenario;
  const { cellSize = DEFAULT_CELL_SIZE } = map;
  const size = map.size ?? fittedSize(before, cellSize);
  const wanted = Math.max(Math.sqrt(growth), leastStretch(before, size, cellSize));
  const groups = before.flatMap(({ groups = [] }) => groups);
  const areas = groups.filter(({ count }) => count).map(({ area }): Area => area ?? [0, 0, ...size]);
  const warps = warpsFor(areas, size, wanted, Math.max(longestSide(cellSize), ...size));
  const teams = scenario.teams.map((team) => stretchTeam(team, warps));
  if (!map.size) return { ...scenario, teams };
  const side = (axis: 0 | 1) => Number((Math.ceil(warps[axis](size[axis]) / cellSize - 1e-9) * cellSize).toFixed(9));
  return { ...scenario, teams, map: { ...map, size: [side(0), side(1)] } };
}

/**
 * A copy with exactly `tanks` tanks. Groups with a `count` grow or shrink in proportion, and the ground with them,
 * unless the map is drawn in rows or read from a file. Groups with `at`, and buildings, keep their number.
 */
export function scaleScenario(input: Scenario, tanks: number): Scenario {
  const scenario = parseWith(scenarioSchema, input);
  parseWith(tanksSchema, tanks, ["tanks"]);
  const groups = scenario.teams.flatMap(({ groups = [] }) => groups);
  const counts = groups.map(({ count = 0 }) => count);
  const placed = sum(groups.map(({ at = [] }) => at.length));
  if (placed + sum(counts) === tanks) return scenario;
  const refusal = (reason: string) =>
    new InputError([{ path: ["teams"], message: `can't scale to ${grouped(tanks)} tanks: ${reason}` }]);
  if (sum(counts) === 0) throw refusal('only groups with a "count" above 0 can be scaled, and there are none');
  if (tanks < placed) throw refusal(`${grouped(placed)} stand "at" fixed points, and can't be left out`);

  const shares = apportion(counts, tanks - placed).values();
  const recount = (group: GroupInput) => {
    const count = shares.next().value;
    return group.count === undefined ? group : { ...group, count };
  };
  const teams = scenario.teams.map((team) => (team.groups ? { ...team, groups: team.groups.map(recount) } : team));
  return stretchGround({ ...scenario, teams }, (tanks - placed) / sum(counts), scenario.teams);
}
