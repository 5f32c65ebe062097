import { transfer } from "comlink";
import type { Battle, Command } from "../engine/api.js";
import type { Scene } from "../engine/frame-types.js";
import { createBattle } from "../engine/index.js";
import type { Scenario } from "../scenario/index.js";
import { EventBacklog } from "./event-backlog.js";
import { type BattleStatus, buffersOf, type Report, type StartOptions } from "./messages.js";
import { Pacer } from "./pacer.js";

/** While nobody reads frames, the status alone is sent this often. */
const STATUS_MILLISECONDS = 200;
/** The newest tick's share in the running average of tick times. */
const SMOOTHING = 0.15;

/** The worker's side of a live battle. */
export class Runner {
  readonly #send: (report: Report) => void;
  readonly #events = new EventBacklog();
  readonly #pacer = new Pacer({
    tick: () => this.#tick(),
    rest: () => this.#offer(),
    fail: (error) => this.#send({ failure: error instanceof Error ? error.message : String(error) }),
  });
  #opened: Battle | null = null;
  #tickRate = 60;
  #speed = 1;
  #until: number | undefined;
  #tickMilliseconds = 0;
  #reportedAt = 0;
  /** The ticks of the newest frame sent and of the newest frame read. Only one frame is ever unread while running. */
  #sentTick = -1;
  #readTick = -1;

  constructor(send: (report: Report) => void) {
    this.#send = send;
  }

  get #battle(): Battle {
    if (!this.#opened) throw new Error("The battle is not open.");
    return this.#opened;
  }

  async open(scenario: Scenario, { threads, speed = 1, paused, until }: StartOptions) {
    const battle = await createBattle(scenario, { threads, events: true });
    const scene: Scene = battle.scene();
    this.#opened = battle;
    this.#tickRate = scene.tickRate;
    this.#speed = speed;
    this.#until = until;
    if (paused || until === 0 || battle.outcome) this.pause();
    else this.resume();
    return transfer({ scene, threads: battle.threads }, buffersOf(scene));
  }

  pause(): void {
    this.#pacer.stop();
    this.#report(true);
  }

  resume(): void {
    this.#pacer.run(this.#tickRate * this.#speed);
    this.#report(this.#sentTick < 0);
  }

  step(ticks: number): void {
    this.#pacer.stop();
    for (let done = 0; done < ticks; done++) this.#advance();
    this.#report(true);
  }

  setSpeed(speed: number): void {
    this.#speed = speed;
    if (this.#pacer.running) this.resume();
    else this.#report(false);
  }

  command(command: Command): void {
    this.#battle.command(command);
  }

  /** The page has read the frame of that tick, and has room for another. */
  acknowledge(tick: number): void {
    this.#readTick = tick;
    this.#offer();
  }

  close(): void {
    this.#pacer.stop();
    this.#opened?.dispose();
    this.#opened = null;
  }

  #advance(): void {
    const started = performance.now();
    this.#battle.step();
    const took = performance.now() - started;
    this.#tickMilliseconds += (took - this.#tickMilliseconds) * Math.max(SMOOTHING, 1 / this.#battle.tick);
    this.#events.add(this.#battle.events);
  }

  #tick(): void {
    const wasOver = this.#battle.outcome !== null;
    this.#advance();
    if (this.#battle.tick === this.#until || (this.#battle.outcome && !wasOver)) this.pause();
  }

  #offer(): void {
    if (this.#readTick === this.#sentTick && this.#battle.tick !== this.#sentTick) this.#report(true);
    else if (this.#pacer.running && performance.now() - this.#reportedAt > STATUS_MILLISECONDS) this.#report(false);
  }

  #report(withFrame: boolean): void {
    const battle = this.#battle;
    const paused = !this.#pacer.running;
    const status: BattleStatus = {
      tick: battle.tick,
      paused,
      speed: this.#speed,
      hash: paused ? battle.hash() : null,
      outcome: battle.outcome,
      teams: battle.teams,
      tickMilliseconds: this.#tickMilliseconds,
    };
    // The ground's changes reach back to the last frame read, so this frame can replace one that is still unread.
    const frame = withFrame && battle.tick !== this.#sentTick && battle.frame(Math.max(0, this.#readTick));
    if (frame) this.#sentTick = battle.tick;
    this.#reportedAt = performance.now();
    this.#send({ update: { status, news: frame ? { frame, events: this.#events.take() } : undefined } });
  }
}
