/** The score against the number of threads, with a curve for each report. */
import { max } from "d3-array";
import { scaleLinear } from "d3-scale";
import { HEIGHT, plot, WIDTH } from "../experiments/report/chart-frame.js";
import { horizontalGrid, pointWithBar } from "../experiments/report/curves.js";
import { html, type Markup } from "../experiments/report/markup.js";
import type { BenchScore, Interval } from "./report.js";
import { figureText, scoreText } from "./wording.js";

/** One run on a busy machine can have an interval so wide that it would flatten the whole chart. */
export const ceilingOf = (figures: Interval[]) => 1.5 * (max(figures, ({ value }) => value) ?? 1);

export function scalingChart(scores: (BenchScore & { name: string; color: string })[]): Markup {
  const points = scores.flatMap(({ scaling }) => scaling);
  const x = scaleLinear([1, max(points, ({ threads }) => threads) ?? 1], [plot.left + 20, plot.right - 20]);
  const y = scaleLinear([0, Math.min(max(points, ({ high }) => high) ?? 1, ceilingOf(points))], [plot.bottom, plot.top])
    .nice()
    .clamp(true);
  const counts = x.ticks(8).filter(Number.isInteger);
  const curves = scores.map(({ name, color, scaling }) => {
    const line = scaling.map(({ threads, value }) => html`${x(threads)},${y(value)} `);
    const marks = scaling.map(({ threads, ...score }) =>
      pointWithBar(x(threads), y, { ...score, mean: score.value }, `${name} ×${threads}: ${scoreText(score)}`),
    );
    return html`<g class="curve" color="${color}"><polyline points="${line}"/>${marks}</g>`;
  });
  return html`<figure><svg viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" aria-label="The score against threads">
    ${horizontalGrid(y, figureText, "score")}
    ${counts.map((threads) => html`<text x="${x(threads)}" y="${plot.bottom + 17}">${threads}</text>`)}
    <text class="title" x="${(plot.left + plot.right) / 2}" y="${HEIGHT - 8}">threads</text>${curves}
  </svg></figure>`;
}
