/** The workers of a sweep, a tournament or a study, and the options that all have for them. */
import { availableParallelism } from "node:os";
import { dirname } from "node:path";
import { type Command, InvalidArgumentError, Option } from "commander";
import { type Design, sweepLimits } from "../experiments/sweep/experiment.js";
import type { Brief } from "../experiments/sweep/fight.js";
import type { Shard } from "../experiments/sweep/shards.js";
import { limits, refuseIn } from "../input/index.js";
import { loadScenario } from "../scenario/index.js";
import { mostWorkers, shareAddressSpace } from "./address-space.js";
import { tanksOption, wholeNumber } from "./options.js";
import { clearProgress } from "./progress.js";
import { deferStopSignals } from "./signals.js";
import { type OpenTable, RunState } from "./sweep-folder.js";
import { SweepThread } from "./sweep-thread.js";

export interface PoolOptions {
  out: string;
  seeds: number;
  seed?: number;
  tanks?: number;
  ticks?: number;
  shard?: Shard;
  jobs?: number;
  timeout: number;
  retry?: boolean;
}

/** Runs that go into one table. */
export interface Batch {
  brief: Brief;
  runs: Uint32Array;
  open(): Promise<OpenTable>;
}

const MOST_JOBS = 1024;

function parseShard(text: string): Shard {
  const [index = 0, count = 0] = /^(\d{1,7})\/(\d{1,7})$/.exec(text)?.slice(1).map(Number) ?? [];
  if (index >= 1 && index <= count) return { index, count };
  throw new InvalidArgumentError("Expected I/N, with I from 1 to N, such as 3/8.");
}

export function addPoolOptions(command: Command, seedsAreFor: string, run: "battle" | "training" = "battle"): Command {
  const isBattle = run === "battle";
  const firstSeed = isBattle ? "the scenario's" : 1;
  const ticks = new Option("--ticks <count>", "stop each battle at this tick if it is still on");
  command
    .requiredOption("--out <folder>", "where the results go; run again, it does only what is missing")
    .option("--seeds <count>", `how many seeds each ${seedsAreFor} gets`, wholeNumber(1, sweepLimits.runs), 10)
    .option("--seed <number>", `the first seed (default: ${firstSeed})`, wholeNumber(0, Number.MAX_SAFE_INTEGER))
    .addOption(tanksOption());
  if (isBattle) command.addOption(ticks.argParser(wholeNumber(0, limits.ticks)));
  return command
    .option("--shard <i/n>", "do only this share of the seeds, in a folder of its own", parseShard)
    .option("--jobs <count>", `${run}s at a time (default: one for each core)`, wholeNumber(1, MOST_JOBS))
    .option("--timeout <seconds>", `fail a ${run} that makes no progress for this long`, wholeNumber(1, 86_400), 30)
    .option("--retry", `do the ${run}s that failed again`);
}

/** The design that those options give, with nothing varied. */
export async function plainDesign(source: string, options: PoolOptions): Promise<Design> {
  const { out, seeds, tanks = null, ticks = null } = options;
  if (out === "") refuseIn("--out", "the name of the folder is empty");
  const scenario = await loadScenario(source);
  const firstSeed = options.seed ?? scenario.seed ?? 1;
  return { source, scenario, tanks, ticks, axes: [], firstSeed, seeds, swap: false, policies: {}, metrics: null };
}

export class Pool {
  readonly threads: [SweepThread, ...SweepThread[]];
  /** Each table that is open, with the number of its runs that have not ended. */
  readonly #open = new Map<OpenTable, number>();

  constructor({ jobs = availableParallelism(), timeout }: PoolOptions) {
    const length = Math.min(jobs, mostWorkers());
    shareAddressSpace(length);
    this.threads = Array.from({ length }, () => new SweepThread(timeout)) as Pool["threads"];
  }

  /** Tables are opened in turn and closed after their last run, so threads never wait between two. */
  async fight(batches: Batch[], onEnd: (run: number, error: string | undefined) => void): Promise<void> {
    // Rows are written whole, between events, so a signal needs only to free the folders.
    const ignoreSignals = deferStopSignals(() => {
      this.#closeAll();
      console.error("Stopped. The same command carries on from here.");
    });
    const queue = this.#queue(batches);
    const work = async (thread: SweepThread) => {
      for await (const { brief, table, run } of queue) {
        // Another process may have done it since the batch was drawn up.
        const isMissing = table.states[run] === RunState.missing;
        const result = isMissing ? await thread.fight(brief, run, dirname(table.path)) : undefined;
        if (result) table.add(run, result);
        onEnd(run, result && "error" in result ? result.error : undefined);
        this.#noteEnd(table);
      }
    };
    try {
      await Promise.all(this.threads.map(work));
    } finally {
      ignoreSignals();
      this.#closeAll();
    }
  }

  stop(): void {
    for (const thread of this.threads) thread.stop();
  }

  async *#queue(batches: Batch[]) {
    for (const { brief, runs, open } of batches) {
      const table = await open();
      // The one more keeps it open until all are handed out.
      this.#open.set(table, runs.length + 1);
      for (const run of runs) yield { brief, table, run };
      this.#noteEnd(table);
    }
  }

  #noteEnd(table: OpenTable): void {
    const left = (this.#open.get(table) ?? 0) - 1;
    if (left > 0) this.#open.set(table, left);
    else if (this.#open.delete(table)) table.close();
  }

  #closeAll(): void {
    clearProgress();
    const tables = [...this.#open.keys()];
    this.#open.clear();
    for (const table of tables) table.close();
  }
}
