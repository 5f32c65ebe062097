/**
 * Estimates across training seeds, as in rliable (Agarwal and others, 2021). Such results are often either good or
 * nothing, so the interquartile mean and the bootstrap stand in for the mean and Student's interval.
 */
import { quantile, shuffler, sum } from "d3-array";
import { type Estimate, MISS, type Verdict, verdictOf } from "../experiments/report/statistics.js";
import { Random } from "../scenario/random.js";

export const RESAMPLES = { score: 10_000, curve: 1000 };

/** Of the middle half: a quarter of the values, rounded down, are left out at each end. It sorts them. */
function interquartileMean(values: Float64Array): number {
  values.sort();
  const cut = values.length >> 2;
  let total = 0;
  for (let index = cut; index < values.length - cut; index++) total += values[index] as number;
  return total / (values.length - 2 * cut);
}

const iqmOf = (samples: number[]) => interquartileMean(Float64Array.from(samples));

/** The interquartile mean of each of that many resamples. */
function bootstrap(samples: number[], resamples: number, random: Random): Float64Array {
  const drawn = new Float64Array(samples.length);
  return Float64Array.from({ length: resamples }, () => {
    for (let index = 0; index < drawn.length; index++)
      drawn[index] = samples[random.between(0, drawn.length - 1)] as number;
    return interquartileMean(drawn);
  });
}

function percentiles(replicates: Float64Array, miss: number): Pick<Estimate, "low" | "high"> {
  const [low, high] = [miss / 2, 1 - miss / 2].map((share) => quantile(replicates, share) as number);
  return { low: low as number, high: high as number };
}

const NO_INTERVAL = { low: Number.NaN, high: Number.NaN };

/** Its `mean` is the interquartile one, and its interval the percentile bootstrap's. One input gives one interval. */
export function estimateIqm(samples: number[], resamples = RESAMPLES.score): Estimate {
  const interval = samples.length < 2 ? NO_INTERVAL : percentiles(bootstrap(samples, resamples, new Random(1)), MISS);
  return { seeds: samples.length, mean: iqmOf(samples), ...interval };
}

/** Mann and Whitney's test, by permutation: how often ranks as uneven come of dealing the two cells' runs out again. */
function rankTest(samples: number[], baseline: number[], random: Random): number {
  const all = [...samples, ...baseline];
  // Each counts from the middle, and ties share theirs.
  const ranks = all.map((one) => sum(all, (other) => Math.sign(one - other)));
  const unevenness = () => Math.abs(sum(ranks.slice(0, samples.length)));
  const observed = unevenness();
  const shuffle = shuffler(() => random.fraction());
  let asUneven = 0;
  for (let turn = 0; turn < RESAMPLES.score; turn++) {
    shuffle(ranks);
    asUneven += Number(unevenness() >= observed);
  }
  return asUneven / RESAMPLES.score;
}

export interface Comparison {
  change: Estimate;
  /** The chance that one of its runs beats one of the baseline's, with ties as halves. */
  improvement: number;
  verdict: Verdict;
}

/**
 * A bootstrap of a few seeds is too sure of itself: three good runs and three bad ones give an interval with no width. So
 * a verdict also needs a rank test, and both share their chance of a miss out over the comparisons.
 */
export function compare(samples: number[], baseline: number[], comparisons: number): Comparison {
  const seeds = Math.min(samples.length, baseline.length);
  const random = new Random(1);
  const miss = MISS / comparisons;
  const differences = () => {
    const theirs = bootstrap(baseline, RESAMPLES.score, random);
    return bootstrap(samples, RESAMPLES.score, random).map((ours, index) => ours - (theirs[index] as number));
  };
  const change = {
    seeds,
    mean: iqmOf(samples) - iqmOf(baseline),
    ...(seeds < 2 ? NO_INTERVAL : percentiles(differences(), miss)),
  };
  const wins = sum(samples, (ours) => sum(baseline, (theirs) => (1 + Math.sign(ours - theirs)) / 2));
  const verdict = verdictOf(change);
  const isChance = (verdict === "higher" || verdict === "lower") && rankTest(samples, baseline, random) > miss;
  return {
    change,
    improvement: wins / (samples.length * baseline.length),
    verdict: isChance ? "too few seeds" : verdict,
  };
}
