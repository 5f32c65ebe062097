import { button, element, required } from "../dom.js";
import { describeError } from "../format.js";

/** Says what went wrong. It needs no viewer, because making the viewer can be what goes wrong. */
export function createNotice() {
  const text = element("span", { className: "problem" });
  const hide = () => {
    card.hidden = true;
  };
  const card: HTMLElement = element("div", { className: "card notice row", role: "alert", hidden: true });
  card.append(text, button("Close", hide));
  required("#stage").append(card);
  const show = (error: unknown) => {
    text.textContent = describeError(error);
    card.hidden = false;
  };
  return { show, hide };
}
