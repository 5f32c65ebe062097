/** Checks a design, and reads the files that it names, before anything is written. */
import { max } from "d3-array";
import { RULES_VERSION } from "../../engine/index.js";
import { networkFilesOf } from "../../engine/networks/sources.js";
import { InputError, locateError, placeError, refuseIn, unknownName } from "../../input/index.js";
import { holdersOf, teamNamesOf } from "../../scenario/holders.js";
import { defaultEnd, resolveScenario, type Scenario } from "../../scenario/index.js";
import {
  cellAt,
  checkSize,
  type Design,
  type Experiment,
  pathsOf,
  type Run,
  SWEEP_FORMAT,
  valuesOf,
  valueText,
} from "./experiment.js";
import type { Brief } from "./fight.js";
import { inputReader } from "./inputs.js";
import { checkSamples, figuresOf, keptOverTime } from "./measures.js";
import { columnsOf, spelling } from "./rows.js";
import { checkIsUsed, policyPathOf, type Setting, settingOf } from "./setting.js";

export type Sample = Omit<Run, "number">;

export interface Prepared extends Brief {
  files: Experiment["files"];
  samples: Sample[];
  /** The longest that any of its scenarios lets a battle last. */
  endTicks: number;
}

/** Every value once, with the other axes at their first. A fault that takes two values together is left to its rows. */
export function samplesOf({ axes, firstSeed: seed, swap }: Design): Sample[] {
  const cellWith = (axis: number, level: number) =>
    cellAt(
      axes,
      axes.map((_, other) => (other === axis ? level : 0)),
    );
  const cells = new Set([0, ...axes.flatMap(({ levels }, axis) => levels.map((_, level) => cellWith(axis, level)))]);
  return [...cells].flatMap((cell) => (swap ? [false, true] : [false]).map((swapped) => ({ cell, seed, swapped })));
}

function checkPolicies(design: Design, settings: Setting[]): void {
  const obeyed = new Set(settings.flatMap(({ scenario }) => [...holdersOf(scenario)]));
  const named = [
    ...Object.keys(design.policies),
    ...pathsOf(design.axes).flatMap((path) => policyPathOf(path)?.holder ?? []),
  ];
  const known = new Set([...obeyed, ...holdersOf(design.scenario)]);
  for (const holder of named.filter((name) => !known.has(name))) {
    if (known.size > 0) refuseIn("sweep", unknownName("policy", holder, [...known]));
    refuseIn("sweep", `no unit would obey the policy "${holder}"; a group needs "behavior": "policy"`);
  }
  for (const { scenario, policies } of settings) {
    const lacking = [...holdersOf(scenario)].find(
      (holder) => !policies.has(holder) && !Object.hasOwn(scenario.networks ?? {}, holder),
    );
    if (lacking) refuseIn("sweep", `add --policy ${lacking}=FILE, or --policy ${lacking}=none for the built-in rules`);
  }
}

/** Says which values gave the error. */
export function placeAtCell(error: InputError, design: Design, sample: Sample): unknown {
  const values = valuesOf(design.axes, sample.cell).map(valueText);
  const given = pathsOf(design.axes).map((path, index) => `${path}=${values[index]}`);
  const place = `with ${[...given, ...(sample.swapped ? ["sides swapped"] : [])].join(", ")}`;
  return placeError(error, place);
}

async function checkedSetting(design: Design, sample: Sample): Promise<Setting> {
  try {
    const setting = settingOf(design, sample);
    await resolveScenario(setting.scenario);
    const namesOf = (scenario: Scenario) => JSON.stringify(teamNamesOf(scenario).sort());
    if (namesOf(setting.scenario) !== namesOf(design.scenario)) refuseIn("--vary", "every cell needs the same teams");
    return setting;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    if (design.axes.length === 0 && !sample.swapped) throw locateError(error, design.scenario);
    throw placeAtCell(error, design, sample);
  }
}

export async function prepare(design: Design, read = inputReader()): Promise<Prepared> {
  checkSize(design, "sweep");
  const samples = samplesOf(design);
  const settings: Setting[] = [];
  for (const sample of samples) settings.push(await checkedSetting(design, sample));
  const scenarios = settings.map(({ scenario }) => scenario);
  for (const path of pathsOf(design.axes)) checkIsUsed(path, design, scenarios);
  checkPolicies(design, settings);

  const code = new Set(settings.flatMap(({ policies }) => [...policies.values()].map(({ file }) => file)));
  if (design.metrics !== null) code.add(design.metrics);
  const maps = scenarios.flatMap(({ map }) => map?.file ?? []);
  const sources = new Map<string, string>();
  const files: [string, Experiment["files"][string]][] = [];
  for (const name of new Set([...code, ...maps, ...scenarios.flatMap(networkFilesOf)])) {
    const { file, source } = await read(name, code.has(name));
    if (source !== undefined) sources.set(name, source);
    files.push([name, file]);
  }
  const endTicks = max(scenarios, ({ end }) => end?.ticks ?? defaultEnd.ticks) as number;
  return { design, sources, samples, endTicks, files: Object.fromEntries(files) };
}

export function experimentOf({ design, files, endTicks }: Prepared, ownColumns: string[]): Experiment {
  const measures = keptOverTime(design, ownColumns);
  checkSamples(design, measures.length, endTicks);
  const experiment: Experiment = {
    format: SWEEP_FORMAT,
    rules: RULES_VERSION,
    ...design,
    overTime: design.overTime && { ...design.overTime, measures },
    files,
    teams: teamNamesOf(design.scenario),
    figures: figuresOf(design, ownColumns),
  };
  const columns = columnsOf(experiment).map(spelling);
  const twice = columns.find((name, index) => columns.indexOf(name) < index);
  if (twice !== undefined) refuseIn("sweep", `two columns would be called "${twice}"; rename the metric or the team`);
  return experiment;
}
