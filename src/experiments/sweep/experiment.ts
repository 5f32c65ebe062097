/** What a sweep is, as stored in `sweep.json`, and which runs follow from it. */
import * as z from "zod";
import { refuseIn } from "../../input/index.js";
import type { Scenario } from "../../scenario/index.js";
import { entrantTeamOf } from "./entrants.js";

/** A study has a format of its own, so that a release with no studies does not take one for a sweep. */
export const [SWEEP_FORMAT, STUDY_FORMAT] = [1, 2] as const;
/** All samples must fit one string. */
export const sweepLimits = { cells: 10_000, runs: 1_000_000, samplesInRun: 100_000, samples: 50_000_000 } as const;

const value = z.json();

/** One `--vary` with its `--with`s. Each level has a value for each path. */
const axisSchema = z
  .object({ paths: z.array(z.string()).min(1), levels: z.array(z.array(value)).min(1) })
  .refine(({ paths, levels }) => levels.every(({ length }) => length === paths.length), "a value for each path");

const fileSchema = z.object({
  address: z.string(),
  sha256: z.string(),
  /** The digest of each local file that a module imports, by its path from the module's folder. */
  imports: z.record(z.string(), z.string()).optional(),
});

export const experimentSchema = z.object({
  format: z.literal([SWEEP_FORMAT, STUDY_FORMAT]),
  rules: z.int(),
  source: z.string(),
  // Not checked here, so that a folder can still be reported when the shape of scenarios has moved on.
  scenario: z.custom<Scenario>((found) => typeof found === "object" && found !== null, "an object"),
  tanks: z.int().nullable(),
  ticks: z.int().nullable(),
  axes: z.array(axisSchema),
  firstSeed: z.int().min(0),
  seeds: z.int().min(1),
  swap: z.boolean(),
  policies: z.record(z.string(), z.string()),
  metrics: z.string().nullable(),
  /** The distance within which friends are one cluster, if those are counted. */
  clusters: z.number().positive().optional(),
  /** The measures that are also kept every so many ticks. Theirs are the last of `figures`. */
  overTime: z.object({ every: z.int().min(1), measures: z.array(z.string()) }).optional(),
  /** Makes it a study, whose runs are trainings with these options; see src/studies/. */
  training: value.optional(),
  /** Each policy, metrics module and map, by the name that it has above. */
  files: z.record(z.string(), fileSchema),
  teams: z.array(z.string()).min(1),
  /** The columns that follow the outcome: each team's figures, each team's as a swarm, then the user's own. */
  figures: z.array(z.string()),
});

export type Value = z.output<typeof value>;
export type Axis = z.output<typeof axisSchema>;
export type Experiment = z.output<typeof experimentSchema>;

/** The part of an experiment that the user gives; the rest is found by reading its files. */
export type Design = Omit<Experiment, "format" | "rules" | "files" | "teams" | "figures">;

export interface Run {
  /** From 1. */
  number: number;
  /** From 0, with the last axis changing fastest. */
  cell: number;
  seed: number;
  swapped: boolean;
}

export const cellCount = (axes: Axis[]) => axes.reduce((count, { levels }) => count * levels.length, 1);
export const sideCount = ({ swap }: Design) => (swap ? 2 : 1);
export const runCount = (design: Design) => design.seeds * cellCount(design.axes) * sideCount(design);
export const pathsOf = (axes: Axis[]) => axes.flatMap(({ paths }) => paths);

export function checkSize(design: Design, place: string): void {
  const counts = { cells: cellCount(design.axes), runs: runCount(design) };
  for (const what of ["cells", "runs"] as const) {
    const [count, limit] = [counts[what], sweepLimits[what]].map((number) => number.toLocaleString("en-US"));
    if (counts[what] > sweepLimits[what]) refuseIn(place, `${count} ${what} are over the limit of ${limit}`);
  }
  if (design.seeds - 1 > Number.MAX_SAFE_INTEGER - design.firstSeed) {
    refuseIn(place, `the last seed is over the limit of ${Number.MAX_SAFE_INTEGER}`);
  }
}

/** Seeds change slowest, so a sweep that is cut short is still balanced, and more seeds leave the numbers as they are. */
export function runAt(design: Design, number: number): Run {
  const [sides, cells] = [sideCount(design), cellCount(design.axes)];
  const battle = Math.floor((number - 1) / sides);
  const seed = design.firstSeed + Math.floor(battle / cells);
  return { number, cell: battle % cells, seed, swapped: (number - 1) % sides === 1 };
}

/** The index of the level that a cell has on each axis. */
export function levelsOf(axes: Axis[], cell: number): number[] {
  return axes.map(({ levels }, axis) => Math.floor(cell / cellCount(axes.slice(axis + 1))) % levels.length);
}

export function cellAt(axes: Axis[], levels: number[]): number {
  return axes.reduce((cell, axis, index) => cell * axis.levels.length + (levels[index] ?? 0), 0);
}

/** A cell's value for each of `pathsOf(axes)`. */
export function valuesOf(axes: Axis[], cell: number): Value[] {
  return levelsOf(axes, cell).flatMap((level, axis): Value[] => axes[axis]?.levels[level] ?? []);
}

export const valueText = (found: Value): string => (typeof found === "string" ? found : JSON.stringify(found));

/** Stands for a file and all that it imports. */
export const contentsOf = ({ sha256, imports = {} }: Experiment["files"][string]) =>
  [sha256, ...Object.values(imports)].join(" ");

/** All that decides a row. Files count by their contents, so a sweep can be carried on from another machine. */
function identityOf(experiment: Experiment): Record<string, string> {
  const digests = new Map(Object.entries(experiment.files).map(([name, file]) => [name, contentsOf(file)]));
  const text = (part: unknown) => JSON.stringify(part, (_, found) => digests.get(found) ?? found);
  const { description, $schema, seed, ...scenario } = experiment.scenario;
  return {
    command: experiment.training ? "study" : "sweep",
    "version of the rules": text(experiment.rules),
    "scenario or map": text(scenario),
    "--tanks": text(experiment.tanks),
    "--ticks": text(experiment.ticks),
    // An entrant is the same one under any spelling of its path.
    "--vary": pathsOf(experiment.axes).every(entrantTeamOf) ? text(experiment.axes) : JSON.stringify(experiment.axes),
    "varied file": text(experiment.axes),
    "first seed": text(experiment.firstSeed),
    "--swap": text(experiment.swap),
    policy: text(Object.entries(experiment.policies).sort()),
    "metrics module": text(experiment.metrics),
    "--clusters": text(experiment.clusters),
    "--over-time or --every": text(experiment.overTime),
    "option or file of training": text(experiment.training),
    "set of columns": text(experiment.figures),
  };
}

/** The first thing that makes two experiments different ones, or undefined. The number of seeds does not. */
export function differenceBetween(one: Experiment, other: Experiment): string | undefined {
  const theirs = identityOf(other);
  return Object.entries(identityOf(one)).find(([part, text]) => theirs[part] !== text)?.[0];
}

/** The same, leaving aside what is varied: the pairings of a tournament differ in nothing else. */
export const termsDifference = (one: Experiment, other: Experiment) =>
  differenceBetween({ ...one, axes: [] }, { ...other, axes: [] });
