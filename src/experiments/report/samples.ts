/** From the values of a cell's runs to one sample for each seed, and to their estimate. */
import { cellCount, type Experiment, sideCount } from "../sweep/experiment.js";
import type { Row } from "../sweep/row-reader.js";
import { type Estimate, estimateMean, estimateRate } from "./statistics.js";

export const isKnown = (value: number) => !Number.isNaN(value);

/**
 * `valueIn` takes a run's number less 1. A seed is NaN unless it has both its sides, or the side that has more rows
 * would tilt the mean.
 */
export function bySeed(experiment: Experiment, cell: number, valueIn: (run: number) => number): number[] {
  const [cells, sides] = [cellCount(experiment.axes), sideCount(experiment)];
  return Array.from({ length: experiment.seeds }, (_, seed) => {
    const first = (seed * cells + cell) * sides;
    return sides === 1 ? valueIn(first) : (valueIn(first) + valueIn(first + 1)) / 2;
  });
}

/** Equal for two runs of the same battle. Their hashes are not, since the seed is part of a hash. */
export const endingOf = ({ winner, reason, tick, figures }: Row): string =>
  JSON.stringify([winner, reason, tick, figures]);

/** Where every seed gave the same battle, the interval is that of one. */
export function estimateOf(samples: number[], experiment: Experiment, isRate: boolean, isOneTrial = false): Estimate {
  const trials = isOneTrial ? samples.slice(0, 1) : samples;
  return { ...(isRate ? estimateRate(trials, sideCount(experiment)) : estimateMean(trials)), seeds: samples.length };
}

const rounded = (value = Number.NaN) => (Number.isFinite(value) ? Number(value.toPrecision(8)) : null);

/** For a CSV file. */
export const estimateCells = (one?: Estimate) => [one?.seeds, one?.mean, one?.low, one?.high].map(rounded);
