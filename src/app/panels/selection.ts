import { findUnit, type LivePicture, type Unit } from "enfilade/browser";
import { closeButton } from "../cards.js";
import { button, element, placeRing, required, setText } from "../dom.js";
import { BUILDING_NAMES } from "../format.js";
import { strikes } from "../input/strikes.js";
import type { Tool, Viewer } from "../viewer.js";

const RING_RADIUS = { tank: 1.9, missile: 1.5, building: 3.6 };
const HINTS: Partial<Record<Tool, string>> = { ask: "Click an enemy.", strike: "Click the target." };

function healthOf({ health }: Unit): string {
  if (health === 0) return "Destroyed.";
  return `${health === 1 ? 100 : Math.min(Math.max(Math.round(100 * health), 1), 99)}% health.`;
}

function loadOf({ scene, frame }: LivePicture, building: number, isAimed: boolean): string {
  const ticks = frame.buildingReload[building] ?? 0;
  if (ticks === 0) return isAimed ? "Your strike leaves with the next tick." : "Loaded.";
  return `${isAimed ? "Your strike leaves" : "Loaded"} in ${Math.ceil(ticks / scene.tickRate)} s.`;
}

/** A ring round the selected unit, and a card that says what it is and what can be done with it. */
export function selection(viewer: Viewer): void {
  const { renderer, tool, following, selected } = viewer;
  const isAimed = strikes(viewer);
  const name = element("strong");
  const detail = element("span", { className: "detail" });
  const follow = button("Follow", () => {
    following.value = !following.value;
  });
  const drive = button("Drive", () => viewer.toggleTool("drive"), "Take over this tank");
  const strike = button("Aim", () => viewer.toggleTool("strike"), "Launch at a point");
  const close = closeButton(() => {
    viewer.putDownTool();
    selected.value = null;
  });
  const card = element(
    "div",
    { className: "card selection row", hidden: true },
    name,
    detail,
    follow,
    drive,
    strike,
    close,
  );
  const ring = element("div", { className: "ring", hidden: true });
  required("#stage").append(ring, card);

  function describe(unit: Unit, picture: LivePicture): void {
    if (!viewer.session) return;
    const { scene, status } = viewer.session.battle;
    const building = unit.kind === "building" ? scene.buildings[unit.id]?.kind : undefined;
    const isDriven = tool.value === "drive";
    const canAct = unit.health > 0 && !status.outcome;
    const load =
      building && building !== "base" && unit.health > 0 ? loadOf(picture, unit.id, isAimed(unit.id, picture)) : "";
    setText(name, `${scene.teams[unit.team]?.name} ${building ? BUILDING_NAMES[building] : unit.kind} ${unit.id}`);
    name.style.color = viewer.session.colors[unit.team] ?? "";
    setText(detail, unit.kind === "missile" ? "" : [healthOf(unit), load, HINTS[tool.value]].filter(Boolean).join(" "));
    follow.hidden = unit.kind === "building" || (isDriven && following.value);
    drive.hidden = !canAct || unit.kind !== "tank";
    strike.hidden = !canAct || (building !== "silo" && building !== "nukeSilo");
    close.hidden = isDriven;
    follow.ariaPressed = String(following.value);
    strike.ariaPressed = String(tool.value === "strike");
    setText(drive, isDriven ? "Let go" : "Drive");
    if (!canAct && (isDriven || tool.value === "strike")) viewer.putDownTool();
  }

  /** A second finger has come down since the first. It zooms, and the view stays with the unit. */
  let isPinch = false;
  viewer.canvas.addEventListener("pointerdown", ({ isPrimary }) => {
    isPinch = !isPrimary;
  });

  viewer.drawing.listen((picture) => {
    const unit = selected.value && findUnit(picture, selected.value);
    card.hidden = ring.hidden = !unit;
    if (!unit) return;
    const { camera } = renderer;
    if (renderer.controls.dragging && !isPinch) following.value = false;
    // On a touch screen the edges are under thumbs and buttons, so a driven tank stays in the very middle.
    if (following.value && required("#stage").dataset.driving === "touch") camera.lookAt(unit.at);
    else if (following.value) camera.follow(unit.at);
    placeRing(ring, camera.toScreen(unit.at), Math.max(9, RING_RADIUS[unit.kind] * camera.zoom));
    describe(unit, picture);
  });
  // After a fork from before the unit came, its id will be another's.
  let lastTick = 0;
  viewer.statusChanged.listen(({ timeline }) => {
    if (timeline.lastTick < lastTick && card.hidden) selected.value = null;
    lastTick = timeline.lastTick;
  });
  selected.listen((unit) => {
    if (!unit) following.value = false;
  });
}
