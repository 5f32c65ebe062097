import type { BattleStatus, Command, LiveBattle, LivePicture, Point, Renderer, UnitRef } from "enfilade/browser";
import type { Gesture } from "./gesture.js";
import { asPlayed } from "./played.js";
import { type Session, startSession } from "./session.js";
import { Signal, Watched } from "./signal.js";
import type { Choice, PolicyChoice } from "./work/choice.js";
import type { Draft } from "./work/draft.js";

/** The far edges of the map belong to the wall outside it, so points stay this far in. */
const EDGE = 0.01;
const MOST_PLAYED = 5;
/** A running battle's figures change this often, and less often the more its ticks need the processor. */
const STATUS_MILLISECONDS = { least: 125, most: 500, ticks: 40 };
/** After a longer stall the camera takes up its move where it was. */
const LONGEST_FRAME_SECONDS = 0.25;

/** What the user has come to do. Each has a tab, and its panels. */
export type Mode = "watch" | "build" | "command" | "script" | "train" | "stress";
/** What the left button and a finger do on the battlefield. */
export type Tool = "look" | "build" | "select" | "send" | "patrol" | "brush" | "drive" | "strike" | "ask";

const RESTING_TOOLS: Partial<Record<Mode, Tool>> = { build: "build", command: "select" };

/** What the panels share. They listen to it and call it, and know nothing of each other. */
export class Viewer {
  readonly canvas: HTMLCanvasElement;
  readonly renderer: Renderer;
  /** The battle on show. */
  session: Session | null = null;
  /** The address's `until`, while the battle runs flat out to it. */
  hurryingTo: number | undefined;
  /** While a video is made, its time replaces the clock's: the blend, and the seconds that the camera has yet to move for. */
  film: { blend: number; seconds: number; needsDraw: boolean } | null = null;
  /** Seconds since the last animation frame, or of the film. */
  elapsed = 0;
  /** The policies that a battle starts with, besides its own. */
  standingPolicies: (choice: Choice) => Promise<Record<string, PolicyChoice>> = async () => ({});
  /** What a press begins with each tool. Null leaves the press to the camera. */
  readonly gestures: Partial<Record<Tool, (at: Point, event: PointerEvent) => Gesture | null>> = {};

  readonly mode = new Watched<Mode>("watch");
  /** The battle that is being loaded. */
  readonly loading = new Watched<Choice | null>(null);
  /** The text of the user's battle; null for a snapshot or recording. */
  readonly draft = new Watched<Draft | null>(null);
  /** The ways back to the last few battles that the user had a hand in and then left, the latest first. */
  readonly played = new Watched<Choice[]>([]);
  readonly tool = new Watched<Tool>("look");
  readonly selected = new Watched<UnitRef | null>(null);
  /** The tank that the inspector asks whether the selected one can see. */
  readonly enemy = new Watched<number | null>(null);
  readonly following = new Watched(false);
  readonly followsAction = new Watched(false);
  readonly showsLosses = new Watched(false);
  /** Seconds of battle a second. It carries over from battle to battle. */
  readonly speed = new Watched(1);

  readonly progressed = new Signal<{ share: number; what: string }>();
  readonly opened = new Signal<Session>();
  /** The draft's text has changed, or the draft is another. */
  readonly edited = new Signal();
  /** A link has been made, to be copied and shown. */
  readonly linked = new Signal<{ fragment: string; to: string }>();
  /** The future has been forgotten: by the Fork button, after which the battle plays on, or by a command in the past. */
  readonly forked = new Signal<{ playsOn: boolean }>();
  readonly statusChanged = new Signal<BattleStatus>();
  /** On every animation frame: before the draw, to move the camera, and after it. */
  readonly drawing = new Signal<LivePicture>();
  readonly drawn = new Signal<{ picture: LivePicture; changed: boolean; milliseconds: number }>();
  readonly failed = new Signal<unknown>();
  /** What last failed is no longer so. */
  readonly mended = new Signal();

  #animatedAt = 0;
  #hasNewFigures = false;
  #told = { session: null as Session | null, state: "", at: 0 };
  #opening: AbortController | null = null;
  /** The user's battle and view, while a guest is on show. */
  #setAside: { session: Session; view: [Point, number] } | null = null;

  constructor(canvas: HTMLCanvasElement, renderer: Renderer) {
    this.canvas = canvas;
    this.renderer = renderer;
    this.tool.listen((tool) => {
      canvas.dataset.tool = tool;
    });
    this.mode.listen(() => this.putDownTool());
    this.speed.listen((speed) => this.control((battle) => battle.setSpeed(speed)));
    const followed = new WeakSet<Draft>();
    this.draft.listen((draft) => {
      if (draft && !followed.has(draft)) draft.text.listen(() => draft === this.draft.value && this.edited.emit());
      if (draft) followed.add(draft);
      this.edited.emit();
    });
    requestAnimationFrame(() => this.#animate());
  }

  /** The user's battle, even while a guest is on show. */
  get ownSession(): Session | null {
    return this.#setAside?.session ?? (this.session?.choice.isGuest ? null : this.session);
  }

  /** Whether the panels change in this animation frame anyway, or the battle waits. Changes that share one cost less. */
  get isTimeForPanels(): boolean {
    return this.#hasNewFigures || this.session?.battle.status.paused !== false;
  }

  get restingTool(): Tool {
    return RESTING_TOOLS[this.mode.value] ?? "look";
  }

  putDownTool(): void {
    this.tool.value = this.restingTool;
  }

  /** Whatever moves the camera by itself lets go. */
  freeCamera(): void {
    this.following.value = this.followsAction.value = false;
  }

  toggleTool(tool: Tool): void {
    this.tool.value = this.tool.value === tool ? this.restingTool : tool;
  }

  /** Starts another battle. The one on show waits, and carries on if the new one is refused. */
  async open(choice: Choice): Promise<void> {
    this.#opening?.abort();
    const opening = new AbortController();
    this.#opening = opening;
    this.loading.value = choice;
    if (!choice.isGuest) this.mended.emit();
    const waiting = this.session?.battle.status.paused === false ? this.session.battle : null;
    // It may be dead, which is a good reason to open another.
    waiting?.pause().catch(() => {});
    try {
      const session = await this.#start(choice, opening.signal);
      this.#opening = null;
      this.loading.value = null;
      this.#replace(session);
    } catch (error) {
      if (opening.signal.aborted) return;
      this.loading.value = null;
      waiting?.resume().catch(() => {});
      throw error;
    }
  }

  /** Opens the user's battle again from its start, with some changes. */
  async reopen(changes: Partial<Choice> = {}): Promise<void> {
    // A change that is still loading, such as a seed that was typed just before, is not undone.
    const coming = this.loading.value?.isGuest ? null : this.loading.value;
    const { choice, policies } = coming ? { choice: coming, policies: coming.policies } : (this.ownSession ?? {});
    const afresh = { until: undefined, script: undefined, link: undefined, paused: this.mode.value === "build" };
    const wanted = { ...choice, ...afresh, policies, ...changes };
    if (wanted.source) await this.open({ ...wanted, source: wanted.source });
  }

  /** Ends the guest, and shows the user's battle as it was left. */
  comeBack(): void {
    if (this.loading.value?.isGuest) {
      this.#opening?.abort();
      this.loading.value = null;
    }
    if (!this.#setAside) return;
    const { session, view } = this.#setAside;
    this.#setAside = null;
    this.#replace(session);
    this.renderer.draw(session.battle.read());
    this.renderer.camera.lookAt(...view);
  }

  /** Does something to the battle on show, if there is one. */
  control(action: (battle: LiveBattle) => Promise<unknown>): void {
    if (this.session) this.attempt(action(this.session.battle));
  }

  /** For anything that may change what comes next. In the past, the future that it replaces stays within reach. */
  async intervene(action: (battle: LiveBattle) => Promise<void>, { playsOn = false } = {}): Promise<void> {
    const { session } = this;
    if (!session) return;
    const { tick, timeline } = session.battle.status;
    if (tick < timeline.lastTick) this.#remember(session);
    await action(session.battle);
    const hasForked = tick < timeline.lastTick && session.battle.status.timeline.lastTick < timeline.lastTick;
    if (hasForked && session === this.session) this.forked.emit({ playsOn });
  }

  command(command: Command): void {
    this.attempt(this.intervene((battle) => battle.command(command)));
  }

  async setPolicy(name: string, policy: PolicyChoice): Promise<void> {
    const { session } = this;
    const { source, ...options } = policy;
    await this.intervene(async (battle) => {
      const carriesOn = battle.status.fault !== null;
      await battle.setPolicy(name, source, options);
      if (carriesOn) await battle.resume();
    });
    if (session) session.policies = { ...session.policies, [name]: policy };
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

  async #start(choice: Choice, signal: AbortSignal): Promise<Session> {
    const policies = { ...(await this.standingPolicies(choice)), ...choice.policies };
    return startSession(choice, policies, {
      signal,
      speed: this.speed.value,
      onStatus: (status) => status === this.session?.battle.status && this.#show(status),
      onProgress: (share, what) => signal.aborted || this.progressed.emit({ share, what }),
      onRefusedPolicy: (error) => this.failed.emit(error),
      onDeath: (error) => {
        this.putDownTool();
        this.failed.emit(error);
      },
    });
  }

  async #remember(session: Session): Promise<void> {
    const choice = await asPlayed(session).catch(() => null);
    if (!choice) return;
    const isOther = ({ source, until }: Choice) => source !== choice.source || until !== choice.until;
    this.played.value = [choice, ...this.played.value.filter(isOther)].slice(0, MOST_PLAYED);
  }

  #close(session: Session): void {
    this.#remember(session).finally(() => session.battle.dispose());
  }

  #replace(session: Session): void {
    const { choice, battle } = session;
    this.putDownTool();
    this.selected.value = null;
    this.following.value = false;
    const { x, y, zoom } = this.renderer.camera;
    const before = this.session;
    if (before && choice.isGuest && !before.choice.isGuest) this.#setAside = { session: before, view: [[x, y], zoom] };
    else if (before) this.#close(before);
    this.session = session;
    this.hurryingTo = choice.until;
    if (!choice.isGuest) {
      if (this.#setAside) this.#close(this.#setAside.session);
      this.#setAside = null;
      choice.draft?.noteRun(choice.text ?? "");
      this.draft.value = choice.draft ?? null;
    }
    this.opened.emit(session);
    this.#show(battle.status);
  }

  #show(status: BattleStatus): void {
    if (status.paused) this.hurryingTo = undefined;
    if (status.paused && status.speed !== this.speed.value) this.control((battle) => battle.setSpeed(this.speed.value));
    // Text that changes sixty times a second cannot be read, and laying it out takes time from the battle.
    const { paused, speed, outcome, fault, timeline } = status;
    const state = [speed, outcome?.tick, fault?.message, timeline.seeking, timeline.isApproximate, paused].join();
    const isNews =
      paused || timeline.seeking !== null || this.session !== this.#told.session || state !== this.#told.state;
    const { least, most, ticks } = STATUS_MILLISECONDS;
    const wait = Math.min(Math.max(ticks * status.tickMilliseconds, least), most);
    if (!isNews && performance.now() - this.#told.at < wait) return;
    this.#hasNewFigures = true;
    this.#told = { session: this.session, state, at: performance.now() };
    this.statusChanged.emit(status);
  }

  #animate(): void {
    requestAnimationFrame(() => this.#animate());
    if (!this.session) return;
    const started = performance.now();
    const picture = this.session.battle.read();
    const { film } = this;
    this.elapsed = film?.seconds ?? Math.min((started - this.#animatedAt) / 1000, LONGEST_FRAME_SECONDS);
    this.#animatedAt = started;
    if (film) {
      Object.assign(picture, { blend: film.blend }, film.needsDraw && { frame: { ...picture.frame } });
      Object.assign(film, { seconds: 0, needsDraw: false });
    }
    try {
      this.drawing.emit(picture);
      const changed = this.renderer.draw(picture);
      this.drawn.emit({ picture, changed, milliseconds: performance.now() - started });
      this.#hasNewFigures = false;
    } catch (error) {
      // It would fail again on every frame.
      this.session.battle.dispose();
      this.session = null;
      this.failed.emit(error);
    }
  }
}
