/** Means along a numeric axis, such as time, each with a band for its interval. */
import { extent } from "d3-array";
import { scaleLinear } from "d3-scale";
import { bottomTitle, CURVE_COLORS, figure, plot, swatch } from "./chart-frame.js";
import { horizontalGrid, verticalScale } from "./curves.js";
import { html, type Markup } from "./markup.js";

export interface BandPoint {
  x: number;
  /** A point whose mean is NaN is left out, and one whose `low` is has no band. */
  mean: number;
  low: number;
  high: number;
}

export interface Band {
  label: string;
  /** By rising `x`. */
  points: BandPoint[];
}

export interface BandAxes {
  across: string;
  up: string;
  /** From 0% to 100%. */
  isRate: boolean;
}

/** About one for each pixel. */
const MOST_POINTS = 400;

function thinned(points: BandPoint[]): BandPoint[] {
  const stride = Math.ceil(points.length / MOST_POINTS);
  return points.filter((_, index) => index % stride === 0 || index === points.length - 1);
}

function chartOf(bands: Band[], { across, up, isRate }: BandAxes, all: BandPoint[]): Markup {
  const [first = 0, last = 1] = extent(all, (point) => point.x);
  const x = scaleLinear([first, last], [plot.left, plot.right - 12]);
  const y = verticalScale(all, isRate);
  const xText = x.tickFormat(5, last >= 100_000 ? "~s" : undefined);
  const labels = x.ticks(5).map((tick) => html`<text x="${x(tick)}" y="${plot.bottom + 17}">${xText(tick)}</text>`);
  const along = (points: BandPoint[], edge: keyof BandPoint) =>
    points.map((point) => html`${x(point.x)},${y(point[edge])} `);
  const drawBand = ({ label, points }: Band, index: number) => {
    const bounded = points.filter(({ low }) => !Number.isNaN(low));
    return html`<g class="curve" color="${CURVE_COLORS[index] as string}"><title>${label}</title>
      <polygon class="band" points="${along(bounded, "high")}${along(bounded.toReversed(), "low")}"/>
      <polyline points="${along(points, "mean")}"/></g>`;
  };
  const grid = horizontalGrid(y, y.tickFormat(5, isRate ? "%" : undefined), up);
  const key = html`${bands.map(({ label }, index) => label !== "" && swatch(label, index))}`;
  return figure(`${up} against ${across}`, [], html`${grid}${labels}${bottomTitle(across)}${bands.map(drawBand)}`, key);
}

/** As many charts as it takes for each band in one to have its own colour, all on the same scales. */
export function bandCharts(bands: Band[], axes: BandAxes): Markup[] {
  const drawn = bands.map(({ label, points }) => ({
    label,
    points: thinned(points.filter(({ mean }) => !Number.isNaN(mean))),
  }));
  const all = drawn.flatMap(({ points }) => points);
  const size = CURVE_COLORS.length;
  return Array.from({ length: Math.ceil(drawn.length / size) }, (_, chart) =>
    chartOf(drawn.slice(chart * size, (chart + 1) * size), axes, all),
  );
}
