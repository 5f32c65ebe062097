/** A study's work in a sweep's worker. */
import { join } from "node:path";
import type { Network } from "../engine/networks/api.js";
import { runAt } from "../experiments/sweep/experiment.js";
import type { Brief } from "../experiments/sweep/fight.js";
import { placeAtCell, type Sample } from "../experiments/sweep/prepare.js";
import type { Trained } from "../experiments/sweep/rows.js";
import { InputError, printable } from "../input/index.js";
import { Loader } from "../learning/training/loader.js";
import { optionsOf } from "../learning/training/recipe.js";
import { openRun } from "../learning/training/run.js";
import { settingsSchema } from "../learning/training/settings.js";
import { cellOf } from "../studies/cells.js";
import { rowOf } from "../studies/figures.js";
import { compilePolicy } from "../user-code/compile.js";
import type { Announce } from "../user-code/watchdog.js";
import { NETWORKS, networkFileOf, TrainingFiles } from "./train-files.js";
import { makeFolder } from "./writing.js";

/** Modules are loaded afresh for each run, so that nothing they keep can reach the next one. */
async function trainingOf({ design, sources }: Brief, sample: Sample, announce: Announce) {
  const { source, recipe, from } = cellOf(design, sample);
  const loader = new Loader(async (file) => sources.get(file) ?? "", announce);
  const start = from === undefined ? undefined : ((await compilePolicy(sources.get(from) ?? "", from)) as Network);
  return { source, loader, options: { ...(await optionsOf(source, recipe, loader, start)), threads: 1 } };
}

/** Refuses what no run could train with. */
export async function inspectStudy(brief: Brief, samples: Sample[], announce: Announce): Promise<string[]> {
  const { design } = brief;
  for (const sample of samples) {
    try {
      const { source, options, loader } = await trainingOf(brief, sample, announce);
      (await openRun(source, options, loader)).dispose();
    } catch (error) {
      if (!(error instanceof InputError) || design.axes.length === 0) throw error;
      // A cell's paths into the battle are given to its training as a mix.
      const isVaried = (place = "") => design.axes.some(({ paths }) => paths.includes(place.replace(/^--mix /, "")));
      const problems = error.problems.map((one) =>
        isVaried(one.place) ? { ...one, place: one.place?.replace("mix", "vary") } : one,
      );
      throw placeAtCell(new InputError(problems), design, sample);
    }
  }
  return [];
}

/** A run that was stopped carries on from its checkpoint, so one may be longer than a cluster's time limit. */
export async function trainRun(brief: Brief, number: number, folder: string, announce: Announce): Promise<Trained> {
  const { source, options, loader } = await trainingOf(brief, runAt(brief.design, number), announce);
  makeFolder(join(folder, NETWORKS));
  const files = new TrainingFiles(networkFileOf(folder, number), `${brief.design.source}, run ${number}`);
  const onWarning = (warning: string) => console.error(printable(`Run ${number}: ${warning}`));
  const training = await files.train(loader, source, { ...options, onWarning }, true);
  files.finish();
  return rowOf(training, settingsSchema.shape.steps.parse(options.steps));
}
