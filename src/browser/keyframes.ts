import type { BattleView } from "../engine/api.js";
import { snapshotInSteps } from "../engine/battle.js";
import { finish, type Steps } from "../engine/snapshot/steps.js";

/** A keyframe is due after this much computing, which is then the longest that a seek takes. */
const KEYFRAME_MILLISECONDS = 500;
/** But not before the ticks have cost this many times what the keyframe will. */
const TICKS_TO_KEYFRAME = 40;
/** A guess, until a keyframe has been timed. */
const KEYFRAME_MILLISECONDS_A_TANK = 0.0004;

/** Makes keyframes without stopping the battle: it copies the state, and packs a little of the copy after each tick. */
export class KeyframeMaker {
  /** Doubles whenever keyframes are thinned, so that new ones are as far apart as those that stayed. */
  spacing = 1;
  #workSince = 0;
  #cost: number | undefined;
  #begun: { tick: number; steps: Steps<Uint8Array>; spent: number } | null = null;

  constructor(private readonly keep: (tick: number, keyframe: Uint8Array) => void) {}

  /** The battle's last tick took that long, and may have a keyframe already. */
  note(battle: BattleView, milliseconds: number, hasKeyframe: boolean): void {
    this.#workSince = hasKeyframe && !this.#begun ? 0 : this.#workSince + milliseconds;
    const cost = this.#cost ?? KEYFRAME_MILLISECONDS_A_TANK * battle.tanks.count;
    if (this.#begun) this.#packSome();
    else if (this.#workSince >= this.spacing * Math.max(KEYFRAME_MILLISECONDS, TICKS_TO_KEYFRAME * cost))
      this.#begin(battle);
  }

  /** The copy lies in the battle's memory, so this must come before the battle is disposed. */
  finish(): void {
    if (this.#begun) this.keep(this.#begun.tick, finish(this.#begun.steps));
    this.#begun = null;
  }

  #begin(battle: BattleView): void {
    this.#workSince = 0;
    try {
      this.#begun = { tick: battle.tick, steps: snapshotInSteps(battle, { queue: false, goesOn: true }), spent: 0 };
    } catch (error) {
      // With no memory for the copy the battle goes on, and seeks take longer.
      if (!(error instanceof RangeError)) throw error;
      this.spacing *= 2;
    }
  }

  #packSome(): void {
    for (let begun = this.#begun; begun && begun.spent * TICKS_TO_KEYFRAME < this.#workSince; begun = this.#begun) {
      const started = performance.now();
      const { done, value } = begun.steps.next();
      begun.spent += performance.now() - started;
      if (!done) continue;
      this.#begun = null;
      this.#cost = begun.spent;
      this.keep(begun.tick, value);
    }
  }
}
