import { note } from "../dom.js";
import { Form } from "../form.js";
import { formatCount } from "../format.js";
import { sidePanel } from "../modes.js";
import { tweak } from "../opening/tweak.js";
import { isScalable, tankCount } from "../roster.js";
import type { Viewer } from "../viewer.js";

const SIZES = [1_000, 5_000, 20_000, 100_000, 250_000, 1_000_000];

const ISOLATION_HINT =
  "Running on one thread. For more, serve this page over HTTPS, and either allow its service worker or send the " +
  "headers Cross-Origin-Opener-Policy: same-origin and Cross-Origin-Embedder-Policy: require-corp.";

const BROWSER_HINT = "Running on one thread, as this browser has no SharedArrayBuffer.";

/** Size, seed and threads. Changing one starts the battle again. */
export function settings(viewer: Viewer): void {
  const form = new Form();
  const scenario = () => viewer.ownSession?.scenario ?? { teams: [] };
  const hasScenario = () => Boolean(viewer.ownSession?.choice.text);
  // Also after a refusal, so that the setting goes back to what is on show.
  const change = (work: Promise<void>) => viewer.attempt(work.finally(() => form.refresh()));

  const description = note();
  form.add(
    description,
    () => Boolean(scenario().description),
    () => description.replaceChildren(scenario().description ?? ""),
  );
  const sizes = () => [...new Set([tankCount(scenario()), ...SIZES])].sort((a, b) => a - b);
  form.choice("Tanks", () => sizes().map((size) => [String(size), formatCount(size)]), {
    get: () => String(tankCount(scenario())),
    set: (tanks) => change(tweak(viewer, { tanks: Number(tanks) })),
    shown: hasScenario,
    enabled: () => isScalable(scenario()),
  });
  form.number("Seed", {
    get: () => scenario().seed ?? 1,
    set: (seed) => change(tweak(viewer, { seed })),
    shown: hasScenario,
    min: 0,
    max: Number.MAX_SAFE_INTEGER,
    isWhole: true,
  });
  const hasThreads = crossOriginIsolated && "SharedArrayBuffer" in globalThis;
  const cores = hasThreads ? navigator.hardwareConcurrency : 1;
  const threads = () => viewer.ownSession?.choice.threads;
  const counts = () => new Set([...Array.from({ length: cores }, (_, index) => index + 1), threads() ?? 1]);
  form.choice("Threads", () => [["", "automatic"], ...[...counts()].map(String)], {
    get: () => String(threads() ?? ""),
    set: (count) => change(viewer.reopen({ threads: Number(count) || undefined })),
  });
  form.add(note(crossOriginIsolated ? BROWSER_HINT : ISOLATION_HINT), () => !hasThreads);

  sidePanel(["watch"], "", form.element).classList.add("settings");
  viewer.opened.listen(() => form.refresh());
  form.refresh();
}
