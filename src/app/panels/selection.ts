import { findUnit, type Unit } from "enfilade/browser";
import { button, element, placeRing, required, setText } from "../dom.js";
import type { Viewer } from "../viewer.js";

const BUILDING_NAMES = { base: "base", silo: "silo", nukeSilo: "nuke silo", airDefense: "air defence" };
const RING_RADIUS = { tank: 1.9, missile: 1.5, building: 3.6 };
const HINTS = {
  look: "",
  brush: "",
  ask: "Click an enemy.",
  strike: "Click the target.",
  drive: matchMedia("(pointer: coarse)").matches
    ? "Left edge: forward. Left half: back. Slide to steer. Right half: hold to aim, lift to fire."
    : "WASD drives, the mouse aims. Left button: shell. Space: seekers. Right button: salvo.",
};

/** A ring round the selected unit, and a card that says what it is and what can be done with it. */
export function selection(viewer: Viewer): void {
  const { renderer, tool, following, selected } = viewer;
  const toggleTool = (name: "drive" | "strike") => () => {
    tool.value = tool.value === name ? "look" : name;
  };
  const name = element("strong");
  const detail = element("span", { className: "muted" });
  const follow = button("Follow", () => {
    following.value = !following.value;
  });
  const drive = button("Drive", toggleTool("drive"), "Take over this tank");
  const strike = button("Aim", toggleTool("strike"), "Launch at a point");
  const card = element("div", { className: "card selection row", hidden: true }, name, detail, follow, drive, strike);
  const ring = element("div", { className: "ring", hidden: true });
  required("#stage").append(ring, card);

  function describe(unit: Unit): void {
    if (!viewer.session) return;
    const { scene, status } = viewer.session.battle;
    const building = unit.kind === "building" ? scene.buildings[unit.id]?.kind : undefined;
    const health = unit.health > 0 ? `${Math.ceil(100 * unit.health)}% health.` : "Destroyed.";
    const canAct = unit.health > 0 && !status.outcome;
    setText(name, `${scene.teams[unit.team]?.name} ${building ? BUILDING_NAMES[building] : unit.kind} ${unit.id}`);
    name.style.color = viewer.session.colors[unit.team] ?? "";
    setText(detail, unit.kind === "missile" ? "" : `${health} ${HINTS[tool.value]}`);
    follow.hidden = unit.kind === "building" || tool.value === "drive";
    drive.hidden = !canAct || unit.kind !== "tank";
    strike.hidden = !canAct || (building !== "silo" && building !== "nukeSilo");
    follow.ariaPressed = String(following.value);
    strike.ariaPressed = String(tool.value === "strike");
    setText(drive, tool.value === "drive" ? "Let go" : "Drive");
    if (!canAct && (tool.value === "drive" || tool.value === "strike")) tool.value = "look";
  }

  viewer.drawing.listen((picture) => {
    const unit = selected.value && findUnit(picture, selected.value);
    card.hidden = ring.hidden = !unit;
    if (!unit) return;
    const { camera } = renderer;
    if (renderer.controls.dragging) following.value = false;
    if (following.value) camera.follow(unit.at);
    placeRing(ring, camera.toScreen(unit.at), Math.max(9, RING_RADIUS[unit.kind] * camera.zoom));
    describe(unit);
  });
  selected.listen((unit) => {
    if (!unit) following.value = false;
  });
}
