/** A battle turned as a whole, by quarter turns. */
import { draw } from "../random.js";
import type { Area, Ground, Group, Point, Setup } from "../setup.js";

/** Keeps this draw apart from the others that a seed gives. */
const FOR_TURNING = 0x7475726e;

/** A start on a cell's edge belongs to the cell after that, and must stay in it. */
const HAIR = 1 / 1024;

function turnCells<Cells extends Uint8Array | Float32Array>(cells: Cells, { columns, rows }: Ground): Cells {
  const turned = cells.slice() as Cells;
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++)
      turned[column * rows + rows - 1 - row] = cells[row * columns + column] as number;
  }
  return turned;
}

/** An environment need not install a battle anew while it has the same ground, which flags and buildings go with. */
export function looksAlikeTurned({ ground, teams, buildings }: Setup): boolean {
  const isBare = buildings.length === 0 && teams.every(({ flag }) => !flag);
  return isBare && ground.columns === ground.rows && !ground.heights && !ground.cells.some(Boolean);
}

/** From +x to +y, which is clockwise on the screen. */
function quarterTurned(setup: Setup): Setup {
  const { ground } = setup;
  const { columns, rows, cellSize, cells, heights } = ground;
  const point = ([x, y]: Point): Point => [rows * cellSize - y, x];
  const start = ([x, y]: Point) => point([x, y % cellSize === 0 && y < rows * cellSize ? y + HAIR : y]);
  const area = ([x, y, width, height]: Area): Area => [...point([x, y + height]), height, width];
  const group = ({ place, heading, order, ...rest }: Group): Group => ({
    ...rest,
    place: "at" in place ? { at: place.at.map(start) } : { area: area(place.area) },
    heading: heading === null ? null : heading + 90,
    order: { ...order, stops: order.stops.map(point) },
  });
  return {
    ...setup,
    ground: looksAlikeTurned(setup)
      ? ground
      : {
          columns: rows,
          rows: columns,
          cellSize,
          cells: turnCells(cells, ground),
          heights: heights && turnCells(heights, ground),
        },
    teams: setup.teams.map((team) => ({ ...team, flag: team.flag && point(team.flag) })),
    groups: setup.groups.map(group),
    buildings: setup.buildings.map(({ at, footprint: { left, right, top, bottom }, ...rest }) => ({
      ...rest,
      at: point(at),
      footprint: { left: rows - 1 - bottom, right: rows - 1 - top, top: left, bottom: right },
    })),
  };
}

/** An environment starts thousands of episodes a second from one setup, on the thread that the others wait for. */
const knownTurns = new WeakMap<Setup, Setup>();

/** The setup with that seed. With `anySide`, the seed picks one of the four ways that the battle can lie. */
export function turnedBySeed(setup: Setup, anySide = false, seed = setup.seed): Setup {
  let turned = setup;
  for (let left = anySide ? draw(FOR_TURNING, seed) >>> 30 : 0; left > 0; left--) {
    const next = knownTurns.get(turned) ?? quarterTurned(turned);
    knownTurns.set(turned, next);
    turned = next;
  }
  return { ...turned, seed };
}
