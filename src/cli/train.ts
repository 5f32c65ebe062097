import type { Command } from "commander";
import { grouped, printable } from "../input/index.js";
import { scoreLines } from "../learning/training/curve.js";
import { Loader } from "../learning/training/loader.js";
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

const LOG_MILLISECONDS = 10_000;

function progressText({ steps, stepsPerSecond, meanReturn, winRate }: TrainingProgress): string {
  const wins = Number.isNaN(winRate) ? "" : `, wins ${(100 * winRate).toFixed(0)}%`;
  return `${(steps / 1e6).toFixed(1)}M steps, ${Math.round(stepsPerSecond / 1000)}k/s, return ${meanReturn.toFixed(2)}${wins}`;
}

function listeners(): TrainOptions {
  const show = progressLine(LOG_MILLISECONDS);
  return {
    onProgress: (progress) => show(progress.steps / progress.totalSteps, progressText(progress)),
    onWarning(warning) {
      clearProgress();
      complain(warning);
    },
    onScoring({ share, episodes, opponent }) {
      show(share, printable(`Scoring: ${(100 * share).toFixed(0)}%, ${episodes} battles against ${opponent}`));
    },
  };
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
  const files = new TrainingFiles(out, name);
  try {
    await files.claim([name, ...inputs, ...(flags.from ? [flags.from] : [])], force);
    const result = await withScenario(name, {}, async (scenario) => {
      try {
        const source = isTask(name) ? name : scenario;
        const options = await optionsOf(source, recipe, loader, from);
        return await files.train(
          loader,
          source,
          { ...options, ...listeners(), threads, signal: stopper.signal },
          force,
        );
      } catch (error) {
        throw blameFlags(error, recipe);
      } finally {
        clearProgress();
      }
    });
    if (stopper.signal.aborted) {
      const advice = `${out} can be used as it is, and the same command carries on.`;
      console.error(printable(`Stopped after ${grouped(files.stepsSaved)} steps. ${advice}`));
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
  enfilade train kite-v1 --out kite.safetensors
  enfilade train my.json --out my.safetensors --steps 3e7 --env actions=discrete
  enfilade train even-v1 --out any.safetensors --against tactical,hold --mix tanks=10,40 --league`;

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
