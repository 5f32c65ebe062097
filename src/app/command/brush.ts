import { type Area, InputError, type LiveBattle, type Point } from "enfilade/browser";
import { button, element, note, placeRing, required, row } from "../dom.js";
import { Form, property } from "../form.js";
import { sidePanel } from "../modes.js";
import { atMostEvery } from "../signal.js";
import type { Viewer } from "../viewer.js";

const DAB_MILLISECONDS = 150;
/** A dab leaves this many cells for each tank, so that it fits among walls and other tanks. */
const CELLS_A_TANK = 6;

const isWantOfRoom = (error: unknown) =>
  error instanceof InputError && error.problems.every(({ path }) => path.at(-1) === "count");

/** Spawns as many of those tanks as there is room for, and gives their number. A refused spawn changes nothing. */
async function spawnWhatFits(
  battle: LiveBattle,
  team: string,
  type: string,
  count: number,
  area: Area,
): Promise<number> {
  let placed = 0;
  for (let batch = count; batch > 0; batch = Math.min(batch, count - placed)) {
    try {
      await battle.command({ type: "spawn", team, group: { type, count: batch, area } });
      placed += batch;
    } catch (error) {
      if (!isWantOfRoom(error)) throw error;
      batch >>= 1;
    }
  }
  return placed;
}

/** Adds tanks to the battle wherever the pointer is held. */
export function brush(viewer: Viewer): void {
  const { canvas, tool, renderer } = viewer;
  const wanted = { team: "", type: "default", count: 50 };
  const names = (list: "teams" | "types") => viewer.session?.battle.scene[list].map(({ name }) => name) ?? [];
  const form = new Form();
  const toggle = button("Brush", () => viewer.toggleTool("brush"), "Then press on the map");
  const remark = Object.assign(note(), { role: "status" });
  form.add(row(toggle, remark), undefined, () => {
    toggle.ariaPressed = String(tool.value === "brush");
    if (!names("teams").includes(wanted.team)) wanted.team = names("teams")[0] ?? "";
    if (!names("types").includes(wanted.type)) wanted.type = "default";
  });
  form.choice("Team", () => names("teams"), property(wanted, "team"));
  form.choice("Type", () => names("types"), { ...property(wanted, "type"), shown: () => names("types").length > 1 });
  form.number("Per dab", { ...property(wanted, "count"), min: 1, max: 10_000, isWhole: true });
  sidePanel(["command"], "Add tanks", form.element);
  const outline = element("div", { className: "ring brush", hidden: true });
  required("#stage").append(outline);
  viewer.opened.listen(() => form.refresh());
  tool.listen(() => form.refresh());
  form.refresh();

  const halfSide = () =>
    (Math.sqrt(wanted.count * CELLS_A_TANK) * (viewer.session?.battle.scene.ground.cellSize ?? 0)) / 2;
  /** One at a time, or dabs would heap up on one tick of a slow battle. */
  let isDabbing = false;

  async function dab(battle: LiveBattle, [x, y]: Point): Promise<void> {
    const reach = halfSide() * renderer.camera.zoom;
    const [left, top] = viewer.pointOnMap([x - reach, y - reach]);
    const [right, bottom] = viewer.pointOnMap([x + reach, y + reach]);
    const count = Math.round((wanted.count * (right - left) * (bottom - top)) / (2 * halfSide()) ** 2);
    const placed = await spawnWhatFits(battle, wanted.team, wanted.type, count, [
      left,
      top,
      right - left,
      bottom - top,
    ]);
    remark.textContent = placed < count ? `There was room for ${placed || "none"}.` : "";
    // Tanks come with a tick, so a paused battle takes one.
    if (placed > 0 && battle.status.paused) await battle.step();
  }
  const dabAt = (at: Point) => {
    isDabbing = true;
    viewer.attempt(viewer.intervene((battle) => dab(battle, at)).finally(() => (isDabbing = false)));
  };

  /** A press dabs when it ends, unless it has been moved or held. Until then it may turn out to be a pinch. */
  let held: { at: Point; since: number; hasDabbed: boolean } | null = null;
  let hovering: Point | null = null;
  const dabAgain = atMostEvery(DAB_MILLISECONDS, (press: NonNullable<typeof held>) => {
    press.hasDabbed = true;
    dabAt(press.at);
  });
  viewer.gestures.brush = (at) => {
    const press = { at, since: performance.now(), hasDabbed: false };
    held = press;
    const cancel = () => {
      held = null;
    };
    return {
      move: (to) => Object.assign(press, { at: to, since: -Infinity }),
      end() {
        cancel();
        if (!press.hasDabbed) dabAt(press.at);
      },
      cancel,
    };
  };
  for (const type of ["pointerdown", "pointermove", "pointerleave"] as const) {
    canvas.addEventListener(type, ({ offsetX, offsetY }) => {
      hovering = type === "pointerleave" ? null : [offsetX, offsetY];
    });
  }
  viewer.drawn.listen(() => {
    outline.hidden = tool.value !== "brush" || !hovering;
    if (hovering && !outline.hidden) placeRing(outline, hovering, halfSide() * renderer.camera.zoom);
    if (held && !isDabbing && performance.now() - held.since > 2 * DAB_MILLISECONDS) dabAgain(held);
  });
}
