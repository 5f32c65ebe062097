/** Turns lines of characters into cells, for both kinds of text map. */
import { InputError, type Problem } from "../../input/errors.js";
import { grouped, quote } from "../../input/wording.js";
import { Cell } from "../names.js";
import { MOST_PROBLEMS_A_LIST } from "../schema/fields.js";
import type { Ground } from "../setup.js";
import { type Grid, openGround } from "./grid.js";

/** The characters that stand for each kind of cell. */
export type Legend = Record<"ground" | "wall" | "water", string>;

const UNKNOWN = 255;

function tableOf(legend: Legend): Uint8Array {
  const table = new Uint8Array(0x10000).fill(UNKNOWN);
  for (const kind of ["ground", "wall", "water"] as const) {
    for (const glyph of legend[kind]) table[glyph.charCodeAt(0)] = Cell[kind];
  }
  return table;
}

/** Returns the column of the first unknown character, or -1. */
function readLine(line: string, table: Uint8Array, cells: Uint8Array): number {
  const length = Math.min(line.length, cells.length);
  for (let column = 0; column < length; column++) cells[column] = table[line.charCodeAt(column)] as number;
  return cells.indexOf(UNKNOWN);
}

/** `problemAt` says where a row and column, both from 0, stand in the user's file. */
export function readGlyphs(
  lines: readonly string[],
  grid: Grid,
  legend: Legend,
  problemAt: (row: number, column: number, message: string) => Problem,
): Ground {
  const ground = openGround(grid);
  const { columns } = grid;
  const table = tableOf(legend);
  const allowed = Object.entries(legend).map(([kind, glyphs]) => `${[...glyphs].map(quote).join(" ")} for ${kind}`);
  const problems: Problem[] = [];
  for (const [row, line] of lines.entries()) {
    const column = readLine(line, table, ground.cells.subarray(row * columns, (row + 1) * columns));
    if (column >= 0) {
      const glyph = quote(String.fromCodePoint(line.codePointAt(column) ?? 0));
      problems.push(
        problemAt(row, column, `unknown cell ${glyph} in column ${column + 1}. Allowed: ${allowed.join(", ")}`),
      );
    } else if (line.length !== columns) {
      const message = `this row has ${grouped(line.length)} cells, but the map is ${grouped(columns)} wide`;
      problems.push(problemAt(row, Math.min(line.length, columns), message));
    }
    if (problems.length === MOST_PROBLEMS_A_LIST) break;
  }
  if (problems.length > 0) throw new InputError(problems);
  return ground;
}
