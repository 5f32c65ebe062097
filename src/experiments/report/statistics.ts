/** Means with 95% intervals. Each sample is one seed's, since only seeds are independent of each other. */
import { deviation, mean, sum, variance } from "d3-array";
import jStat from "jstat";

export interface Estimate {
  seeds: number;
  mean: number;
  /** NaN where there are too few seeds to tell. */
  low: number;
  high: number;
}

/** The chance that an interval misses, or that any of a family of comparisons does. */
export const MISS = 0.05;
export const Z = jStat.normal.inv(1 - MISS / 2, 0, 1);

/** Finding one takes an iteration, and a report asks for the same few thousands of times. */
const quantiles = new Map<string, number>();

/** With Bonferroni's correction: the chance of a miss is shared out over the comparisons. */
function studentT(seeds: number, comparisons: number): number {
  if (seeds < 2) return Number.NaN;
  const key = `${seeds} ${comparisons}`;
  if (!quantiles.has(key)) quantiles.set(key, jStat.studentt.inv(1 - MISS / 2 / comparisons, seeds - 1));
  return quantiles.get(key) as number;
}

/** Student's interval. */
export function estimateMean(samples: number[], comparisons = 1): Estimate {
  const seeds = samples.length;
  const centre = mean(samples) ?? Number.NaN;
  const margin = (studentT(seeds, comparisons) * (deviation(samples) ?? Number.NaN)) / Math.sqrt(seeds);
  return { seeds, mean: centre, low: centre - margin, high: centre + margin };
}

/**
 * Student's paired interval. Counts often differ by the same amount in a few seeds, which leaves it no width. There is
 * then none, until so many seeds agree that the sign test would call it a change.
 */
export function estimateMeanChange(differences: number[], comparisons = 1): Estimate {
  const estimate = estimateMean(differences, comparisons);
  const [first = 0] = differences;
  const isAlike = first !== 0 && differences.every((one) => Math.abs(one / first - 1) < 1e-9);
  const isChance = isAlike && 2 ** (1 - differences.length) > MISS / comparisons;
  return isChance ? { ...estimate, low: Number.NaN, high: Number.NaN } : estimate;
}

/**
 * The worth of samples that are each the share won of `runsPerSeed` runs. A seed's runs count as one trial if they always
 * agree, and as no more than their number.
 */
export function trialsOf(samples: number[], runsPerSeed: number): number {
  const seeds = samples.length;
  const rate = mean(samples) ?? Number.NaN;
  const spread = ((variance(samples) ?? 0) * (seeds - 1)) / seeds;
  return seeds * (rate > 0 && rate < 1 ? Math.min(runsPerSeed, (rate * (1 - rate)) / spread) : 1);
}

/** Wilson's interval, for such samples. */
export function estimateRate(samples: number[], runsPerSeed: number): Estimate {
  const [seeds, rate, trials] = [samples.length, mean(samples) ?? Number.NaN, trialsOf(samples, runsPerSeed)];
  const centre = (rate * trials + Z ** 2 / 2) / (trials + Z ** 2);
  const margin = (Z * Math.sqrt(trials * rate * (1 - rate) + Z ** 2 / 4)) / (trials + Z ** 2);
  return { seeds, mean: rate, low: rate === 0 ? 0 : centre - margin, high: rate === 1 ? 1 : centre + margin };
}

/**
 * Agresti and Min's interval for paired rates, with Student's quantile. It adds half a pair of each kind, so that a few
 * seeds that happen to agree do not pass for certainty.
 */
export function estimateRateChange(differences: number[], comparisons = 1): Estimate {
  const seeds = differences.length;
  const [pairs, total, squares] = [seeds + 2, sum(differences), sum(differences, (one) => one ** 2) + 1];
  const margin = (studentT(seeds, comparisons) * Math.sqrt(squares - total ** 2 / pairs)) / pairs;
  const centre = total / pairs;
  return { seeds, mean: total / seeds, low: Math.max(-1, centre - margin), high: Math.min(1, centre + margin) };
}

export type Verdict = "higher" | "lower" | "within noise" | "too few seeds";

export function verdictOf({ low, high }: Estimate): Verdict {
  if (Number.isNaN(low)) return "too few seeds";
  if (low > 0) return "higher";
  return high < 0 ? "lower" : "within noise";
}
