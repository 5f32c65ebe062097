/** From a run of a study to the training that it is. */
import * as z from "zod";
import { type Design, pathsOf, type Run, type Value, valuesOf, valueText } from "../experiments/sweep/experiment.js";
import { parseWith, refuseIn, unknownName } from "../input/index.js";
import { tasks } from "../learning/environment/tasks.js";
import type { Source } from "../learning/training/course.js";
import type { Recipe } from "../learning/training/recipe.js";
import { settingsSchema } from "../learning/training/settings.js";

/** A study's `training`: what all of its cells share. */
export interface Shared {
  isTask: boolean;
  recipe: Recipe & { from?: string };
  /** Those of the release that began it, so that one with others does not add to it. */
  defaults: Value;
}

export interface Cell {
  source: Source;
  recipe: Recipe;
  from: string | undefined;
}

const NONE = "none";
const LISTS = ["hidden", "ignore", "against"];
const trainKeys = [...Object.keys(settingsSchema.shape).filter((key) => key !== "seed"), "against", "rewards", "from"];

export const sharedOf = ({ training }: Design) => training as unknown as Shared;

/** Those that change how it learns. The others change the battle, or how long it has. */
export const isOfMethod = (path: string) =>
  /^(train|env|rewards)\./.test(path) && !/^(train\.(steps|tanks)|env\.opponent)$/.test(path);

function setTrain(recipe: Shared["recipe"], key: string, value: Value, place: string): void {
  if (key === "seed") refuseIn(place, "every cell has the same seeds; choose them with --seed and --seeds");
  if (!trainKeys.includes(key)) refuseIn(place, unknownName("option", key, trainKeys));
  const isNone = value === NONE;
  if (key === "rewards")
    recipe.rewards = isNone ? undefined : { file: valueText(value), params: recipe.rewards?.params ?? {} };
  else if (key === "from") recipe.from = isNone ? undefined : valueText(value);
  else if (key === "against") recipe.against = isNone ? [] : [value].flat().map(valueText);
  else Object.assign(recipe, { [key]: LISTS.includes(key) ? (isNone ? [] : [value].flat()) : value });
}

export function cellOf(design: Design, { cell, seed }: Pick<Run, "cell" | "seed">): Cell {
  const shared = sharedOf(design);
  const recipe = { ...structuredClone(shared.recipe), seed, tanks: design.tanks ?? undefined };
  let source: Source = shared.isTask ? design.source : design.scenario;
  const values = valuesOf(design.axes, cell);
  const params: [name: string, value: number][] = [];
  for (const [index, path] of pathsOf(design.axes).entries()) {
    const [value, place] = [values[index] as Value, `--vary ${path}`];
    const [section, key = "", inner, ...deeper] = path.split(".");
    if (path === "task") {
      const names = tasks.map(({ name }) => name);
      if (!shared.isTask) refuseIn(place, "only a study of a task can have others");
      source = names.find((name) => name === value) ?? refuseIn(place, unknownName("task", valueText(value), names));
    } else if (path === "tanks") setTrain(recipe, path, value, place);
    else if (section === "train") setTrain(recipe, path.slice("train.".length), value, place);
    else if (section === "env" && key !== "" && deeper.length === 0) {
      const { env = {} } = recipe;
      recipe.env = { ...env, [key]: inner === undefined ? value : { ...(env[key] as object), [inner]: value } };
    } else if (section === "rewards" && key === "params" && inner !== undefined) {
      params.push([inner, parseWith(z.number(), value, ["rewards", "params", inner])]);
    } else {
      if (Object.hasOwn(recipe.mix ?? {}, path)) refuseIn(place, "this path is mixed too");
      // A mix of one value sets it for every episode, in a task's battle too.
      recipe.mix = { ...recipe.mix, [path]: [value] };
    }
  }
  if (params.length > 0) {
    const { file } = recipe.rewards ?? refuseIn(`--vary rewards.params.${params[0]?.[0]}`, "add --rewards FILE");
    recipe.rewards = { file, params: Object.fromEntries(params) };
  }
  const { from, ...rest } = recipe;
  return { source, recipe: rest, from };
}
