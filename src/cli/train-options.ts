/** The options that `train` and `study` share, and the recipe that they come to. */
import { type Command, InvalidArgumentError, Option } from "commander";
import { activations } from "../engine/layout/enums.js";
import { networkLimits } from "../engine/networks/check.js";
import { jsonOrText } from "../engine/networks/file.js";
import { parseValues } from "../experiments/sweep/axes.js";
import type { Value } from "../experiments/sweep/experiment.js";
import { InputError, refuseIn } from "../input/index.js";
import type { Recipe } from "../learning/training/recipe.js";
import { optionsSchema, type Settings, settingsSchema } from "../learning/training/settings.js";
import { addPolicy, wholeNumber } from "./options.js";

export interface RecipeFlags extends Partial<Settings> {
  env?: Record<string, unknown>;
  policy?: Record<string, string>;
  against?: string[];
  mix?: string[];
  rewards?: string;
  from?: string;
}

function mixOf(texts: string[]): Record<string, Value[]> {
  const mix = new Map<string, Value[]>();
  for (const text of texts) {
    const [, path, list = ""] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
    if (!path) refuseIn(`--mix ${text}`, "expected PATH=A,B, such as tanks=10,40");
    if (mix.has(path)) refuseIn(`--mix ${path}`, "this path is mixed twice");
    mix.set(path, parseValues(list, `--mix ${path}`));
  }
  return Object.fromEntries(mix);
}

export function recipeOf({ env, policy, against, mix, rewards, ...flags }: RecipeFlags): Recipe {
  const withNoParams = (file: string) => ({ file, params: {} });
  return {
    ...Object.fromEntries(Object.entries(flags).filter(([key]) => key in settingsSchema.shape)),
    env,
    policies: policy && Object.fromEntries(Object.entries(policy).map(([name, file]) => [name, withNoParams(file)])),
    against,
    mix: mix && mixOf(mix),
    rewards: rewards === undefined ? undefined : withNoParams(rewards),
  };
}

const ENVIRONMENT_KEYS = ["observe", "every", "control", "actions", "rewards", "battles", "opponent"];

/** Places a problem with an option at its flag, or it would be taken for the scenario's. */
export function blameFlags(error: unknown, { env = {} }: Pick<Recipe, "env">): unknown {
  if (!(error instanceof InputError)) return error;
  return new InputError(
    error.problems.map((problem) => {
      const [key, ...path] = problem.path;
      if (problem.place !== undefined || typeof key !== "string") return problem;
      if (ENVIRONMENT_KEYS.includes(key) || Object.hasOwn(env, key)) return { ...problem, place: "--env" };
      if (key === "policies") return { ...problem, place: "--policy", path };
      const flag = `--${key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
      return Object.hasOwn(optionsSchema.shape, key) ? { ...problem, place: flag, path } : problem;
    }),
  );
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

const defaults = settingsSchema.parse({});
const many = wholeNumber(0, Number.MAX_SAFE_INTEGER);
const widths = (text: string) => (text === "none" ? [] : text.split(",").map(wholeNumber(1, networkLimits.width)));

export function setting(flags: string, description: string, parse: (text: string) => unknown = many): Option {
  const option = new Option(flags).argParser(parse);
  const value = defaults[option.attributeName() as keyof typeof defaults];
  // Only said, and not set, so that the library can tell what was given.
  option.description = value === undefined ? description : `${description} (default: ${value})`;
  return option;
}

export function addRecipeOptions(command: Command): Command {
  command
    .addOption(setting("--steps <count>", "steps of living agents to learn from"))
    .option("--from <file>", "start from this network or checkpoint, with its layers, observations and actions")
    .optionsGroup("The battle:")
    .option(
      "--env <key=value>",
      "an option of the environment, such as control=driving; may be repeated",
      addEnvironmentOption,
    )
    .option("--policy <name=file>", "a fixed policy or network, such as an ally; may be repeated", addPolicy)
    .option(
      "--against <opponents>",
      "behaviours, policy files and networks, with commas between; each episode draws one",
      (text, earlier: string[] = []) => [...earlier, ...text.split(",").map((name) => name.trim())],
    )
    .option(
      "--mix <path=values>",
      "each episode draws one of these values, written as for sweep --vary; may be repeated",
      (text, earlier: string[] = []) => [...earlier, text],
    )
    .option("--league", "also play past selves, and exploiters that are trained to beat the network")
    .option("--rewards <file>", "a module of your own rewards")
    .optionsGroup("The network:")
    .addOption(setting("--hidden <widths>", "its hidden layers, with commas between, or none", widths))
    .addOption(setting("--activation <name>", activations.join(" or "), String))
    .addOption(setting("--memory <count>", "numbers that each agent carries from one decision to the next", many))
    .option("--separate", "a network for each policy that the agents name, all in the one file")
    .option("--ignore <names>", "observations not to use, with commas between", (text) => text.split(","))
    .optionsGroup("PPO:");
  for (const [flags, description, parse] of [
    [
      "--imitation <steps>",
      "in which it also copies a scripted teacher (default: 300000, at most a third of all)",
      many,
    ],
    ["--army-advice <weight>", "the weight that the teacher keeps to the end, in teams of over 8 (default: 0)", number],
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
    ["--round-steps <steps>", "between checkpoints (default: 1000000, or fewer with several opponents)", many],
    ["--score-episodes <count>", "for each opponent in the final score (default: up to 500, as time allows)", many],
  ] as const) {
    command.addOption(setting(flags, description, parse));
  }
  return command;
}
