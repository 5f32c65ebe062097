import type { SwarmCourse } from "enfilade/browser";
import uPlot from "uplot";
import { chartAxis } from "../chart-style.js";
import { formatCompact, formatTime } from "../format.js";

const HEIGHT = 112;
const LEAST_SPAN_SECONDS = 10;

/** A figure of each team over the whole timeline. */
export class StrengthChart {
  readonly #host: HTMLElement;
  #plot: uPlot | null = null;
  #now = 0;
  #tickRate = 1;
  /** The axis then has no fractions. */
  #isCount = true;

  constructor(host: HTMLElement) {
    this.#host = host;
    host.style.height = `${HEIGHT}px`;
    new ResizeObserver(() => this.#plot?.setSize({ width: host.clientWidth, height: HEIGHT })).observe(host);
  }

  reset(colors: string[], tickRate: number): void {
    this.#tickRate = tickRate;
    const options: uPlot.Options = {
      width: this.#host.clientWidth,
      height: HEIGHT,
      padding: [8, 12, 0, 0],
      legend: { show: false },
      cursor: { show: false },
      scales: {
        x: { time: false, range: (_, _least, most) => [0, Math.max(most, LEAST_SPAN_SECONDS)] },
        y: { range: (_, _least, most) => [0, 1.05 * Math.max(most, 1)] },
      },
      axes: [
        {
          ...chartAxis,
          size: 20,
          incrs: [5, 10, 15, 30, 60, 120, 300, 600, 1800, 3600],
          values: (_, at) => at.map(formatTime),
        },
        {
          ...chartAxis,
          size: 38,
          space: 22,
          values: (_, at) => at.map((count) => (count % 1 && this.#isCount ? "" : formatCompact(count))),
        },
      ],
      hooks: { draw: [(plot) => this.#markNow(plot)] },
      series: [
        {},
        ...colors.map((stroke) => ({
          stroke,
          width: 1.5,
          points: { show: (plot: uPlot) => plot.data[0].length === 1 },
        })),
      ],
    };
    this.#plot?.destroy();
    this.#plot = new uPlot(options, [[], ...colors.map(() => [])], this.#host);
  }

  show({ ticks, values }: SwarmCourse, tick: number): void {
    this.#now = tick / this.#tickRate;
    const wasCount = this.#isCount;
    this.#isCount = values.every((team) => team.every((value) => !value || Number.isInteger(value)));
    this.#plot?.setData([ticks.map((at) => at / this.#tickRate), ...values]);
    // It writes the labels anew only when a scale changes.
    if (this.#isCount !== wasCount) this.#plot?.redraw(true, true);
  }

  /** A line at the tick on show, if that is in the past. */
  #markNow(plot: uPlot): void {
    if (this.#now >= (plot.data[0].at(-1) ?? 0)) return;
    plot.ctx.fillStyle = "#e6e9ec";
    plot.ctx.fillRect(plot.valToPos(this.#now, "x", true), plot.bbox.top, devicePixelRatio, plot.bbox.height);
  }
}
