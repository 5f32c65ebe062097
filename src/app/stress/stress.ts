import { settingsFolder } from "../settings-pane.js";
import type { Viewer } from "../viewer.js";
import { showBench } from "./bench-card.js";
import { showRamp } from "./ramp-card.js";

/** The buttons that measure this device. One runs at a time, as each would spoil the other's times. */
export function stress(viewer: Viewer): void {
  const folder = settingsFolder("Stress test");
  const jobs = {
    "Ramp up": () => showRamp(viewer),
    Benchmark: async () => {
      // It may be dead, and then it takes no time either.
      await viewer.session?.battle.pause().catch(() => {});
      await showBench();
    },
  };
  const buttons = Object.entries(jobs).map(([title, job]) =>
    folder.addButton({ title }).on("click", () => {
      for (const card of document.querySelectorAll(".stress")) card.remove();
      setBusy(true);
      viewer.attempt(job().finally(() => setBusy(false)));
    }),
  );
  function setBusy(isBusy: boolean): void {
    for (const button of buttons) button.disabled = isBusy;
  }
}
