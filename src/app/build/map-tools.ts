/** What a press on the map does with each tool of the Build tab. */
import { type Area, behaviorTraits, Cell, type GroupInput, type Point, type Scenario } from "enfilade/browser";
import type { Gesture } from "../gesture.js";
import { Overlay, type Pen } from "../overlay.js";
import { drawScenario } from "./drawing.js";
import { grab, type Sheet, snapBuilding, snapInside, snappedArea } from "./handles.js";
import { type Dab, dabsAlong, PAINTS, paint, spelledOut } from "./painting.js";
import { groupOf, middleOf, setBehavior, type Thing } from "./things.js";
import type { BuildTool, Workshop } from "./workshop.js";

const GRAB_PIXELS = { mouse: 11, touch: 22 };
const OPEN_CELLS_A_TANK = 6;
const LARGEST_NEW_ARMY = 100_000;

/** One press: where it began on the map, and a copy of the scenario to sketch on. */
interface Press {
  workshop: Workshop;
  scenario: Scenario;
  sheet: Sheet;
  from: Point;
  reach: number;
  /** Shows the copy, and whatever else, until the press is over. */
  show(extra?: (pen: Pen) => void): void;
}

/** As a `Gesture`, in world points. `end` gives the promise of its change, if it makes one. */
interface Stroke {
  move?(to: Point): void;
  end(isDrag: boolean): Promise<void> | undefined;
}

function moveTool({ workshop, scenario, sheet, from, reach, show }: Press): Stroke | null {
  const { selected } = workshop;
  const hold = (of: Scenario) => grab(of, selected, sheet, from, reach);
  const held = hold(scenario);
  if (!held) return null;
  workshop.select(held.thing, held.stop);
  let last = from;
  return {
    move(to) {
      last = to;
      held.drag(to);
      show();
    },
    end: (isDrag) => (isDrag ? workshop.edit((latest) => hold(latest)?.drag(last)) : undefined),
  };
}

function tanksFor({ viewer }: Workshop, [x, y, width, height]: Area): number {
  const { cells = [], columns = 1, cellSize = 1 } = viewer.session?.battle.scene.ground ?? {};
  let open = 0;
  for (let row = Math.floor(y / cellSize); row < (y + height) / cellSize; row++) {
    for (let column = Math.floor(x / cellSize); column < (x + width) / cellSize; column++) {
      open += Number(cells[row * columns + column] === Cell.ground);
    }
  }
  return Math.min(Math.ceil(open / OPEN_CELLS_A_TANK), LARGEST_NEW_ARMY);
}

/** Along the axis that points most nearly at the middle of the map. */
function headingFrom([x, y]: Point, [width, height]: Point): number {
  return (90 * Math.round(Math.atan2(height / 2 - y, width / 2 - x) / (Math.PI / 2)) + 360) % 360;
}

function armyTool({ workshop, scenario, sheet, from, show }: Press): Stroke {
  const { team } = workshop;
  const owner = scenario.teams[team] ?? {};
  const others = owner.groups ?? [];
  let group: GroupInput = { at: [snapInside(from, sheet)], heading: headingFrom(from, sheet.world) };
  return {
    move(to) {
      const area = snappedArea(from, to, sheet);
      group = { count: tanksFor(workshop, area), area, heading: headingFrom(middleOf(area), sheet.world) };
      owner.groups = [...others, group];
      show();
    },
    end: () =>
      workshop.edit(({ teams }) => {
        const latest = teams[team] ?? {};
        latest.groups = [...(latest.groups ?? []), group];
        [workshop.selected, workshop.stop] = [{ kind: "groups", team, index: latest.groups.length - 1 }, null];
      }),
  };
}

/** A press that has ended, with the scenario that it is to change. */
interface Placing extends Press {
  team: number;
  selected: Thing | null;
}

/** A tool that acts on a click. A drag moves the place along. */
function placing(place: (press: Placing, at: Point) => void): (press: Press) => Stroke {
  return (press) => {
    const { team } = press.workshop;
    let at = press.from;
    return {
      move(to) {
        at = to;
        press.show((pen) => pen.style("#fff").ring(at, 8));
      },
      end: () => press.workshop.edit((scenario, selected) => place({ ...press, scenario, team, selected }, at)),
    };
  };
}

function paintTool(kind: keyof typeof PAINTS): (press: Press) => Stroke {
  return ({ workshop, scenario, sheet: { cellSize }, from, show }) => {
    const dabs: Dab[] = [];
    let last = from;
    const move = (to: Point) => {
      dabs.push(...dabsAlong(last, to, workshop.brush, cellSize));
      last = to;
      show((pen) => {
        pen.style(PAINTS[kind].color);
        for (const { column, row, side } of dabs)
          pen.box([column * cellSize, row * cellSize, side * cellSize, side * cellSize], 1);
      });
    };
    move(from);
    return {
      move,
      async end() {
        const draft = workshop.viewer.draft.value;
        const spelled = scenario.map?.rows ? null : await spelledOut(scenario, draft?.attachments ?? {});
        if (draft !== workshop.viewer.draft.value) return;
        const painted = workshop.edit((latest) => {
          if (!latest.map?.rows) latest.map = spelled?.map ?? latest.map;
          paint(latest, dabs, PAINTS[kind].glyph, cellSize);
        });
        if (spelled?.isFlattened) workshop.remark = "A painted map is flat. Undo brings the hills back.";
        await painted;
      },
    };
  };
}

const TOOLS: Record<BuildTool, (press: Press) => Stroke | null> = {
  move: moveTool,
  army: armyTool,
  building: placing(({ workshop, scenario, sheet, team }, at) => {
    const owner = scenario.teams[team] ?? {};
    owner.buildings = [...(owner.buildings ?? []), { type: workshop.buildingKind, at: snapBuilding(at, sheet) }];
    workshop.selected = { kind: "buildings", team, index: owner.buildings.length - 1 };
  }),
  flag: placing(({ workshop, scenario, sheet, team }, at) => {
    Object.assign(scenario.teams[team] ?? {}, { flag: snapInside(at, sheet) });
    workshop.selected = { kind: "flag", team, index: 0 };
  }),
  goal: placing(({ workshop, scenario, sheet, selected }, at) => {
    const group = groupOf(scenario, selected);
    if (!group) return;
    if (behaviorTraits[group.behavior ?? "advance"].stops !== "optionalGoal")
      setBehavior(group, "goal", true, sheet.world);
    group.goal = snapInside(at, sheet);
    workshop.stop = { key: "goal", index: 0 };
  }),
  waypoint: placing(({ workshop, scenario, sheet, selected }, at) => {
    const group = groupOf(scenario, selected);
    if (!group) return;
    const waypoints = [...(group.waypoints ?? []), snapInside(at, sheet)];
    setBehavior(group, "patrol", false, sheet.world);
    group.waypoints = waypoints;
    workshop.stop = { key: "waypoints", index: waypoints.length - 1 };
  }),
  wall: paintTool("wall"),
  water: paintTool("water"),
  ground: paintTool("ground"),
};

/** Shows the draft on the map while the Build tab is open and the battle stands still, and lets it be changed there. */
export function mapTools(workshop: Workshop): void {
  const { viewer } = workshop;
  const { camera } = viewer.renderer;
  const overlay = new Overlay(viewer, "build");
  const sheetNow = (): Sheet => ({ world: camera.world, cellSize: workshop.grid.cellSize, zoom: camera.zoom });
  /** What a press has made so far. Its paint stays until the battle on show has it too. */
  let sketch: { scenario: Scenario | null; extra?: (pen: Pen) => void } | null = null;

  let isInUse = false;
  const redraw = () => {
    const scenario = sketch?.scenario ?? workshop.scenario;
    const draw = (pen: Pen) => {
      sketch?.extra?.(pen);
      if (scenario) drawScenario(pen, scenario, workshop.selected, workshop.stop, sheetNow());
    };
    overlay.show(isInUse ? draw : null);
  };
  const checkUse = () => {
    const { session, tool } = viewer;
    const wasInUse = isInUse;
    isInUse =
      tool.value === "build" && session !== null && session === viewer.ownSession && session.battle.status.paused;
    if (isInUse !== wasInUse) redraw();
  };
  workshop.changed.listen(redraw);
  viewer.tool.listen(checkUse);
  viewer.statusChanged.listen(checkUse);
  checkUse();

  viewer.gestures.build = (at, { pointerType }): Gesture | null => {
    const scenario = workshop.copy();
    // While it runs, the armies are no longer where their areas are.
    if (!scenario || workshop.view === "Text" || (!isInUse && workshop.tool === "move")) return null;
    viewer.control((battle) => battle.pause());
    const own: NonNullable<typeof sketch> = { scenario };
    const show = (extra?: (pen: Pen) => void) => {
      sketch = Object.assign(own, { extra });
      redraw();
    };
    const clear = () => {
      if (sketch === own) sketch = null;
      redraw();
    };
    const reach = pointerType === "touch" ? GRAB_PIXELS.touch : GRAB_PIXELS.mouse;
    const stroke = TOOLS[workshop.tool]({
      workshop,
      scenario,
      sheet: sheetNow(),
      from: viewer.renderer.toWorld(at),
      reach,
      show,
    });
    if (!stroke) return null;
    return {
      move: (to) => stroke.move?.(viewer.renderer.toWorld(to)),
      async end(_, isDrag) {
        own.scenario = null;
        await stroke.end(isDrag)?.catch((error) => workshop.refuse(error));
        clear();
      },
      cancel: clear,
    };
  };
  viewer.canvas.addEventListener("click", ({ offsetX, offsetY }) => {
    const { scenario, selected, tool } = workshop;
    if (!isInUse || tool !== "move" || !scenario || viewer.renderer.controls.dragged) return;
    if (!grab(scenario, selected, sheetNow(), viewer.renderer.toWorld([offsetX, offsetY]), GRAB_PIXELS.touch))
      workshop.select(null);
  });
}
