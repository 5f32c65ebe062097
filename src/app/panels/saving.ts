import { embedMap, type SavedKind } from "enfilade/browser";
import stringify from "json-stringify-pretty-compact";
import { element, required } from "../dom.js";
import { download } from "../download.js";
import type { Session, Viewer } from "../viewer.js";

const FILES: Record<SavedKind | "scenario", { label: string; ending: string }> = {
  scenario: { label: "Scenario", ending: "json" },
  map: { label: "Map", ending: "map" },
  heightmap: { label: "Heightmap", ending: "png" },
  snapshot: { label: "Snapshot", ending: "snapshot" },
  recording: { label: "Recording", ending: "recording" },
  metrics: { label: "Metrics as CSV", ending: "csv" },
};

async function save({ battle, scenario, choice }: Session, kind: keyof typeof FILES): Promise<void> {
  const stem = choice.source.replace(/^.*\/|\.\w+$/g, "") || "battle";
  const name = `${stem}.${FILES[kind].ending}`;
  if (kind !== "scenario") download(name, await battle.save(kind));
  else if (scenario) download(name, `${stringify(await embedMap(scenario))}\n`);
}

export function saving(viewer: Viewer): void {
  const options = Object.entries(FILES).map(([kind, { label }]) => new Option(label, kind));
  const title = element("option", { value: "", hidden: true }, "Save…");
  const menu = element("select", { className: "control save", ariaLabel: "Save" }, title, ...options);
  menu.value = "";
  required("#toolbar").append(menu);

  menu.addEventListener("change", () => {
    if (viewer.session) viewer.attempt(save(viewer.session, menu.value as keyof typeof FILES));
    menu.value = "";
    menu.blur();
  });
  viewer.opened.listen(({ scenario }) => {
    for (const option of options) option.disabled = option.value === "scenario" && !scenario;
  });
}
