import type { Command, TankInspection } from "enfilade/browser";
import { firstManualTank } from "../roster.js";
import type { Session, Viewer } from "../viewer.js";
import type { Intent, Trigger } from "./intent.js";
import { keysAndMouse } from "./keys-and-mouse.js";
import { touch } from "./touch.js";

/** CSS pixels a unit. Taking over a tank from farther out comes in to this. */
const DRIVING_ZOOM = 8;

/** The fields of an `order` command that give a tank its present work. A patrol resumes at its next waypoint. */
function workOf({ behavior, policy, stops, leg }: TankInspection) {
  if (behavior === "patrol") return { behavior, waypoints: [...stops.slice(leg), ...stops.slice(0, leg)] };
  return { behavior, policy, goal: stops[leg] };
}

/** Turns what the player wants into commands, which are the only way that input reaches a battle. */
class Driver {
  readonly #viewer: Viewer;
  readonly #session: Session;
  readonly #tank: number;
  readonly #work: ReturnType<typeof workOf>;
  readonly #weapons: Partial<Record<Trigger, string>> = {};
  readonly #listening = new AbortController();
  readonly #intents: Intent[];
  /** The last of each type of command that holds until changed. */
  readonly #standing = new Map<string, string>();
  #firedAt = -1;

  constructor(viewer: Viewer, session: Session, inspection: TankInspection) {
    const { id: tank, weapons: carried } = inspection;
    this.#work = workOf(inspection);
    this.#viewer = viewer;
    this.#session = session;
    this.#tank = tank;
    this.#intents = [keysAndMouse, touch].map((follow) => follow(viewer.canvas, this.#listening.signal));
    const ofKind = (wanted: Trigger) =>
      carried.find((name) =>
        session.battle.scene.weapons.some((weapon) => weapon.name === name && weapon.kind === wanted),
      );
    // The main trigger is the only one that a finger has, so it always fires something.
    this.#weapons = { shell: ofKind("shell") ?? carried[0], seeker: ofKind("seeker"), salvo: ofKind("salvo") };
    viewer.command({ type: "order", tanks: [tank], behavior: "manual" });
  }

  update(tick: number): void {
    const tank = this.#tank;
    const { throttle = 0, turn = 0 } = this.#intents.find((intent) => intent.throttle || intent.turn) ?? {};
    this.#hold({ type: "drive", tank, throttle, turn });
    const aim = this.#intents.findLast((intent) => intent.aim)?.aim;
    if (aim) this.#hold({ type: "aim", tank, at: this.#viewer.pointOnMap(aim) });

    if (tick === this.#firedAt) return;
    for (const { held, pulled } of this.#intents) {
      for (const trigger of new Set([...held, ...pulled])) {
        const weapon = this.#weapons[trigger];
        if (weapon) this.#viewer.command({ type: "fire", tank, weapon });
        this.#firedAt = tick;
      }
      pulled.clear();
    }
  }

  /** Sends the tank back to the work that it had. */
  letGo(): void {
    this.#listening.abort();
    if (this.#session.battle.status.outcome) return;
    this.#hold({ type: "drive", tank: this.#tank, throttle: 0, turn: 0 });
    this.#viewer.command({ type: "order", tanks: [this.#tank], ...this.#work });
  }

  #hold(command: Command): void {
    const text = JSON.stringify(command);
    if (this.#standing.get(command.type) !== text) this.#viewer.command(command);
    this.#standing.set(command.type, text);
  }
}

/** Drives the selected tank while the tool is `drive`. A scenario with a `manual` tank starts that way. */
export function driving(viewer: Viewer): void {
  const { tool, selected, following, renderer } = viewer;
  let driver: Driver | null = null;

  tool.listen((name) => {
    driver?.letGo();
    driver = null;
    const { session } = viewer;
    const unit = selected.value;
    if (name !== "drive" || !session || !unit) return;
    viewer.control(async (battle) => {
      const tank = await battle.inspectTank(unit.id);
      if (tank && !driver && tool.value === "drive" && selected.value === unit)
        driver = new Driver(viewer, session, tank);
    });
    following.value = true;
    renderer.camera.zoom = Math.max(renderer.camera.zoom, DRIVING_ZOOM);
  });

  // After the first draw, which frames the map. A link to a tick is for looking at, and gets no commands.
  let player: number | null = null;
  viewer.opened.listen(({ scenario, choice }) => {
    player = scenario && choice.until === undefined ? firstManualTank(scenario) : null;
  });
  viewer.drawn.listen(({ picture }) => {
    if (player !== null) {
      selected.value = { kind: "tank", id: player };
      tool.value = "drive";
      player = null;
    }
    if (viewer.session?.battle.status.paused === false) driver?.update(picture.frame.tick);
  });
}
