import type { Frame } from "enfilade/browser";
import { Overlay, type Pen } from "../overlay.js";
import type { Viewer } from "../viewer.js";

function draw(pen: Pen, shapes: Frame["debug"]): void {
  for (const shape of shapes) {
    const at = [shape.x, shape.y] as const;
    // A colour that is none would leave the last one in force.
    pen.style("#fff").style(shape.color ?? "#fff");
    if (shape.kind === "line") pen.line([at, [shape.toX, shape.toY]]);
    else if (shape.kind === "ring") pen.ring(at, shape.radius * pen.camera.zoom);
    else pen.label(shape.text, at);
  }
}

/** The lines, rings and labels that policies draw for debugging. */
export function policyDrawings(viewer: Viewer): void {
  const overlay = new Overlay(viewer, "debug");
  let shown: Frame["debug"] = [];
  viewer.drawing.listen(({ frame: { debug } }) => {
    if (debug === shown || debug.length + shown.length === 0) return;
    shown = debug;
    overlay.show(debug.length > 0 ? (pen) => draw(pen, debug) : null);
  });
}
