import { availableParallelism } from "node:os";
import { type Command, InvalidArgumentError } from "commander";
import { parseAxes, type Variation } from "../lab/sweep/axes.js";
import { type Design, type Experiment, runCount, sweepLimits } from "../lab/sweep/experiment.js";
import { type Shard, shardIndexOf } from "../lab/sweep/folder.js";
import { experimentOf, prepare } from "../lab/sweep/prepare.js";
import { counted, limits, loadScenario, printable, refuseIn } from "../scenario/index.js";
import { mostWorkers, shareAddressSpace } from "./address-space.js";
import { addPolicy, scenarioHelp, tanksOption, wholeNumber } from "./options.js";
import { clearProgress } from "./progress.js";
import { deferStopSignals } from "./signals.js";
import { type OpenTable, openTable, RunState } from "./sweep-folder.js";
import { durationText, trackSweep } from "./sweep-progress.js";
import { SweepThread } from "./sweep-thread.js";
import { commandLine } from "./terminal.js";

interface SweepOptions {
  out: string;
  seeds: number;
  seed?: number;
  tanks?: number;
  ticks?: number;
  swap?: boolean;
  policy?: Record<string, string>;
  metrics?: string;
  shard?: Shard;
  jobs?: number;
  timeout: number;
  retry?: boolean;
}

const MOST_JOBS = 1024;

function parseShard(text: string): Shard {
  const [index = 0, count = 0] = /^(\d{1,7})\/(\d{1,7})$/.exec(text)?.slice(1).map(Number) ?? [];
  if (index >= 1 && index <= count) return { index, count };
  throw new InvalidArgumentError("Expected I/N, with I from 1 to N, such as 3/8.");
}

async function designOf(source: string, variations: Variation[], options: SweepOptions): Promise<Design> {
  const { seeds, tanks = null, ticks = null, swap = false, policy: policies = {}, metrics = null } = options;
  const axes = parseAxes(variations);
  const scenario = await loadScenario(source);
  const firstSeed = options.seed ?? scenario.seed ?? 1;
  return { source, scenario, tanks, ticks, axes, firstSeed, seeds, swap, policies, metrics };
}

/** Rows are written whole, between events, so a signal needs only to free the folder. Gives what undoes this. */
function stopOnSignals(table: OpenTable): () => void {
  return deferStopSignals(() => {
    table.close();
    clearProgress();
    console.error("Stopped. The same command carries on from here.");
  });
}

/** Gives the first error that a run met, if any did. */
async function fightAll(
  threads: SweepThread[],
  runs: Uint32Array,
  table: OpenTable,
  total: number,
): Promise<string | undefined> {
  const queue = runs.values();
  const noteEnd = trackSweep(total, runs.length);
  let firstError: string | undefined;
  const work = async (thread: SweepThread) => {
    for (const run of queue) {
      const result = await thread.fight(run);
      table.add(run, result);
      noteEnd("error" in result);
      if ("error" in result) firstError ??= `Run ${run}: ${result.error}`;
    }
  };
  await Promise.all(threads.map(work)).finally(clearProgress);
  return firstError;
}

async function fill(
  table: OpenTable,
  experiment: Experiment,
  threads: SweepThread[],
  { out, shard }: SweepOptions,
): Promise<void> {
  const started = performance.now();
  const everyRun = Uint32Array.from({ length: runCount(experiment) }, (_, index) => index + 1);
  const ours = everyRun.filter((run) => !shard || shardIndexOf(experiment, run, shard.count) === shard.index);
  const inState = (state: RunState) => ours.filter((run) => table.states[run] === state);
  const missing = inState(RunState.missing);
  const firstError = await fightAll(threads, missing, table, ours.length);

  const work = `${missing.length.toLocaleString("en-US")} new, in ${durationText((performance.now() - started) / 1000)}`;
  console.log(
    printable(`${counted(ours.length, "run")} in ${table.path} (${missing.length > 0 ? work : "none new"}).`),
  );
  if (shard && ours.length === 0) {
    console.log(`Shards share out whole seeds, and there are ${shard.count} for ${counted(experiment.seeds, "seed")}.`);
  }
  const failed = inState(RunState.failed).length;
  if (failed > 0) {
    const advice = `${counted(failed, "run")} failed; see the column "error", and add --retry to fight them again.`;
    throw new Error([advice, firstError].join(" ").trim());
  }
  console.log(`To compare them: ${commandLine("report", out)}`);
}

async function sweep(source: string, variations: Variation[], options: SweepOptions): Promise<void> {
  const { timeout } = options;
  const jobs = Math.min(options.jobs ?? availableParallelism(), mostWorkers());
  shareAddressSpace(jobs);
  if (options.out === "") refuseIn("--out", "the name of the folder is empty");
  const prepared = await prepare(await designOf(source, variations, options));
  const { design, sources, samples } = prepared;
  const inspector = new SweepThread({ design, sources }, timeout);
  const threads = [inspector, ...Array.from({ length: jobs - 1 }, () => new SweepThread({ design, sources }, timeout))];
  try {
    const ownColumns = sources.size > 0 ? await inspector.inspect(samples) : [];
    const experiment = experimentOf(prepared, ownColumns);
    const table = await openTable(experiment, options);
    const ignoreSignals = stopOnSignals(table);
    await fill(table, experiment, threads, options).finally(() => {
      ignoreSignals();
      table.close();
    });
  } finally {
    for (const thread of threads) thread.stop();
  }
}

const EXAMPLES = `
A PATH is a place in the scenario, such as types.scout.speed or teams.red.groups.0.count; or tanks; or
policies.red for a file or "none"; or policies.red.params.keepAway. Values are JSON, words or FROM..TO:STEP.

Examples:
  enfilade sweep clash --tanks 40 --vary teams.red.groups.0.count=18..24:2 --seeds 50 --out odds
  enfilade sweep my.json --policy red=./kite.ts --vary policies.red.params.keepAway=16,22 --swap --out kite`;

export function addSweep(program: Command): void {
  // One list for both flags, since a --with belongs to the --vary before it.
  const variations: Variation[] = [];
  const collect = (isLinked: boolean) => (text: string) => variations.push({ text, isLinked });
  program
    .command("sweep")
    .description("fight a scenario over many values and seeds, and write a row for each run")
    .argument("<scenario>", "a file, a URL or a built-in name")
    .requiredOption("--out <folder>", "where the rows go; run again, it does only what is missing")
    .option("--vary <path=values>", "try each of these values, crossed with every other --vary", collect(false))
    .option("--with <path=values>", "values that go one for one with the --vary before", collect(true))
    .option("--seeds <count>", "how many seeds each cell gets", wholeNumber(1, sweepLimits.runs), 10)
    .option("--seed <number>", "the first seed (default: the scenario's)", wholeNumber(0, Number.MAX_SAFE_INTEGER))
    .option("--swap", "also fight each battle with the two teams in each other's places")
    .option("--policy <name=file>", "give a team a policy in every cell; may be repeated", addPolicy)
    .option("--metrics <file>", "add the columns that this module measures")
    .addOption(tanksOption())
    .option("--ticks <count>", "stop each battle at this tick if it is still on", wholeNumber(0, limits.ticks))
    .option("--shard <i/n>", "do only this share of the seeds, in a folder of its own", parseShard)
    .option("--jobs <count>", "battles at a time (default: one for each core)", wholeNumber(1, MOST_JOBS))
    .option("--timeout <seconds>", "fail a run that makes no progress for this long", wholeNumber(1, 86_400), 30)
    .option("--retry", "fight the runs that failed again")
    .addHelpText("after", scenarioHelp)
    .addHelpText("after", EXAMPLES)
    .action((source: string, options: SweepOptions) => sweep(source, variations, options));
}
