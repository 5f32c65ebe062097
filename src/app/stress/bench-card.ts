import { type BenchOptions, type BenchReport, runBench } from "enfilade/browser";
import { button, element, required } from "../dom.js";
import { download } from "../download.js";
import { describeError, formatCount } from "../format.js";

function tableOf({ results }: BenchReport): HTMLElement {
  const row = (tag: "th" | "td", cells: string[]) => element("tr", {}, ...cells.map((cell) => element(tag, {}, cell)));
  const rows = results.map(({ workload, implementation, tanks, threads, tickMs, check }) => {
    const name = implementation === "script" ? `${workload} (JavaScript)` : workload;
    return row("td", [name, formatCount(tanks), String(threads), tickMs.median.toFixed(2), check]);
  });
  return element("table", {}, row("th", ["Workload", "Tanks", "Threads", "ms a tick", "Hash"]), ...rows);
}

function summary({ results, limit }: BenchReport): string {
  if (results.some(({ check }) => check === "wrong")) return "A run gave a wrong result, so its times mean nothing.";
  return limit ? `The largest melee that holds 60 ticks a second: ${formatCount(limit.tanks)} tanks.` : "Done.";
}

/** Runs the suite under a card, and saves its report. Other programs read `[data-stat=bench]`. */
export async function showBench(options: BenchOptions = {}): Promise<void> {
  const stopping = new AbortController();
  const text = element("p", {}, "Starting the benchmark");
  const progress = element("progress", { ariaLabel: "Benchmark" });
  const close = button("Stop", () => {
    stopping.abort();
    card.remove();
  });
  const card: HTMLElement = element("section", { className: "card stress", ariaLabel: "Benchmark" });
  card.append(text, element("div", { className: "row" }, progress, close));
  Object.assign(card.dataset, { stat: "bench", state: "running" });
  required("#stage").append(card);

  const onProgress = (share: number, what: string) => {
    progress.value = share;
    text.textContent = `Timing ${what}`;
  };
  try {
    const report = await runBench({ ...options, onProgress, signal: stopping.signal });
    const json = `${JSON.stringify(report, null, 2)}\n`;
    const save = () => download("enfilade-bench.json", json);
    text.textContent = summary(report);
    text.after(tableOf(report));
    progress.replaceWith(button("Save JSON", save));
    Object.assign(card.dataset, { value: json, state: "done" });
    save();
  } catch (error) {
    text.textContent = describeError(error);
    text.className = "problem";
    progress.remove();
    Object.assign(card.dataset, { value: text.textContent, state: "failed" });
  }
  close.textContent = "Close";
}
