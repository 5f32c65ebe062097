/** The user's own columns. Compiling a module runs its code, so the source must come from the user. */

import * as z from "zod";
import type { Battle, BattleView } from "../../engine/api.js";
import { messageOf } from "../../input/index.js";
import { userStackText } from "../../input/user-stack.js";
import { sampleBattle } from "../../recording/metrics/sampler.js";
import { runModule } from "../../user-code/run.js";

/** Null, undefined and numbers that are not finite leave the cell empty. True and false become 1 and 0. */
export type MetricValue = number | boolean | string | null | undefined;

/** A column's value at the end of the battle, or one that is brought up to date every so many ticks and at the end. */
export type Metric =
  | ((battle: BattleView) => MetricValue)
  | { every: number; update(battle: BattleView, previous: number | undefined): MetricValue };

/** The default export of a metrics module: a metric for each column's name. */
export type Metrics = Record<string, Metric>;

export type Figure = number | string | null;

const aFunction = z.custom((found) => typeof found === "function", "a function");
const metricSchema = z.union([aFunction, z.strictObject({ every: z.int().min(1), update: aFunction })], {
  error: "a function of the battle, or { every, update }",
});

export function compileMetrics(source: string, name: string): Metrics {
  return runModule(source, name, z.record(z.string(), metricSchema)) as Metrics;
}

export function figureOf(value: unknown): Figure {
  if (typeof value === "string") return value;
  if (typeof value === "number" || typeof value === "boolean") return Number.isFinite(+value) ? +value : null;
  if (value === null || value === undefined) return null;
  throw new Error(`expected a number, a boolean or text, found a value of type ${typeof value}`);
}

/** Starts to follow a battle. `read` gives the metric's present value, and `finish` has it see the last tick. */
export function followMetric(battle: Battle, name: string, metric: Metric): { read(): Figure; finish(): void } {
  const blamed = <Result>(work: () => Result): Result => {
    try {
      return work();
    } catch (cause) {
      throw new Error(`metric "${name}" failed at tick ${battle.tick}: ${messageOf(cause)}${userStackText(cause)}`, {
        cause,
      });
    }
  };
  if (typeof metric === "function") return { read: () => blamed(() => figureOf(metric(battle))), finish() {} };
  let value: MetricValue;
  const { finish } = sampleBattle(battle, metric.every, (now) => {
    value = blamed(() => metric.update(now, value as number | undefined));
  });
  return { read: () => blamed(() => figureOf(value)), finish };
}
