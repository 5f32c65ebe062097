import type { Point } from "enfilade/browser";
import { isForOthers } from "../dom.js";
import type { Viewer } from "../viewer.js";

/** A click selects a unit, or aims the selected silo. Escape puts the tool down, and then clears the selection. */
export function pointing(viewer: Viewer): void {
  const { renderer, tool, selected } = viewer;
  viewer.canvas.addEventListener("click", ({ offsetX, offsetY }) => {
    if (renderer.controls.dragged) return;
    const screen: Point = [offsetX, offsetY];
    if (tool.value === "look") selected.value = renderer.unitAt(screen);
    else if (tool.value === "strike" && selected.value) {
      viewer.command({ type: "strike", building: selected.value.id, at: viewer.pointOnMap(screen) });
    }
  });
  addEventListener("keydown", (event) => {
    if (event.key !== "Escape" || isForOthers(event)) return;
    if (tool.value === "look") selected.value = null;
    tool.value = "look";
  });
}
