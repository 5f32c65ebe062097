/** The lines of `runs.csv`. Text never holds a line break, so a row is whole exactly when its line has an end. */
import { csvParseRows } from "d3-dsv";
import type { TeamStats } from "../../engine/api.js";
import { textCell } from "../../recording/metrics/csv.js";
import { type Experiment, pathsOf, runAt, type Value, valuesOf, valueText } from "./experiment.js";
import type { Figure } from "./own-metrics.js";

export const teamFigures = [
  "alive",
  "health",
  "buildings",
  "shots",
  "hits",
  "friendlyHits",
  "kills",
] as const satisfies (keyof TeamStats)[];

/** In place of an outcome's reason, if `--ticks` came first. */
export const STOPPED = "stopped";

export interface Fought {
  winner: string | null;
  reason: string;
  tick: number;
  hash: string;
  /** One for each of the experiment's `figures`. */
  figures: Figure[];
}

/** A run of a study. Its hash is its network's. */
export type Trained = Pick<Fought, "hash" | "figures">;

export type Result = Fought | Trained | { error: string };

/** How the error of a run starts when it is a policy's fault, as a `PolicyError`'s message does. */
export const failureOf = (policy: string) => `The policy ${JSON.stringify(policy)} failed`;

const LONGEST_ERROR = 1000;

export function csvLine(cells: (Value | undefined)[]): string {
  const cellOf = (cell: Value | undefined) =>
    typeof cell === "number" ? String(cell) : textCell(valueText(cell ?? ""));
  return `${cells.map(cellOf).join(",")}\n`;
}

export const cellsOf = (line: string): string[] => csvParseRows(line)[0] ?? [];

/** A name as it reads back from a file, with any apostrophe that keeps it from being a formula. */
export const spelling = (name: string): string => cellsOf(textCell(name))[0] ?? "";

/** The columns before `hash`, which only a battle has. */
export const outcomeColumns = ({ training }: Experiment) => (training ? [] : ["winner", "reason", "tick"]);

export function columnsOf(experiment: Experiment): string[] {
  const { axes, swap, figures } = experiment;
  const identity = ["run", "seed", ...(swap ? ["swapped"] : []), ...pathsOf(axes)];
  return [...identity, ...outcomeColumns(experiment), "hash", ...figures, "error"];
}

export function rowLine(experiment: Experiment, number: number, result: Result): string {
  const { seed, cell, swapped } = runAt(experiment, number);
  const identity = [number, seed, ...(experiment.swap ? [+swapped] : []), ...valuesOf(experiment.axes, cell)];
  if (!("error" in result)) {
    const outcome = "winner" in result ? [result.winner, result.reason, result.tick] : [];
    return csvLine([...identity, ...outcome, result.hash, ...result.figures, null]);
  }
  const blanks = Array<null>(columnsOf(experiment).length - identity.length - 1).fill(null);
  return csvLine([...identity, ...blanks, result.error.slice(0, LONGEST_ERROR) || "it failed without a message"]);
}
