/** Plays a recording by fighting the battle again from a keyframe, with the recorded commands. */
import { bisectRight } from "d3-array";
import type { Battle, BattleOptions, BattleView, Command } from "../engine/api.js";
import { restoreBattle } from "../engine/battle.js";
import { RULES_VERSION } from "../engine/rules-version.js";
import { type ByteSource, refuse } from "../engine/snapshot/container.js";
import { InputError } from "../input/index.js";
import { type Recording, recordingOf } from "./reader.js";

export interface Mismatch {
  tick: number;
  recorded: string;
  found: string;
}

const tickAfter = (ticks: readonly number[], tick: number) =>
  ticks[bisectRight(ticks, tick)] ?? Number.POSITIVE_INFINITY;

async function restoreKeyframe(recording: Recording, tick: number, options: BattleOptions): Promise<Battle> {
  // The recorded decisions stand in for the policies.
  const battle = await restoreBattle(recording.keyframeAt(tick), { ...options, policies: {}, holdOrders: true });
  if (battle.tick === tick) return battle;
  battle.dispose();
  refuse(`the recording is damaged: its keyframe for tick ${tick} is of another tick`);
}

export class Playback {
  #battle: Battle;
  #restoredAt: number;
  /** A hash has differed since the last keyframe. */
  #hasStrayed = false;
  #mismatch: Mismatch | null = null;
  #hashesChecked = 0;
  #isDisposed = false;
  /** Calls take turns, since restoring a keyframe waits. */
  #turn: Promise<unknown> = Promise.resolve();
  readonly #hashTicks: number[];

  constructor(
    readonly recording: Recording,
    battle: Battle,
    private readonly options: BattleOptions,
  ) {
    this.#battle = battle;
    this.#restoredAt = battle.tick;
    this.#hashTicks = [...recording.hashes.keys()];
    this.#checkHash();
  }

  /** The battle at the present tick. Read this again after each `seek` or `play`, as it may be another object. */
  get battle(): BattleView {
    return this.#battle;
  }

  get tick(): number {
    return this.#battle.tick;
  }

  /** The recording was made under other rules than this release's. */
  get hasOtherRules(): boolean {
    return this.recording.rules !== RULES_VERSION;
  }

  /** The present tick lies between keyframes, and may not be what happened. */
  get isApproximate(): boolean {
    return this.tick !== this.#restoredAt && (this.hasOtherRules || this.#hasStrayed);
  }

  /** The earliest hash so far that was not the recorded one. */
  get mismatch(): Mismatch | null {
    return this.#mismatch;
  }

  get hashesChecked(): number {
    return this.#hashesChecked;
  }

  /** Goes to any tick, forward or back, from the nearest keyframe before it. */
  seek(tick: number): Promise<void> {
    return this.#inTurn(async () => {
      const { firstTick, keyframeTicks } = this.recording;
      this.#checkTick(tick, firstTick);
      const keyframe = keyframeTicks[bisectRight(keyframeTicks, tick) - 1] as number;
      if (tick < this.tick || keyframe > this.tick) {
        await this.#restore(keyframe);
        this.#checkHash();
      }
      await this.#playTo(tick);
    });
  }

  /**
   * Runs every tick up to that one, by default the last, and checks every hash on the way. The ticks are run in
   * stretches, and `onStretch` gets the battle after each, with that stretch's events.
   */
  play(tick = this.recording.lastTick, onStretch?: (battle: BattleView) => void): Promise<void> {
    return this.#inTurn(() => {
      this.#checkTick(tick, this.tick);
      return this.#playTo(tick, onStretch);
    });
  }

  /** A live battle that carries on from the present tick, with none of the later commands. */
  fork(options: BattleOptions = this.options): Promise<Battle> {
    return this.#inTurn(() => restoreBattle(this.#battle.snapshot({ queue: false }), { holdOrders: true, ...options }));
  }

  dispose(): void {
    this.#isDisposed = true;
    this.#battle.dispose();
  }

  #inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.#turn.then(work);
    this.#turn = result.catch(() => undefined);
    return result;
  }

  #checkTick(tick: number, least: number): void {
    const { lastTick } = this.recording;
    if (!Number.isInteger(tick) || tick < least || tick > lastTick) {
      throw new RangeError(`The tick must be a whole number from ${least} to ${lastTick}, not ${tick}`);
    }
  }

  async #playTo(end: number, onStretch?: (battle: BattleView) => void): Promise<void> {
    const { keyframeTicks, commandTicks } = this.recording;
    while (this.tick < end) {
      const start = this.tick;
      const keyframe = tickAfter(keyframeTicks, start);
      const stop = Math.min(end, keyframe, tickAfter(commandTicks, start), tickAfter(this.#hashTicks, start));
      for (const command of this.recording.commandsAt(start)) this.#give(command);
      this.#battle.step(stop - start);
      this.#checkHash();
      onStretch?.(this.#battle);
      if (stop === keyframe && this.isApproximate) await this.#restore(keyframe);
    }
  }

  #give(command: unknown): void {
    try {
      this.#battle.command(command as Command);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      // In a battle that has gone another way a spawn may not fit. The next keyframe brings its tanks.
      if (this.hasOtherRules || this.#hasStrayed) return;
      refuse(`the recording's command at tick ${this.tick} cannot be carried out: ${error.message}`);
    }
  }

  #checkHash(): void {
    const { tick } = this;
    const recorded = this.recording.hashes.get(tick);
    if (recorded === undefined) return;
    const found = this.#battle.hash();
    this.#hashesChecked++;
    if (found === recorded) return;
    this.#hasStrayed = true;
    if (!this.#mismatch || tick < this.#mismatch.tick) this.#mismatch = { tick, recorded, found };
  }

  async #restore(keyframe: number): Promise<void> {
    const restored = await restoreKeyframe(this.recording, keyframe, this.options);
    (this.#isDisposed ? restored : this.#battle).dispose();
    this.#battle = restored;
    this.#restoredAt = keyframe;
    this.#hasStrayed = false;
  }
}

/** Opens a recording at its first tick. */
export async function playRecording(
  input: Recording | Uint8Array | ArrayBuffer | ByteSource,
  options: BattleOptions = {},
): Promise<Playback> {
  const recording = recordingOf(input);
  return new Playback(recording, await restoreKeyframe(recording, recording.firstTick, options), options);
}
