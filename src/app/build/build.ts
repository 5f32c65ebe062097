import { button, element, isForOthers, isRunKey, leaveFocus, note, primary } from "../dom.js";
import { Form } from "../form.js";
import { describeError } from "../format.js";
import { sidePanel } from "../modes.js";
import { asBefore, openOrMend } from "../opening/opening.js";
import type { Viewer } from "../viewer.js";
import { openOwn } from "../work/address.js";
import { type Choice, choiceOf, draftOf, openNamed } from "../work/choice.js";
import { battleShelf } from "../work/draft.js";
import { mapForm } from "./map-form.js";
import { mapTools } from "./map-tools.js";
import { plainly } from "./refusals.js";
import { removeSelected, thingForm } from "./thing-form.js";
import { toolForm } from "./tool-form.js";
import { typeForm } from "./type-form.js";
import { Workshop } from "./workshop.js";

/** The draft's name, and what can be done with it as a whole. */
function draftForm(workshop: Workshop): Form {
  const { viewer } = workshop;
  const draft = () => viewer.draft.value;
  const form = new Form();
  const open = (choice: Choice) => openOrMend(viewer, { ...choice, ...asBefore(viewer) });

  async function begin(): Promise<void> {
    const blank = draftOf("new battle", { map: { size: [240, 160] }, teams: [{ name: "red" }, { name: "blue" }] });
    workshop.team = 0;
    if (workshop.view === "Design") workshop.take("army");
    await open(blank.choice());
  }

  async function duplicate(): Promise<void> {
    const copy = draft()?.copy();
    if (copy) await open(choiceOf(copy, copy.ran));
  }

  async function discard(): Promise<void> {
    const doomed = draft();
    if (!doomed?.id || !confirm(`Delete "${doomed.name}" from this browser? That cannot be undone.`)) return;
    try {
      await doomed.remove();
    } catch (error) {
      // The user is shown what they would have lost.
      await open(await openOwn(doomed.id));
      throw error;
    }
    await open(await openNamed({ scenario: "skirmish" }));
  }

  const fresh = button("New", () => viewer.attempt(begin()), "Begin a battle on empty ground");
  const copy = button("Copy", () => viewer.attempt(duplicate()), "Carry on with a copy, and leave this one as it is");
  const remove = button("Delete", () => viewer.attempt(discard()), "Delete this battle from the browser");
  form.add(element("div", { className: "tools" }, fresh, copy, remove), undefined, () => {
    copy.disabled = !draft();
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

/** What Design says is wrong. Text marks the text's own problems in place. */
function problemText({ view, scenario, problem, refusal }: Workshop): string {
  if (refusal) return `That change was not made. ${problem ? "First mend this, or undo. " : ""}${refusal}`;
  if (!problem || view === "Text") return "";
  if (!scenario) return `Mend the text first, or undo.\n${describeError(problem)}`;
  return `This battle can't start. Mend it, or undo. ${plainly(problem, scenario)}`;
}

/** Run, Undo and Redo, and what is wrong. They stay in view while the panels scroll. */
function actionForm(workshop: Workshop): Form {
  const form = new Form();
  const run = primary(button("Run", () => workshop.run(), "Fight this battle from its start (Ctrl+Enter)"));
  const undo = button("Undo", () => workshop.undo(), "Ctrl+Z");
  const redo = button("Redo", () => workshop.redo(), "Ctrl+Shift+Z");
  const problem = element("p", { className: "problem build-problem", role: "log" });
  form.add(element("div", { className: "tools" }, run, undo, redo), undefined, () => {
    const draft = workshop.viewer.draft.value;
    run.disabled = !draft;
    undo.disabled = !draft?.canUndo;
    redo.disabled = !draft?.canRedo;
    problem.textContent = problemText(workshop);
  });
  form.add(problem);
  form.element.classList.add("panel", "actions");
  return form;
}

function listenToKeys(workshop: Workshop): void {
  addEventListener("keydown", (event) => {
    const { key, ctrlKey, metaKey, shiftKey, target, defaultPrevented } = event;
    if (workshop.viewer.mode.value !== "build" || defaultPrevented) return;
    if (isRunKey(event)) {
      event.preventDefault();
      leaveFocus();
      return workshop.run();
    }
    const isTyping = (target as Element).matches("[contenteditable], input:is([type=text], [type=number])");
    if (workshop.viewer.tool.value !== "build" || isTyping) return;
    const shortcuts: Record<string, () => void> = {
      z: () => (shiftKey ? workshop.redo() : workshop.undo()),
      y: () => workshop.redo(),
    };
    const plain: Record<string, () => void> = {
      delete: () => removeSelected(workshop),
      backspace: () => removeSelected(workshop),
      escape: () => (workshop.tool === "move" ? workshop.select(null) : workshop.take("move")),
    };
    const isPlain = !isForOthers(event) && workshop.view === "Design";
    const action = (ctrlKey || metaKey ? shortcuts : isPlain ? plain : {})[key.toLowerCase()];
    if (action) event.preventDefault();
    action?.();
  });
}

/** The Build tab: one scenario, as tools and forms or as text. */
export function build(viewer: Viewer): void {
  const workshop = new Workshop(viewer);
  const [actions, head] = [actionForm(workshop), draftForm(workshop)];
  const forms = {
    Tools: toolForm(workshop),
    Selection: thingForm(workshop),
    Map: mapForm(workshop),
    "Tank types": typeForm(workshop),
  };
  const designPanels = Object.entries(forms).map(([title, form]) =>
    element("section", { className: "panel" }, element("h2", {}, title), form.element),
  );
  const views = {
    Design: element("div", {}, ...designPanels),
    Text: element("div", { className: "text-view" }),
  };

  let text: Promise<void> | undefined;
  const switches = (["Design", "Text"] as const).map((name) => button(name, () => workshop.show(name)));
  const switcher = element("div", { className: "switch" }, ...switches);
  const panel = sidePanel(
    ["build"],
    "",
    actions.element,
    element("div", { className: "panel" }, head.element, switcher),
    views.Design,
    views.Text,
  );
  panel.classList.add("fills");

  function refresh(): void {
    const hasDraft = viewer.draft.value !== null;
    const shown = workshop.view;
    if (shown === "Text" && !text) {
      text = import("./text-view.js").then(({ textView }) => views.Text.append(...textView(workshop)));
      viewer.attempt(text);
    }
    actions.refresh();
    head.refresh();
    switcher.hidden = !hasDraft;
    for (const control of switches) control.ariaPressed = String(control.textContent === shown);
    for (const [name, view] of Object.entries(views)) view.hidden = name !== shown || !hasDraft;
    panel.classList.toggle("wide", shown === "Text" && hasDraft);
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
