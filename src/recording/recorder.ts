/** Streams a battle's commands, hashes and keyframes while someone else steps it. */
import { strToU8 } from "fflate";
import * as z from "zod";
import type { Battle, Command } from "../engine/api.js";
import { hasBegunTick } from "../engine/battle.js";
import { packedBytesOf } from "../engine/deciders/transcript.js";
import type { Transcript } from "../engine/policies/api.js";
import { RULES_VERSION } from "../engine/rules-version.js";
import { framePart, preamble } from "../engine/snapshot/container.js";
import { packJson } from "../engine/snapshot/packing.js";
import type { Listener } from "../engine/watchers.js";
import { parseWith } from "../input/index.js";
import { packDecision } from "./decisions.js";
import { Tag } from "./tags.js";

export interface RecorderOptions {
  /** Ticks between keyframes. By default 600, or more where ticks are cheap beside a snapshot. */
  keyframeEvery?: number;
  /** Ticks between hashes. By default 60, or more where ticks are cheap beside a hash. */
  hashEvery?: number;
}

export interface Recorder {
  /** Writes the last keyframe and the end mark. A recording without them counts as cut short. */
  finish(): void;
}

const interval = z.int().min(1).optional();
const optionsSchema = z.strictObject({ keyframeEvery: interval, hashEvery: interval });

const HASH_TICKS = 60;
const KEYFRAME_TICKS = 600;

/** What other things cost to save or hash, in tanks. */
const CELLS_PER_TANK = 100;
const FIXED_COST = 100;

/**
 * How many times the usual spacing keeps recording to a few percent of a run. Saving pays for the dead and the map, on
 * one thread; a tick pays for the living, on all. It goes by count and not by clock, so a run gives the same file again.
 */
function stretchFor(battle: Battle): number {
  const missiles = battle.missiles.count / 2;
  const living = battle.teams.reduce((sum, team) => sum + team.alive, 0);
  const saving = battle.tanks.count + missiles + battle.cells / CELLS_PER_TANK + 2 * FIXED_COST;
  const ticking = (living + missiles) / battle.threads + FIXED_COST;
  return Math.max(1, Math.round(saving / ticking));
}

class BattleRecorder implements Recorder, Listener {
  readonly hearsLast = true;
  #hashAt = 0;
  #keyframeAt = 0;
  #lastHash = -1;
  #lastKeyframe = -1;
  #unwatch: (() => void) | undefined;

  constructor(
    private readonly battle: Battle,
    private readonly write: (bytes: Uint8Array) => void,
    private readonly options: RecorderOptions,
  ) {
    write(preamble("recording"));
    this.#part(Tag.header, packJson({ rules: RULES_VERSION }));
    this.see();
    this.#unwatch = battle.watch(this);
  }

  get dueAt(): number {
    return Math.min(this.#hashAt, this.#keyframeAt);
  }

  see(): void {
    const { tick } = this.battle;
    const stretch = stretchFor(this.battle);
    const { hashEvery = HASH_TICKS * stretch, keyframeEvery = KEYFRAME_TICKS * stretch } = this.options;
    // On whole multiples, so that two recordings of one battle have ticks in common.
    const nextMultiple = (every: number) => (Math.floor(tick / every) + 1) * every;
    this.#hash();
    this.#hashAt = nextMultiple(hashEvery);
    if (tick < this.#keyframeAt) return;
    this.#keyframe();
    this.#keyframeAt = tick + keyframeEvery;
  }

  hear(commands: readonly Command[]): void {
    const packed = commands.map((command) => (command.type === "decision" ? packedBytesOf(command) : undefined));
    const others = commands.filter((_, index) => !packed[index]);
    if (others.length > 0) this.#part(Tag.commands, packJson(others));
    for (const [index, bytes] of packed.entries()) {
      if (bytes) this.#part(Tag.decision, packDecision(commands[index] as Transcript, bytes));
    }
  }

  finish(): void {
    if (!this.#unwatch) return;
    this.#stop();
    // A playback stops between ticks, so it would never reach the state that a failed policy leaves.
    if (!hasBegunTick(this.battle)) {
      this.#hash();
      this.#keyframe();
    }
    this.#part(Tag.end, new Uint8Array());
  }

  #hash(): void {
    if (this.#lastHash !== this.battle.tick) this.#part(Tag.hash, strToU8(this.battle.hash()));
    this.#lastHash = this.battle.tick;
  }

  /** Commands have parts of their own, so that a fork from a keyframe starts without them. */
  #keyframe(): void {
    if (this.#lastKeyframe !== this.battle.tick) this.#part(Tag.keyframe, this.battle.snapshot({ queue: false }));
    this.#lastKeyframe = this.battle.tick;
  }

  #part(tag: string, body: Uint8Array): void {
    try {
      this.write(framePart(tag, this.battle.tick, body));
    } catch (error) {
      // Anything written after half a part would turn a short recording into a damaged one.
      this.#stop();
      throw error;
    }
  }

  #stop(): void {
    this.#unwatch?.();
    this.#unwatch = undefined;
  }
}

/**
 * Records the battle from its present tick on. `write` gets the file piece by piece, and may keep the pieces. If it
 * throws, the recording ends there and the error comes out of `step`.
 */
export function recordBattle(
  battle: Battle,
  write: (bytes: Uint8Array) => void,
  options: RecorderOptions = {},
): Recorder {
  return new BattleRecorder(battle, write, parseWith(optionsSchema, options));
}
