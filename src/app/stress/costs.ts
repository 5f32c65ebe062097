import type { BattleStatus } from "enfilade/browser";
import { element } from "../dom.js";
import { sidePanel } from "../modes.js";
import { atMostEvery } from "../signal.js";
import type { Viewer } from "../viewer.js";

const megabytes = (bytes: number) => `${(bytes / 1e6).toFixed(1)} MB`;

/** A figure on a bar that is that share of the width. */
export function bar(name: string, figure: string, share = 0): HTMLElement {
  const made = element("div", { className: "cost" }, element("span", {}, name), element("b", {}, figure));
  made.style.setProperty("--share", `${(100 * share).toFixed(1)}%`);
  return made;
}

function rowsFor({ tickMilliseconds, phaseMilliseconds, bytes }: BattleStatus): HTMLElement[] {
  const parts = {
    tanks: bytes.tanks,
    missiles: bytes.missiles,
    "map, routes": bytes.total - bytes.tanks - bytes.missiles - bytes.watching,
    watching: bytes.watching,
  };
  const memory = bytes.total + bytes.history;
  return [
    element("h2", {}, `A tick: ${tickMilliseconds.toFixed(2)} ms`),
    ...Object.entries(phaseMilliseconds).map(([phase, time]) =>
      bar(phase, `${time.toFixed(2)} ms`, time / (tickMilliseconds || 1)),
    ),
    element("h2", {}, `Memory: ${megabytes(memory)}`),
    ...Object.entries({ ...parts, timeline: bytes.history }).map(([name, size]) =>
      bar(name, megabytes(size), size / memory),
    ),
  ];
}

/** Where a tick's time and the battle's memory go. */
export function costs(viewer: Viewer): void {
  const panel = sidePanel(["stress"], "");
  panel.classList.add("costs");
  const show = () => {
    if (viewer.mode.value === "stress" && viewer.session)
      panel.replaceChildren(...rowsFor(viewer.session.battle.status));
  };
  const showSoon = atMostEvery<void>(400, show);
  viewer.statusChanged.listen(({ paused }) => (paused ? show() : showSoon()));
  viewer.mode.listen(show);
  show();
}
