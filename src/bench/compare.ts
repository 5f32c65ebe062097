/** Tells real changes between two benchmark runs from noise. */
import { parseWith, refuseAt } from "../input/index.js";
import { type BenchReport, type BenchResult, REPORT_VERSION, reportSchema } from "./report.js";
import { quantile } from "./statistics.js";

export interface BenchChange {
  before: BenchResult;
  after: BenchResult;
  /** The new median round over the old: above 1 is slower. */
  ratio: number;
  /** "noisy": the ratio is large, but the two runs' rounds overlap. "other work": their hashes differ, or one is wrong. */
  verdict: "same" | "noisy" | "faster" | "slower" | "other work";
}

/** Less than this is never called a change, however steady the rounds were. */
const LEAST_CHANGE = 1.1;

export function parseBenchReport(data: unknown): BenchReport {
  const { format, version } = Object(data);
  if (format !== "enfilade-bench") refuseAt([], "this is not the JSON of a benchmark run");
  if (version > REPORT_VERSION) {
    refuseAt(["version"], `it is ${version}, and this release reads up to ${REPORT_VERSION}`);
  }
  return parseWith(reportSchema, data);
}

/** A change for each result that both runs have. */
export function compareBench(old: BenchReport, current: BenchReport): BenchChange[] {
  const keyOf = ({ workload, implementation, tanks, threads }: BenchResult) =>
    [workload, implementation, tanks, threads].join();
  const known = new Map(old.results.map((result) => [keyOf(result), result]));
  return current.results.flatMap((after) => {
    const before = known.get(keyOf(after));
    if (!before) return [];
    const ratio = quantile(after.roundMs, 0.5) / quantile(before.roundMs, 0.5);
    return [{ before, after, ratio, verdict: verdictOn(before, after, ratio) }];
  });
}

function verdictOn(before: BenchResult, after: BenchResult, ratio: number): BenchChange["verdict"] {
  if (before.hash !== after.hash || before.check === "wrong" || after.check === "wrong") return "other work";
  if (ratio < LEAST_CHANGE && ratio > 1 / LEAST_CHANGE) return "same";
  const [slow, fast] = ratio > 1 ? [after, before] : [before, after];
  if (Math.min(...slow.roundMs) <= Math.max(...fast.roundMs)) return "noisy";
  return ratio > 1 ? "slower" : "faster";
}
