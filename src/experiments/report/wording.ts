/** The words and numbers that the terminal and the page both show. */

import { rollups, sum } from "d3-array";
import { counted, grouped } from "../../input/index.js";
import { type Axis, cellCount, type Experiment, runCount, valuesOf, valueText } from "../sweep/experiment.js";
import { shardIndexOf } from "../sweep/shards.js";
import type { Gathered } from "./gather.js";
import type { Estimate } from "./statistics.js";
import type { CellSummary, Measure, Summary } from "./summary.js";

const MOST_LISTED = 12;
const MOST_ERRORS = 3;

const listed = (numbers: number[]) =>
  numbers.slice(0, MOST_LISTED).join(",") + (numbers.length > MOST_LISTED ? ",…" : "");

export function numberText(value: number, isRate: boolean, isChange = false): string {
  if (Number.isNaN(value)) return "–";
  const signDisplay = isChange ? "exceptZero" : "negative";
  if (isRate) return value.toLocaleString("en-US", { style: "percent", maximumFractionDigits: 1, signDisplay });
  const digits = Math.abs(value) >= 100 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 };
  return value.toLocaleString("en-US", { ...digits, signDisplay });
}

export function intervalText({ low, high }: Estimate, isRate: boolean, isChange = false): string {
  return Number.isNaN(low) ? "–" : [low, high].map((end) => numberText(end, isRate, isChange)).join(" to ");
}

export const levelText = ({ levels }: Axis, level: number) => (levels[level] ?? []).map(valueText).join(", ");
export const axisText = ({ paths }: Axis) => paths.join(", ");

export function scopeText(experiment: Experiment): string {
  const { axes, seeds, swap } = experiment;
  const factors = [counted(cellCount(axes), "cell"), counted(seeds, "seed"), ...(swap ? ["2 sides"] : [])];
  return `${factors.join(" × ")} = ${counted(runCount(experiment), "run")}`;
}

/** A heading, then a row for each cell. Values that are the same in every cell are left out. */
export function measureTable({ experiment: { axes }, stopped }: Summary, { name, isRate, cells }: Measure): string[][] {
  const isVaried = axes.flatMap(({ paths, levels }) => paths.map(() => levels.length > 1));
  const varied = (texts: string[]) => texts.filter((_, index) => isVaried[index]);
  const ifStopped = (text: string) => (stopped.some((runs) => runs > 0) ? [text] : []);
  const changeHead = cells.length > 1 ? ["change", "95% interval", "verdict"] : [];
  const changeCells = ({ change, verdict }: CellSummary) =>
    change ? [numberText(change.mean, isRate, true), intervalText(change, isRate, true), verdict] : ["", "", verdict];
  return [
    [
      "cell",
      ...varied(axes.flatMap(({ paths }) => paths)),
      "seeds",
      ...ifStopped("stopped"),
      name,
      "95% interval",
      ...changeHead,
    ],
    ...cells.map((one, cell) => [
      ...[String(cell + 1), ...varied(valuesOf(axes, cell).map(valueText)), grouped(one.estimate.seeds)],
      ...ifStopped(grouped(stopped[cell] ?? 0)),
      ...[numberText(one.estimate.mean, isRate), intervalText(one.estimate, isRate)],
      ...(cells.length > 1 ? changeCells(one) : []),
    ]),
  ];
}

/** `missing` has the numbers of runs, and `total` says of how many. */
export function missingText(
  missing: number[],
  total: string,
  command: string,
  experiment: Experiment | undefined,
  shardCounts: number[],
): string {
  const text = `Missing: ${grouped(missing.length)} of ${total}`;
  const [count] = shardCounts;
  if (!experiment || count === undefined || shardCounts.length > 1)
    return `${text}. Run the ${command} again to fill them in.`;
  const shards = [...new Set(missing.map((run) => shardIndexOf(experiment, run, count)))].sort((a, b) => a - b);
  return `${text}, from ${shards.length > 1 ? "shards" : "shard"} ${listed(shards)} of ${count}. Run those again.`;
}

function stoppedText({ stopped, experiment }: Summary): string {
  const runs = `${grouped(sum(stopped))} of ${counted(runCount(experiment), "run")}`;
  return `Stopped: ${runs} had no outcome by --ticks ${experiment.ticks}. Nobody wins those, and they count as draws.`;
}

export const oneTrialText = (where: string) =>
  `One trial: in ${where}, every seed gave the same battle, so more seeds tell no more. For seeds to matter, place tanks in an "area", or give a weapon "spread".`;

/** Why the changes' intervals are wider in a larger grid. */
export function comparisonsText({ experiment }: Summary): string | undefined {
  const comparisons = cellCount(experiment.axes) - 1;
  if (comparisons < 2) return undefined;
  return `The changes' intervals and verdicts allow for there being ${grouped(comparisons)} comparisons.`;
}

export const runsText = (runs: number[]) => `${runs.length > 1 ? "Runs" : "Run"} ${listed(runs)}`;

/** Of the runs that are missing, have failed or do not repeat. `command` is what makes them. */
export function runWarnings(
  { missing, failures }: Pick<Summary, "missing" | "failures">,
  { experiment, disputed, shardCounts }: Gathered,
  command: string,
): string[] {
  const total = counted(runCount(experiment), "run");
  const runsByError = rollups(
    failures,
    (alike) => alike.map(({ run }) => run),
    ({ error }) => error,
  );
  return [
    ...(missing.length > 0 ? [missingText(missing, total, command, experiment, shardCounts)] : []),
    ...(failures.length > 0 ? [`Failed: ${counted(failures.length, "run")}, which the figures leave out.`] : []),
    ...runsByError.slice(0, MOST_ERRORS).map(([error, runs]) => `${runsText(runs)}: ${error}`),
    ...(disputed.length > 0
      ? [`Not repeatable: runs ${listed(disputed)} have two hashes. A policy may use Math.random or the clock.`]
      : []),
  ];
}

/** Whatever makes the figures less than they seem. */
export function warningsOf(summary: Summary, gathered: Gathered): string[] {
  const alike = summary.isOneTrial.flatMap((isOne, cell) => (isOne ? [cell + 1] : []));
  return [
    ...(alike.length > 0 ? [oneTrialText(`${alike.length > 1 ? "cells" : "cell"} ${listed(alike)}`)] : []),
    ...(sum(summary.stopped) > 0 ? [stoppedText(summary)] : []),
    ...runWarnings(summary, gathered, "sweep"),
  ];
}
