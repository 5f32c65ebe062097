/** Named values with their intervals, one under another. */
import { extent } from "d3-array";
import { scaleLinear } from "d3-scale";
import { CURVE_COLORS, shortened, WIDTH } from "./chart-frame.js";
import { html, type Markup } from "./markup.js";

export interface Bar {
  label: string;
  value: number;
  low: number;
  high: number;
  color?: string;
}

const [LEFT, RIGHT, ROW, FOOT] = [170, WIDTH - 56, 24, 42];

/** The scale includes 0, and cuts off an interval that runs past `ceiling`. */
export function intervalBars(
  title: string,
  bars: Bar[],
  textOf: (value: number) => string,
  ceiling = Infinity,
): Markup {
  const [least = 0, most = 1] = extent([0, ...bars.flatMap(({ low, high }) => [low, high])]);
  const x = scaleLinear([least, Math.min(most, ceiling)], [LEFT, RIGHT]).clamp(true);
  const bottom = ROW * bars.length;
  const grid = x.ticks(5).map(
    (tick) => html`<line class="grid" x1="${x(tick)}" x2="${x(tick)}" y1="0" y2="${bottom}"/>
      <text x="${x(tick)}" y="${bottom + 15}">${textOf(tick)}</text>`,
  );
  const marks = bars.map(({ label, value, low, high, color = CURVE_COLORS[0] as string }, row) => {
    const y = ROW * (row + 0.5);
    return html`<text class="end" x="${LEFT - 10}" y="${y + 4}">${shortened(label, LEFT - 14)}</text>
      <g class="curve" color="${color}"><path class="bar" d="M${x(low)} ${y - 3}v6m0 -3H${x(high)}m0 -3v6"/>
      <circle cx="${x(value)}" cy="${y}" r="3.5"><title>${label}: ${textOf(low)} to ${textOf(high)}</title></circle></g>
      <text class="end title" x="${WIDTH - 2}" y="${y + 4}">${textOf(value)}</text>`;
  });
  return html`<figure><svg viewBox="0 0 ${WIDTH} ${bottom + FOOT}" role="img" aria-label="${title}">${grid}${marks}
    <text class="title" x="${(LEFT + RIGHT) / 2}" y="${bottom + 35}">${title}</text></svg></figure>`;
}
