import { proxy, type Remote } from "comlink";
import type { Command } from "../engine/api.js";
import type { Scene } from "../engine/frame-types.js";
import type { MissileInspection, TankInspection } from "../engine/inspect.js";
import { InputError, locateError } from "../input/index.js";
import type { TimedCommands } from "../recording/link.js";
import { Connection } from "./connection.js";
import { carryErrors } from "./errors.js";
import type { BattleSource, BattleStatus, PolicyOptions, StartOptions, Update } from "./messages.js";
import { type LivePicture, PictureStream } from "./picture-stream.js";
import type { Runner } from "./runner.js";
import type { SavedKind } from "./saving.js";
import type { Strengths } from "./strengths.js";
import type { SwarmChoice, SwarmCourse } from "./swarm-log.js";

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

function checkSpeed(speed: number): void {
  if (!(speed > 0)) throw new RangeError(`speed must be above 0, not ${speed}.`);
}

function checkTicks(name: string, ticks: number): void {
  if (!Number.isInteger(ticks) || ticks < 0)
    throw new RangeError(`${name} must be a whole number from 0, not ${ticks}.`);
}

/** A battle that runs in workers. Its methods settle once the worker has obeyed and `status` shows it. */
export class LiveBattle {
  // The worker has sent these and the first frame by the time that `start` hands the battle out.
  threads!: number;
  status!: BattleStatus;
  readonly #connection: Connection;
  readonly #pictures = new PictureStream((wish) => this.#connection.wish(wish));
  readonly #options: LiveBattleOptions;
  #isOpen = false;

  private constructor(source: BattleSource, start: StartOptions, options: LiveBattleOptions) {
    this.#options = options;
    this.#connection = new Connection({
      onUpdate: (update) => this.#receive(update),
      onProgress: (share, what) => this.#isOpen || options.onProgress?.(share, what),
      // Until then, the error is `start`'s to throw.
      onDeath: (error) => this.#isOpen && (options.onError ?? reportError)(error),
      takeOver: async (runner, journal, fault) => {
        await runner.takeOver(source, { ...start, speed: this.status.speed }, journal, fault);
        this.#pictures.wishes.restart();
      },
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
    const battle = new LiveBattle(source, start, options);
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

  /** Another object after a jump in time, as the ground may then be another. */
  get scene(): Scene {
    return this.#pictures.scene;
  }

  /**
   * The frame to show now, and the events since the last read. Call it once for each draw: the worker packs frames only
   * as fast as they are read, and only what the renderer shows of them, so a slow or hidden page costs it nothing.
   */
  read(): LivePicture {
    return this.#pictures.read();
  }

  /** Queues a command for the next tick. A bad one rejects with an `InputError`, and the battle goes on. */
  command(command: Command): Promise<void> {
    return this.#call((runner) => runner.command(command));
  }

  /**
   * Runs that source in the worker, as the named policy from this tick on. One that throws or hangs pauses the battle,
   * with `status.fault`.
   */
  setPolicy(name: string, source: string, options: PolicyOptions = {}): Promise<void> {
    return this.#connection.call((runner) => runner.setPolicy(name, source, options), { loads: name });
  }

  pause(): Promise<void> {
    return this.#call((runner) => runner.pause());
  }

  resume(): Promise<void> {
    return this.#connection.call((runner) => runner.resume(), { runsTicks: true });
  }

  /** Pauses, and runs exactly that many ticks. */
  async step(ticks = 1): Promise<void> {
    checkTicks("ticks", ticks);
    await this.#connection.call((runner) => runner.step(ticks), { runsTicks: true });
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

  /** A measure of each team as a swarm over the timeline. It is sampled from the first call until one with null. */
  swarms(measure: SwarmChoice | null): Promise<SwarmCourse> {
    return this.#call((runner) => runner.swarms(measure));
  }

  /** The kinds of file that would open again as what they were saved from. Not all ground is a map or a heightmap. */
  savableKinds(): Promise<SavedKind[]> {
    return this.#call((runner) => runner.savableKinds());
  }

  /** Every command on the timeline, by tick, with those that wait at its end. */
  commands(): Promise<TimedCommands[]> {
    return this.#call((runner) => runner.commands());
  }

  /** A file of the battle as far as its present tick. `onProgress` is given the share that is done. */
  save(kind: SavedKind, onProgress = (_share: number) => {}): Promise<Blob> {
    return this.#call((runner) =>
      runner.save(
        kind,
        proxy((share: number) => void onProgress(share)),
      ),
    );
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
    this.#connection.end(new DOMException("The battle was disposed.", "AbortError"));
  }

  #call<Answer>(ask: (runner: Remote<Runner>) => Promise<Answer>): Promise<Answer> {
    return this.#connection.call(ask);
  }

  #receive({ status, news }: Update): void {
    this.#pictures.receive(status, news);
    if (!status) return;
    this.status = status;
    if (this.#isOpen) this.#options.onStatus?.(status);
  }
}

/** Runs a battle in workers, paced to the clock. Settles when its first frame is ready. */
export function startBattle(source: BattleSource, options: LiveBattleOptions = {}): Promise<LiveBattle> {
  return LiveBattle.start(source, options);
}
