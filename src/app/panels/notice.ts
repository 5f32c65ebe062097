import { addCard } from "../cards.js";
import { element } from "../dom.js";
import { describeError } from "../format.js";

/** Says what went wrong. It needs no viewer, because making the viewer can be what goes wrong. */
export function createNotice() {
  const text = element("span", { className: "problem", role: "alert" });
  const card = addCard("notice", text);
  return {
    show(error: unknown): void {
      text.textContent = describeError(error);
      card.hidden = false;
    },
    hide(): void {
      card.hidden = true;
    },
  };
}
