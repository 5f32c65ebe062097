import { javascriptLanguage } from "@codemirror/lang-javascript";
import { keymap } from "@codemirror/view";
import { note } from "../dom.js";
import { Editor, marksOf } from "../editor/editor.js";
import type { Draft } from "../work/draft.js";
import { completeScenario } from "./completion.js";
import type { Workshop } from "./workshop.js";

/** JSON with comments is one JavaScript expression. */
const language = javascriptLanguage.configure({ top: "SingleExpression" });

/** The draft as text. It shares the draft's undo with the other view. */
export function textView(workshop: Workshop): HTMLElement[] {
  const { viewer } = workshop;
  const key = (key: string, act: (draft: Draft) => void) => ({
    key,
    preventDefault: true,
    run() {
      if (viewer.draft.value) act(viewer.draft.value);
      return true;
    },
  });
  const editor = new Editor({
    label: "Scenario text",
    extensions: [
      language,
      language.data.of({ autocomplete: completeScenario }),
      keymap.of([
        key("Mod-z", (draft) => draft.undo()),
        ...["Mod-y", "Mod-Shift-z"].map((name) => key(name, (draft) => draft.redo())),
      ]),
    ],
    onType: (text) => viewer.draft.value?.write(text, { isTyped: true }),
    onRun: () => workshop.run(),
  });

  const behind = note("The battlefield shows the last version that ran. Run shows this one.");
  let shown: Draft | null = null;
  const show = () => {
    const draft = viewer.draft.value;
    if (draft === shown) editor.setText(draft?.text.value ?? "");
    else editor.open(draft?.text.value ?? "");
    shown = draft;
    behind.style.visibility = workshop.isBehind && draft?.ran && !viewer.loading.value ? "" : "hidden";
    editor.mark(workshop.problem ? marksOf(workshop.problem, "line") : []);
  };
  // The editor takes no change while it is telling of one.
  workshop.changed.listen(() => queueMicrotask(show));
  show();
  return [editor.element, editor.problems, behind];
}
