import { existsSync } from "node:fs";
import type { Command } from "commander";
import { readBytes } from "../input/files.js";
import { grouped, InputError, printable, refuseIn } from "../input/index.js";
import type { Source } from "../learning/training/course.js";
import { scoreLines } from "../learning/training/curve.js";
import { Loader } from "../learning/training/loader.js";
import { trainWith } from "../learning/training/ppo.js";
import { filesOf, optionsOf, type Recipe, readStartingNetwork } from "../learning/training/recipe.js";
import type { Training, TrainingProgress, TrainOptions } from "../learning/training/settings.js";
import { isTask } from "../scenario/built-in.js";
import { bundleModule } from "../user-code/bundle.js";
import { type Call, hungPolicyMessage } from "../user-code/watchdog.js";
import { shareAddressSpace } from "./address-space.js";
import { tanksOption, threadsOption, wholeNumber } from "./options.js";
import { clearProgress, progressLine } from "./progress.js";
import { enterWatch, isWatched, runWatched } from "./run-policies.js";
import { deferStopSignals } from "./signals.js";
import { complain } from "./terminal.js";
import { TrainingFiles } from "./train-files.js";
import { addRecipeOptions, blameFlags, type RecipeFlags, recipeOf, setting } from "./train-options.js";
import { withScenario } from "./with-scenario.js";

interface Flags extends RecipeFlags {
  out: string;
  threads?: number;
  timeout: number;
  force?: boolean;
  json?: boolean;
}

/** Within a long round, the network and its curve are written this often. */
const SAVE_MILLISECONDS = 20_000;
const LOG_MILLISECONDS = 10_000;

function progressText({ steps, stepsPerSecond, meanReturn, winRate }: TrainingProgress): string {
  const wins = Number.isNaN(winRate) ? "" : `, wins ${(100 * winRate).toFixed(0)}%`;
  return `${(steps / 1e6).toFixed(1)}M steps, ${Math.round(stepsPerSecond / 1000)}k/s, return ${meanReturn.toFixed(2)}${wins}`;
}

/** Trains from the start or from a checkpoint, shows how it goes, and saves on the way. */
function trainInto(files: TrainingFiles, loader: Loader, source: Source, options: TrainOptions): Promise<Training> {
  const show = progressLine(LOG_MILLISECONDS);
  const warnings: string[] = [];
  let latest: TrainingProgress | undefined;
  let savedAt = performance.now();
  const save = ({ steps, curve, network }: TrainingProgress) => {
    files.save({ steps, curve: curve(), network: network(), warnings, isFinished: false, score: null });
    savedAt = performance.now();
  };
  return trainWith(loader, source, {
    ...options,
    onProgress(progress) {
      latest = progress;
      show(progress.steps / progress.totalSteps, progressText(progress));
      if (performance.now() - savedAt > SAVE_MILLISECONDS) save(progress);
    },
    onCheckpoint(bytes) {
      files.pending = bytes;
      if (latest) save(latest);
      else if (options.checkpoint) files.noteResumed();
    },
    onWarning(warning) {
      warnings.push(warning);
      clearProgress();
      complain(warning);
    },
    onScoring({ share, episodes, opponent }) {
      show(share, printable(`Scoring: ${(100 * share).toFixed(0)}%, ${episodes} battles against ${opponent}`));
    },
  }).finally(clearProgress);
}

/** Carries on from the checkpoint if there is one. With `force`, one of another run is replaced. */
async function trainOrResume(path: string, force: boolean, train: (checkpoint?: Uint8Array) => Promise<Training>) {
  if (!existsSync(path)) return train();
  try {
    return await train(await readBytes(path, []));
  } catch (error) {
    const problem = error instanceof InputError && error.problems.find(({ path }) => path[0] === "checkpoint");
    if (!problem) throw error;
    if (force) return train();
    const further = /damaged|update/.test(problem.message)
      ? ""
      : ", or give it to --from with another --out to train its network further";
    refuseIn(path, `${problem.message}; add --force to start afresh${further}`);
  }
}

function report(result: Training, { paths }: TrainingFiles, seconds: number, json: boolean): void {
  const { steps, score, curve, tanks, warnings } = result;
  const { checkpoint: _, ...files } = paths;
  const lines = [
    `Trained for ${grouped(steps)} steps, in ${seconds.toFixed(0)} s.`,
    ...scoreLines(score, tanks),
    `The network is ${files.network}, and its learning curve ${files.page} and ${files.csv}.`,
  ];
  const facts = { steps, episodes: curve.at(-1)?.episodes ?? 0, seconds, score, tanks, warnings, files };
  process.stdout.write(`${json ? JSON.stringify(facts, null, 2) : lines.map(printable).join("\n")}\n`);
}

async function trainAndReport(name: string, flags: Flags, recipe: Recipe, stopper: AbortController): Promise<void> {
  const { out, threads, force = false, json = false } = flags;
  const started = performance.now();
  const code = filesOf(recipe);
  const announce = isWatched ? enterWatch(code, () => stopper.abort()) : undefined;
  const bundles = new Map(await Promise.all(code.map(async (file) => [file, await bundleModule(file)] as const)));
  const loader = new Loader(async (file) => bundles.get(file)?.source ?? "", announce);
  const from = flags.from === undefined ? undefined : await readStartingNetwork(flags.from);
  const inputs = [...bundles.values()].flatMap(({ files }) => files.map(({ address }) => address));
  const files = await TrainingFiles.claim(out, name, [...inputs, ...(flags.from ? [flags.from] : [])], force);
  try {
    const result = await withScenario(name, {}, async (scenario) => {
      try {
        const source = isTask(name) ? name : scenario;
        const options = { ...(await optionsOf(source, recipe, loader, from)), threads, signal: stopper.signal };
        const train = (checkpoint?: Uint8Array) => trainInto(files, loader, source, { ...options, checkpoint });
        return await trainOrResume(files.paths.checkpoint, force, train);
      } catch (error) {
        throw blameFlags(error, recipe);
      }
    });
    const steps = files.save(result);
    if (stopper.signal.aborted) {
      const advice = `${out} can be used as it is, and the same command carries on.`;
      console.error(printable(`Stopped after ${grouped(steps)} steps. ${advice}`));
      return;
    }
    files.finish();
    report(result, files, (performance.now() - started) / 1000, json);
  } finally {
    files.release();
  }
}

async function run(name: string, flags: Flags): Promise<void> {
  const recipe = recipeOf(flags);
  const code = filesOf(recipe);
  if (code.length > 0 && !isWatched) {
    const describe = (call: Call, seconds: number) =>
      hungPolicyMessage(call, seconds, call.name === flags.rewards ? "module of rewards" : "policy");
    return runWatched(code, flags.timeout, true, describe);
  }
  // The learner has a memory, and so has the environment.
  shareAddressSpace(flags.threads ?? 2);
  const stopper = new AbortController();
  const work = trainAndReport(name, flags, recipe, stopper);
  if (!isWatched) {
    deferStopSignals(() => {
      stopper.abort();
      return work.catch(() => undefined);
    });
  }
  await work;
}

const EXAMPLES = `
Ctrl-C leaves a usable network, and the same command carries on to the same result.

Examples:
  enfilade train kite-v0 --out kite.safetensors
  enfilade train my.json --out my.safetensors --steps 3e7 --env actions=discrete
  enfilade train even-v0 --out any.safetensors --against tactical,hold --mix tanks=10,40 --league`;

export function addTrain(program: Command): void {
  const command = program
    .command("train")
    .description("train a network by PPO, to the same bytes on any machine")
    .argument("<source>", "a task's name, or a scenario whose agents have the behaviour policy")
    .requiredOption("--out <file>", "the network to write, such as kite.safetensors")
    .addOption(setting("--seed <number>", "the source of all that is random"))
    .addOption(threadsOption("default: all cores, up to 8"))
    .addOption(tanksOption())
    .option("--timeout <seconds>", "fail if your code takes this long over one call", wholeNumber(1, 86_400), 10)
    .option("--force", "replace the files, and a checkpoint of another run")
    .option("--json", "print one JSON object and nothing else");
  addRecipeOptions(command).addHelpText("after", EXAMPLES).action(run);
}
