import type { BattleView } from "../engine/api.js";
import { prepareForSnapshot, snapshotInSteps } from "../engine/battle.js";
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
  #begun: { steps: Steps<void>; spent: number; hasCopy: boolean } | null = null;

  constructor(private readonly keep: (tick: number, keyframe: Uint8Array) => void) {}

  /** The battle's last tick took that long, and may have a keyframe already. */
  note(battle: BattleView, milliseconds: number, hasKeyframe: boolean): void {
    this.#workSince = hasKeyframe && !this.#begun ? 0 : this.#workSince + milliseconds;
    const cost = this.#cost ?? KEYFRAME_MILLISECONDS_A_TANK * battle.tanks.count;
    if (!this.#begun && this.#workSince >= this.spacing * Math.max(KEYFRAME_MILLISECONDS, TICKS_TO_KEYFRAME * cost)) {
      this.#begun = { steps: this.#make(battle), spent: 0, hasCopy: false };
      this.#workSince = 0;
    }
    const begun = this.#begun;
    while (begun && begun.spent * TICKS_TO_KEYFRAME < this.#workSince) {
      const started = performance.now();
      const { done } = begun.steps.next();
      begun.spent += performance.now() - started;
      if (!done) continue;
      [this.#begun, this.#cost] = [null, begun.spent];
      return;
    }
  }

  /** The copy lies in the battle's memory, so this must come before the battle is disposed. */
  finish(): void {
    if (this.#begun?.hasCopy) finish(this.#begun.steps);
    this.#begun = null;
  }

  *#make(battle: BattleView): Steps<void> {
    try {
      yield* prepareForSnapshot(battle);
      const { tick } = battle;
      const steps = snapshotInSteps(battle, { queue: false, goesOn: true });
      if (this.#begun) this.#begun.hasCopy = true;
      this.keep(tick, yield* steps);
    } catch (error) {
      // With no memory for the keyframe the battle goes on, and seeks take longer.
      if (!(error instanceof RangeError)) throw error;
      this.spacing *= 2;
    }
  }
}
