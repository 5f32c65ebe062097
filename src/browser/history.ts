/** What is kept of a battle's past: its commands, and as many keyframes as fit a budget beside them. */
import type { BattleView, Command } from "../engine/api.js";
import { RULES_VERSION } from "../engine/rules-version.js";
import { metricsCsv } from "../recording/metrics/tables.js";
import type { Recording } from "../recording/reader.js";
import { type Journal, JournaledMap } from "./journal.js";
import { KeyframeMaker } from "./keyframes.js";

const HASH_TICKS = 300;
const FIRST_SAMPLE_TICKS = 10;
/** At this many samples of the metrics every other one is let go. */
const MOST_SAMPLES = 8192;

const ascending = (ticks: Iterable<number>) => [...new Set(ticks)].sort((a, b) => a - b);

const sizeOf = (byTick: Map<number, { length: number }>) =>
  [...byTick.values()].reduce((sum, { length }) => sum + length, 0);

function drop(maps: Map<number, unknown>[], isUnwanted: (tick: number) => boolean): void {
  for (const byTick of maps) for (const tick of byTick.keys()) if (isUnwanted(tick)) byTick.delete(tick);
}

export class History {
  rules = RULES_VERSION;
  /** Where the battle began, until so many commands have been given that the oldest must go. */
  firstTick: number;
  /** The latest tick that has been fought or recorded. */
  lastTick: number;
  readonly hashes = new JournaledMap<number, string>();
  readonly #startTick: number;
  readonly #budget: number;
  /** As JSON, which is compact and has a size. */
  readonly #commands = new JournaledMap<number, string>();
  #commandBytes = 0;
  readonly #keyframes = new JournaledMap<number, Uint8Array>();
  /** A recording's keyframes and commands stay in its file until they are needed. */
  readonly #recordedCommands = new Map<number, () => readonly unknown[]>();
  readonly #recorded = new Map<number, () => Uint8Array>();
  readonly #samples = new JournaledMap<number, string>();
  #sampleTicks = FIRST_SAMPLE_TICKS;
  #adoptedUntil = Infinity;
  readonly #maker = new KeyframeMaker((tick, keyframe) => this.#keepKeyframe(tick, keyframe));

  constructor(tick: number, budget: number) {
    this.#startTick = this.firstTick = this.lastTick = tick;
    this.#budget = budget;
  }

  adopt(recording: Recording): void {
    this.rules = recording.rules;
    this.lastTick = recording.lastTick;
    for (const [tick, hash] of recording.hashes) this.hashes.set(tick, hash);
    for (const tick of recording.keyframeTicks) this.#recorded.set(tick, () => recording.keyframeAt(tick));
    for (const tick of recording.commandTicks) {
      if (tick < this.lastTick) this.#recordedCommands.set(tick, () => recording.commandsAt(tick));
    }
  }

  /** The memory that keyframes and commands take. */
  get bytes(): number {
    return sizeOf(this.#keyframes) + this.#commandBytes;
  }

  /** Whether it still reaches back to where the battle began. */
  get isWhole(): boolean {
    return this.firstTick === this.#startTick;
  }

  get commandTicks(): number[] {
    return ascending([...this.#recordedCommands.keys(), ...this.#commands.keys()]);
  }

  commandsAt(tick: number): Command[] {
    return this.#recordedCommands.get(tick)?.() ?? JSON.parse(this.#commands.get(tick) ?? "[]");
  }

  keepCommands(tick: number, commands: readonly Command[]): void {
    const text = JSON.stringify(commands);
    this.#commands.set(tick, text);
    this.#commandBytes += text.length;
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
    if (tick % this.#sampleTicks === 0 || tick === this.#startTick) this.#sample(battle);
    this.#maker.note(battle, milliseconds, this.#keyframes.has(tick) || this.#recorded.has(tick));
    if (this.#commandBytes > this.#budget / 2 && tick === this.lastTick) this.#forgetOldest(battle);
    this.#keepToBudget();
  }

  /** The battle is about to be replaced by another. */
  finishKeyframe(): void {
    this.#maker.finish();
  }

  /** Forgets all that came after that tick. */
  cutAt(tick: number): void {
    drop([this.hashes, this.#keyframes, this.#recorded, this.#samples], (at) => at > tick);
    this.#dropCommands((at) => at >= tick);
    this.lastTick = tick;
    this.#adoptedUntil = Math.min(this.#adoptedUntil, tick);
  }

  takeChanges() {
    return {
      firstTick: this.firstTick,
      lastTick: this.lastTick,
      adoptedUntil: this.#adoptedUntil,
      sampleTicks: this.#sampleTicks,
      commands: this.#commands.takeChanges(),
      keyframes: this.#keyframes.takeChanges(),
      hashes: this.hashes.takeChanges(),
      samples: this.#samples.takeChanges(),
    };
  }

  /** Takes over from another worker's history of the same origin. */
  resume(journal: Journal): void {
    this.cutAt(journal.adoptedUntil);
    this.#commands.replaceWith(journal.commands);
    this.#keyframes.replaceWith(journal.keyframes);
    this.hashes.replaceWith(journal.hashes);
    this.#samples.replaceWith(journal.samples);
    this.#sampleTicks = journal.sampleTicks;
    this.lastTick = journal.lastTick;
    this.#startAt(journal.firstTick);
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
      if (tick % this.#sampleTicks !== 0 && tick !== this.#startTick) this.#samples.delete(tick);
    }
  }

  #keepKeyframe(tick: number, keyframe: Uint8Array): void {
    this.#keyframes.set(tick, keyframe);
    this.#keepToBudget();
  }

  #keepToBudget(): void {
    while (this.bytes > this.#budget && this.#thinKeyframes()) this.#maker.spacing *= 2;
  }

  /** Lets every other keyframe go, but never the one that the history starts with. Says whether there were any. */
  #thinKeyframes(): boolean {
    const spare = ascending(this.#keyframes.keys()).filter((tick) => tick > this.firstTick);
    for (const [index, tick] of spare.entries()) if (index % 2 === 0) this.#keyframes.delete(tick);
    return spare.length > 0;
  }

  /** Commands cannot be thinned, so the history starts later: at a keyframe in its second half, or else now. */
  #forgetOldest(battle: BattleView): void {
    this.#maker.finish();
    const middle = (this.firstTick + this.lastTick) / 2;
    const start = this.keyframeTicks.find((tick) => tick > middle);
    if (start === undefined) this.#keyframes.set(battle.tick, battle.snapshot({ queue: false }));
    this.#startAt(start ?? battle.tick);
  }

  #startAt(first: number): void {
    this.firstTick = first;
    const isTooOld = (tick: number) => tick < this.firstTick;
    drop([this.hashes, this.#keyframes, this.#recorded], isTooOld);
    this.#dropCommands(isTooOld);
  }

  #dropCommands(isUnwanted: (tick: number) => boolean): void {
    drop([this.#commands, this.#recordedCommands], isUnwanted);
    this.#commandBytes = sizeOf(this.#commands);
  }
}
