import type { BattleStatus } from "enfilade/browser";
import { button, element, required } from "../dom.js";
import { atMostEvery } from "../signal.js";
import type { Viewer } from "../viewer.js";

const megabytes = (bytes: number) => `${(bytes / 1e6).toFixed(1)} MB`;

function row(name: string, figure: string, share = 0): HTMLElement {
  const made = element("div", { className: "cost" }, element("span", {}, name), element("b", {}, figure));
  made.style.setProperty("--share", `${(100 * share).toFixed(1)}%`);
  return made;
}

function rowsFor({ tickMilliseconds, phaseMilliseconds, bytes }: BattleStatus): HTMLElement[] {
  const parts = {
    tanks: bytes.tanks,
    missiles: bytes.missiles,
    "map, routes": bytes.total - bytes.tanks - bytes.missiles,
  };
  const memory = bytes.total + bytes.history;
  return [
    element("h2", {}, `A tick: ${tickMilliseconds.toFixed(2)} ms`),
    ...Object.entries(phaseMilliseconds).map(([phase, time]) =>
      row(phase, `${time.toFixed(2)} ms`, time / (tickMilliseconds || 1)),
    ),
    element("h2", {}, `Memory: ${megabytes(memory)}`),
    ...Object.entries({ ...parts, timeline: bytes.history }).map(([name, size]) =>
      row(name, megabytes(size), size / memory),
    ),
  ];
}

/** An overlay of where a tick's time and the battle's memory go. */
export function costs(viewer: Viewer): void {
  const overlay = element("section", { className: "card costs", ariaLabel: "Costs", hidden: true });
  const show = () => {
    if (!overlay.hidden && viewer.session) overlay.replaceChildren(...rowsFor(viewer.session.battle.status));
  };
  const toggle = button(
    "Costs",
    () => {
      overlay.hidden = !overlay.hidden;
      toggle.ariaPressed = String(!overlay.hidden);
      show();
    },
    "Time in each phase of a tick, and memory",
  );
  required("#stage").append(overlay);
  required("#timeline").append(toggle);
  const showSoon = atMostEvery<void>(400, show);
  viewer.statusChanged.listen(({ paused }) => (paused ? show() : showSoon()));
}
