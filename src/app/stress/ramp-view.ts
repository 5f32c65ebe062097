import uPlot from "uplot";
import { chartAxis } from "../chart-style.js";
import { button, element, note } from "../dom.js";
import { formatCompact, formatCount } from "../format.js";
import type { Viewer } from "../viewer.js";
import { type Limit, nextSize, REAL_TIME, type Rung, ramp } from "./ramp.js";

const COLORS: Record<Limit, string> = { ticks: "#ffc857", drawing: "#5ab8ff" };
const LARGEST = 5e6;

/** `rungs` are in order of size. */
function verdict(rungs: Rung[]): [result: string, limit: string] {
  const held = rungs.findLast(({ limit }) => !limit);
  const failed = rungs.find(({ limit }) => limit);
  const result = held ? `${formatCount(held.tanks)} tanks are fought and drawn in real time.` : "";
  if (!failed) return [result || "Not yet measured.", ""];
  const [ticks, pictures] = [failed.rates.ticks, failed.rates.pictures].map(Math.round);
  const reached = `${formatCount(failed.tanks)} tanks reach ${ticks} ticks and ${pictures} pictures a second`;
  const cause = failed.limit === "ticks" ? "Ticks set" : "Drawing sets";
  return [result || "No size is fought and drawn in real time.", `${cause} the limit: ${reached}.`];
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
    scales: { x: { time: false, distr: 3, range: [1e3, LARGEST] }, y: { distr: 3, range: [0.1, 1000] } },
    axes: [
      { ...chartAxis, size: 22, values: powersOfTen((tanks) => `${formatCompact(tanks)} tanks`) },
      { ...chartAxis, size: 58, values: powersOfTen((time) => `${time} ms`) },
    ],
    series: [
      {},
      ...Object.values(COLORS).map((stroke) => ({ stroke, width: 2, points: { show: true, fill: stroke } })),
      { stroke: "#e6e9ec", dash: [4, 4], points: { show: false } },
    ],
  };
  return new uPlot(options, [[], [], [], []], host);
}

/** Runs the ramp, with its progress and result in that element, and then goes back to the battle that was on show. */
export async function showRamp(viewer: Viewer, host: HTMLElement): Promise<void> {
  const stopping = new AbortController();
  const [result, limit] = [element("strong"), element("p")];
  const plot = element("div");
  const key = note("Yellow is a tick of melee, and blue the time from draw to draw. The dashed line is real time.");
  const stop = button("Stop", () => stopping.abort());
  host.replaceChildren(element("section", { ariaLabel: "Ramp" }, result, limit, plot, key, stop));
  stopping.signal.addEventListener(
    "abort",
    viewer.mode.listen(() => stopping.abort()),
  );
  stopping.signal.addEventListener("abort", () => viewer.comeBack());
  const chart = chartIn(plot);

  const rungs: Rung[] = [];
  const show = () => {
    const bySize = rungs.toSorted((a, b) => a.tanks - b.tanks);
    [result.textContent, limit.textContent] = verdict(bySize);
    limit.style.color = COLORS[bySize.find(({ limit }) => limit)?.limit ?? "ticks"];
    // The last column has no measurements, and carries the dashed line across the chart.
    const column = (read: (rung: Rung) => number) => [...bySize.map(read), null];
    const sizes = [...bySize.map(({ tanks }) => tanks), LARGEST];
    const times = [column((rung) => rung.tickMilliseconds), column((rung) => 1000 / rung.rates.draws)];
    chart.setData([sizes, ...times, sizes.map(() => 1000 / REAL_TIME)]);
  };
  show();
  try {
    for await (const rung of ramp(viewer, stopping.signal)) {
      rungs.push(rung);
      show();
    }
  } finally {
    const close = () => {
      chart.destroy();
      host.replaceChildren();
    };
    if (nextSize(rungs) !== null) stop.before(element("p", {}, "The ramp was stopped before it had found the limit."));
    stop.replaceWith(button("Close", close));
    stopping.abort();
  }
}
