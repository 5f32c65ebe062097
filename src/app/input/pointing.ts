import type { Point } from "enfilade/browser";
import { isForOthers } from "../dom.js";
import type { Viewer } from "../viewer.js";

/** A click selects a unit, or picks the enemy to ask about. Escape puts the tool down, and then clears the selection. */
export function pointing(viewer: Viewer): void {
  const { renderer, tool, selected } = viewer;
  viewer.canvas.addEventListener("click", ({ offsetX, offsetY, shiftKey }) => {
    if (renderer.controls.dragged) return;
    const screen: Point = [offsetX, offsetY];
    const unit = renderer.unitAt(screen);
    if (tool.value === "ask" || (tool.value === "look" && shiftKey && selected.value?.kind === "tank")) {
      if (unit?.kind !== "tank") return;
      viewer.enemy.value = unit.id;
      viewer.putDownTool();
    } else if (tool.value === "look") selected.value = unit;
  });
  addEventListener("keydown", (event) => {
    if (event.key !== "Escape" || isForOthers(event)) return;
    if (tool.value === viewer.restingTool) selected.value = null;
    viewer.putDownTool();
  });
}
