/** The measures that a sweep kept over time: for each cell, a mean with its interval at every sample. */
import { max, range } from "d3-array";
import * as z from "zod";
import { cellCount, type Experiment, pathsOf, sweepLimits, valuesOf } from "../sweep/experiment.js";
import { csvLine } from "../sweep/rows.js";
import { bySeed, estimateCells, estimateOf, isKnown } from "./samples.js";
import type { Estimate } from "./statistics.js";

export interface Course {
  name: string;
  isRate: boolean;
  /** The same for every cell. */
  ticks: number[];
  /** For each cell, an estimate at each of those. */
  cells: Estimate[][];
}

/** A measure's samples in each run that has them, by the run's number less 1. */
export type Lists = (Float64Array | undefined)[];

const listSchema = z
  .array(z.number().nullable())
  .min(1)
  .max(sweepLimits.samplesInRun + 1);

/** Undefined if the cell is not a list of samples. */
export function listIn(cell: string): Float64Array | undefined {
  try {
    return Float64Array.from(listSchema.parse(JSON.parse(cell)), (sample) => sample ?? Number.NaN);
  } catch {
    return undefined;
  }
}

/**
 * A battle that has ended keeps its last value. Left out, it would tilt the later means toward the battles that last
 * longest.
 */
export function courseOf(
  experiment: Experiment,
  { name, isRate, lists }: { name: string; isRate: boolean; lists: Lists },
  lastTick: number,
  isOneTrial: boolean[],
): Course {
  const samples = range(max(lists, (list) => list?.length) ?? 0);
  const estimateAt = (cell: number, sample: number) => {
    const valueIn = (run: number) => lists[run]?.[Math.min(sample, lists[run].length - 1)] ?? Number.NaN;
    return estimateOf(bySeed(experiment, cell, valueIn).filter(isKnown), experiment, isRate, isOneTrial[cell]);
  };
  return {
    name,
    isRate,
    ticks: samples.map((sample) => Math.min(sample * (experiment.overTime?.every ?? 1), lastTick)),
    cells: range(cellCount(experiment.axes)).map((cell) => samples.map((sample) => estimateAt(cell, sample))),
  };
}

export function overTimeCsv({ axes }: Experiment, courses: Course[]): string {
  const rows = courses.flatMap(({ name, ticks, cells }) =>
    cells.flatMap((estimates, cell) =>
      estimates.map((estimate, sample) =>
        csvLine([cell + 1, ...valuesOf(axes, cell), name, ticks[sample], ...estimateCells(estimate)]),
      ),
    ),
  );
  return csvLine(["cell", ...pathsOf(axes), "measure", "tick", "seeds", "mean", "low", "high"]) + rows.join("");
}
