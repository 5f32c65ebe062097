/** The tabs, and the panels that each shows beside the battlefield. */
import { button, element, isSmallScreen, required } from "./dom.js";
import type { Mode, Viewer } from "./viewer.js";

const TABS: Record<Mode, [label: string, title: string]> = {
  watch: ["Watch", "Follow the battle, and inspect its tanks"],
  build: ["Build", "Make a battle by hand, or as text"],
  command: ["Command", "Select tanks, give them orders and add more"],
  script: ["Script", "Write a policy, and swap it into the battle"],
  train: ["Train", "Train a network, and watch it learn"],
  stress: ["Stress", "Measure this device"],
};

function showPanels(): void {
  for (const panel of document.querySelectorAll<HTMLElement>("[data-modes]")) {
    panel.classList.toggle("elsewhere", !panel.dataset.modes?.split(" ").includes(document.body.dataset.mode ?? ""));
  }
}

/** Adds a panel to the sidebar of those tabs. One that belongs to a single tab stands above those that are shared. */
export function sidePanel(modes: Mode[], title: string, ...children: Node[]): HTMLElement {
  const heading = title ? [element("h2", {}, title)] : [];
  const panel = element("section", { className: "panel" }, ...heading, ...children);
  panel.dataset.modes = modes.join(" ");
  panel.classList.toggle("shared", modes.length > 1);
  required("#sidebar").append(panel);
  showPanels();
  return panel;
}

/** Fetches a tab's code when the tab is first shown. */
export function onDemand(mode: Mode, load: () => Promise<(viewer: Viewer) => unknown>): (viewer: Viewer) => void {
  return (viewer) => {
    let isWanted = false;
    const forget = (error: unknown) => {
      isWanted = false;
      viewer.failed.emit(error);
    };
    viewer.mode.listen((shown) => {
      if (shown !== mode || isWanted) return;
      isWanted = true;
      viewer.attempt(load().then((add) => add(viewer), forget));
    });
  };
}

/** On a small screen, the panels fold away and leave the battlefield the room. */
export function foldPanels(isFolded: boolean): void {
  document.body.classList.toggle("folded", isFolded && isSmallScreen());
}

export function modes(viewer: Viewer): void {
  const tabs = (Object.keys(TABS) as Mode[]).map((mode) => {
    const choose = () => {
      foldPanels(mode === viewer.mode.value && !document.body.classList.contains("folded"));
      viewer.mode.value = mode;
    };
    const [label, title] = TABS[mode];
    return { mode, tab: Object.assign(button(label, choose, title), { role: "tab" }) };
  });
  required("#toolbar").append(element("nav", { id: "tabs", role: "tablist" }, ...tabs.map(({ tab }) => tab)));

  const show = (shown: Mode) => {
    document.body.dataset.mode = shown;
    for (const { mode, tab } of tabs) tab.ariaSelected = String(mode === shown);
    required("#sidebar").scrollTop = 0;
    showPanels();
  };
  viewer.mode.listen((mode) => {
    foldPanels(false);
    show(mode);
  });
  show(viewer.mode.value);
}
