/** A study's rows, by cell, and what they come to. */
import { extent, range } from "d3-array";
import type { Gathered } from "../experiments/report/gather.js";
import { estimateCells, isKnown } from "../experiments/report/samples.js";
import type { Estimate } from "../experiments/report/statistics.js";
import { cellCount, type Experiment, pathsOf, valuesOf } from "../experiments/sweep/experiment.js";
import { type Row, rowReader } from "../experiments/sweep/row-reader.js";
import { csvLine } from "../experiments/sweep/rows.js";
import { refuseIn } from "../input/index.js";
import { type CurveName, commonSteps, curveNames, type Figures, figuresIn } from "./figures.js";
import { type Comparison, compare, estimateIqm, RESAMPLES } from "./statistics.js";

export interface Trial extends Figures {
  run: number;
  seed: number;
}

export interface CellScore {
  estimate: Estimate;
  /** Of its seeds. */
  least: number;
  most: number;
  /** Undefined for the baseline. */
  comparison: Comparison | undefined;
}

export interface Measure {
  name: string;
  isRate: boolean;
  cells: CellScore[];
}

export interface Curve {
  name: CurveName;
  isRate: boolean;
  cells: (Estimate & { x: number })[][];
}

export interface StudySummary {
  experiment: Experiment;
  baseline: number;
  /** By cell, in the order of their seeds. */
  trials: Trial[][];
  measures: Measure[];
  curves: Curve[];
  missing: number[];
  failures: { run: number; error: string }[];
}

function measureOf(name: string, trials: Trial[][], baseline: number): Measure {
  const samples = trials.map((cell) => cell.map(({ measures }) => measures.get(name) ?? Number.NaN).filter(isKnown));
  const cells = samples.map((ours, cell) => {
    const [least = Number.NaN, most = Number.NaN] = extent(ours);
    const comparison = cell === baseline ? undefined : compare(ours, samples[baseline] ?? [], samples.length - 1);
    return { estimate: estimateIqm(ours), least, most, comparison };
  });
  return { name, isRate: name !== "meanReturn", cells };
}

/** A step counts only if every seed has a value there, or the early points would be of the luckiest. */
function curveOf(name: CurveName, trials: Trial[][]): Curve {
  const pointsOf = (cell: Trial[]) =>
    (cell[0] ? commonSteps(cell[0].steps) : []).flatMap((x, index) => {
      const samples = cell.map(({ curves }) => curves[name][index] as number);
      return samples.every(isKnown) ? [{ x, ...estimateIqm(samples, RESAMPLES.curve) }] : [];
    });
  return { name, isRate: name !== "meanReturn", cells: trials.map(pointsOf) };
}

export function summarizeStudy({ experiment, lines }: Gathered, baseline: number): StudySummary {
  const read = rowReader(experiment);
  const trials = range(cellCount(experiment.axes)).map((): Trial[] => []);
  const [missing, failures]: [number[], StudySummary["failures"]] = [[], []];
  for (const [index, line] of lines.entries()) {
    const row = line === undefined ? undefined : (read(line) as Row);
    if (!row) missing.push(index + 1);
    else if (row.error) failures.push({ run: index + 1, error: row.error });
    else {
      const figures = figuresIn(row);
      if (typeof figures === "string")
        refuseIn(
          `run ${index + 1}`,
          `its row is damaged in the column "${figures}"; mend it, or delete it and run the study again`,
        );
      trials[row.run.cell]?.push({ ...figures, run: row.run.number, seed: row.run.seed });
    }
  }
  const names = new Set(["winRate", "meanReturn", ...trials.flat().flatMap(({ measures }) => [...measures.keys()])]);
  return {
    experiment,
    baseline,
    trials,
    measures: [...names].map((name) => measureOf(name, trials, baseline)),
    curves: curveNames
      .map((name) => curveOf(name, trials))
      .filter(({ cells }) => cells.some(({ length }) => length > 0)),
    missing,
    failures,
  };
}

const known = (value = Number.NaN) => (isKnown(value) ? value : null);

export function scoresCsv({ experiment: { axes }, measures }: StudySummary): string {
  const head = [
    "seeds",
    "iqm",
    "low",
    "high",
    "least",
    "most",
    "change",
    "changeLow",
    "changeHigh",
    "improvement",
    "verdict",
  ];
  const rows = measures.flatMap(({ name, cells }) =>
    cells.map(({ estimate, least, most, comparison }, cell) => {
      const { change, improvement, verdict = "baseline" } = comparison ?? {};
      const figures = [least, most, change?.mean, change?.low, change?.high, improvement].map((value) => known(value));
      return csvLine([cell + 1, ...valuesOf(axes, cell), name, ...estimateCells(estimate), ...figures, verdict]);
    }),
  );
  return csvLine(["cell", ...pathsOf(axes), "measure", ...head]) + rows.join("");
}

export function curvesCsv({ experiment: { axes }, curves }: StudySummary): string {
  const rows = curves.flatMap(({ name, cells }) =>
    cells.flatMap((points, cell) =>
      points.map((point) => csvLine([cell + 1, ...valuesOf(axes, cell), name, point.x, ...estimateCells(point)])),
    ),
  );
  return csvLine(["cell", ...pathsOf(axes), "measure", "steps", "seeds", "iqm", "low", "high"]) + rows.join("");
}
