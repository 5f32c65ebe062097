/** What a study keeps of a training, in its row of `runs.csv`. */
import { createHash } from "node:crypto";
import { bisectLeft, min, range } from "d3-array";
import * as z from "zod";
import { writeNetwork } from "../engine/networks/file.js";
import type { Row } from "../experiments/sweep/row-reader.js";
import type { Trained } from "../experiments/sweep/rows.js";
import type { CurvePoint, Training } from "../learning/training/settings.js";

/** Batches end at other steps in every run, so each curve is read off at this many even shares of its training. */
export const CURVE_POINTS = 50;

/** `score` is the worst of the win rates against fixed opponents on the way, where a training has those. */
export const curveNames = ["winRate", "meanReturn", "score"] as const;

export type CurveName = (typeof curveNames)[number];

const readers: Record<CurveName, (point: CurvePoint) => number> = {
  winRate: ({ winRate }) => winRate,
  meanReturn: ({ meanReturn }) => meanReturn,
  score: ({ scores = {} }) => min(Object.values(scores)) ?? Number.NaN,
};

export const figureNames = [
  ...["winRate", "meanReturn", "episodes", "opponent", "winRates", "steps", "warnings"],
  ...curveNames.map((name) => `curve.${name}`),
] as const;

export const commonSteps = (steps: number) =>
  range(1, CURVE_POINTS + 1).map((share) => Math.round((steps * share) / CURVE_POINTS));

/** Linear between its points. It has no value before the first. */
function resampled(curve: CurvePoint[], name: CurveName, steps: number): (number | null)[] {
  const known = curve.filter((point) => !Number.isNaN(readers[name](point)));
  const places = known.map((point) => point.steps);
  return commonSteps(steps).map((at) => {
    const index = bisectLeft(places, at);
    const [before, after] = [known[index - 1], known[index]];
    if (!after || (!before && after.steps > at && at < steps)) return null;
    const [from, to] = [readers[name](before ?? after), readers[name](after)];
    const share = before ? (at - before.steps) / (after.steps - before.steps) : 0;
    return Number((from + share * (to - from)).toPrecision(5));
  });
}

/** `steps` are those that were asked for, which its last batch may have passed. */
export function rowOf({ network, score, curve, warnings }: Training, steps: number): Trained {
  const { worst, opponents = [] } = score ?? {};
  const rates = Object.fromEntries(opponents.map(({ opponent, winRate }) => [opponent, winRate.value]));
  const curves = curveNames.map((name) => resampled(curve, name, steps));
  return {
    hash: createHash("sha256").update(writeNetwork(network)).digest("hex").slice(0, 16),
    figures: [
      ...[worst?.winRate.value, worst?.meanReturn.value, worst?.episodes, worst?.opponent].map(
        (figure) => figure ?? null,
      ),
      JSON.stringify(rates),
      steps,
      warnings.join(" "),
      ...curves.map((values) => (values.some((value) => value !== null) ? JSON.stringify(values) : null)),
    ],
  };
}

export interface Figures {
  /** By name: "winRate", "meanReturn", and with several opponents "winRate.NAME". */
  measures: Map<string, number>;
  steps: number;
  warnings: string;
  /** NaN where one has no value. */
  curves: Record<CurveName, number[]>;
}

const json = <Schema extends z.ZodType>(schema: Schema, ifEmpty: z.input<Schema>) =>
  z
    .string()
    .transform((text, context) => {
      try {
        return text.trim() === "" ? ifEmpty : JSON.parse(text);
      } catch {
        context.addIssue({ code: "custom", message: "not JSON", input: text });
      }
    })
    .pipe(schema);

const figure = z
  .number()
  .nullable()
  .transform((value) => value ?? Number.NaN);
const curve = json(z.array(figure).length(CURVE_POINTS), Array(CURVE_POINTS).fill(null));
const [number, text] = [json(figure, null), z.string()];
const rowSchema = z.tuple([
  number,
  number,
  number,
  text,
  json(z.record(text, z.number()), {}),
  json(z.int().min(1), 0),
  text,
  curve,
  curve,
  curve,
]);

/** For a row that is damaged, gives the name of the column. */
export function figuresIn({ figures }: Row): Figures | string {
  const { data, error } = rowSchema.safeParse(figures);
  if (!data) return figureNames[error.issues[0]?.path[0] as number] ?? "";
  const [winRate, meanReturn, , , rates, steps, warnings, ...curves] = data;
  const ofOpponents = Object.entries(rates).map(([name, rate]) => [`winRate.${name}`, rate] as const);
  return {
    measures: new Map([
      ["winRate", winRate],
      ["meanReturn", meanReturn],
      ...(ofOpponents.length > 1 ? ofOpponents : []),
    ]),
    steps,
    warnings,
    curves: { winRate: curves[0], meanReturn: curves[1], score: curves[2] },
  };
}
