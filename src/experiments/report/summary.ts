/** From rows to an estimate for each measure in each cell, and its paired difference from the baseline. */

import { max, range } from "d3-array";
import { cellCount, type Experiment, pathsOf, valuesOf } from "../sweep/experiment.js";
import { csvLine } from "../sweep/rows.js";
import { type Column, type Gaps, readColumns } from "./columns.js";
import type { Gathered } from "./gather.js";
import { type Course, courseOf } from "./over-time.js";
import { bySeed, estimateCells, estimateOf, isKnown } from "./samples.js";
import { type Estimate, estimateMeanChange, estimateRateChange, type Verdict, verdictOf } from "./statistics.js";

export interface CellSummary {
  estimate: Estimate;
  /** Over the seeds that both cells have. Its interval holds together with the other cells'. The baseline has none. */
  change?: Estimate;
  verdict: Verdict | "baseline" | "one trial";
}

export interface Measure {
  name: string;
  isRate: boolean;
  /** See `Column`. */
  isOfSurvivors: boolean;
  cells: CellSummary[];
}

export interface Summary extends Gaps {
  experiment: Experiment;
  baseline: number;
  measures: Measure[];
  courses: Course[];
}

function measureOf(column: Column, experiment: Experiment, baseline: number, { isOneTrial }: Gaps): Measure {
  const { name, isRate, isOfSurvivors, values } = column;
  const cells = cellCount(experiment.axes);
  const samplesOf = (cell: number) => bySeed(experiment, cell, (run) => values[run] as number);
  const base = samplesOf(baseline);
  const summarize = (cell: number): CellSummary => {
    const samples = samplesOf(cell);
    const estimate = estimateOf(samples.filter(isKnown), experiment, isRate, isOneTrial[cell]);
    if (cell === baseline) return { estimate, verdict: "baseline" };
    const differences = samples.map((sample, seed) => sample - (base[seed] as number)).filter(isKnown);
    const change = (isRate ? estimateRateChange : estimateMeanChange)(differences, cells - 1);
    if (!isOneTrial[cell] || !isOneTrial[baseline]) return { estimate, change, verdict: verdictOf(change) };
    return { estimate, change: { ...change, low: Number.NaN, high: Number.NaN }, verdict: "one trial" };
  };
  return { name, isRate, isOfSurvivors, cells: range(cells).map(summarize) };
}

export function summarize(gathered: Gathered, baseline: number): Summary {
  const { experiment } = gathered;
  const { columns, overTime, gaps } = readColumns(gathered);
  const measures = columns.map((column) => measureOf(column, experiment, baseline, gaps));
  const lastTick = max(columns.find(({ name }) => name === "tick")?.values ?? []) ?? 0;
  const courses = overTime.map((kept) => courseOf(experiment, kept, lastTick, gaps.isOneTrial));
  return { experiment, baseline, measures, courses, ...gaps };
}

export function summaryCsv({ experiment: { axes }, measures }: Summary): string {
  const head = ["cell", ...pathsOf(axes), "measure", "seeds", "mean", "low", "high"];
  const changeHead = ["pairs", "change", "changeLow", "changeHigh", "verdict"];
  const rows = measures.flatMap(({ name, cells }) =>
    cells.map(({ estimate, change, verdict }, cell) => [
      ...[cell + 1, ...valuesOf(axes, cell), name],
      ...[...estimateCells(estimate), ...estimateCells(change), verdict],
    ]),
  );
  return [[...head, ...changeHead], ...rows].map(csvLine).join("");
}
