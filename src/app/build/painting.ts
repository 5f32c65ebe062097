/** Walls and water, painted into the scenario's own `rows`. */
import { Cell, type Point, resolveScenario, type Scenario } from "enfilade/browser";
import { formatCount } from "../format.js";
import { type Attachments, embed } from "../work/attachments.js";

export const PAINTS = {
  wall: { glyph: "#", color: "#8d9296" },
  water: { glyph: "~", color: "#2f7fa6" },
  ground: { glyph: ".", color: "#4a5a3c" },
};

/** As text, a larger map would make every later edit slow. */
const MOST_CELLS = 1024 * 1024;

/** A square of cells by its top left one. */
export interface Dab {
  column: number;
  row: number;
  side: number;
}

/** Dabs from one point to another, with no gap between them. */
export function dabsAlong([fromX, fromY]: Point, [toX, toY]: Point, side: number, cellSize: number): Dab[] {
  const steps = Math.max(1, Math.ceil(Math.hypot(toX - fromX, toY - fromY) / cellSize));
  const first = (from: number, to: number, step: number) =>
    Math.round((from + ((to - from) * step) / steps) / cellSize - side / 2);
  return Array.from({ length: steps + 1 }, (_, step) => ({
    column: first(fromX, toX, step),
    row: first(fromY, toY, step),
    side,
  }));
}

/** The scenario's ground, whatever its source, as rows; and whether that loses heights. */
export async function spelledOut(scenario: Scenario, attachments: Attachments) {
  const { ground } = await resolveScenario(embed(structuredClone(scenario), attachments));
  const { columns, rows, cells, heights } = ground;
  if (cells.length > MOST_CELLS) {
    throw new Error(
      `This map has ${formatCount(cells.length)} cells, and at most ${formatCount(MOST_CELLS)} can be painted.`,
    );
  }
  const glyphOf = (cell: number) =>
    (cell === Cell.wall ? PAINTS.wall : cell === Cell.water ? PAINTS.water : PAINTS.ground).glyph;
  const lines = Array.from({ length: rows }, (_, row) =>
    Array.from(cells.subarray(row * columns, (row + 1) * columns), glyphOf).join(""),
  );
  return { map: { cellSize: scenario.map?.cellSize, rows: lines }, isFlattened: heights !== null };
}

/** Changes a scenario whose map is rows. Cells that a tank starts on stay ground. */
export function paint(scenario: Scenario, dabs: Dab[], glyph: string, cellSize: number): void {
  const cells = (scenario.map?.rows ?? []).map((line) => [...line]);
  for (const { column, row, side } of dabs) {
    for (const line of cells.slice(Math.max(row, 0), Math.max(row + side, 0))) {
      line.fill(glyph, Math.max(column, 0), Math.max(column + side, 0));
    }
  }
  for (const [x, y] of scenario.teams.flatMap(({ groups = [] }) => groups.flatMap(({ at = [] }) => at))) {
    cells[Math.floor(y / cellSize)]?.fill(PAINTS.ground.glyph, Math.floor(x / cellSize), Math.floor(x / cellSize) + 1);
  }
  scenario.map = { ...scenario.map, rows: cells.map((line) => line.join("")) };
}
