import type { CurvePoint } from "enfilade/browser";
import uPlot from "uplot";
import { chartAxis } from "../chart-style.js";
import { element } from "../dom.js";
import { formatCompact } from "../format.js";

const HEIGHT = 150;
export const CURVE_COLORS = { winRate: "#ffc857", meanReturn: "#5ab8ff" };

/** The win rate on the left and the return on the right, over all the steps that were asked for. */
export class Curve {
  readonly element = element("div", { className: "curve" });
  readonly #plot: uPlot;
  #totalSteps = 1;

  constructor() {
    const line = { width: 1.5, points: { show: false } };
    const options: uPlot.Options = {
      width: 200,
      height: HEIGHT,
      padding: [8, 0, 0, 0],
      legend: { show: false },
      cursor: { show: false },
      scales: { x: { time: false, range: () => [0, this.#totalSteps] }, wins: { range: [0, 1] } },
      axes: [
        { ...chartAxis, size: 20, values: (_, at) => at.map((steps) => formatCompact(steps)) },
        {
          ...chartAxis,
          scale: "wins",
          size: 38,
          stroke: CURVE_COLORS.winRate,
          values: (_, at) => at.map((share) => `${Math.round(100 * share)}%`),
        },
        { ...chartAxis, scale: "return", side: 1, size: 34, stroke: CURVE_COLORS.meanReturn, grid: { show: false } },
      ],
      series: [
        {},
        { ...line, scale: "wins", stroke: CURVE_COLORS.winRate },
        { ...line, scale: "return", stroke: CURVE_COLORS.meanReturn },
      ],
    };
    this.#plot = new uPlot(options, [[], [], []], this.element);
    new ResizeObserver(() => this.#plot.setSize({ width: this.element.clientWidth, height: HEIGHT })).observe(
      this.element,
    );
  }

  show(points: CurvePoint[], totalSteps: number): void {
    const column = (name: "winRate" | "meanReturn") =>
      points.map((point) => (Number.isNaN(point[name]) ? null : point[name]));
    this.#totalSteps = totalSteps;
    this.#plot.setData([points.map(({ steps }) => steps), column("winRate"), column("meanReturn")]);
  }
}
