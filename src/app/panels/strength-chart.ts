import type { BattleStatus } from "enfilade/browser";
import uPlot from "uplot";
import { chartAxis } from "../chart-style.js";
import { formatCompact, formatTime } from "../format.js";
import { atMostEvery } from "../signal.js";

const HEIGHT = 112;
/** At this many samples every other one is let go, so a long battle costs no more than a short one. */
const MOST_SAMPLES = 512;
const FIRST_SPACING_SECONDS = 0.1;
const LEAST_SPAN_SECONDS = 10;

export class StrengthChart {
  readonly #host: HTMLElement;
  readonly #redrawSoon = atMostEvery<void>(400, () => this.#redraw());
  #plot: uPlot | null = null;
  /** Each is the time in seconds, then every team's living tanks. */
  #samples: number[][] = [];
  #latest: number[] = [];
  #spacing = FIRST_SPACING_SECONDS;
  #tickRate = 1;

  constructor(host: HTMLElement) {
    this.#host = host;
    host.style.height = `${HEIGHT}px`;
    new ResizeObserver(() => this.#plot?.setSize({ width: host.clientWidth, height: HEIGHT })).observe(host);
  }

  reset(colors: string[], tickRate: number): void {
    this.#samples = [];
    this.#spacing = FIRST_SPACING_SECONDS;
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
          values: (_, at) => at.map((count) => (count % 1 ? "" : formatCompact(count))),
        },
      ],
      series: [{}, ...colors.map((stroke) => ({ stroke, width: 1.5, points: { show: false } }))],
    };
    this.#plot?.destroy();
    this.#plot = new uPlot(options, [[], ...colors.map(() => [])], this.#host);
  }

  record({ tick, teams, paused }: BattleStatus): void {
    const seconds = tick / this.#tickRate;
    // After a step back in time, the chart ends there.
    while ((this.#samples.at(-1)?.[0] ?? 0) > seconds) this.#samples.pop();
    this.#latest = [seconds, ...teams.map(({ alive }) => alive)];
    if (seconds - (this.#samples.at(-1)?.[0] ?? -Infinity) >= this.#spacing) this.#samples.push(this.#latest);
    if (this.#samples.length >= MOST_SAMPLES) {
      this.#samples = this.#samples.filter((_, index) => index % 2 === 0);
      this.#spacing *= 2;
    }
    if (paused) this.#redraw();
    else this.#redrawSoon();
  }

  #redraw(): void {
    const samples = [...this.#samples, this.#latest];
    const [times = [], ...teams] = this.#latest.map((_, column) => samples.map((sample) => sample[column] ?? 0));
    this.#plot?.setData([times, ...teams]);
  }
}
