/** Labelled controls that read and write values kept elsewhere. They are updated in place, so focus stays where it is. */
import { element } from "./dom.js";

/** A value, or a value and what it is called. */
export type Option = string | readonly [value: string, text: string];

interface Binding<Value> {
  get(): Value;
  set(value: Value): void;
  /** Whether the row is shown, and whether it can be changed. */
  shown?(): boolean;
  enabled?(): boolean;
}

interface NumberBinding extends Binding<number | undefined> {
  min?: number;
  max?: number;
  isWhole?: boolean;
  /** What an empty box stands for. Without it, the box cannot be left empty. */
  placeholder?(): string;
}

/** A box gives its value when it loses the focus. */
function finishTyping({ target }: Event): void {
  const box = document.activeElement;
  if (box instanceof HTMLInputElement && box.matches(".field input") && box !== target) box.blur();
}

// Before anything else hears of these, or the value would be lost, or go to whatever the press selects.
for (const type of ["pointerdown", "drop", "beforeunload"]) addEventListener(type, finishTyping, { capture: true });

export class Form {
  readonly element = element("div", { className: "form" });
  readonly #refreshers: (() => void)[] = [];

  refresh(): void {
    for (const refresh of this.#refreshers) refresh();
  }

  /** A row of the form's whole width. */
  add(node: HTMLElement, shown: () => boolean = () => true, update = () => {}): void {
    this.element.append(node);
    this.#refreshers.push(() => {
      node.hidden = !shown();
      if (!node.hidden) update();
    });
  }

  text(label: string, binding: Binding<string>): HTMLInputElement {
    const input = element("input", { type: "text", spellcheck: false });
    return this.#bind(label, input, binding, () => input.value.trim() && binding.set(input.value.trim()), binding.get);
  }

  number(label: string, binding: NumberBinding): HTMLInputElement {
    const { min, max, isWhole, placeholder } = binding;
    const limits = { min: String(min ?? ""), max: String(max ?? ""), step: isWhole ? "1" : "any" };
    const input = element("input", { type: "number", required: !placeholder, ...limits });
    const write = () => input.reportValidity() && binding.set(input.value === "" ? undefined : input.valueAsNumber);
    return this.#bind(label, input, binding, write, () => {
      input.placeholder = placeholder?.() ?? "";
      return String(binding.get() ?? "");
    });
  }

  choice(label: string, options: () => readonly Option[], binding: Binding<string>): HTMLSelectElement {
    const select = element("select");
    let listed = "";
    return this.#bind(
      label,
      select,
      binding,
      () => binding.set(select.value),
      () => {
        const pairs = options().map((option) => (typeof option === "string" ? [option, option] : option));
        const listing = JSON.stringify(pairs);
        if (listing !== listed) select.replaceChildren(...pairs.map(([value, text]) => new Option(text, value)));
        listed = listing;
        return binding.get();
      },
    );
  }

  check(label: string, binding: Binding<boolean>): HTMLInputElement {
    const input = element("input", { type: "checkbox" });
    input.addEventListener("change", () => binding.set(input.checked));
    this.add(element("label", { className: "check" }, input, label), binding.shown, () => {
      input.checked = binding.get();
      input.disabled = binding.enabled?.() === false;
    });
    return input;
  }

  #bind<Control extends HTMLInputElement | HTMLSelectElement>(
    label: string,
    control: Control,
    { shown, enabled }: Pick<Binding<unknown>, "shown" | "enabled">,
    write: () => void,
    read: () => string,
  ): Control {
    /** What is half typed is not overwritten. */
    let isTyping = false;
    Object.assign(control, { className: "control", ariaLabel: label });
    control.addEventListener("input", () => {
      isTyping = true;
    });
    control.addEventListener("change", () => {
      isTyping = false;
      write();
    });
    control.addEventListener("blur", () => {
      isTyping = false;
    });
    // After Enter, keys go back to the battle.
    control.addEventListener("keydown", (event) => {
      const { key, isComposing } = event as KeyboardEvent;
      if (key === "Enter" && !isComposing && control instanceof HTMLInputElement) control.blur();
    });
    this.add(element("label", { className: "field" }, element("span", {}, label), control), shown, () => {
      const value = read();
      if (!isTyping && control.value !== value) control.value = value;
      control.disabled = enabled?.() === false;
    });
    return control;
  }
}

/** Binds a property of a plain object. */
export function property<Holder, Key extends keyof Holder>(holder: Holder, key: Key, changed = () => {}) {
  return {
    get: () => holder[key],
    set(value: Holder[Key] | undefined) {
      if (value !== undefined) holder[key] = value;
      changed();
    },
  };
}
