/** A training as a command gives it: plain data that names its files, so that it can go to a worker or into a folder. */
import { type Network, specOf } from "../../engine/networks/api.js";
import { readNetwork } from "../../engine/networks/file.js";
import { valueText } from "../../experiments/sweep/experiment.js";
import { readBytes } from "../../input/files.js";
import { InputError } from "../../input/index.js";
import { readNetworkOrCode } from "../../user-code/bundle.js";
import { createPlan } from "../environment/plan.js";
import { isCheckpoint, networkInCheckpoint } from "./checkpoint.js";
import { type Source, settle } from "./course.js";
import type { Loader } from "./loader.js";
import { withParams } from "./mix.js";
import { isFileName } from "./opponents.js";
import type { Settings, TrainOptions } from "./settings.js";

export interface Recipe extends Partial<Settings>, Pick<TrainOptions, "mix"> {
  env?: Record<string, unknown>;
  /** By holder, a file and the parameters that differ from its own. */
  policies?: Record<string, { file: string; params: Record<string, number> }>;
  against?: string[];
  rewards?: { file: string; params: Record<string, number> };
}

/** The policies, networks and modules that it names. */
export function filesOf({ policies = {}, against = [], mix = {}, rewards }: Recipe): string[] {
  const mixed = (pattern: RegExp) =>
    Object.entries(mix).flatMap(([path, values]) => (pattern.test(path) ? values.map(valueText) : []));
  return [
    ...new Set([
      ...Object.values(policies).map(({ file }) => file),
      ...[...against, ...mixed(/^entrants\./)].filter(isFileName),
      ...mixed(/^policies\.[^.]+$/).filter((file) => file !== "none"),
      ...(rewards ? [rewards.file] : []),
    ]),
  ];
}

/** For `--from`: a network, or the one in a checkpoint. */
export async function readStartingNetwork(file: string): Promise<Network> {
  const bytes = await readNetworkOrCode(file);
  if (!isCheckpoint(bytes)) return readNetwork(bytes, file);
  const beside = await readBytes(file.replace(/(\.checkpoint)?$/, ".safetensors"), []).catch(() => undefined);
  try {
    return networkInCheckpoint(bytes, beside);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(error.problems.map(({ message }) => ({ place: file, path: [], message })));
  }
}

export async function optionsOf(source: Source, recipe: Recipe, loader: Loader, from?: Network): Promise<TrainOptions> {
  const { env = {}, policies: files = {}, rewards, ...rest } = recipe;
  const policies: NonNullable<TrainOptions["environment"]>["policies"] = {};
  for (const [holder, { file, params }] of Object.entries(files))
    policies[holder] = withParams(await loader.policy(file), params, ["policies", holder]);
  const environment: TrainOptions["environment"] = { ...env, ...(Object.keys(policies).length > 0 && { policies }) };
  if (typeof env.observe === "object") {
    // `observe.rays=8` adds rays to what would be observed without it.
    const { scenario, options } = await settle(source, {
      ...(from && specOf(from)),
      ...environment,
      observe: from?.observe,
    });
    environment.observe = { ...(await createPlan(scenario, options)).spec.observe, ...env.observe };
  }
  const own = rewards && withParams(await loader.rewards(rewards.file), rewards.params, ["rewards"]);
  return { ...rest, environment, from, rewards: own };
}
