/** The benchmark suite. */
import * as z from "zod";
import { createBattle, RULES_VERSION } from "../../engine/index.js";
import { coreCount, whyNoThreads } from "../../engine/threads/platform.js";
import { MOST_THREADS } from "../../engine/world.js";
import { limits, parseWith } from "../../scenario/index.js";
import pins from "./pins.json";
import { type BenchReport, type BenchResult, REPORT_VERSION } from "./report.js";
import { breathe, type Round, TICKS, timeBattle, timeRound } from "./rounds.js";
import { mean, quantile } from "./statistics.js";
import { melee, type WorkloadName, workloads } from "./workloads.js";

export interface BenchOptions {
  /** By default all. */
  workloads?: WorkloadName[];
  /** By default each workload's own sizes. */
  tanks?: number[];
  /** By default 1, and as many as there are cores. */
  threads?: number[];
  /** How often each case is timed; 3 by default. */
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
  rounds: z.int().min(1).max(1000).default(3),
  script: z.boolean().default(true),
  limit: z.boolean().default(true),
});

/** How far the script's work may be from the kernel's. Its random numbers differ, so its battle does too. */
const SCRIPT_TOLERANCE = 0.15;

interface Case extends Pick<BenchResult, "implementation" | "threads"> {
  rounds: Round[];
}

interface Battleground {
  workload: WorkloadName;
  tanks: number;
  cases: Case[];
  /** Taken once warm, so that every round and thread count times the very same ticks. */
  snapshot?: Uint8Array;
}

export async function runBench({ onProgress, signal, ...given }: BenchOptions = {}): Promise<BenchReport> {
  const options = parseWith(optionsSchema, given);
  const threadCounts = [...new Set(options.threads ?? [1, whyNoThreads() ? 1 : Math.min(coreCount(), MOST_THREADS)])];
  const grounds = (options.workloads ?? (Object.keys(workloads) as WorkloadName[])).flatMap((workload) =>
    (options.tanks ?? workloads[workload].sizes).map((tanks): Battleground => {
      const cases = threadCounts.map((threads): Case => ({ implementation: "wasm", threads, rounds: [] }));
      if (workload === "melee" && options.script) cases.push({ implementation: "script", threads: 1, rounds: [] });
      return { workload, tanks, cases };
    }),
  );

  // Rounds go round the whole suite, so that a slow minute on the machine shows as noise and not as a result.
  const steps = options.rounds * grounds.length + Number(options.limit);
  for (let round = 0; round < options.rounds; round++) {
    for (const [index, ground] of grounds.entries()) {
      onProgress?.((round * grounds.length + index) / steps, `${ground.workload}, ${ground.tanks} tanks`);
      ground.snapshot ??= await warmUp(ground, Math.max(...threadCounts));
      for (const { implementation, threads, rounds } of ground.cases) {
        await breathe(signal);
        rounds.push(await timeRound(ground.snapshot, implementation, threads));
      }
    }
  }
  if (options.limit) onProgress?.((steps - 1) / steps, "the largest battle at 60 ticks a second");
  const limit = options.limit ? await findLimit(Math.max(...threadCounts), signal) : null;
  return {
    format: "enfilade-bench",
    version: REPORT_VERSION,
    rulesVersion: RULES_VERSION,
    machine: describeMachine(),
    results: grounds.flatMap(resultsOf),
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

function describeMachine(): BenchReport["machine"] {
  const os = globalThis.process?.getBuiltinModule?.("node:os");
  if (!os) return { engine: navigator.userAgent, processor: navigator.platform, cores: coreCount() };
  const engine = `Node ${process.versions.node}, V8 ${process.versions.v8}`;
  return {
    engine,
    processor: `${os.cpus()[0]?.model ?? "unknown"} (${os.arch()}, ${os.platform()})`,
    cores: coreCount(),
  };
}
