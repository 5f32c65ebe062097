import type { Picture, Point } from "enfilade/browser";
import { Overlay, type Pen } from "../overlay.js";
import type { Viewer } from "../viewer.js";

const TARGET_COLOR = "#ffc857";

interface Strike {
  building: number;
  at: Point;
  /** The tick at which it was ordered. */
  tick: number;
}

/**
 * A click aims the selected silo. Its target is marked until it launches, and after that while it is selected. Gives the
 * way to ask whether a silo has a strike waiting.
 */
export function strikes(viewer: Viewer): (building: number, picture: Picture) => boolean {
  const { canvas, renderer, selected, tool } = viewer;
  const overlay = new Overlay(viewer, "strikes");
  let given: Strike[] = [];

  const latestOf = (building: number, { frame }: Picture) =>
    given.findLast((strike) => strike.building === building && strike.tick <= frame.tick);
  const isWaiting = (building: number, picture: Picture) =>
    Boolean(picture.frame.buildingStrike[building]) || latestOf(building, picture)?.tick === picture.frame.tick;

  canvas.addEventListener("click", ({ offsetX, offsetY }) => {
    if (tool.value !== "strike" || !selected.value || renderer.controls.dragged) return;
    const strike = { building: selected.value.id, at: viewer.pointOnMap([offsetX, offsetY]) };
    const order = viewer.intervene((battle) => battle.command({ type: "strike", ...strike }));
    viewer.attempt(order.then(() => given.push({ ...strike, tick: viewer.session?.battle.status.tick ?? 0 })));
  });
  viewer.opened.listen(() => {
    given = [];
  });
  viewer.forked.listen(() => {
    given = given.filter(({ tick }) => tick < (viewer.session?.battle.status.tick ?? 0));
  });

  let marked: Strike[] = [];
  viewer.drawing.listen((picture) => {
    const isSelected = (building: number) => selected.value?.kind === "building" && selected.value.id === building;
    const due = [...new Set(given.map(({ building }) => building))]
      .filter(
        (building) => picture.frame.buildingHealth[building] && (isSelected(building) || isWaiting(building, picture)),
      )
      .flatMap((building) => latestOf(building, picture) ?? []);
    if (due.length === marked.length && due.every((strike, index) => strike === marked[index])) return;
    marked = due;
    const mark = (pen: Pen) => {
      for (const { building, at } of due) {
        pen.style(TARGET_COLOR, { dashed: true }).line([picture.scene.buildings[building]?.at ?? at, at]);
        pen.style(TARGET_COLOR, { width: 2 }).ring(at, 10, 0.2);
        pen.ring(at, 1, 1);
      }
    };
    overlay.show(due.length > 0 ? mark : null);
  });
  return isWaiting;
}
