import type { Command } from "commander";
import { parseAxes, type Variation } from "../experiments/sweep/axes.js";
import type { Experiment } from "../experiments/sweep/experiment.js";
import type { Brief } from "../experiments/sweep/fight.js";
import { experimentOf, prepare } from "../experiments/sweep/prepare.js";
import { runsOf } from "../experiments/sweep/shards.js";
import { counted, limits, printable, refuseIn } from "../input/index.js";
import { addPolicy, clustersOption, scenarioHelp, wholeNumber } from "./options.js";
import { openTable, RunState } from "./sweep-folder.js";
import { addPoolOptions, Pool, type PoolOptions, plainDesign } from "./sweep-pool.js";
import { trackSweep } from "./sweep-progress.js";
import { commandLine } from "./terminal.js";

interface SweepOptions extends PoolOptions {
  swap?: boolean;
  policy?: Record<string, string>;
  metrics?: string;
  overTime?: string[];
  every?: number;
  clusters?: number;
}

const SAMPLE_TICKS = 60;

/** Does the runs that the folder lacks. */
export async function fill(pool: Pool, brief: Brief, experiment: Experiment, options: PoolOptions): Promise<void> {
  const { out, shard } = options;
  const table = await openTable(experiment, options);
  const ours = runsOf(experiment, shard);
  const inState = (state: RunState) => ours.filter((run) => table.states[run] === state);
  const runs = inState(RunState.missing);
  const progress = trackSweep(ours.length, runs.length, "run");
  let firstError: string | undefined;
  await pool.fight([{ brief, runs, open: async () => table }], (run, error) => {
    progress.noteEnd(error !== undefined);
    if (error !== undefined) firstError ??= `Run ${run}: ${error}`;
  });

  console.log(printable(progress.summary(table.path)));
  if (shard && ours.length === 0) {
    console.log(`Shards share out whole seeds, and there are ${shard.count} for ${counted(experiment.seeds, "seed")}.`);
  }
  const failed = inState(RunState.failed).length;
  if (failed > 0) {
    const advice = `${counted(failed, "run")} failed; see the column "error", and add --retry to do them again.`;
    throw new Error([advice, firstError].join(" ").trim());
  }
  console.log(`To compare them: ${commandLine("report", out)}`);
}

async function sweep(source: string, variations: Variation[], options: SweepOptions): Promise<void> {
  const { swap = false, policy: policies = {}, metrics = null, clusters } = options;
  const axes = parseAxes(variations);
  if (options.every && !options.overTime) refuseIn("--every", "add --over-time with the measures to keep");
  const overTime = options.overTime && { every: options.every ?? SAMPLE_TICKS, measures: options.overTime };
  const prepared = await prepare({
    ...(await plainDesign(source, options)),
    axes,
    swap,
    policies,
    metrics,
    overTime,
    clusters,
  });
  const { design, sources, samples } = prepared;
  const brief = { design, sources };
  const pool = new Pool(options);
  try {
    const ownColumns = sources.size > 0 ? await pool.threads[0].inspect(brief, samples) : [];
    await fill(pool, brief, experimentOf(prepared, ownColumns), options);
  } finally {
    pool.stop();
  }
}

const addNames = (text: string, names: string[] = []) => [...names, ...text.split(",").map((name) => name.trim())];

const EXAMPLES = `
A PATH is a place in the scenario, such as types.scout.speed or teams.red.groups.0.count; or tanks; or
policies.red for a file or "none"; or policies.red.params.keepAway. Values are JSON, words or FROM..TO:STEP.

Examples:
  enfilade sweep clash --tanks 40 --vary teams.red.groups.0.count=18..24:2 --seeds 50 --out odds
  enfilade sweep my.json --policy red=./kite.ts --vary policies.red.params.keepAway=16,22 --swap --out kite`;

/** Gives the list that both flags fill, since a --with belongs to the --vary before it. */
export function addVaryOptions(command: Command): Variation[] {
  const variations: Variation[] = [];
  const collect = (isLinked: boolean) => (text: string) => variations.push({ text, isLinked });
  command
    .option("--vary <path=values>", "try each of these values, crossed with every other --vary", collect(false))
    .option("--with <path=values>", "values that go one for one with the --vary before", collect(true));
  return variations;
}

export function addSweep(program: Command): void {
  const command = program
    .command("sweep")
    .description("fight a scenario over many values and seeds, and write a row for each run")
    .argument("<scenario>", "a file, a URL or a built-in name");
  const variations = addVaryOptions(command);
  command
    .option("--swap", "also fight each battle with the two teams in each other's places")
    .option("--policy <name=file>", "give a team a policy in every cell; may be repeated", addPolicy)
    .option("--metrics <file>", "add the columns that this module measures")
    .addOption(clustersOption())
    .option("--over-time <measures>", "also keep these as each battle goes, with commas between", addNames)
    .option(
      "--every <ticks>",
      `how far apart those samples are (default: ${SAMPLE_TICKS})`,
      wholeNumber(1, limits.ticks),
    );
  addPoolOptions(command, "cell")
    .addHelpText("after", scenarioHelp)
    .addHelpText("after", EXAMPLES)
    .action((source: string, options: SweepOptions) => sweep(source, variations, options));
}
