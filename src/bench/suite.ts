/** The benchmark suite. */
import * as z from "zod";
import { createBattle, RULES_VERSION } from "../engine/index.js";
import { coreCount, whyNoThreads } from "../engine/threads/platform.js";
import { MOST_THREADS } from "../engine/world.js";
import { limits, parseWith, refuseAt } from "../input/index.js";
import { describeMachine } from "./machine.js";
import pins from "./pins.json";
import { type BenchReport, type BenchResult, REPORT_VERSION } from "./report.js";
import { breathe, type Round, TICKS, timeBattle, timeRound } from "./rounds.js";
import { scoredCases, scoreOf } from "./score.js";
import { mean, quantile } from "./statistics.js";
import { melee, type WorkloadName, workloads } from "./workloads.js";

export interface BenchOptions {
  /** Leaves out all that the score does not need. Any run of the default workloads and sizes has a score. */
  score?: "only";
  /** By default all. */
  workloads?: WorkloadName[];
  /** By default each workload's own sizes. */
  tanks?: number[];
  /** By default 1, and as many as there are cores; for a score, also the powers of two between. */
  threads?: number[];
  /** How often each case is timed; by default 3, and 5 for a score. */
  rounds?: number;
  /** Whether to run the melee in JavaScript too, and to search for the largest that holds 60 ticks a second. */
  script?: boolean;
  limit?: boolean;
  /** Ends the run between two rounds, when no battle or thread is left. */
  signal?: AbortSignal;
  onProgress?(share: number, what: string): void;
}

const optionsSchema = z.strictObject({
  workloads: z
    .array(z.enum(Object.keys(workloads) as WorkloadName[]))
    .min(1)
    .optional(),
  tanks: z.array(z.int().min(100).max(limits.tanks)).min(1).optional(),
  threads: z.array(z.int().min(1).max(MOST_THREADS)).min(1).optional(),
  rounds: z.int().min(1).max(1000).optional(),
  score: z.literal("only").optional(),
  script: z.boolean().default(true),
  limit: z.boolean().default(true),
});

const [ROUNDS, SCORE_ROUNDS] = [3, 5];

/** How far the script's work may be from the kernel's. Its random numbers differ, so its battle does too. */
const SCRIPT_TOLERANCE = 0.15;

interface Case extends Pick<BenchResult, "implementation" | "threads"> {
  wanted: number;
  rounds: Round[];
}

interface Battleground {
  workload: WorkloadName;
  tanks: number;
  cases: Case[];
  /** Taken once warm, so that every round and thread count times the very same ticks. */
  snapshot?: Uint8Array;
}

type Options = z.output<typeof optionsSchema>;

/** For the score's curve, the powers of two as well. */
function defaultThreads(isScored: boolean): number[] {
  const all = whyNoThreads() ? 1 : Math.min(coreCount(), MOST_THREADS);
  const powers = Array.from({ length: isScored ? Math.ceil(Math.log2(all)) : 1 }, (_, power) => 2 ** power);
  return [...powers, all];
}

function groundsOf(options: Options, threadCounts: number[], rounds: number): Battleground[] {
  const asked = (options.workloads ?? (Object.keys(workloads) as WorkloadName[])).flatMap((workload) =>
    (options.tanks ?? workloads[workload].sizes).map((tanks) => ({ workload, tanks })),
  );
  return (options.score ? scoredCases : asked).map(({ workload, tanks }) => {
    const cases = threadCounts.map(
      (threads): Case => ({ implementation: "wasm", threads, wanted: rounds, rounds: [] }),
    );
    if (workload === "melee" && options.script && !options.score) {
      cases.push({ implementation: "script", threads: 1, wanted: options.rounds ?? ROUNDS, rounds: [] });
    }
    return { workload, tanks, cases };
  });
}

export async function runBench(options: BenchOptions = {}): Promise<BenchReport> {
  return timeSuite(options, describeMachine());
}

export async function timeSuite(
  { onProgress, signal, ...given }: BenchOptions,
  machine: BenchReport["machine"],
): Promise<BenchReport> {
  const options = parseWith(optionsSchema, given);
  const isScored = !options.workloads && !options.tanks;
  if (options.score && !isScored) refuseAt(["score"], "the score's workloads and sizes are fixed");
  if (options.score && (options.rounds === 1 || options.threads?.includes(1) === false)) {
    refuseAt(["score"], "the score needs two rounds or more, and 1 among the thread counts");
  }
  const { rounds = isScored ? SCORE_ROUNDS : ROUNDS } = options;
  const seeksLimit = options.limit && !options.score;
  const threadCounts = [...new Set(options.threads ?? defaultThreads(isScored))];
  const grounds = groundsOf(options, threadCounts, rounds);

  // Rounds go round the whole suite, so that a slow minute on the machine shows as noise and not as a result.
  const steps = rounds * grounds.length + Number(seeksLimit);
  for (let round = 0; round < rounds; round++) {
    for (const [index, ground] of grounds.entries()) {
      onProgress?.((round * grounds.length + index) / steps, `${ground.workload}, ${ground.tanks} tanks`);
      ground.snapshot ??= await warmUp(ground, Math.max(...threadCounts));
      for (const { implementation, threads, rounds } of ground.cases.filter(({ wanted }) => round < wanted)) {
        await breathe(signal);
        rounds.push(await timeRound(ground.snapshot, implementation, threads));
      }
    }
  }
  if (seeksLimit) onProgress?.((steps - 1) / steps, "the largest battle at 60 ticks a second");
  const limit = seeksLimit ? await findLimit(Math.max(...threadCounts), signal) : null;
  const results = grounds.flatMap(resultsOf);
  return {
    format: "enfilade-bench",
    version: REPORT_VERSION,
    rulesVersion: RULES_VERSION,
    machine,
    score: scoreOf(results),
    results,
    limit,
  };
}

async function warmUp({ workload, tanks }: Battleground, threads: number): Promise<Uint8Array> {
  const battle = await createBattle(await workloads[workload].scenario(tanks), { threads });
  try {
    battle.step(workloads[workload].warmUp);
    return battle.snapshot();
  } finally {
    battle.dispose();
  }
}

function resultsOf({ workload, tanks, cases }: Battleground): BenchResult[] {
  const pin = (pins as Record<string, string>)[`${workload} ${tanks}`];
  const reference = cases[0]?.rounds[0] as Round;
  const isClose = ({ work }: Round) =>
    (["seeing", "hits"] as const).every((name) => {
      // Small counts differ by chance as well.
      const allowed = SCRIPT_TOLERANCE * reference.work[name] + 4 * Math.sqrt(reference.work[name]);
      return Math.abs(work[name] - reference.work[name]) <= allowed;
    });

  return cases.map(({ implementation, threads, rounds }) => {
    const last = rounds.at(-1) as Round;
    const times = rounds.flatMap((round) => round.tickMs);
    const isRight = rounds.every(
      implementation === "script" ? isClose : ({ hash }) => hash === (pin ?? reference.hash),
    );
    const proof = implementation === "script" ? "close" : pin ? "pinned" : "unpinned";
    return {
      workload,
      implementation,
      tanks,
      threads,
      ticks: TICKS,
      tickMs: {
        median: quantile(times, 0.5),
        p95: quantile(times, 0.95),
        worst: quantile(times, 1),
        mean: mean(times),
      },
      roundMs: rounds.map((round) => mean(round.tickMs)),
      nanosPerTank: (1e6 * mean(times)) / Math.max(last.living, 1),
      phaseMs: Object.fromEntries(
        Object.keys(last.phaseMs).map((phase) => [phase, mean(rounds.map((round) => round.phaseMs[phase] ?? 0))]),
      ),
      counters: last.counters,
      bytes: last.bytes,
      hash: last.hash,
      check: isRight ? proof : "wrong",
    };
  });
}

/** Cost is nearly in proportion to size, so each try aims just under where the last says that the limit lies. */
async function findLimit(threads: number, signal?: AbortSignal): Promise<BenchReport["limit"]> {
  const BUDGET = 1000 / 60;
  let best: BenchReport["limit"] = null;
  let tanks = 20_000;
  for (let tries = 0; tries < 6 && tanks >= 100 && tanks > (best?.tanks ?? 0) * 1.03; tries++) {
    await breathe(signal);
    const battle = await createBattle(melee(tanks), { threads, profile: true });
    let tickMs: number;
    try {
      battle.step(40);
      tickMs = mean(timeBattle(battle).tickMs);
    } finally {
      battle.dispose();
    }
    if (tickMs <= BUDGET) best = { tanks, threads, tickMs };
    // The largest map holds this many at the melee's density.
    const most = Math.floor(limits.mapUnits ** 2 / 40 / 1000) * 1000;
    tanks = Math.min(Number(((0.98 * tanks * BUDGET) / tickMs).toPrecision(3)), most);
  }
  return best;
}
