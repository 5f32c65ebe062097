/** A measure against one axis, with error bars, and a curve for each value of another. */
import { extent, range } from "d3-array";
import { type ScaleLinear, scaleLinear, scalePoint } from "d3-scale";
import { bottomAxis, CURVE_COLORS, type Dimension, figure, plot, type Slice, swatch } from "./chart-frame.js";
import { html, type Markup } from "./markup.js";
import type { Estimate } from "./statistics.js";
import { axisText, levelText } from "./wording.js";

const INSET = 26;
/** Curves stand this far apart, so that their error bars do not hide each other. */
const DODGE = 4;

/** Numbers are placed by their size and joined by lines. Anything else is spaced evenly and left apart. */
function horizontalScale({ levels }: Dimension): { xOf: (level: number) => number; isNumeric: boolean } {
  const numbers = levels.flatMap(([first]) => (typeof first === "number" ? [first] : []));
  if (new Set(numbers).size === levels.length) {
    const scale = scaleLinear(extent(numbers) as [number, number], [plot.left + INSET, plot.right - INSET]);
    return { xOf: (level) => scale(numbers[level] as number), isNumeric: true };
  }
  const scale = scalePoint(range(levels.length), [plot.left, plot.right]).padding(0.5);
  return { xOf: (level) => scale(level) as number, isNumeric: false };
}

export function verticalScale(estimates: Omit<Estimate, "seeds">[], isRate: boolean): Scale {
  const [least = 0, most = 0] = extent(estimates.flatMap(({ low, mean, high }) => [low, mean, high]));
  const margin = (most - least) / 20 || 1;
  return scaleLinear(isRate ? [0, 1] : [least - margin, most + margin], [plot.bottom, plot.top]);
}

type Scale = ScaleLinear<number, number>;

export function horizontalGrid(y: Scale, tickText: (tick: number) => string, title: string): Markup {
  const lines = y.ticks(5).map(
    (tick) => html`<line class="grid" x1="${plot.left}" x2="${plot.right}" y1="${y(tick)}" y2="${y(tick)}"/>
      <text class="end" x="${plot.left - 8}" y="${y(tick) + 4}">${tickText(tick)}</text>`,
  );
  return html`${lines}<text class="title" transform="translate(14 ${(plot.top + plot.bottom) / 2}) rotate(-90)">${title}</text>`;
}

export function pointWithBar(x: number, y: Scale, { low, mean, high }: Omit<Estimate, "seeds">, tip: string): Markup {
  const bar = !Number.isNaN(low) && html`<path class="bar" d="M${x - 3} ${y(low)}h6m-3 0V${y(high)}m-3 0h6"/>`;
  return html`${bar}<circle cx="${x}" cy="${y(mean)}" r="3.5"><title>${tip}</title></circle>`;
}

export function curveChart(slice: Slice, across: Dimension, series?: Dimension): Markup {
  const { name, isRate } = slice.measure;
  const { xOf, isNumeric } = horizontalScale(across);
  const levels = range(across.levels.length).sort((a, b) => xOf(a) - xOf(b));
  const curves = range(series?.levels.length ?? 1);
  const estimates = curves.flatMap((curve) => levels.map((level) => slice.estimateAt(level, curve)));
  const y = verticalScale(estimates, isRate);
  const grid = horizontalGrid(y, y.tickFormat(5, isRate ? "%" : undefined), name);
  const drawCurve = (curve: number) => {
    const shift = (curve - (curves.length - 1) / 2) * DODGE * (isNumeric ? 1 : 3);
    const points = levels
      .map((level) => ({ x: xOf(level) + shift, tip: slice.tipAt(level, curve), ...slice.estimateAt(level, curve) }))
      .filter(({ seeds }) => seeds > 0);
    const line = html`<polyline points="${points.map(({ x, mean }) => html`${x},${y(mean)} `)}"/>`;
    const marks = points.map((point) => pointWithBar(point.x, y, point, point.tip));
    return html`<g class="curve" color="${CURVE_COLORS[curve] as string}">${isNumeric && line}${marks}</g>`;
  };
  const key = series
    ? html`<span>${axisText(series)}:</span>${curves.map((curve) => swatch(levelText(series, curve), curve))}`
    : false;
  const drawing = html`${grid}${bottomAxis(across, xOf)}${curves.map(drawCurve)}`;
  return figure(`${name} against ${axisText(across)}`, slice.held, drawing, key);
}
