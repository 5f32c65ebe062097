import uPlot from "uplot";
import { chartAxis } from "../chart-style.js";
import { button, element, note } from "../dom.js";
import { formatCompact, formatCount } from "../format.js";
import type { Viewer } from "../viewer.js";
import { BUDGET_MILLISECONDS, holds, isLast, type Rung, ramp, type Side } from "./ramp.js";

const COLORS = { simulation: "#ffc857", drawing: "#5ab8ff" };
const SIDES = Object.keys(COLORS) as Side[];

function verdict(rungs: Rung[], side: Side): string {
  const held = rungs.findLast((rung) => holds(rung, side));
  const failed = rungs.find((rung) => !holds(rung, side));
  if (!held) return failed ? `under 60 a second even at ${formatCount(failed.tanks)} tanks` : "not yet measured";
  const rest = failed ? `, but not at ${formatCount(failed.tanks)}` : ", the largest tried";
  return `holds 60 a second at ${formatCount(held.tanks)} tanks${rest}`;
}

function chartIn(host: HTMLElement): uPlot {
  const powersOfTen = (label: (value: number) => string) => (_: uPlot, at: (number | null)[]) =>
    at.map((value) => (value && Number.isInteger(Math.log10(value)) ? label(value) : ""));
  const options: uPlot.Options = {
    width: host.clientWidth,
    height: 200,
    padding: [10, 16, 0, 0],
    legend: { show: false },
    cursor: { show: false },
    scales: { x: { time: false, distr: 3, range: [1e3, 2e6] }, y: { distr: 3, range: [0.1, 1000] } },
    axes: [
      { ...chartAxis, size: 22, values: powersOfTen((tanks) => `${formatCompact(tanks)} tanks`) },
      { ...chartAxis, size: 58, values: powersOfTen((time) => `${time} ms`) },
    ],
    series: [
      {},
      ...SIDES.map((side) => ({ stroke: COLORS[side], width: 2, points: { show: true, fill: COLORS[side] } })),
      { stroke: "#e6e9ec", dash: [4, 4], points: { show: false } },
    ],
  };
  return new uPlot(options, [[], [], [], []], host);
}

/** Runs the ramp, with its progress and result in that element, and then goes back to the battle that was on show. */
export async function showRamp(viewer: Viewer, host: HTMLElement): Promise<void> {
  const stopping = new AbortController();
  const lines = SIDES.map((side) => ({ side, line: element("p") }));
  const plot = element("div");
  const key = note("A tick and a frame of melee. The dashed line is 60 a second.");
  const stop = button("Stop", () => stopping.abort());
  host.replaceChildren(element("section", { ariaLabel: "Ramp" }, ...lines.map(({ line }) => line), plot, key, stop));
  stopping.signal.addEventListener(
    "abort",
    viewer.mode.listen(() => stopping.abort()),
  );
  stopping.signal.addEventListener("abort", () => viewer.comeBack());
  const chart = chartIn(plot);

  const rungs: Rung[] = [];
  const show = () => {
    for (const { side, line } of lines) {
      line.textContent = `${side === "drawing" ? "Drawing" : "Simulation"}: ${verdict(rungs, side)}`;
      line.style.color = COLORS[side];
    }
    // The last column has no measurements, and carries the dashed line across the chart.
    const times = SIDES.map((side) => [...rungs.map((rung) => rung[side]), null]);
    const sizes = [...rungs.map(({ tanks }) => tanks), 2e6];
    chart.setData([sizes, ...times, sizes.map(() => BUDGET_MILLISECONDS)]);
  };
  show();
  try {
    for await (const rung of ramp(viewer, stopping.signal)) {
      rungs.push(rung);
      show();
    }
  } finally {
    const last = rungs.at(-1);
    const close = () => {
      chart.destroy();
      host.replaceChildren();
    };
    if (!last || !isLast(last)) stop.before(element("p", {}, "The ramp was stopped before it had found both limits."));
    stop.replaceWith(button("Close", close));
    stopping.abort();
  }
}
