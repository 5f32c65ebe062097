/** Reads the files that a study names, before anything is written. */
import { range } from "d3-array";
import { RULES_VERSION } from "../engine/index.js";
import { writeNetwork } from "../engine/networks/file.js";
import { networkFilesOf, networkSource } from "../engine/networks/sources.js";
import {
  cellCount,
  checkSize,
  type Design,
  type Experiment,
  STUDY_FORMAT,
  type Value,
} from "../experiments/sweep/experiment.js";
import type { Brief } from "../experiments/sweep/fight.js";
import { inputReader } from "../experiments/sweep/inputs.js";
import { filesOf, readStartingNetwork } from "../learning/training/recipe.js";
import { settingsSchema } from "../learning/training/settings.js";
import { isTask } from "../scenario/built-in.js";
import { teamNamesOf } from "../scenario/holders.js";
import { type Cell, cellOf, type Shared } from "./cells.js";
import { figureNames } from "./figures.js";

/** So that the order of the flags makes no other study. That of a mix is part of its draws. */
function sorted(value: unknown, key = ""): Value {
  if (typeof value !== "object" || value === null || Array.isArray(value) || key === "mix") return value as Value;
  const entries = Object.entries(value).filter(([, inner]) => inner !== undefined);
  return Object.fromEntries(
    entries.sort(([a], [b]) => (a < b ? -1 : 1)).map(([name, inner]) => [name, sorted(inner, name)]),
  );
}

/** The maps and networks that its battles may have. */
function dataFilesOf({ source, recipe: { mix = {} } }: Cell): string[] {
  const mixed = Object.entries(mix).flatMap(([path, values]) => {
    if (path === "map") return values.map((map) => Object(map).file);
    return /^(map|networks\..+)\.file$/.test(path) ? values : [];
  });
  const own = typeof source === "string" ? [] : [source.map?.file, ...networkFilesOf(source)];
  return [...own, ...mixed].filter((file) => typeof file === "string");
}

export async function prepareStudy(
  plain: Design,
  recipe: Shared["recipe"],
): Promise<{ brief: Brief; experiment: Experiment }> {
  const training = sorted({ isTask: isTask(plain.source), recipe, defaults: settingsSchema.parse({}) });
  const design = { ...plain, training };
  checkSize(design, "study");
  const cells = range(cellCount(design.axes)).map((cell) => cellOf(design, { cell, seed: design.firstSeed }));
  const code = new Set(cells.flatMap(({ recipe }) => filesOf(recipe)));
  const starts = new Set(cells.flatMap(({ from }) => from ?? []));
  const read = inputReader();
  const sources = new Map<string, string>();
  const files: [string, Experiment["files"][string]][] = [];
  for (const name of new Set([...code, ...starts, ...cells.flatMap(dataFilesOf)])) {
    const { file, source } = await read(name, code.has(name));
    files.push([name, file]);
    if (source !== undefined) sources.set(name, source);
    if (starts.has(name)) sources.set(name, networkSource(writeNetwork(await readStartingNetwork(name))));
  }
  const experiment: Experiment = {
    format: STUDY_FORMAT,
    rules: RULES_VERSION,
    ...design,
    files: Object.fromEntries(files),
    teams: teamNamesOf(design.scenario),
    figures: [...figureNames],
  };
  return { brief: { design, sources }, experiment };
}
