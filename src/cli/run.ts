import type { Command } from "commander";
import {
  type Battle,
  createBattle,
  isNetwork,
  type Network,
  type Policy,
  recordBattle,
  restoreBattle,
  sampleBattle,
} from "../index.js";
import { limits, refuseIn } from "../input/index.js";
import { holdersOf } from "../scenario/holders.js";
import { defaultEnd, isBuiltIn } from "../scenario/index.js";
import { addPolicy, scenarioHelp, seedOption, tanksOption, threadsOption, wholeNumber } from "./options.js";
import {
  addOutputOptions,
  checkOutputs,
  type OutputOptions,
  openTables,
  saveSnapshot,
  writesOnlyFiles,
} from "./outputs.js";
import { clearProgress, shareFought, withProgress } from "./progress.js";
import { addParam, checkParams, type Param } from "./run-params.js";
import { isWatched, loadWatched, runWatched } from "./run-policies.js";
import { blaming, savedKindOf, withFile } from "./saved-files.js";
import { followScript } from "./scripted.js";
import { deferStopSignals } from "./signals.js";
import { type Summary, summarize, summaryJson, summaryText } from "./summary.js";
import { complain } from "./terminal.js";
import { type Tweaks, warnOfSeparation, withScenario } from "./with-scenario.js";
import { openStream } from "./writing.js";

interface RunOptions extends Tweaks, OutputOptions {
  ticks?: number;
  threads?: number;
  commands?: string;
  keyframeEvery?: number;
  json?: boolean;
  policy?: Record<string, string>;
  param?: Param[];
  timeout: number;
}

type Policies = Record<string, Policy | Network>;

async function fight(battle: Battle, lastTick: number, options: RunOptions): Promise<Summary> {
  const { commands, record, keyframeEvery, every, force = false } = options;
  try {
    if (commands) await followScript(battle, commands, lastTick);
    if (!isWatched && writesOnlyFiles(options)) deferStopSignals(clearProgress);
    const started = performance.now();
    const addSample = openTables(options);
    const sampling = addSample && sampleBattle(battle, every, addSample);
    const recorder = record ? recordBattle(battle, openStream(record, force), { keyframeEvery }) : null;
    await withProgress({
      isOver: () => battle.outcome !== null || battle.tick >= lastTick,
      advance(ticks) {
        battle.run(Math.min(ticks, lastTick - battle.tick));
        return battle;
      },
      share: shareFought(battle, lastTick),
    });
    sampling?.finish();
    recorder?.finish();
    saveSnapshot(battle, options);
    return summarize(battle, started);
  } finally {
    battle.dispose();
  }
}

function complainOfUnused(name: string): void {
  complain(`no unit obeyed the policy ${JSON.stringify(name)}; a group needs "behavior": "policy"`);
}

function begin(source: string, options: RunOptions, policies: Policies): Promise<Summary> {
  const { ticks = limits.ticks, threads } = options;
  return withScenario(source, options, async (scenario) => {
    const battle = await createBattle(scenario, { threads, policies });
    warnOfSeparation(battle);
    const obeyed = holdersOf(scenario);
    for (const [name, policy] of Object.entries(policies)) {
      if (isNetwork(policy) && !obeyed.has(name) && !options.commands) complainOfUnused(name);
    }
    return fight(battle, Math.min(ticks, scenario.end?.ticks ?? defaultEnd.ticks), options);
  });
}

async function resume(path: string, options: RunOptions, policies: Policies): Promise<Summary> {
  const { ticks = limits.ticks, threads, seed, tanks } = options;
  if (seed !== undefined || tanks !== undefined) refuseIn(path, "--seed and --tanks cannot change a snapshot");
  const battle = await withFile(path, (source) => blaming(path, () => restoreBattle(source, { threads, policies })));
  const { tick } = battle;
  if (ticks >= tick) return fight(battle, ticks, options);
  battle.dispose();
  refuseIn(path, `it was saved at tick ${tick}, which is past --ticks ${ticks}`);
}

async function run(source: string, options: RunOptions): Promise<void> {
  const { policy: files, param: params = [], timeout } = options;
  checkParams(params, Object.keys(files ?? {}));
  if (files && !isWatched) return runWatched(Object.keys(files), timeout, writesOnlyFiles(options));
  const kind = isBuiltIn(source) ? null : await savedKindOf(source);
  const { policies, unused, inputs } = files
    ? await loadWatched(files, params)
    : { policies: {}, unused: [], inputs: [] };
  checkOutputs(options, [
    ...(isBuiltIn(source) ? [] : [source]),
    ...(options.commands ? [options.commands] : []),
    ...inputs,
  ]);
  const summary = await (kind === "snapshot" ? resume : begin)(source, options, policies);
  for (const name of unused) complainOfUnused(name);
  process.stdout.write(`${options.json ? summaryJson(summary) : summaryText(summary)}\n`);
}

export function addRun(program: Command): void {
  const command = program
    .command("run")
    .description("fight a battle headless, and print how it ended")
    .argument("<scenario>", "a file, a URL or a built-in name; or a snapshot to carry on from")
    .option("--ticks <count>", "stop at this tick if the battle is still on", wholeNumber(0, limits.ticks))
    .addOption(seedOption())
    .addOption(tanksOption())
    .addOption(threadsOption())
    .option("--commands <file>", "give the commands in this JSON list, each at its tick")
    .option("--policy <name=file>", "run this module as the policy of that name; may be repeated", addPolicy)
    .option("--param <name.param=value>", "set a parameter of that policy; may be repeated", addParam)
    .option("--timeout <seconds>", "fail if a policy takes this long over one decision", wholeNumber(1, 86_400), 10)
    .option("--record <file>", "write a recording")
    .option("--keyframe-every <ticks>", "how far apart its keyframes are", wholeNumber(1, limits.ticks));
  addOutputOptions(command)
    .option("--json", "print one JSON object and nothing else")
    .addHelpText("after", scenarioHelp)
    .addHelpText(
      "after",
      "\nExamples:\n  enfilade run clash --tanks 5000 --ticks 600 --json\n" +
        "  enfilade run siege --ticks 1200 --record siege.recording --csv siege.csv",
    )
    .action(run);
}
