import {
  type BattleStatus,
  type Command,
  type LiveBattle,
  type LivePicture,
  type Point,
  type Renderer,
  type Scenario,
  startBattle,
  teamColors,
  type UnitRef,
} from "enfilade/browser";
import { type Choice, chosenScenario } from "./choice.js";
import { Signal, Watched } from "./signal.js";

/** The far edges of the map belong to the wall outside it, so points stay this far in. */
const EDGE = 0.01;

/** The battle on show. */
export interface Session {
  choice: Choice;
  /** Null for a snapshot or recording. */
  scenario: Scenario | null;
  battle: LiveBattle;
  /** A CSS colour for each team. */
  colors: string[];
}

/** What the left button and a finger do on the battlefield. */
type Tool = "look" | "brush" | "drive" | "strike" | "ask";

/** What the panels share. They listen to it and call it, and know nothing of each other. */
export class Viewer {
  readonly canvas: HTMLCanvasElement;
  readonly renderer: Renderer;
  session: Session | null = null;
  /** The address's `until`, while the battle runs flat out to it. */
  hurryingTo: number | undefined;
  /** Treats every frame as new, for timing the drawing of a paused battle. */
  redrawsAlways = false;

  /** The battle that is being loaded. */
  readonly loading = new Watched<Choice | null>(null);
  readonly tool = new Watched<Tool>("look");
  readonly selected = new Watched<UnitRef | null>(null);
  /** The tank that the inspector asks whether the selected one can see. */
  readonly enemy = new Watched<number | null>(null);
  readonly following = new Watched(false);
  /** Seconds of battle a second. It carries over from battle to battle. */
  readonly speed = new Watched(1);

  readonly progressed = new Signal<{ share: number; what: string }>();
  readonly opened = new Signal<Session>();
  readonly statusChanged = new Signal<BattleStatus>();
  /** On every animation frame: before the draw, to move the camera, and after it. */
  readonly drawing = new Signal<LivePicture>();
  readonly drawn = new Signal<{ picture: LivePicture; changed: boolean; milliseconds: number }>();
  readonly failed = new Signal<unknown>();

  #opening: AbortController | null = null;

  constructor(canvas: HTMLCanvasElement, renderer: Renderer) {
    this.canvas = canvas;
    this.renderer = renderer;
    this.tool.listen((tool) => {
      canvas.dataset.tool = tool;
      renderer.controls.primaryPans = tool !== "brush" && tool !== "drive";
    });
    this.speed.listen((speed) => this.control((battle) => battle.setSpeed(speed)));
    requestAnimationFrame(() => this.#animate());
  }

  /** Starts another battle. The one on show waits, and carries on if the new one is refused. */
  async open(choice: Choice): Promise<void> {
    this.#opening?.abort();
    const opening = new AbortController();
    this.#opening = opening;
    this.loading.value = choice;
    const waiting = this.session?.battle.status.paused === false ? this.session.battle : null;
    // It may be dead, which is a good reason to open another.
    waiting?.pause().catch(() => {});
    try {
      const source = choice.saved ?? (await chosenScenario(choice));
      const scenario = source instanceof File ? null : source;
      const battle = await startBattle(source, {
        script: choice.script,
        profile: true,
        threads: choice.threads,
        until: choice.until,
        speed: choice.until === undefined ? this.speed.value : Infinity,
        signal: opening.signal,
        onStatus: (status) => status === this.session?.battle.status && this.#show(status),
        onProgress: (share, what) => opening.signal.aborted || this.progressed.emit({ share, what }),
        onError: (error) => {
          this.tool.value = "look";
          this.failed.emit(error);
        },
      });
      this.#opening = null;
      this.#replace({ choice, scenario, battle, colors: teamColors(battle.scene.teams) });
    } catch (error) {
      if (opening.signal.aborted) return;
      waiting?.resume().catch(() => {});
      throw error;
    } finally {
      if (!opening.signal.aborted) this.loading.value = null;
    }
  }

  /** Opens the same battle again, with some changes. */
  reopen(changes: Partial<Choice> = {}): void {
    const afresh = { until: undefined, script: undefined };
    if (this.session) this.attempt(this.open({ ...this.session.choice, ...afresh, ...changes }));
  }

  /** Does something to the battle on show, if there is one. */
  control(action: (battle: LiveBattle) => Promise<void>): void {
    if (this.session) this.attempt(action(this.session.battle));
  }

  command(command: Command): void {
    this.control((battle) => battle.command(command));
  }

  /** The world point under a screen point, or the nearest one on the map, since commands take no others. */
  pointOnMap(screen: Point): Point {
    const [x, y] = this.renderer.toWorld(screen);
    const [width, height] = this.renderer.camera.world;
    const within = (value: number, size: number) => Math.min(Math.max(value, 0), size - EDGE);
    return [within(x, width), within(y, height)];
  }

  /** Shows the user why work failed, unless it was only cut short by a new battle. */
  attempt(work: Promise<unknown>): void {
    work.catch((error) => error?.name === "AbortError" || this.failed.emit(error));
  }

  #replace(session: Session): void {
    this.tool.value = "look";
    this.selected.value = null;
    this.following.value = false;
    this.session?.battle.dispose();
    this.session = session;
    this.hurryingTo = session.choice.until;
    this.opened.emit(session);
    this.#show(session.battle.status);
  }

  #show(status: BattleStatus): void {
    if (this.hurryingTo !== undefined && status.paused) {
      this.hurryingTo = undefined;
      this.control((battle) => battle.setSpeed(this.speed.value));
    }
    this.statusChanged.emit(status);
  }

  #animate(): void {
    requestAnimationFrame(() => this.#animate());
    if (!this.session) return;
    const started = performance.now();
    const picture = this.session.battle.read();
    if (this.redrawsAlways) picture.frame = { ...picture.frame };
    try {
      this.drawing.emit(picture);
      const changed = this.renderer.draw(picture);
      this.drawn.emit({ picture, changed, milliseconds: performance.now() - started });
    } catch (error) {
      // It would fail again on every frame.
      this.session.battle.dispose();
      this.session = null;
      this.failed.emit(error);
    }
  }
}
