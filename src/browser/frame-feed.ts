import type { Battle, Events } from "../engine/api.js";
import type { Frame, FrameOptions, Scene } from "../engine/frame-types.js";
import { frameOptions, surveyOptions } from "../render/detail.js";
import { BufferPool } from "./buffer-pool.js";
import { EventBacklog, joinEvents } from "./event-backlog.js";
import { MOST_UNREAD, type News, type Wish } from "./messages.js";

/** While the battle runs, a survey is made at most this often, and after it has run this many times as long as one takes. */
const SURVEY_MILLISECONDS = 250;
export const TICKS_TO_SURVEY = 60;
/** Times the usual time from one frame to the next. */
const LATE = 1.5;

/** Packs frames for the page, and keeps track of which it has been sent and which it has read. */
export class FrameFeed {
  /** That of the last scene packed. */
  tickRate = 0;
  readonly #pool = new BufferPool();
  readonly #events = new EventBacklog(this.#pool);
  /** The scene that the page has, less its arrays, and the first frame of it; null until it has one of this battle. */
  #scene: { value: Scene; serial: number } | null = null;
  #sent = { serial: 0, tick: -1, at: 0, density: "" };
  /** The ticks since then, less what earlier frames came late by. */
  #owed = 0;
  #survey = { tick: -1, dueAt: 0 };
  /** Null until the page has read a frame. */
  #wish: Wish | null = null;

  /** A tick is done. Its events go out with the next frame. */
  addTick(events: Events): void {
    if (events.count > 0) this.#events.add(joinEvents([events], this.#pool));
    this.#owed++;
  }

  dropEvents(): void {
    this.#events.clear();
  }

  /** The battle is now another object, whose ground may differ, so the next frame comes with a scene. */
  forgetScene(): void {
    this.#scene = null;
  }

  hear(wish: Wish): void {
    this.#wish = wish;
    for (const buffer of wish.spare) this.#pool.give(buffer);
  }

  /**
   * The next frame of a running battle, if one is due: about one for each that the page reads, and at even steps of
   * ticks, however unevenly those are computed.
   */
  packIfDue(battle: Battle, tickMilliseconds: number): News | undefined {
    const wish = this.#wish;
    if (!wish || battle.tick === this.#sent.tick || this.#sent.serial - wish.read.serial >= MOST_UNREAD)
      return undefined;
    const ticksARead = wish.readMilliseconds / tickMilliseconds;
    // Skipping a tick now and then would show as a jerk.
    const stride = ticksARead < 1.25 ? 1 : ticksARead;
    if (this.#owed < stride) return undefined;
    const isAfterGap = this.#owed > 2 * stride + MOST_UNREAD;
    this.#owed = Math.min(this.#owed - stride, 0.99);
    // A frame that a slow tick has made late is not held up further, unless all are.
    const isLate = performance.now() - this.#sent.at > LATE * stride * tickMilliseconds;
    const surveys = performance.now() >= this.#survey.dueAt + (isLate ? SURVEY_MILLISECONDS : 0);
    return { ...this.#pack(battle, this.#optionsFor(battle), surveys), isAfterGap };
  }

  /** A battle that stands still has a survey of that very tick, and after that only the density of each new view. */
  packStill(battle: Battle): News | undefined {
    this.#owed = 0;
    if (!this.#scene) {
      const scene = battle.scene();
      this.#scene = { value: scene, serial: this.#sent.serial + 1 };
      this.tickRate = scene.tickRate;
      const news = this.#pack(battle, this.#optionsFor(battle), true);
      // The first is slow only for the memory that it touches.
      this.#survey.dueAt = performance.now() + SURVEY_MILLISECONDS;
      return { ...news, scene };
    }
    const options = { ...this.#optionsFor(battle), area: null };
    if (this.#survey.tick !== battle.tick) return this.#pack(battle, options, true);
    const ofSurvey = surveyOptions(this.#scene.value, battle.tanks.count).density;
    const isShown = ["", this.#sent.density, keyOf(ofSurvey)].includes(keyOf(options.density));
    return isShown || this.#wish?.read.serial !== this.#sent.serial ? undefined : this.#pack(battle, options, false);
  }

  #optionsFor(battle: Battle): FrameOptions {
    const { view = null, tracked } = this.#wish ?? {};
    const options = this.#scene ? frameOptions(view, this.#scene.value, battle.tanks.count) : {};
    return tracked ? { ...options, tracked } : { ...options, area: undefined };
  }

  #pack(battle: Battle, options: FrameOptions, surveys: boolean): News {
    const { value: scene, serial: firstSerial } = this.#scene as { value: Scene; serial: number };
    const read = this.#wish?.read;
    // The ground's changes reach back to the last frame read, so the page can skip any that are still unread.
    const sinceTick = read && read.serial >= firstSerial ? read.tick : scene.tick;
    const frame = battle.frame(sinceTick, { ...options, ...(surveys && { area: null }), allocate: this.#pool.take });
    const survey = surveys ? this.#packSurvey(battle, scene) : undefined;
    this.#sent = {
      serial: this.#sent.serial + 1,
      tick: battle.tick,
      at: performance.now(),
      density: keyOf(options.density),
    };
    return { serial: this.#sent.serial, frame, survey, events: this.#events.take(this.#pool) };
  }

  #packSurvey(battle: Battle, scene: Scene): Frame {
    const started = performance.now();
    const survey = battle.frame(battle.tick, surveyOptions(scene, battle.tanks.count));
    const wait = Math.max(SURVEY_MILLISECONDS, TICKS_TO_SURVEY * (performance.now() - started));
    this.#survey = { tick: battle.tick, dueAt: started + wait };
    return survey;
  }
}

const keyOf = (density: FrameOptions["density"]) => (density ? JSON.stringify(density) : "");
