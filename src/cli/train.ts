import { existsSync, rmSync } from "node:fs";
import { type Command, InvalidArgumentError, Option } from "commander";
import { activations } from "../engine/layout/enums.js";
import { specOf } from "../engine/networks/api.js";
import { jsonOrText } from "../engine/networks/file.js";
import {
  createEnvironment,
  curveCsv,
  curvePage,
  InputError,
  networkLimits,
  readNetwork,
  type Training,
  type TrainingProgress,
  type TrainOptions,
  train,
  writeNetwork,
} from "../index.js";
import { readBytes } from "../input/files.js";
import { grouped, printable, refuseIn } from "../input/index.js";
import { loadTask } from "../learning/environment/tasks.js";
import { scoreText } from "../learning/training/curve.js";
import { type Source, withOpponent } from "../learning/training/matchmaker.js";
import { settingsSchema } from "../learning/training/settings.js";
import { taskScenarios } from "../scenario/built-in.js";
import { isBuiltIn, scaleScenario } from "../scenario/index.js";
import { readNetworkOrCode } from "../user-code/bundle.js";
import { shareAddressSpace } from "./address-space.js";
import { addPolicy, tanksOption, threadsOption, wholeNumber } from "./options.js";
import { clearProgress, showProgress } from "./progress.js";
import { isWatched, loadWatched, runWatched } from "./run-policies.js";
import { deferStopSignals } from "./signals.js";
import { withScenario } from "./with-scenario.js";
import { checkTargets, writeWhole } from "./writing.js";

interface Flags extends Omit<TrainOptions, "from" | "environment"> {
  out: string;
  from?: string;
  env?: Record<string, unknown>;
  policy?: Record<string, string>;
  tanks?: number;
  timeout: number;
  force?: boolean;
  json?: boolean;
}

function filesOf(out: string) {
  const stem = out.replace(/\.safetensors$/, "");
  return { network: out, csv: `${stem}.curve.csv`, page: `${stem}.curve.html`, checkpoint: `${stem}.checkpoint` };
}

function showTraining({ steps, totalSteps, stepsPerSecond, meanReturn, winRate }: TrainingProgress): void {
  const results = Number.isNaN(winRate) ? "" : `, return ${meanReturn.toFixed(2)}, wins ${(100 * winRate).toFixed(0)}%`;
  showProgress(
    steps / totalSteps,
    `${(steps / 1e6).toFixed(1)}M steps, ${Math.round(stepsPerSecond / 1000)}k/s${results}`,
  );
}

/** Carries on from the checkpoint if there is one. With `force`, one of another run is replaced. */
async function trainOrResume(source: Source, options: TrainOptions, path: string, force: boolean): Promise<Training> {
  if (!existsSync(path)) return train(source, options);
  try {
    return await train(source, { ...options, checkpoint: await readBytes(path, []) });
  } catch (error) {
    const problem = error instanceof InputError && error.problems.find(({ path }) => path[0] === "checkpoint");
    if (!problem) throw error;
    if (force) return train(source, options);
    refuseIn(path, `${problem.message}; add --force to start afresh`);
  }
}

/** `--env observe.rays=8` adds rays to what would be observed without it. */
async function withUsualObservations(source: Source, { environment = {}, from }: TrainOptions) {
  const { observe: usual } = from ?? (await createEnvironment(source, { policies: environment.policies })).spec;
  return { ...environment, observe: { ...usual, ...environment.observe } };
}

function report(result: Training, files: ReturnType<typeof filesOf>, seconds: number, json: boolean): void {
  const { steps, score, curve } = result;
  const { checkpoint: _, ...written } = files;
  const lines = [
    `Trained for ${grouped(steps)} steps, in ${seconds.toFixed(0)} s.`,
    ...(score ? [scoreText(score)] : []),
    printable(`The network is ${files.network}, and its learning curve ${files.page} and ${files.csv}.`),
  ];
  const facts = { steps, episodes: curve.at(-1)?.episodes ?? 0, seconds, score, files: written };
  process.stdout.write(`${json ? JSON.stringify(facts, null, 2) : lines.join("\n")}\n`);
}

async function run(name: string, flags: Flags): Promise<void> {
  const { out, from, env, policy, tanks, timeout, force = false, json = false, ...settings } = flags;
  if (policy && !isWatched) return runWatched(Object.keys(policy), timeout, true);
  // The learner has a memory, and so has the environment.
  shareAddressSpace(settings.threads ?? 2);
  const stopper = new AbortController();
  const { policies = {}, inputs = [] } = policy ? await loadWatched(policy, [], () => stopper.abort()) : {};
  const files = filesOf(out);
  const targets = Object.values(files).map((path) => ({ path, isStream: false }));
  // The files beside a checkpoint are its run's own.
  checkTargets(targets, [name, ...inputs, ...(from ? [from] : [])], force || existsSync(files.checkpoint));

  let progress: TrainingProgress | undefined;
  const options: TrainOptions = {
    ...settings,
    from: from === undefined ? undefined : readNetwork(await readNetworkOrCode(from), from),
    environment: { ...env, ...(policy && { policies }) },
    signal: stopper.signal,
    onProgress(latest) {
      progress = latest;
      showTraining(latest);
    },
    onCheckpoint(bytes) {
      writeWhole(files.checkpoint, bytes, true);
      if (progress) writeWhole(files.network, writeNetwork(progress.network()), true);
    },
  };
  const started = performance.now();
  const work = withScenario(name, { tanks }, async (scenario) => {
    const isTask = isBuiltIn(name) && Object.hasOwn(taskScenarios, name);
    let source: Source = isTask ? name : scenario;
    if (env?.observe) options.environment = await withUsualObservations(source, options);
    if (isTask && tanks !== undefined) {
      const task = await loadTask(
        name,
        withOpponent({ ...(options.from && specOf(options.from)), ...options.environment }),
      );
      [source, options.environment] = [scaleScenario(task.scenario, tanks), task.options];
    }
    const result = await trainOrResume(source, options, files.checkpoint, force).finally(clearProgress);
    writeWhole(files.network, writeNetwork(result.network), true);
    writeWhole(files.csv, Buffer.from(curveCsv(result.curve)), true);
    writeWhole(files.page, Buffer.from(curvePage(result, name)), true);
    if (stopper.signal.aborted) {
      console.error(
        printable(
          `Stopped after ${grouped(result.steps)} steps. ${out} can be used as it is, and the same command carries on.`,
        ),
      );
    } else {
      rmSync(files.checkpoint);
      report(result, files, (performance.now() - started) / 1000, json);
    }
  });
  if (!isWatched) {
    deferStopSignals(() => {
      stopper.abort();
      return work.catch(() => undefined);
    });
  }
  await work;
}

function number(text: string): number {
  if (text.trim() === "" || !Number.isFinite(Number(text))) throw new InvalidArgumentError("Expected a number.");
  return Number(text);
}

/** `observe.rays=8` adds `{ observe: { rays: 8 } }`. A value that is not JSON is a name. */
function addEnvironmentOption(text: string, options: Record<string, unknown> = {}): Record<string, unknown> {
  const [, key, inner, written] = /^(\w+)(?:\.(\w+))?=(.+)$/s.exec(text) ?? [];
  if (!key || !written) throw new InvalidArgumentError("Expected KEY=VALUE, such as control=driving or rewards.win=2.");
  const value = jsonOrText(written);
  return { ...options, [key]: inner ? { ...(options[key] as object), [inner]: value } : value };
}

export function addTrain(program: Command): void {
  const defaults = settingsSchema.parse({});
  const many = wholeNumber(0, Number.MAX_SAFE_INTEGER);
  const setting = (flags: string, description: string, parse: (text: string) => unknown) => {
    const option = new Option(flags).argParser(parse);
    const value = defaults[option.attributeName() as keyof typeof defaults];
    // Only said, and not set, so that the library can tell what was given.
    option.description = value === undefined ? description : `${description} (default: ${value})`;
    return option;
  };
  const widths = (text: string) => (text === "none" ? [] : text.split(",").map(wholeNumber(1, networkLimits.width)));
  const command = program
    .command("train")
    .description("train a network by PPO, to the same bytes on any machine")
    .argument("<source>", "a task's name, or a scenario whose agents have the behaviour policy")
    .requiredOption("--out <file>", "the network to write, such as kite.safetensors")
    .addOption(setting("--steps <count>", "steps of living agents to learn from", many))
    .addOption(setting("--seed <number>", "the source of all that is random", many))
    .addOption(threadsOption("default: all cores, up to 8"))
    .option(
      "--env <key=value>",
      "an option of the environment, such as control=driving; may be repeated",
      addEnvironmentOption,
    )
    .option("--policy <name=file>", "a fixed policy or network, such as an opponent; may be repeated", addPolicy)
    .option("--timeout <seconds>", "fail if a policy takes this long over one decision", wholeNumber(1, 86_400), 10)
    .addOption(tanksOption())
    .option("--from <file>", "start from this network, with its layers, observations and actions")
    .option("--force", "replace the files, and a checkpoint of another run")
    .option("--json", "print one JSON object and nothing else")
    .optionsGroup("The network:")
    .addOption(setting("--hidden <widths>", "its hidden layers, with commas between, or none", widths))
    .addOption(setting("--activation <name>", activations.join(" or "), String))
    .option("--ignore <names>", "observations not to use, with commas between", (text) => text.split(","))
    .optionsGroup("PPO:");
  for (const [flags, description, parse] of [
    ["--batch <steps>", "played between updates (default: 8192, or 32 an agent if that is more)", many],
    ["--minibatch <steps>", "in each step of Adam", many],
    ["--epochs <count>", "passes over each batch", many],
    ["--learning-rate <rate>", "at the start; it falls evenly to 0", number],
    ["--gamma <factor>", "the discount a step", number],
    ["--lambda <factor>", "of generalised advantage estimation", number],
    ["--clip <share>", "how far an action's probability may move", number],
    ["--entropy-weight <weight>", "the reward for staying random", number],
    ["--value-weight <weight>", "of the value's error in the loss", number],
    ["--team-weight <weight>", "of the team's mean reward and its win, beside an agent's own reward", number],
    ["--max-gradient-norm <length>", "longer gradients are cut to this", number],
    ["--round-steps <steps>", "between checkpoints (default: 1000000, or 250000 in self-play)", many],
    ["--score-episodes <count>", "for the final score", many],
  ] as const) {
    command.addOption(setting(flags, description, parse));
  }
  command
    .addHelpText(
      "after",
      "\nCtrl-C leaves a usable network, and the same command carries on to the same result.\n" +
        "\nExamples:\n  enfilade train kite-v0 --out kite.safetensors\n" +
        "  enfilade train my.json --out my.safetensors --steps 3e7 --env actions=discrete",
    )
    .action(run);
}
