/** The learning curve, as CSV and as one HTML page with no script and nothing to fetch. */
import { extent, mean, range } from "d3-array";
import { scaleLinear } from "d3-scale";
import { CURVE_COLORS, HEIGHT, plot, WIDTH } from "../../experiments/report/chart-frame.js";
import { horizontalGrid } from "../../experiments/report/curves.js";
import { htmlDocument } from "../../experiments/report/document.js";
import { html, type Markup } from "../../experiments/report/markup.js";
import { grouped } from "../../input/index.js";
import { floatCell } from "../../recording/metrics/csv.js";
import { curveColumns } from "./checkpoint.js";
import type { CurvePoint, Interval, Score, Training } from "./settings.js";

const MOST_POINTS = 400;

const charts: { column: keyof CurvePoint; title: string; isRate?: boolean }[] = [
  { column: "winRate", title: "win rate", isRate: true },
  { column: "meanReturn", title: "mean return" },
  { column: "entropy", title: "entropy" },
  { column: "valueLoss", title: "value loss" },
  { column: "divergence", title: "divergence a batch" },
  { column: "clipped", title: "share clipped" },
];

export function curveCsv(curve: readonly CurvePoint[]): string {
  const cell = (value: number) =>
    Number.isNaN(value) ? "" : Number.isInteger(value) ? value : floatCell(Math.fround(value));
  const rows = curve.map((point) => curveColumns.map((column) => cell(point[column])));
  return [curveColumns, ...rows].map((row) => `${row.join(",")}\n`).join("");
}

function intervalText({ value, low, high }: Interval, text: (value: number) => string): string {
  return Number.isNaN(low) ? text(value) : `${text(value)} (${text(low)} to ${text(high)})`;
}

export function scoreText({ episodes, winRate, meanReturn }: Score): string {
  const wins = intervalText(winRate, (rate) => `${(100 * rate).toFixed(1)}%`);
  const returns = intervalText(meanReturn, (value) => value.toFixed(2));
  return `On seeds 1 to ${episodes}, which training never used, it wins ${wins} with a mean return of ${returns}.`;
}

/** Neighbouring points are averaged, if there are more than a chart has room for. */
function pointsOf(curve: readonly CurvePoint[], column: keyof CurvePoint): [x: number, y: number][] {
  const known = curve.filter((point) => !Number.isNaN(point[column]));
  const stride = Math.max(1, Math.ceil(known.length / MOST_POINTS));
  return range(0, known.length, stride).map((first) => {
    const run = known.slice(first, first + stride);
    return [mean(run, (point) => point.steps) ?? 0, mean(run, (point) => point[column]) ?? 0];
  });
}

function chart(curve: readonly CurvePoint[], { column, title, isRate }: (typeof charts)[number]): Markup {
  const points = pointsOf(curve, column);
  const [least = 0, most = 1] = isRate ? [0, 1] : extent(points, ([, value]) => value);
  const x = scaleLinear([0, curve.at(-1)?.steps ?? 1], [plot.left, plot.right - 10]);
  const y = scaleLinear([least, most], [plot.bottom, plot.top]).nice();
  const [xText, yText] = [x.tickFormat(5, "~s"), y.tickFormat(5, isRate ? "%" : undefined)];
  const below = x.ticks(5).map((tick) => html`<text x="${x(tick)}" y="${plot.bottom + 17}">${xText(tick)}</text>`);
  return html`<figure><svg viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" aria-label="${title} against steps">
    ${horizontalGrid(y, yText, title)}${below}
    <text class="title" x="${(plot.left + plot.right) / 2}" y="${HEIGHT - 8}">steps</text>
    <g class="curve" color="${CURVE_COLORS[0] as string}">
      <polyline points="${points.map(([steps, value]) => html`${x(steps)},${y(value)} `)}"/>
    </g>
  </svg></figure>`;
}

/** `source` is the name of what it was trained on. */
export function curvePage({ curve, score, steps, isFinished }: Omit<Training, "network">, source: string): string {
  const scope = `${grouped(steps)} steps${isFinished ? "" : " so far"}. ${score ? `${scoreText(score)} Intervals are 95%.` : ""}`;
  const body = html`<div class="charts">${charts.map((each) => chart(curve, each))}</div>
    <p class="note">The win rate and return are those of the latest episodes of training, whose actions have noise.</p>`;
  return htmlDocument(`Training on ${source}`, scope, [], body);
}
