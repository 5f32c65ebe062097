import { button, element, required } from "./dom.js";

export function closeButton(close: () => void): HTMLButtonElement {
  return Object.assign(button("×", close), { ariaLabel: "Close", className: "control close" });
}

/** Adds a hidden card that can be dismissed. Cards stack up at the top of the battlefield, so none covers another. */
export function addCard(className: string, ...children: Node[]): HTMLElement {
  const card = element("div", { className: `card ${className}`, hidden: true });
  const dismiss = () => {
    card.hidden = true;
  };
  card.append(element("div", { className: "row" }, ...children), closeButton(dismiss));
  required("#cards").append(card);
  return card;
}
