import type { BenchOptions } from "enfilade/browser";
import { button, element, note, row } from "../dom.js";
import { sidePanel } from "../modes.js";
import type { Viewer } from "../viewer.js";
import { showBench } from "./bench.js";
import { costs } from "./costs.js";
import { showRamp } from "./ramp-view.js";

/** The Stress tab. One test runs at a time, as each would spoil the other's times. */
export function stress(viewer: Viewer): void {
  const results = element("div", { className: "stress" });
  async function bench(options: BenchOptions): Promise<void> {
    // It may be dead, and then it takes no time either.
    await viewer.session?.battle.pause().catch(() => {});
    await showBench(results, options, () => results.replaceChildren());
  }
  const jobs = {
    "Ramp up": () => showRamp(viewer, results),
    Score: () => bench({ score: "only" }),
    Benchmark: () => bench({}),
  };
  const setBusy = (isBusy: boolean) => {
    for (const control of buttons) control.disabled = isBusy;
  };
  const buttons = Object.entries(jobs).map(([title, job]) =>
    button(title, () => {
      setBusy(true);
      viewer.attempt(job().finally(() => setBusy(false)));
    }),
  );
  const advice =
    "Ramp up finds the largest battle that this device can fight and draw together in real time. Score gives a figure to quote, and Benchmark that and the whole suite. Keep the tab in view; your battle waits.";
  sidePanel(["stress"], "Measure this device", note(advice), row(...buttons), results);
  costs(viewer);
}
