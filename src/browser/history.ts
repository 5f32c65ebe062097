/** What is kept of a battle's past: all of its commands, and as many keyframes as fit a budget. */
import type { BattleView, Command } from "../engine/api.js";
import { RULES_VERSION } from "../engine/rules-version.js";
import { metricsCsv } from "../lab/metrics/tables.js";
import type { Recording } from "../lab/recording/reader.js";

const HASH_TICKS = 60;
const FIRST_SAMPLE_TICKS = 10;
/** At this many samples of the metrics every other one is let go. */
const MOST_SAMPLES = 8192;

/** A keyframe is due after this much computing, which is then the longest that a seek takes. */
const KEYFRAME_MILLISECONDS = 500;
/** But not before the ticks have cost this many times what the keyframe will. */
const TICKS_TO_KEYFRAME = 20;
/** A guess, until a keyframe has been timed. */
const KEYFRAME_MILLISECONDS_A_TANK = 0.001;

const ascending = (ticks: Iterable<number>) => [...new Set(ticks)].sort((a, b) => a - b);

function dropFrom(byTick: Map<number, unknown>, first: number): void {
  for (const tick of byTick.keys()) if (tick >= first) byTick.delete(tick);
}

export class History {
  rules = RULES_VERSION;
  /** The latest tick that has been fought or recorded. */
  lastTick: number;
  readonly commands = new Map<number, readonly Command[]>();
  readonly hashes = new Map<number, string>();
  /** The memory that the keyframes take. */
  bytes = 0;
  readonly #budget: number;
  readonly #keyframes = new Map<number, Uint8Array>();
  /** A recording's keyframes stay in its file until they are needed. */
  readonly #recorded = new Map<number, () => Uint8Array>();
  readonly #samples = new Map<number, string>();
  #sampleTicks = FIRST_SAMPLE_TICKS;
  #workSinceKeyframe = 0;
  #keyframeCost: number | undefined;
  /** Doubles whenever keyframes are thinned, so that new ones are as far apart as those that stayed. */
  #spacing = 1;

  constructor(
    readonly firstTick: number,
    budget: number,
  ) {
    this.lastTick = firstTick;
    this.#budget = budget;
  }

  adopt(recording: Recording): void {
    this.rules = recording.rules;
    this.lastTick = recording.lastTick;
    for (const [tick, hash] of recording.hashes) this.hashes.set(tick, hash);
    for (const tick of recording.keyframeTicks) this.#recorded.set(tick, () => recording.keyframeAt(tick));
    for (const tick of recording.commandTicks) {
      if (tick < this.lastTick) this.commands.set(tick, recording.commandsAt(tick) as Command[]);
    }
  }

  get keyframeTicks(): number[] {
    return ascending([...this.#recorded.keys(), ...this.#keyframes.keys()]);
  }

  keyframeAt(tick: number): Uint8Array | undefined {
    return this.#keyframes.get(tick) ?? this.#recorded.get(tick)?.();
  }

  isRecordedAt(tick: number): boolean {
    return this.#recorded.has(tick);
  }

  /** Keeps what is due at the battle's tick, which took that long to compute. */
  note(battle: BattleView, milliseconds: number): void {
    const { tick } = battle;
    this.lastTick = Math.max(this.lastTick, tick);
    if (tick % HASH_TICKS === 0 && !this.hashes.has(tick)) this.hashes.set(tick, battle.hash());
    if (tick % this.#sampleTicks === 0 || tick === this.firstTick) this.#sample(battle);
    const hasKeyframe = this.#keyframes.has(tick) || this.#recorded.has(tick);
    this.#workSinceKeyframe = hasKeyframe ? 0 : this.#workSinceKeyframe + milliseconds;
    const cost = this.#keyframeCost ?? KEYFRAME_MILLISECONDS_A_TANK * battle.tanks.count;
    const due = this.#spacing * Math.max(KEYFRAME_MILLISECONDS, TICKS_TO_KEYFRAME * cost);
    if (this.#workSinceKeyframe >= due) this.#keepKeyframe(battle);
  }

  /** Forgets all that came after that tick. */
  cutAt(tick: number): void {
    for (const byTick of [this.hashes, this.#keyframes, this.#recorded, this.#samples]) dropFrom(byTick, tick + 1);
    dropFrom(this.commands, tick);
    this.lastTick = tick;
    this.#countBytes();
  }

  /** The metrics up to the battle's tick. */
  csv(battle: BattleView): string {
    const earlier = ascending(this.#samples.keys()).filter((tick) => tick < battle.tick);
    return [metricsCsv.header, ...earlier.map((tick) => this.#samples.get(tick)), ...metricsCsv.rows(battle)].join("");
  }

  #sample(battle: BattleView): void {
    this.#samples.set(battle.tick, [...metricsCsv.rows(battle)].join(""));
    if (this.#samples.size < MOST_SAMPLES) return;
    this.#sampleTicks *= 2;
    for (const tick of this.#samples.keys()) {
      if (tick % this.#sampleTicks !== 0 && tick !== this.firstTick) this.#samples.delete(tick);
    }
  }

  #keepKeyframe(battle: BattleView): void {
    const started = performance.now();
    this.#keyframes.set(battle.tick, battle.snapshot({ queue: false }));
    this.#keyframeCost = performance.now() - started;
    this.#workSinceKeyframe = 0;
    for (this.#countBytes(); this.bytes > this.#budget && this.#keyframes.size > 0; this.#countBytes()) {
      for (const [index, tick] of ascending(this.#keyframes.keys()).entries()) {
        if (index % 2 === 0) this.#keyframes.delete(tick);
      }
      this.#spacing *= 2;
    }
  }

  #countBytes(): void {
    this.bytes = [...this.#keyframes.values()].reduce((sum, { length }) => sum + length, 0);
  }
}
