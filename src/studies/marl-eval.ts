/** A study in the JSON of marl-eval (Gorsane and others, 2022): environment, task, algorithm, run, and then step. */
import { range } from "d3-array";
import { isKnown } from "../experiments/report/samples.js";
import { type Axis, levelsOf, valueText } from "../experiments/sweep/experiment.js";
import { isOfMethod } from "./cells.js";
import { CURVE_POINTS, commonSteps } from "./figures.js";
import type { StudySummary, Trial } from "./summary.js";

/** In self-play and in a league, training's own win rate says little. */
const winRatesOf = ({ curves }: Trial) => (curves.score.some(isKnown) ? curves.score : curves.winRate);

/** Its tools look names up in lower case. */
function namesOf({ experiment: { axes, source } }: StudySummary, cell: number): [task: string, algorithm: string] {
  const levels = levelsOf(axes, cell);
  const partsOf = (isWanted: (axis: Axis) => boolean) =>
    axes.flatMap((axis, index) => {
      const values = axis.levels[levels[index] as number] ?? [];
      return isWanted(axis)
        ? axis.paths.map((path, at) => `${path}=${valueText(values[at] ?? "")}`.replace(/^task=/, ""))
        : [];
    });
  const hasTasks = axes.some(({ paths }) => paths.includes("task"));
  const isMethod = ({ paths }: Axis) => !paths.includes("task") && paths.some(isOfMethod);
  const task = [...(hasTasks ? [] : [source]), ...partsOf((axis) => !isMethod(axis))];
  return [task.join(" ").toLowerCase(), ["ppo", ...partsOf(isMethod)].join(" ").toLowerCase()];
}

/** Its tools need the same runs and steps everywhere, so a seed or a step that any cell lacks is left out of all. */
export function marlEvalJson(summary: StudySummary): string {
  const { trials } = summary;
  const seedsOfCells = trials.map((cell) => new Set(cell.map(({ seed }) => seed)));
  const cells = trials.map((cell) => cell.filter(({ seed }) => seedsOfCells.every((seeds) => seeds.has(seed))));
  const points = range(CURVE_POINTS).filter((point) =>
    cells
      .flat()
      .every((trial) => [winRatesOf(trial), trial.curves.meanReturn].every((curve) => isKnown(curve[point] as number))),
  );
  const runOf = (trial: Trial) => {
    const { measures, curves } = trial;
    const steps = commonSteps(trial.steps);
    const metricsAt = (point: number) => ({ win_rate: [winRatesOf(trial)[point]], return: [curves.meanReturn[point]] });
    const scored = { win_rate: [measures.get("winRate")], return: [measures.get("meanReturn")] };
    return {
      ...Object.fromEntries(
        points.map((point, index) => [`step_${index + 1}`, { step_count: steps[point], ...metricsAt(point) }]),
      ),
      absolute_metrics: isKnown(scored.win_rate[0] as number) ? scored : metricsAt(CURVE_POINTS - 1),
    };
  };
  const tasks = new Map<string, Record<string, unknown>>();
  for (const [cell, runs] of cells.entries()) {
    const [task, algorithm] = namesOf(summary, cell);
    const byRun = Object.fromEntries(runs.map((trial, index) => [`run_${index + 1}`, runOf(trial)]));
    tasks.set(task, { ...tasks.get(task), [algorithm]: byRun });
  }
  return `${JSON.stringify({ enfilade: Object.fromEntries(tasks) })}\n`;
}
