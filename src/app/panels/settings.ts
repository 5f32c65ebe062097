import { element, required } from "../dom.js";
import { formatCount } from "../format.js";
import { isScalable, tankCount } from "../roster.js";
import { settingsFolder } from "../settings-pane.js";
import type { Viewer } from "../viewer.js";

const SIZES = [1_000, 5_000, 20_000, 100_000, 250_000, 1_000_000];
const AUTOMATIC = 0;

const ISOLATION_HINT =
  "Running on one thread. For more, serve this page with the headers Cross-Origin-Opener-Policy: same-origin and " +
  "Cross-Origin-Embedder-Policy: require-corp, as `enfilade view` does.";

/** Size, seed and threads. Changing one starts the battle again. */
export function settings(viewer: Viewer): void {
  const folder = settingsFolder("Battle");
  const values = { tanks: 0, seed: 0, threads: AUTOMATIC };
  const cores = crossOriginIsolated ? navigator.hardwareConcurrency : 1;
  const counts = Array.from({ length: cores }, (_, index) => ({ text: String(index + 1), value: index + 1 }));

  const size = folder.addBinding(values, "tanks", { label: "Tanks", options: [] }) as unknown as {
    options: { text: string; value: number }[];
    hidden: boolean;
    disabled: boolean;
  };
  const seed = folder.addBinding(values, "seed", {
    label: "Seed",
    min: 0,
    step: 1,
    format: (seed: number) => seed.toFixed(0),
  });
  folder.addBinding(values, "threads", {
    label: "Threads",
    options: [{ text: "automatic", value: AUTOMATIC }, ...counts],
  });

  let isShowing = false;
  folder.on("change", ({ target, last }) => {
    if (isShowing || !last || !("key" in target)) return;
    if (target.key === "threads") viewer.reopen({ threads: values.threads || undefined });
    else viewer.reopen(target.key === "seed" ? { seed: values.seed } : { tanks: values.tanks });
  });
  // After every attempt to load, so that a refused setting goes back to what is on show.
  viewer.loading.listen((choice) => {
    if (choice || !viewer.session) return;
    const { scenario, choice: shown } = viewer.session;
    const tanks = scenario ? tankCount(scenario) : 0;
    size.hidden = seed.hidden = !scenario;
    size.disabled = !scenario || !isScalable(scenario);
    isShowing = true;
    size.options = [...new Set([tanks, ...SIZES])]
      .sort((a, b) => a - b)
      .map((value) => ({ text: formatCount(value), value }));
    Object.assign(values, { tanks, seed: scenario?.seed ?? 1, threads: shown.threads ?? AUTOMATIC });
    folder.refresh();
    isShowing = false;
  });

  if (!crossOriginIsolated) {
    required("#sidebar").append(element("div", { className: "panel muted" }, element("p", {}, ISOLATION_HINT)));
  }
}
