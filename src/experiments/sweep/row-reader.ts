/** Reads the lines of `runs.csv`, as a sweep wrote them or as a spreadsheet saved them again. */
import { grouped, quote, unknownName } from "../../input/index.js";
import { textCell } from "../../recording/metrics/csv.js";
import { type Experiment, type Run, runAt, runCount } from "./experiment.js";
import { cellsOf, columnsOf, outcomeColumns, spelling, teamFigures } from "./rows.js";

export interface Row {
  run: Run;
  /** As a sweep would write it, with its line feed. */
  line: string;
  /** The place in the experiment's `teams`, or -1 for a draw. */
  winner: number;
  reason: string;
  tick: string;
  hash: string;
  figures: string[];
  error: string;
}

const isNumber = (cell: string) => cell.trim() !== "" && Number.isFinite(Number(cell));

/** Without what saving may change: spaces round it, the apostrophe before a formula, and how accents are encoded. */
const plain = (cell: string) => cell.trim().replace(/^'/, "").normalize();

/** Without the empty cells that a spreadsheet may add at the end. */
function cellsUpTo(width: number, line: string): string[] {
  const cells = cellsOf(line);
  while (cells.length > width && cells.at(-1)?.trim() === "") cells.pop();
  return cells;
}

export const isBlankLine = (line: string) => /^[\s,]*$/.test(line);

/** What keeps the line from being this experiment's header, if anything. */
export function headerFault(experiment: Experiment, line: string): string | undefined {
  const columns = columnsOf(experiment).map(spelling);
  const cells = cellsUpTo(columns.length, line);
  const [, separator] = /^"?run"?([;\t|])/.exec(line) ?? [];
  if (separator) return `its cells are separated by ${quote(separator)}; save it with commas, and points in numbers`;
  for (let index = 0; index < Math.max(cells.length, columns.length); index++) {
    const [found, wanted] = [cells[index], columns[index]];
    if (found !== undefined && wanted !== undefined && plain(found).toLowerCase() === plain(wanted).toLowerCase())
      continue;
    return `expected ${quote(wanted)} in column ${index + 1}, found ${quote(found)}`;
  }
  return undefined;
}

/** Gives the function that reads a line. For one that is no row of this experiment, that gives the reason. */
export function rowReader(experiment: Experiment): (line: string) => Row | string {
  const columns = columnsOf(experiment);
  const hashAt = columns.length - experiment.figures.length - 2;
  const outcomeAt = hashAt - outcomeColumns(experiment).length;
  const runs = runCount(experiment);
  const teams = experiment.teams.map(spelling);
  const teamColumns = Math.min(teams.length * teamFigures.length, experiment.figures.length);
  const ofTeams = Array.from({ length: teamColumns }, (_, index) => hashAt + 1 + index);
  const numberColumns = experiment.training ? [] : [outcomeAt + 2, ...ofTeams];

  return (text) => {
    const cells = cellsUpTo(columns.length, text);
    if (cells.length !== columns.length) return `expected ${columns.length} cells, found ${cells.length}`;
    const expected = (what: string, column: number) =>
      `expected ${what} in column ${column + 1} (${columns[column]}), found ${quote(cells[column])}`;

    const number = Number(cells[0]);
    if (!Number.isInteger(number) || number < 1 || number > runs) return expected(`1 to ${grouped(runs)}`, 0);
    const run = runAt(experiment, number);
    if (!isNumber(cells[1] ?? "") || Number(cells[1]) !== run.seed) return expected(String(run.seed), 1);

    const [name = "", reason = "", tick = ""] = cells.slice(outcomeAt, hashAt);
    const [paddedHash = "", ...figures] = cells.slice(hashAt, -1);
    const [hash, error] = [paddedHash.trim(), cells.at(-1)?.trim() ?? ""];
    if (!hash === !error) return "expected either a hash or an error";
    const winner = teams.includes(name) ? teams.indexOf(name) : teams.map(plain).indexOf(plain(name));
    if (winner < 0 && name.trim() !== "")
      return `in column ${outcomeAt + 1} (winner), ${unknownName("team", name, teams)}`;
    const wrong = hash ? numberColumns.find((column) => !isNumber(cells[column] ?? "")) : undefined;
    if (wrong !== undefined) return expected("a number such as 1234.5", wrong);

    const line = `${cells.map((cell) => (/^-?[\d.]+(e[+-]?\d+)?$/i.test(cell.trim()) ? cell : textCell(cell))).join(",")}\n`;
    return { run, line, winner, reason: reason.trim(), tick, hash, figures, error };
  };
}
