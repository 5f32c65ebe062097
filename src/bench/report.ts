/** What a benchmark gives, and saves as JSON. */
import * as z from "zod";

export const REPORT_VERSION = 1;

const milliseconds = z.number().min(0);

const result = z.object({
  workload: z.string(),
  /** "script" is the melee written in TypeScript over typed arrays. */
  implementation: z.enum(["wasm", "script"]),
  tanks: z.number(),
  threads: z.number(),
  /** Timed ticks in each round. */
  ticks: z.number(),
  /** Over the ticks of all rounds. */
  tickMs: z.object({ median: milliseconds, p95: milliseconds, worst: milliseconds, mean: milliseconds }),
  /** The mean tick of each round. Their spread is the noise. */
  roundMs: z.array(milliseconds).min(1),
  /** The mean tick, for each living tank. */
  nanosPerTank: z.number(),
  /** For each tick. */
  phaseMs: z.record(z.string(), milliseconds),
  counters: z.object({ rays: z.number(), candidates: z.number(), missiles: z.number() }),
  bytes: z.number(),
  hash: z.string().nullable(),
  /**
   * "pinned": the hash is the pinned one. "unpinned": this size has no pin, and all its rounds and thread counts agree.
   * "close": the script saw and hit what the kernel did, within a few percent. "wrong": the times mean nothing.
   */
  check: z.enum(["pinned", "unpinned", "close", "wrong"]),
});

/** A figure with its 95% interval. */
const interval = z.object({ value: z.number(), low: z.number(), high: z.number() });

const score = z.object({
  /** Scores can be compared only within one version. */
  version: z.number(),
  oneThread: interval,
  allThreads: interval,
  /** How many `allThreads` had. */
  threads: z.number(),
  scaling: z.array(interval.extend({ threads: z.number() })),
});

export const reportSchema = z.object({
  format: z.literal("enfilade-bench"),
  version: z.literal(REPORT_VERSION),
  /** Times can be compared only between runs of the same rules. */
  rulesVersion: z.number(),
  /** `cores` is 0 where a shell cannot tell. */
  machine: z.object({ engine: z.string(), processor: z.string(), cores: z.number() }),
  /** Null if a hash was wrong, or the run left out some of its work. */
  score: score.nullable().default(null),
  results: z.array(result),
  /** The largest melee found whose mean tick fits a sixtieth of a second. */
  limit: z.object({ tanks: z.number(), threads: z.number(), tickMs: milliseconds }).nullable(),
});

export type BenchReport = z.output<typeof reportSchema>;
export type BenchResult = z.output<typeof result>;
export type BenchScore = z.output<typeof score>;
export type Interval = z.output<typeof interval>;
