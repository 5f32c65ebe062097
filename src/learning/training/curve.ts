/** The learning curve, as CSV and as one HTML page with no script and nothing to fetch. */
import { mean, range } from "d3-array";
import { type Band, bandCharts } from "../../experiments/report/bands.js";
import { htmlDocument } from "../../experiments/report/document.js";
import { html, type Markup } from "../../experiments/report/markup.js";
import { grouped } from "../../input/index.js";
import { floatCell, textCell } from "../../recording/metrics/csv.js";
import {
  type CurvePoint,
  curveColumns,
  type Interval,
  type OpponentScore,
  type Score,
  type Training,
} from "./settings.js";

const MOST_POINTS = 400;

type Column = (typeof curveColumns)[number];

const charts: { column: Column; title: string; isRate?: boolean }[] = [
  { column: "winRate", title: "win rate", isRate: true },
  { column: "meanReturn", title: "mean return" },
  { column: "entropy", title: "entropy" },
  { column: "valueLoss", title: "value loss" },
  { column: "divergence", title: "divergence a batch" },
  { column: "clipped", title: "share clipped" },
];

/** The fixed opponents that it was scored against on the way. */
const opponentsIn = (curve: readonly CurvePoint[]) => Object.keys(curve.find(({ scores }) => scores)?.scores ?? {});

export function curveCsv(curve: readonly CurvePoint[]): string {
  const cell = (value: number) =>
    Number.isNaN(value) ? "" : Number.isInteger(value) ? value : floatCell(Math.fround(value));
  const opponents = opponentsIn(curve);
  const rows = curve.map((point) =>
    [
      ...curveColumns.map((column) => point[column]),
      ...opponents.map((name) => point.scores?.[name] ?? Number.NaN),
    ].map(cell),
  );
  return [[...curveColumns, ...opponents.map((name) => textCell(`score.${name}`))], ...rows]
    .map((row) => `${row.join(",")}\n`)
    .join("");
}

function intervalText({ value, low, high }: Interval, text: (value: number) => string): string {
  return Number.isNaN(low) ? text(value) : `${text(value)} (${text(low)} to ${text(high)})`;
}

const percent = (rate: number) => `${(100 * rate).toFixed(1)}%`;

function resultText({ opponent, episodes, unfinished, winRate, meanReturn }: OpponentScore): string {
  const figures = `wins ${intervalText(winRate, percent)} against ${opponent}, with a mean return of ${intervalText(meanReturn, (value) => value.toFixed(2))}`;
  const givenUp = unfinished > 0 ? ` Stalemates that were given up, and count as not won: ${unfinished}.` : "";
  return `On seeds 1 to ${episodes}, which training never used, it ${figures}.${givenUp}`;
}

/** A line for each opponent, and one for whatever else the figures need. */
export function scoreLines(score: Score | null, { trained, given }: Training["tanks"]): string[] {
  const { opponents = [], worst, tanks = given } = score ?? {};
  const scored = score ? `, and scored ${tanks < given ? `on one of ${grouped(tanks)}` : "at full size"}` : "";
  return [
    ...(trained < given
      ? [`Its ${grouped(given)} tanks were trained as a copy of ${grouped(trained)}${scored}; --tanks sets the size.`]
      : []),
    ...opponents.map(resultText),
    ...(worst && opponents.length > 1
      ? [`The worst is ${percent(worst.winRate.value)}, against ${worst.opponent}.`]
      : []),
  ];
}

/** Neighbouring points are averaged, if there are more than a chart has room for. */
function pointsOf(curve: readonly CurvePoint[], column: Column): [x: number, y: number][] {
  const known = curve.filter((point) => !Number.isNaN(point[column]));
  const stride = Math.max(1, Math.ceil(known.length / MOST_POINTS));
  return range(0, known.length, stride).map((first) => {
    const run = known.slice(first, first + stride);
    return [mean(run, (point) => point.steps) ?? 0, mean(run, (point) => point[column]) ?? 0];
  });
}

const lineOf = (label: string, points: [x: number, y: number][]): Band => ({
  label,
  points: points.map(([x, mean]) => ({ x, mean, low: Number.NaN, high: Number.NaN })),
});

function scoreCharts(curve: readonly CurvePoint[]): Markup[] {
  const pointsFor = (name: string) =>
    curve.flatMap(({ steps, scores }): [number, number][] => (scores ? [[steps, scores[name] as number]] : []));
  const lines = opponentsIn(curve).map((name) => lineOf(name, pointsFor(name)));
  return bandCharts(lines, { across: "steps", up: "win rate against fixed opponents", isRate: true });
}

/** `source` is the name of what it was trained on. */
export function curvePage(
  training: Pick<Training, "curve" | "score" | "steps" | "isFinished"> & Partial<Training>,
  source: string,
): string {
  const { curve, score, steps, isFinished, tanks = { trained: 0, given: 0 }, warnings = [] } = training;
  const scope = [
    `${grouped(steps)} steps${isFinished ? "" : " so far"}.`,
    ...scoreLines(score, tanks),
    ...(score ? ["Intervals are 95%."] : []),
  ];
  const ofColumns = charts.flatMap(({ column, title, isRate = false }) =>
    bandCharts([lineOf("", pointsOf(curve, column))], { across: "steps", up: title, isRate }),
  );
  const body = html`<div class="charts">${scoreCharts(curve)}${ofColumns}</div>
    <p class="note">The win rate and return are those of the latest episodes of training, whose actions have noise.</p>`;
  return htmlDocument(`Training on ${source}`, scope.join(" "), warnings, body);
}
