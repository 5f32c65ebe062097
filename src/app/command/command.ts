import { type Behavior, behaviors, behaviorTraits, type Point } from "enfilade/browser";
import { button, element, isForOthers, note, row } from "../dom.js";
import { Form, property } from "../form.js";
import { counted } from "../format.js";
import { sidePanel } from "../modes.js";
import { areaBetween, Overlay } from "../overlay.js";
import { tankCount } from "../roster.js";
import type { Tool, Viewer } from "../viewer.js";
import { brush } from "./brush.js";
import { Squad } from "./squad.js";

const ROUTE_COLOR = "#7df0d0";
const HINTS: Partial<Record<Tool, string>> = {
  send: "Click where they are to go.",
  patrol: "Click each point of the round. Press Patrol again when it is whole.",
};

/** Work that needs no place, besides what has a button of its own. */
const OTHER_WORK = behaviors.filter(
  (name) =>
    ["none", "optionalGoal"].includes(behaviorTraits[name].stops) && !["advance", "hold", "manual"].includes(name),
);

/** The Command tab. Every order is a command, so that it is recorded and linked like any other. */
export function command(viewer: Viewer): void {
  const { renderer, tool, canvas } = viewer;
  const squad = new Squad(viewer);
  const overlay = new Overlay(viewer, "command");
  const form = new Form();
  const wanted = { team: "", haltsToFight: false };
  const hasSquad = () => squad.living.value > 0;
  const teams = () => viewer.session?.battle.scene.teams.map(({ name }) => name) ?? [];

  /** Where the last order leads. */
  let route: Point[] = [];
  const showRoute = (stops: Point[]) => {
    route = stops;
    if (stops.length === 0) return overlay.show(null);
    overlay.show((pen) => {
      pen.style(ROUTE_COLOR, { width: 2, dashed: true }).line([...stops, ...stops.slice(0, 1)]);
      for (const stop of stops) pen.style(ROUTE_COLOR, { width: 2 }).ring(stop, 7, 0.3);
    });
  };

  /** Of one team: the one asked for, or else the one that has most in the box. */
  function selectBetween(corner: Point, opposite: Point, adds: boolean): void {
    const byTeam = renderer.tanksIn(corner, opposite);
    const ids =
      byTeam[teams().indexOf(wanted.team)] ?? byTeam.reduce((most, ids) => (ids.length > most.length ? ids : most));
    viewer.selected.value = null;
    if (adds) squad.add(ids);
    else squad.ids.value = ids;
  }

  function selectAt(at: Point, adds: boolean): void {
    const unit = renderer.unitAt(at);
    if (!adds) squad.clear();
    if (unit?.kind === "tank") squad.add(Uint32Array.of(unit.id));
    viewer.selected.value = adds ? null : unit;
  }

  function send(at: Point): void {
    const goal = viewer.pointOnMap(at);
    squad.order({ behavior: "goal", goal, fireOnTheMove: !wanted.haltsToFight });
    showRoute([goal]);
  }

  function give(behavior: Behavior): void {
    viewer.putDownTool();
    squad.order({ behavior });
    showRoute([]);
  }

  viewer.gestures.select = (from, { shiftKey }) => {
    const corner = renderer.toWorld(from);
    return {
      move: (to) => overlay.show((pen) => pen.style("#fff").box(areaBetween(corner, renderer.toWorld(to)), 0.1)),
      end(to, isDrag) {
        showRoute([]);
        if (isDrag) selectBetween(renderer.camera.toScreen(corner), to, shiftKey);
        else selectAt(to, shiftKey);
      },
      cancel: () => showRoute(route),
    };
  };
  // With these two tools a drag still pans. The click that ends a selection is not for them.
  canvas.addEventListener("click", ({ offsetX, offsetY }) => {
    if (renderer.controls.dragged) return;
    if (tool.value === "send") {
      send([offsetX, offsetY]);
      viewer.putDownTool();
    } else if (tool.value === "patrol") {
      const waypoints = route.toSpliced(-1, 0, viewer.pointOnMap([offsetX, offsetY]));
      squad.order({ behavior: "patrol", waypoints });
      showRoute(waypoints);
    }
  });
  canvas.addEventListener("pointerup", ({ button, offsetX, offsetY }) => {
    if (button === 2 && tool.value === "select" && hasSquad() && !renderer.controls.dragged) send([offsetX, offsetY]);
  });
  addEventListener(
    "keydown",
    (event) => event.key === "Escape" && tool.value === "select" && !isForOthers(event) && squad.clear(),
    { capture: true },
  );

  function beginPatrol(): void {
    const start = squad.centre();
    viewer.toggleTool("patrol");
    if (tool.value === "patrol") showRoute(start ? [start] : []);
  }
  const orders = {
    send: button("Send", () => viewer.toggleTool("send"), "Then click a place. A right click does both."),
    attack: button("Attack", () => give("advance"), "Seek out the nearest enemy"),
    hold: button("Hold", () => give("hold"), "Stand, and fire at what comes"),
    patrol: button("Patrol", beginPatrol, "Then click the points of a round that ends where they are"),
  };
  const count = element("strong");
  count.dataset.stat = "selected";
  const hint = note();
  const selectAll = () =>
    selectBetween(renderer.camera.toScreen([0, 0]), renderer.camera.toScreen(renderer.camera.world), false);
  form.add(row(count, button("Select all", selectAll)));
  form.add(element("div", { className: "tools" }, ...Object.values(orders)), undefined, () => {
    count.dataset.value = String(squad.living.value);
    count.textContent = `${counted(squad.living.value, "tank")} selected`;
    hint.textContent =
      HINTS[tool.value] ?? "Drag a box round tanks; Shift adds more. The right button, or two fingers, pan.";
    for (const [name, control] of Object.entries(orders)) {
      control.disabled = !hasSquad();
      if (name in HINTS) control.ariaPressed = String(tool.value === name);
    }
  });
  form.add(hint);
  form.check("When sent, halt to fight on the way", property(wanted, "haltsToFight"));
  form.choice("Select from", () => [["", "any one team"], ...teams()], property(wanted, "team"));
  form.choice("Other work", () => [["", "choose…"], ...OTHER_WORK], {
    get: () => "",
    set(name) {
      if (name) give(name as Behavior);
      form.refresh();
    },
    enabled: hasSquad,
  });
  sidePanel(["command"], "Orders", form.element);
  brush(viewer);

  const show = () => {
    renderer.highlight(viewer.mode.value === "command" ? squad.ids.value : []);
    showRoute([]);
    form.refresh();
  };
  // Going back undoes the last order, and the ids of tanks that were added since may be given to others.
  let shownTick = 0;
  viewer.statusChanged.listen(({ tick }) => {
    if (tick < shownTick) {
      const lasting = tankCount(viewer.session?.scenario ?? { teams: [] });
      squad.ids.value = squad.ids.value.filter((id) => id < lasting);
    }
    shownTick = tick;
  });
  squad.ids.listen(show);
  squad.living.listen(() => form.refresh());
  viewer.mode.listen(show);
  tool.listen(() => form.refresh());
  viewer.opened.listen(() => {
    if (!teams().includes(wanted.team)) wanted.team = "";
    show();
  });
  show();
}
