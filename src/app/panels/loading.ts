import { element, required } from "../dom.js";
import type { Viewer } from "../viewer.js";

/** The step of loading that is under way, and a bar of those that are done. */
export function loading(viewer: Viewer): void {
  const text = element("span");
  const bar = element("progress");
  const card = element("label", { className: "card loading", hidden: true }, text, bar);
  required("#stage").append(card);
  const show = ({ share, what }: { share: number; what: string }) => {
    bar.value = share;
    text.textContent = what;
  };
  viewer.progressed.listen(show);
  viewer.loading.listen((choice) => {
    card.hidden = !choice || choice.isGuest === true;
    show({ share: 0, what: "Starting the engine" });
  });
}
