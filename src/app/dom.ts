type Properties<Tag extends keyof HTMLElementTagNameMap> = Partial<Omit<HTMLElementTagNameMap[Tag], "innerHTML">>;

/** Strings become text nodes, so a name from a file can never become markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Properties<Tag> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function button(label: string, action: () => void, title = ""): HTMLButtonElement {
  const made = element("button", { type: "button", className: "control", title }, label);
  made.addEventListener("click", (event) => {
    // After a click, Space goes back to the battle. Someone who came by the keyboard keeps their place.
    if (event.detail > 0) made.blur();
    action();
  });
  return made;
}

export function required<Found extends HTMLElement = HTMLElement>(selector: string): Found {
  const found = document.querySelector<Found>(selector);
  if (!found) throw new Error(`The page has no ${selector}.`);
  return found;
}

/** Writing the same text again would cost a layout. */
export function setText(node: Node, text: string): void {
  if (node.textContent !== text) node.textContent = text;
}

/** Centres a ring on a point of the stage. */
export function placeRing(ring: HTMLElement, [x, y]: readonly [number, number], radius: number): void {
  ring.style.width = ring.style.height = `${2 * radius}px`;
  ring.style.translate = `${x - radius}px ${y - radius}px`;
}

export const row = (...children: (Node | string)[]) => element("div", { className: "row" }, ...children);
export const note = (text = "") => element("p", { className: "muted" }, text);

export function primary(made: HTMLButtonElement): HTMLButtonElement {
  made.classList.add("primary");
  return made;
}

/** Whether a key press is meant for the browser, an open menu, or something that takes typing. */
export function isForOthers({ target, ctrlKey, metaKey, altKey }: KeyboardEvent): boolean {
  const takers = "textarea, [contenteditable], input:is([type=text], [type=number])";
  if (document.querySelector(":popover-open")) return true;
  return ctrlKey || metaKey || altKey || (target instanceof Element && target.matches(takers));
}

/** Ctrl+Enter, which on a Mac may also be Cmd+Enter. */
export const isRunKey = ({ key, ctrlKey, metaKey }: KeyboardEvent) => key === "Enter" && (ctrlKey || metaKey);

export function leaveFocus(): void {
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
}

/** A phone, upright or on its side. The style sheets have the same query. */
export const isSmallScreen = () => matchMedia("(max-width: 700px), (max-height: 480px)").matches;
