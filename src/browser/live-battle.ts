import { type Remote, wrap } from "comlink";
import type { Command } from "../engine/api.js";
import type { Frame, Scene } from "../engine/frame-types.js";
import type { MissileInspection, TankInspection } from "../engine/inspect.js";
import { InputError, locateError } from "../input/index.js";
import type { TimedCommands } from "../recording/link.js";
import type { Picture } from "../render/picture.js";
import { type Call, hungPolicyMessage, relayedHeartbeat, startWatchdog } from "../user-code/watchdog.js";
import { carryErrors } from "./errors.js";
import { EventBacklog, NO_EVENTS, type RecentEvents } from "./event-backlog.js";
import type { BattleSource, BattleStatus, PolicyOptions, Report, StartOptions, Update } from "./messages.js";
import { retire } from "./retire.js";
import type { Runner } from "./runner.js";
import type { SavedKind } from "./saving.js";
import type { Strengths } from "./strengths.js";
import type { WorkerSide } from "./worker.js";
import BattleWorker from "./worker.js?worker&inline";

export interface LiveBattleOptions extends StartOptions {
  /** Called whenever `status` changes, also while nothing reads frames. */
  onStatus?: (status: BattleStatus) => void;
  /** Called as each step of loading begins, with the share of the steps that are done. */
  onProgress?: (share: number, what: string) => void;
  /** Called once if the battle dies, as when memory runs out. By default the error is reported as uncaught. */
  onError?: (error: Error) => void;
  /** Aborting disposes the battle, also while it is loading. */
  signal?: AbortSignal;
}

export interface LivePicture extends Picture {
  events: RecentEvents;
  blend: number;
}

/** The longest that a policy may take over one call. */
const POLICY_SECONDS = 5;

function checkSpeed(speed: number): void {
  if (!(speed > 0)) throw new RangeError(`speed must be above 0, not ${speed}.`);
}

function checkTicks(name: string, ticks: number): void {
  if (!Number.isInteger(ticks) || ticks < 0)
    throw new RangeError(`${name} must be a whole number from 0, not ${ticks}.`);
}

/** A battle that runs in workers. Its methods settle once the worker has obeyed and `status` shows it. */
export class LiveBattle {
  // The worker has sent these three and the first frame by the time that `start` hands the battle out.
  /** Another object after a jump in time, as the ground may then be another. */
  scene!: Scene;
  threads!: number;
  status!: BattleStatus;
  #frame!: Frame;
  readonly #worker: Worker = new BattleWorker({ name: "enfilade" });
  readonly #runner: Remote<Runner> = wrap<WorkerSide>(this.#worker).runner;
  readonly #options: LiveBattleOptions;
  readonly #events = new EventBacklog();
  /** Calls that await an answer, which a worker that has gone will never give. */
  readonly #waiting = new Set<(error: unknown) => void>();
  readonly #heartbeat = relayedHeartbeat();
  #endWatch: (() => void) | undefined;
  #ended: Error | null = null;
  #isOpen = false;
  /** The serial number of the latest frame, until it has been read. */
  #unread: number | null = null;
  #arrivedAt = 0;

  private constructor(options: LiveBattleOptions) {
    this.#options = options;
    this.#worker.addEventListener("message", ({ data }: MessageEvent<Report>) => {
      if ("update" in data) this.#receive(data.update);
      else if ("progress" in data) options.onProgress?.(...data.progress);
      else if ("failure" in data) this.#fail(data.failure);
      else if ("policyCall" in data) this.#notePolicyCall(data.policyCall);
    });
    this.#worker.addEventListener("error", (event) => {
      event.preventDefault();
      this.#fail(event.message || "its worker could not start");
    });
    options.signal?.addEventListener("abort", () => this.dispose(), { once: true });
  }

  static async start(source: BattleSource, options: LiveBattleOptions): Promise<LiveBattle> {
    const { onStatus, onProgress, onError, signal, ...start } = options;
    checkSpeed(start.speed ?? 1);
    checkTicks("until", start.until ?? 0);
    checkTicks("historyBytes", start.historyBytes ?? 0);
    signal?.throwIfAborted();
    // While WebDriver drives Firefox, a worker that starts another sometimes never returns from doing so.
    if (navigator.webdriver && navigator.userAgent.includes("Firefox")) start.threads ??= 1;
    carryErrors();
    const battle = new LiveBattle(options);
    try {
      battle.threads = await battle.#call((runner) => runner.open(source, start));
      battle.#isOpen = true;
      return battle;
    } catch (error) {
      battle.dispose();
      // A refused option has no line in the scenario's file.
      const isOfOption = error instanceof InputError && error.problems.every(({ path }) => `${path[0]}` in start);
      throw isOfOption ? error : locateError(error, source);
    }
  }

  /**
   * The latest frame, and the events since the last read. Call it once for each draw: the worker packs another frame
   * only when this one has been read, so a slow or hidden page costs it nothing.
   */
  read(): LivePicture {
    const events = this.#unread === null ? NO_EVENTS : this.#events.take();
    if (this.#unread !== null && !this.#ended) {
      this.#runner.acknowledge(this.#unread).catch((error: Error) => this.#fail(error.message));
    }
    this.#unread = null;
    const { paused, speed, tickMilliseconds } = this.status;
    const tickLasts = Math.max(1000 / (this.scene.tickRate * speed), tickMilliseconds, 1);
    const blend = paused ? 1 : Math.min(1, (performance.now() - this.#arrivedAt) / tickLasts);
    return { scene: this.scene, frame: this.#frame, events, blend };
  }

  /** Queues a command for the next tick. A bad one rejects with an `InputError`, and the battle goes on. */
  command(command: Command): Promise<void> {
    return this.#call((runner) => runner.command(command));
  }

  /**
   * Runs that source in the worker, as the named policy from this tick on. One that throws pauses the battle, with
   * `status.fault`; one that hangs stops it.
   */
  setPolicy(name: string, source: string, options: PolicyOptions = {}): Promise<void> {
    return this.#call((runner) => runner.setPolicy(name, source, options));
  }

  pause(): Promise<void> {
    return this.#call((runner) => runner.pause());
  }

  resume(): Promise<void> {
    return this.#call((runner) => runner.resume());
  }

  /** Pauses, and runs exactly that many ticks. */
  async step(ticks = 1): Promise<void> {
    checkTicks("ticks", ticks);
    await this.#call((runner) => runner.step(ticks));
  }

  /** Seconds of battle a second, or `Infinity` for flat out. */
  async setSpeed(speed: number): Promise<void> {
    checkSpeed(speed);
    await this.#call((runner) => runner.setSpeed(speed));
  }

  /** Pauses at that tick, or at the nearest on the timeline. A newer seek takes over, and both then settle together. */
  async seek(tick: number): Promise<void> {
    checkTicks("tick", tick);
    await this.#call((runner) => runner.seek(tick));
  }

  /** Forgets what came after the present tick, later commands included. A command given in the past does so too. */
  fork(): Promise<void> {
    return this.#call((runner) => runner.fork());
  }

  /** Each team's living tanks over the whole timeline. */
  strengths(): Promise<Strengths> {
    return this.#call((runner) => runner.strengths());
  }

  /** The kinds of file that would open again as what they were saved from. Not all ground is a map or a heightmap. */
  savableKinds(): Promise<SavedKind[]> {
    return this.#call((runner) => runner.savableKinds());
  }

  /** Every command on the timeline, by tick, with those that wait at its end. */
  commands(): Promise<TimedCommands[]> {
    return this.#call((runner) => runner.commands());
  }

  /** A file of the battle as far as its present tick. */
  save(kind: SavedKind): Promise<Blob> {
    return this.#call((runner) => runner.save(kind));
  }

  /** As the library's, but null for a tank that does not exist at this tick. */
  inspectTank(id: number, enemy?: number): Promise<TankInspection | null> {
    return this.#call<TankInspection | null>((runner) => runner.inspectTank(id, enemy));
  }

  inspectMissile(id: number): Promise<MissileInspection | null> {
    return this.#call<MissileInspection | null>((runner) => runner.inspectMissile(id));
  }

  /** Ends the workers. Calls that still await an answer reject with an `AbortError`. */
  dispose(): void {
    this.#end(new DOMException("The battle was disposed.", "AbortError"));
  }

  #call<Answer>(ask: (runner: Remote<Runner>) => Promise<Answer>): Promise<Answer> {
    return new Promise((resolve, reject) => {
      if (this.#ended) throw this.#ended;
      const answer = ask(this.#runner);
      this.#waiting.add(reject);
      answer.then(resolve, reject).finally(() => this.#waiting.delete(reject));
    });
  }

  #receive({ status, news }: Update): void {
    if (this.#ended) return;
    this.status = status;
    if (news) {
      if (news.scene) {
        this.scene = news.scene;
        this.#events.take();
      }
      this.#frame = news.frame;
      this.#events.add(news.events);
      this.#unread = news.serial;
      this.#arrivedAt = performance.now();
    }
    if (this.#isOpen) this.#options.onStatus?.(status);
  }

  #notePolicyCall(call: Call | null): void {
    if (this.#ended) return;
    this.#heartbeat.announce(call);
    const onHang = (hung: Call) => this.#fail(hungPolicyMessage(hung, POLICY_SECONDS));
    this.#endWatch ??= startWatchdog(this.#heartbeat, () => POLICY_SECONDS, onHang);
  }

  #fail(reason: string): void {
    if (this.#ended) return;
    const error = new Error(`The battle has stopped: ${reason}`);
    this.#end(error);
    // Until then, the error is `start`'s to throw.
    if (this.#isOpen) (this.#options.onError ?? reportError)(error);
  }

  #end(reason: Error): void {
    if (this.#ended) return;
    this.#ended = reason;
    this.#endWatch?.();
    for (const reject of this.#waiting) reject(reason);
    retire(this.#worker, this.#runner.close());
  }
}

/** Runs a battle in workers, paced to the clock. Settles when its first frame is ready. */
export function startBattle(source: BattleSource, options: LiveBattleOptions = {}): Promise<LiveBattle> {
  return LiveBattle.start(source, options);
}
