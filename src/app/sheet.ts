import { button, element, required } from "./dom.js";
import { Watched } from "./signal.js";

/** All sheets take the same place, so opening one closes the other. */
const shown = new Watched<HTMLElement | null>(null);

interface SheetParts {
  /** The label and tooltip of its button in the toolbar. */
  name: string;
  title: string;
  text: HTMLTextAreaElement;
  messages: HTMLElement;
  /** What its main button, or Ctrl+Enter, does with the text. */
  action: { label: string; run(): void };
  options?: HTMLElement[];
}

/** Adds a text box that covers the left of the battlefield, and the button that opens it. */
export function addSheet({ name, title, text, messages, action, options = [] }: SheetParts) {
  const sheet = element("section", { className: "sheet", hidden: true }, text, messages);
  const close = () => {
    if (shown.value === sheet) shown.value = null;
  };
  const toggle = () => {
    shown.value = shown.value === sheet ? null : sheet;
  };
  const main = button(action.label, action.run, "Ctrl+Enter");
  main.classList.add("primary");
  sheet.append(element("div", { className: "row" }, main, ...options, button("Close", close)));
  required("#stage").append(sheet);
  const opener = button(name, toggle, title);
  required("#toolbar").append(opener);

  shown.listen((open) => {
    sheet.hidden = open !== sheet;
    opener.ariaPressed = String(open === sheet);
  });
  text.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) action.run();
  });
  return { opener, close };
}
