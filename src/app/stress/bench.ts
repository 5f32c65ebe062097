import { type BenchOptions, type BenchReport, runBench, SCORE_UNIT, scoreText } from "enfilade/browser";
import { button, element, note, required, row } from "../dom.js";
import { download } from "../download.js";
import { counted, describeError, formatCount, formatTime } from "../format.js";
import { bar } from "./costs.js";

const CHECKS: Record<BenchReport["results"][number]["check"], string> = {
  pinned: "the battle ended in exactly the state that this release records for it",
  unpinned: "no state is recorded for this size, but every round and thread count ended in the same one",
  close: "the JavaScript version has no hash, and saw and hit about as much as the kernel",
  wrong: "it did not do the work that it should, so its time means nothing",
};

function tableOf({ results }: BenchReport): HTMLElement[] {
  const line = (tag: "th" | "td", cells: string[]) => element("tr", {}, ...cells.map((cell) => element(tag, {}, cell)));
  const lines = results.map(({ workload, implementation, tanks, threads, tickMs, check }) => {
    const name = implementation === "script" ? `${workload} (JavaScript)` : workload;
    return line("td", [name, formatCount(tanks), String(threads), tickMs.median.toFixed(2), check]);
  });
  const table = element("table", {}, line("th", ["Workload", "Tanks", "Threads", "ms a tick", "Hash"]), ...lines);
  const meanings = [...new Set(results.map(({ check }) => check))].map((check) => `"${check}": ${CHECKS[check]}.`);
  return [element("div", { className: "results" }, table), note(`The hash proves the work. ${meanings.join(" ")}`)];
}

/** The two scores, and a bar for each thread count as the curve between them. */
function scoreOf({ score }: BenchReport): HTMLElement[] {
  if (!score) return [];
  const figure = (label: string, text: string) =>
    element("p", { className: "score" }, `${label} `, element("b", {}, text));
  const best = Math.max(...score.scaling.map(({ value }) => value));
  return [
    figure("One thread", scoreText(score.oneThread)),
    figure(`All threads (${score.threads})`, scoreText(score.allThreads)),
    note(`Score, version ${score.version}, in ${SCORE_UNIT}, with 95% intervals.`),
    element(
      "div",
      {},
      ...score.scaling.map((point) => bar(counted(point.threads, "thread"), scoreText(point), point.value / best)),
    ),
  ];
}

function summary({ results, limit }: BenchReport): string {
  if (results.some(({ check }) => check === "wrong"))
    return "A run gave a wrong result, so its times mean nothing, and there is no score.";
  return limit ? `The largest melee that holds 60 ticks a second: ${formatCount(limit.tanks)} tanks.` : "Done.";
}

/** Runs the suite in that element, and saves its report. Other programs read `[data-stat=bench]`. */
export async function showBench(host: HTMLElement, options: BenchOptions, close: () => void): Promise<void> {
  const stopping = new AbortController();
  const text = element("p", {}, "Starting the benchmark");
  const timeLeft = note();
  const progress = element("progress", { ariaLabel: "Benchmark" });
  const stop = button("Stop", () => stopping.abort());
  const view = element("section", { className: "bench", ariaLabel: "Benchmark" }, text, timeLeft, row(progress, stop));
  Object.assign(view.dataset, { stat: "bench", state: "running" });
  host.replaceChildren(view);

  const started = performance.now();
  let endsAt: number | undefined;
  const showTimeLeft = () => {
    const seconds = Math.max(1, ((endsAt ?? 0) - performance.now()) / 1000);
    timeLeft.textContent = endsAt ? `About ${formatTime(seconds)} left` : "Working out the time left";
  };
  const clock = setInterval(showTimeLeft, 1000);
  const onProgress = (share: number, what: string) => {
    progress.value = share;
    text.textContent = `Timing ${what}`;
    if (share > 0) endsAt = started + (performance.now() - started) / share;
    showTimeLeft();
  };
  try {
    const report = await runBench({ ...options, onProgress, signal: stopping.signal });
    const json = `${JSON.stringify(report, null, 2)}\n`;
    const save = () => download("enfilade-bench.json", json);
    text.textContent = summary(report);
    text.after(...scoreOf(report), ...tableOf(report));
    progress.replaceWith(button("Save JSON", save));
    Object.assign(view.dataset, { value: json, state: "done" });
    save();
  } catch (error) {
    text.textContent = stopping.signal.aborted ? "The benchmark was stopped." : describeError(error);
    text.className = stopping.signal.aborted ? "" : "problem";
    progress.remove();
    Object.assign(view.dataset, { value: text.textContent, state: "failed" });
  }
  clearInterval(clock);
  timeLeft.remove();
  stop.replaceWith(button("Close", close));
}

/** For `?bench`: nothing else is on the page, and closing it leads to the usual one. */
export function benchAlone(options: BenchOptions): Promise<void> {
  const card = element("div", { className: "card" });
  document.body.classList.add("alone");
  required("#cards").append(card);
  return showBench(card, options, () => location.assign(location.pathname));
}
