import type { Camera, Scene, TankInspection } from "enfilade/browser";
import { leaveFocus } from "../dom.js";
import { firstManualTank } from "../roster.js";
import type { Session } from "../session.js";
import type { Viewer } from "../viewer.js";
import { Driver, type Work } from "./driver.js";

/** CSS pixels a unit. Taking over a tank from farther out comes in to this. */
const DRIVING_ZOOM = 8;
/** The view reaches this many times as far as any tank shoots. */
const VIEW_MARGIN = 1.1;

/** A patrol resumes at its next waypoint. */
function workOf({ behavior, policy, stops, leg, fireOnTheMove }: TankInspection): Work {
  const places =
    behavior === "patrol" ? { waypoints: [...stops.slice(leg), ...stops.slice(0, leg)] } : { goal: stops[leg] };
  return { behavior, policy, fireOnTheMove, ...places };
}

function zoomForDriving({ zoom, viewport }: Camera, { types }: Scene): number {
  const reach = types.reduce((longest, { attackRange }) => Math.max(longest, attackRange), 1);
  return Math.min(Math.max(zoom, DRIVING_ZOOM), Math.min(...viewport) / 2 / (VIEW_MARGIN * reach));
}

/** Drives the selected tank while the tool is `drive`. A scenario with a `manual` tank starts that way. */
export function driving(viewer: Viewer): void {
  const { tool, selected, following, renderer } = viewer;
  let driver: Driver | null = null;
  /** The size of view that the driver's zoom was chosen for. It changes as panels fold away, or a phone is turned. */
  let zoomedFor = "";
  /** What tanks did before they were taken over. After a rewind they may be `manual`, and no longer know. */
  const formerWork = new WeakMap<Session, Map<number, Work>>();

  async function takeOver(session: Session, id: number): Promise<void> {
    const tank = await session.battle.inspectTank(id);
    if (!tank || driver || tool.value !== "drive" || selected.value?.id !== id || session !== viewer.session) return;
    const former = formerWork.get(session) ?? new Map<number, Work>();
    const work = (tank.behavior === "manual" && former.get(id)) || workOf(tank);
    formerWork.set(session, former.set(id, work));
    driver = new Driver(viewer, session, tank, work);
    leaveFocus();
    following.value = true;
    zoomedFor = "";
  }

  const drive = (id: number) => {
    selected.value = { kind: "tank", id };
    tool.value = "drive";
  };

  tool.listen((name) => {
    driver?.letGo();
    driver = null;
    if (name === "drive" && viewer.session && selected.value)
      viewer.attempt(takeOver(viewer.session, selected.value.id));
  });

  // A fork from a time when the player was driving would leave that tank with nobody at its controls.
  viewer.forked.listen(() =>
    viewer.control(async (battle) => {
      for (const id of (viewer.session && formerWork.get(viewer.session)?.keys()) ?? []) {
        const tank = await battle.inspectTank(id);
        if (tank?.behavior === "manual" && tank.health > 0) return drive(id);
      }
    }),
  );

  // Once it runs, and after a draw, which frames the map. A link to a tick is for looking at, and gets no commands.
  let player: number | null = null;
  viewer.opened.listen((session) => {
    const { scenario, choice } = session;
    player = scenario && choice.until === undefined && !formerWork.has(session) ? firstManualTank(scenario) : null;
  });
  viewer.drawn.listen(({ picture }) => {
    const { camera } = renderer;
    if (driver && following.value && zoomedFor !== String(camera.viewport)) {
      zoomedFor = String(camera.viewport);
      camera.zoom = zoomForDriving(camera, picture.scene);
    }
    if (viewer.session?.battle.status.paused !== false) return;
    if (player !== null) drive(player);
    player = null;
    driver?.update(picture);
  });
}
