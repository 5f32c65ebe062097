import type { Battle, Events } from "../engine/api.js";
import { EventBacklog } from "./event-backlog.js";
import type { News } from "./messages.js";

/** Packs frames for the page, and keeps track of which it has been sent and which it has read. */
export class FrameFeed {
  /** That of the last scene packed. */
  tickRate = 0;
  readonly #events = new EventBacklog();
  /** The tick of the scene that the page has; null until it has one of the present battle. */
  #sceneTick: number | null = null;
  #sent = { serial: 0, tick: -1 };
  #readTick = -1;

  /** They go out with the next frame. */
  addEvents(events: Events): void {
    this.#events.add(events);
  }

  dropEvents(): void {
    this.#events.take();
  }

  /** The battle is now another object, whose ground may differ, so the next frame comes with a scene. */
  forgetScene(): void {
    this.#sceneTick = null;
  }

  /** The page has read that frame. Says whether it was the newest. */
  acknowledge(serial: number): boolean {
    if (serial !== this.#sent.serial || this.#sceneTick === null) return false;
    this.#readTick = this.#sent.tick;
    return true;
  }

  /** Whether the page has read all that it was sent, and the battle has moved on since. */
  isWantedAt(tick: number): boolean {
    return this.#readTick === this.#sent.tick && tick !== this.#sent.tick;
  }

  /** Gives nothing if the page has been sent this tick already. */
  pack(battle: Battle): News | undefined {
    const scene = this.#sceneTick === null ? battle.scene() : undefined;
    if (scene) {
      this.#sceneTick = scene.tick;
      this.tickRate = scene.tickRate;
      this.#readTick = -1;
    } else if (battle.tick === this.#sent.tick) return undefined;
    this.#sent = { serial: this.#sent.serial + 1, tick: battle.tick };
    // The ground's changes reach back to the last frame read, so this frame can replace one that is still unread.
    const frame = battle.frame(Math.max(this.#sceneTick ?? 0, this.#readTick));
    return { serial: this.#sent.serial, scene, frame, events: this.#events.take() };
  }
}
