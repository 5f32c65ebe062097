import type { Camera, Scene, TankInspection } from "enfilade/browser";
import { leaveFocus } from "../dom.js";
import { firstManualTank } from "../roster.js";
import type { Session } from "../session.js";
import type { Viewer } from "../viewer.js";
import type { Choice } from "../work/choice.js";
import { Driver, handingBack, type Work } from "./driver.js";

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

/** The tank that the user starts in. A link to a tick is for looking at, and gets no commands. */
function playerIn({ source, until }: Choice): number | null {
  return source instanceof File || until !== undefined ? null : firstManualTank(source);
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
    slowToTheClock();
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

  /** A tank that was being driven at the tick of a fork would keep its throttle and lock, with nobody at the controls. */
  async function takeCareOfAbandoned(session: Session, playsOn: boolean): Promise<void> {
    const { battle } = session;
    const former = formerWork.get(session);
    // A link or a recording brings drives of its own. With too many commands to list, those given here must do.
    const given = (await battle.commands().catch(() => [])).flatMap(([, commands]) => commands);
    const driven = given.flatMap((command) => (command.type === "drive" ? [command.tank] : []));
    for (const id of new Set([...(former?.keys() ?? []), ...driven])) {
      const tank = await battle.inspectTank(id);
      if (session !== viewer.session || tank?.behavior !== "manual" || tank.health <= 0) continue;
      if (tool.value === "drive" && selected.value?.id === id) continue;
      if (playsOn && former?.has(id) && tool.value !== "drive") drive(id);
      else for (const command of handingBack(id, former?.get(id) ?? workOf(tank))) viewer.command(command);
    }
  }
  viewer.forked.listen(({ playsOn }) => viewer.session && viewer.attempt(takeCareOfAbandoned(viewer.session, playsOn)));

  // Nobody can drive faster than the clock, and flat out the battle would be lost before its first frame.
  const slowToTheClock = () => {
    viewer.speed.value = Math.min(viewer.speed.value, 1);
  };
  viewer.loading.listen((choice) => {
    if (choice && playerIn(choice) !== null) slowToTheClock();
  });
  let wasPaused = false;
  viewer.statusChanged.listen(({ paused }) => {
    if (wasPaused && !paused) driver?.forgetPulls();
    wasPaused = paused;
  });

  // Once it runs, and after a draw, which frames the map.
  let player: number | null = null;
  viewer.opened.listen((session) => {
    player = formerWork.has(session) ? null : playerIn(session.choice);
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
