import type { Point } from "enfilade/browser";
import type { ListBladeApi } from "tweakpane";
import { element, placeRing, required } from "../dom.js";
import { settingsFolder } from "../settings-pane.js";
import { atMostEvery } from "../signal.js";
import type { Viewer } from "../viewer.js";

const DAB_MILLISECONDS = 150;
/** A dab leaves this many cells for each tank, so that it fits among walls and other tanks. */
const CELLS_A_TANK = 6;

/** Adds tanks to the running battle wherever the pointer is held. */
export function brush(viewer: Viewer): void {
  const { canvas, tool, renderer } = viewer;
  const values = { on: false, count: 50 };
  const folder = settingsFolder("Add tanks");
  folder.addBinding(values, "on", { label: "Brush" }).on("change", ({ value }) => {
    if (value) tool.value = "brush";
    else if (tool.value === "brush") tool.value = "look";
  });
  const team = folder.addBlade({ view: "list", label: "Team", options: [], value: "" }) as ListBladeApi<string>;
  folder.addBinding(values, "count", { label: "Per dab", min: 1, max: 2000, step: 1 });
  const outline = element("div", { className: "ring brush", hidden: true });
  required("#stage").append(outline);

  viewer.opened.listen(({ battle: { scene } }) => {
    team.options = scene.teams.map(({ name }) => ({ text: name, value: name }));
    team.value = scene.teams[0]?.name ?? "";
  });
  tool.listen((name) => {
    values.on = name === "brush";
    folder.refresh();
  });

  let pointer: { at: Point; isDown: boolean } | null = null;
  const halfSide = () =>
    (Math.sqrt(values.count * CELLS_A_TANK) * (viewer.session?.battle.scene.ground.cellSize ?? 0)) / 2;
  const dab = atMostEvery(DAB_MILLISECONDS, ([x, y]: Point) => {
    const reach = halfSide() * renderer.camera.zoom;
    const [left, top] = viewer.pointOnMap([x - reach, y - reach]);
    const [right, bottom] = viewer.pointOnMap([x + reach, y + reach]);
    const share = ((right - left) * (bottom - top)) / (2 * halfSide()) ** 2;
    const count = Math.round(values.count * share);
    if (count === 0) return;
    viewer.command({
      type: "spawn",
      team: team.value,
      group: { count, area: [left, top, right - left, bottom - top] },
    });
  });

  for (const type of ["pointerdown", "pointermove", "pointerup"] as const) {
    canvas.addEventListener(type, ({ offsetX, offsetY, buttons }) => {
      pointer = { at: [offsetX, offsetY], isDown: buttons === 1 };
      if (tool.value !== "brush" || type !== "pointerdown" || !pointer.isDown) return;
      dab(pointer.at);
    });
  }
  canvas.addEventListener("pointerleave", () => {
    pointer = null;
  });
  let lastTick = -1;
  viewer.drawn.listen(({ picture: { frame } }) => {
    outline.hidden = tool.value !== "brush" || !pointer;
    if (outline.hidden || !pointer) return;
    placeRing(outline, pointer.at, halfSide() * renderer.camera.zoom);
    // Holding waits for the battle, or dabs would heap up on one tick of a slow or paused one.
    if (pointer.isDown && frame.tick !== lastTick) dab(pointer.at);
    lastTick = frame.tick;
  });
}
