import { button, element, required } from "../dom.js";

export function describeError(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  const isMemory = /out of memory|allocation failed|could not allocate/i.test(message);
  return isMemory ? `This device has too little memory for that battle. Try fewer tanks.\n(${message})` : message;
}

/** Says what went wrong. It needs no viewer, because making the viewer can be what goes wrong. */
export function createNotice() {
  const text = element("span", { className: "problem" });
  const hide = () => {
    card.hidden = true;
  };
  const card: HTMLElement = element("div", { className: "card notice row", role: "alert", hidden: true });
  card.append(text, button("Close", hide));
  const show = (error: unknown) => {
    text.textContent = describeError(error);
    card.hidden = false;
    // Last in the stage is on top.
    required("#stage").append(card);
  };
  return { show, hide };
}
