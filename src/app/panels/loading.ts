import { element, formatCount, required } from "../dom.js";
import type { Viewer } from "../viewer.js";

export function loading(viewer: Viewer): void {
  const text = element("span");
  const card = element("label", { className: "card loading row", hidden: true }, text, element("progress"));
  required("#stage").append(card);
  viewer.loading.listen((choice) => {
    card.hidden = !choice;
    text.textContent = choice?.tanks ? `Placing ${formatCount(choice.tanks)} tanks` : "Loading";
  });
}
