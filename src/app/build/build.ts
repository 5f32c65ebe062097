import { button, element, isForOthers, note, primary } from "../dom.js";
import { Form } from "../form.js";
import { describeError } from "../format.js";
import { sidePanel } from "../modes.js";
import type { Viewer } from "../viewer.js";
import { draftOf, openNamed } from "../work/choice.js";
import { battleShelf } from "../work/draft.js";
import { mapForm } from "./map-form.js";
import { mapTools } from "./map-tools.js";
import { removeSelected, thingForm } from "./thing-form.js";
import { toolForm } from "./tool-form.js";
import { typeForm } from "./type-form.js";
import { Workshop } from "./workshop.js";

/** The draft's name, and what can be done with it as a whole. */
function draftForm(workshop: Workshop): Form {
  const { viewer } = workshop;
  const draft = () => viewer.draft.value;
  const form = new Form();
  const threads = () => viewer.ownSession?.choice.threads;

  async function begin(): Promise<void> {
    const blank = draftOf("new battle", { map: { size: [240, 160] }, teams: [{ name: "red" }, { name: "blue" }] });
    [workshop.tool, workshop.team] = ["army", 0];
    await viewer.open({ ...blank.choice(), paused: true, threads: threads() });
  }

  async function discard(): Promise<void> {
    const doomed = draft();
    if (!doomed || !confirm(`Delete "${doomed.name}" from this browser? That cannot be undone.`)) return;
    await viewer.open({ ...(await openNamed({ scenario: "skirmish" })), paused: true, threads: threads() });
    await doomed.remove();
  }

  const run = primary(button("Run", () => workshop.run(), "Fight this battle from its start (Ctrl+Enter)"));
  const undo = button("Undo", () => workshop.undo(), "Ctrl+Z");
  const redo = button("Redo", () => workshop.redo(), "Ctrl+Shift+Z");
  const remove = button("Delete", () => viewer.attempt(discard()), "Delete this battle from the browser");
  const fresh = button("New", () => viewer.attempt(begin()), "Begin a battle on empty ground");
  form.add(element("div", { className: "tools" }, run, undo, redo, fresh, remove), undefined, () => {
    run.disabled = !draft();
    undo.disabled = !draft()?.canUndo;
    redo.disabled = !draft()?.canRedo;
    remove.disabled = !draft()?.id;
  });
  form.text("Name", {
    get: () => draft()?.name ?? "",
    set: (name) => draft()?.rename(name),
    shown: () => Boolean(draft()),
  });
  form.add(
    note("A snapshot or recording has no scenario to change. Choose another battle, or press New."),
    () => !draft(),
  );
  return form;
}

function listenToKeys(workshop: Workshop): void {
  addEventListener("keydown", (event) => {
    const { key, ctrlKey, metaKey, shiftKey, target, defaultPrevented } = event;
    const isTyping = (target as Element).matches("[contenteditable], input:is([type=text], [type=number])");
    if (workshop.viewer.tool.value !== "build" || isTyping || defaultPrevented) return;
    const shortcuts: Record<string, () => void> = {
      z: () => (shiftKey ? workshop.redo() : workshop.undo()),
      y: () => workshop.redo(),
      enter: () => workshop.run(),
    };
    const plain: Record<string, () => void> = {
      delete: () => removeSelected(workshop),
      backspace: () => removeSelected(workshop),
      escape() {
        workshop.select(workshop.tool === "move" ? null : workshop.selected);
        workshop.tool = "move";
        workshop.changed.emit();
      },
    };
    const action =
      ctrlKey || metaKey ? shortcuts[key.toLowerCase()] : isForOthers(event) ? undefined : plain[key.toLowerCase()];
    if (action) event.preventDefault();
    action?.();
  });
}

/** The Build tab: one scenario, as tools and forms or as text. */
export function build(viewer: Viewer): void {
  const workshop = new Workshop(viewer);
  const head = draftForm(workshop);
  const forms = {
    Tools: toolForm(workshop),
    Selection: thingForm(workshop),
    Map: mapForm(workshop),
    "Tank types": typeForm(workshop),
  };
  const problem = element("p", { className: "problem build-problem", role: "log" });
  const designPanels = Object.entries(forms).map(([title, form]) =>
    element("section", { className: "panel" }, element("h2", {}, title), form.element),
  );
  const views = {
    Design: element("div", {}, problem, ...designPanels),
    Text: element("div", { className: "text-view" }),
  };

  let shown: keyof typeof views = "Design";
  let text: Promise<void> | undefined;
  const switches = (["Design", "Text"] as const).map((name) =>
    button(name, () => {
      shown = name;
      if (name === "Text")
        text ??= import("./text-view.js").then(({ textView }) => views.Text.append(...textView(workshop)));
      if (text) viewer.attempt(text);
      refresh();
    }),
  );
  const switcher = element("div", { className: "switch" }, ...switches);
  const panel = sidePanel(
    ["build"],
    "",
    element("div", { className: "panel" }, head.element, switcher),
    views.Design,
    views.Text,
  );
  panel.classList.add("fills");

  function refresh(): void {
    const hasDraft = viewer.draft.value !== null;
    head.refresh();
    switcher.hidden = !hasDraft;
    for (const control of switches) control.ariaPressed = String(control.textContent === shown);
    for (const [name, view] of Object.entries(views)) view.hidden = name !== shown || !hasDraft;
    panel.classList.toggle("wide", shown === "Text" && hasDraft);
    const advice = workshop.scenario ? "" : "Mend the text first, or undo.\n";
    problem.textContent = workshop.problem ? advice + describeError(workshop.problem) : "";
    for (const part of designPanels) part.hidden = !workshop.scenario;
    if (workshop.scenario && shown === "Design") for (const form of Object.values(forms)) form.refresh();
  }

  const enter = () => viewer.mode.value === "build" && viewer.session?.battle.pause().catch(() => {});
  workshop.changed.listen(refresh);
  battleShelf.changed.listen(() => head.refresh());
  viewer.mode.listen(enter);
  mapTools(workshop);
  listenToKeys(workshop);
  refresh();
  enter();
}
