/** One number for a machine and an engine: thousands of tanks at 60 ticks a second, as a geometric mean over workloads. */
import { estimateMean } from "../experiments/report/statistics.js";
import type { BenchResult, BenchScore, Interval } from "./report.js";
import versions from "./score-versions.json";
import { mean } from "./statistics.js";
import { type WorkloadName, workloads } from "./workloads.js";

/** `npm run pin` raises it whenever the work changes. */
export const SCORE_VERSION = versions.length;

/** Every workload, at the largest of its default sizes. */
export const scoredCases = (Object.keys(workloads) as WorkloadName[]).map((workload) => ({
  workload,
  tanks: Math.max(...workloads[workload].sizes),
}));

/** The rounds of one process share its compiled code and much of its memory's layout, so they cannot show this much. */
const BETWEEN_PROCESSES = 0.02;

export const thousandsAt60 = (nanosPerTank: number) => 1e6 / 60 / nanosPerTank;

/** A case's figure in each of its rounds. */
export const speedsOf = ({ nanosPerTank, tickMs, roundMs }: BenchResult) =>
  roundMs.map((ms) => (thousandsAt60(nanosPerTank) * tickMs.mean) / ms);

/** The geometric mean of the rounds, with Student's interval of their logarithms. One round has none. */
export function intervalOf(rounds: number[]): Interval {
  const { mean: centre, high } = estimateMean(rounds.map(Math.log));
  const margin = rounds.length > 1 ? Math.hypot(high - centre, BETWEEN_PROCESSES) : 0;
  const figure = (logarithm: number) => Number(Math.exp(logarithm).toPrecision(4));
  return { value: figure(centre), low: figure(centre - margin), high: figure(centre + margin) };
}

/** Undefined unless every case was timed twice or more, and gave its pinned hash. */
function scoreOn(threads: number, results: BenchResult[]): Interval | undefined {
  const proven = results.filter((result) => result.threads === threads && result.check === "pinned");
  const speeds = scoredCases.map(({ workload, tanks }) => {
    const result = proven.find((one) => one.workload === workload && one.tanks === tanks);
    return result ? speedsOf(result) : [];
  });
  if (speeds.some(({ length }) => length < 2)) return undefined;
  const ofRound = (round: number) => Math.exp(mean(speeds.map((one) => Math.log(one[round] as number))));
  return intervalOf((speeds[0] as number[]).map((_, round) => ofRound(round)));
}

export function scoreOf(results: BenchResult[]): BenchScore | null {
  if (results.some(({ check }) => check === "wrong")) return null;
  const counts = [...new Set(results.map(({ threads }) => threads))].sort((a, b) => a - b);
  const scaling = counts.flatMap((threads) => {
    const score = scoreOn(threads, results);
    return score ? [{ threads, ...score }] : [];
  });
  const [first, last] = [scaling[0], scaling.at(-1)];
  if (first?.threads !== 1 || !last) return null;
  const [{ threads: _, ...oneThread }, { threads, ...allThreads }] = [first, last];
  return { version: SCORE_VERSION, oneThread, allThreads, threads, scaling };
}
