/** From rows to an estimate for each measure in each cell, and its paired difference from the baseline. */

import { mean, range } from "d3-array";
import { cellCount, type Experiment, pathsOf, sideCount, valuesOf } from "../sweep/experiment.js";
import { rowReader } from "../sweep/row-reader.js";
import { csvLine, STOPPED, teamFigures } from "../sweep/rows.js";
import type { Gathered } from "./gather.js";
import {
  type Estimate,
  estimateMean,
  estimateMeanChange,
  estimateRate,
  estimateRateChange,
  verdictOf,
} from "./statistics.js";

export interface CellSummary {
  estimate: Estimate;
  /** Over the seeds that both cells have. Its interval holds together with the other cells'. The baseline has none. */
  change?: Estimate;
}

export interface Measure {
  name: string;
  isRate: boolean;
  cells: CellSummary[];
}

export interface Summary {
  experiment: Experiment;
  baseline: number;
  measures: Measure[];
  missing: number[];
  /** For each cell, how many of its runs `--ticks` stopped before they had an outcome. */
  stopped: number[];
  failures: { run: number; error: string }[];
}

interface Column {
  name: string;
  isRate: boolean;
  /** By the run's number less 1; NaN where there is none. */
  values: Float64Array;
}

export const winsOf = (team: string) => `${team}.wins`;

function readColumns({
  experiment,
  lines,
}: Gathered): Pick<Summary, "missing" | "stopped" | "failures"> & { columns: Column[] } {
  const rates = [...experiment.teams.map(winsOf), "draws"];
  const winners = [...experiment.teams.keys(), -1];
  const columns = [...rates, "tick", ...experiment.figures].map((name, index) => ({
    name,
    isRate: index < rates.length,
    values: new Float64Array(lines.length).fill(Number.NaN),
    hasText: false,
  }));
  const readRow = rowReader(experiment);
  const missing: number[] = [];
  const stopped = Array<number>(cellCount(experiment.axes)).fill(0);
  const failures: Summary["failures"] = [];
  for (const [index, line] of lines.entries()) {
    const row = line === undefined ? undefined : readRow(line);
    if (typeof row !== "object") missing.push(index + 1);
    else if (row.error) failures.push({ run: index + 1, error: row.error });
    else {
      if (row.reason === STOPPED) (stopped[row.run.cell] as number)++;
      const cells = [...winners.map((winner) => (row.winner === winner ? "1" : "0")), row.tick, ...row.figures];
      for (const [place, column] of columns.entries()) {
        if (!cells[place]?.trim()) continue;
        column.values[index] = Number(cells[place]);
        column.hasText ||= !Number.isFinite(column.values[index]);
      }
    }
  }
  // A table holds true and false as 1 and 0, so that is how a yes-or-no metric is known.
  for (const column of columns.slice(rates.length + 1 + experiment.teams.length * teamFigures.length)) {
    column.isRate = column.values.every((value) => value === 0 || value === 1 || Number.isNaN(value));
  }
  return { columns: columns.filter(({ hasText }) => !hasText), missing, stopped, failures };
}

function measureOf({ name, isRate, values }: Column, experiment: Experiment, baseline: number): Measure {
  const [cells, sides] = [cellCount(experiment.axes), sideCount(experiment)];
  const isKnown = (value: number) => !Number.isNaN(value);
  // A seed counts only with both its sides, or the side that has more rows would tilt the mean.
  const bySeed = (cell: number) =>
    range(experiment.seeds).map((seed) => {
      const runs = values.subarray((seed * cells + cell) * sides).subarray(0, sides);
      return runs.every(isKnown) ? (mean(runs) as number) : Number.NaN;
    });
  const base = bySeed(baseline);
  const summarize = (cell: number): CellSummary => {
    const samples = bySeed(cell);
    const known = samples.filter(isKnown);
    const estimate = isRate ? estimateRate(known, sides) : estimateMean(known);
    if (cell === baseline) return { estimate };
    const differences = samples.map((sample, seed) => sample - (base[seed] as number)).filter(isKnown);
    return { estimate, change: (isRate ? estimateRateChange : estimateMeanChange)(differences, cells - 1) };
  };
  return { name, isRate, cells: range(cells).map(summarize) };
}

export function summarize(gathered: Gathered, baseline: number): Summary {
  const { experiment } = gathered;
  const { columns, ...gaps } = readColumns(gathered);
  const measures = columns.map((column) => measureOf(column, experiment, baseline));
  return { experiment, baseline, measures, ...gaps };
}

export function summaryCsv({ experiment: { axes }, measures }: Summary): string {
  const rounded = (value = Number.NaN) => (Number.isFinite(value) ? Number(value.toPrecision(8)) : null);
  const cellsOf = (one?: Estimate) => [one?.seeds, one?.mean, one?.low, one?.high].map(rounded);
  const head = ["cell", ...pathsOf(axes), "measure", "seeds", "mean", "low", "high"];
  const changeHead = ["pairs", "change", "changeLow", "changeHigh", "verdict"];
  const rows = measures.flatMap(({ name, cells }) =>
    cells.map(({ estimate, change }, cell) => [
      ...[cell + 1, ...valuesOf(axes, cell), name],
      ...[...cellsOf(estimate), ...cellsOf(change), change ? verdictOf(change) : "baseline"],
    ]),
  );
  return [[...head, ...changeHead], ...rows].map(csvLine).join("");
}
