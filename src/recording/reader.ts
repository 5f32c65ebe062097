/** Checks a recording from end to end, and indexes it. Keyframes and commands stay in the file until asked for. */
import { strFromU8 } from "fflate";
import * as z from "zod";
import { type ByteSource, type Part, readParts, refuse, sourceOf } from "../engine/snapshot/container.js";
import { unpackJson } from "../engine/snapshot/packing.js";
import { parseWith } from "../input/index.js";
import { unpackDecision } from "./decisions.js";
import { Tag } from "./tags.js";

/** All that playback needs. A timeline that keeps its own keyframes can be played by having this shape. */
export interface Recording {
  /** The `RULES_VERSION` of the release that made it. */
  readonly rules: number;
  readonly firstTick: number;
  readonly lastTick: number;
  /** It has no end mark, and `lastTick` is that of its last whole part. */
  readonly isCutShort: boolean;
  /** In order; the first is `firstTick`. */
  readonly keyframeTicks: readonly number[];
  /** In order: the ticks after which commands were carried out. */
  readonly commandTicks: readonly number[];
  /** By tick, in order. */
  readonly hashes: ReadonlyMap<number, string>;
  /** The snapshot at one of `keyframeTicks`, with no commands queued. */
  keyframeAt(tick: number): Uint8Array;
  /** The commands given at that tick, for the next. */
  commandsAt(tick: number): readonly unknown[];
}

const headerSchema = z.object({ rules: z.int().min(0) });

/** Where a part's body is. */
type Place = [offset: number, length: number];

function damaged({ offset }: Part, reason: string): never {
  refuse(`the recording is damaged at byte ${offset}: ${reason}`);
}

function hashIn(part: Part): string {
  const hash = strFromU8(part.body.subarray(0, 65), true);
  return /^[\da-f]{1,64}$/.test(hash) ? hash : damaged(part, "a hash is not a hex digest");
}

/** Throws an `InputError` for a file that is damaged, foreign or newer. One that is only cut short opens. */
export function openRecording(input: Uint8Array | ArrayBuffer | ByteSource): Recording {
  const source = sourceOf(input);
  const keyframes = new Map<number, Place>();
  const commands = new Map<number, { tag: string; place: Place }[]>();
  const hashes = new Map<number, string>();
  let rules: number | undefined;
  let lastTick = 0;
  let isCutShort = true;

  for (const part of readParts(source, "recording")) {
    const { tag, tick, offset, body } = part;
    if (!isCutShort) damaged(part, "it goes on after its end");
    if (tick < lastTick) damaged(part, "its ticks go backward");
    if ((tag === Tag.header) !== (rules === undefined)) damaged(part, "it must have one header, at its start");
    lastTick = tick;
    if (tag === Tag.header) rules = parseWith(headerSchema, unpackJson(body)).rules;
    else if (tag === Tag.hash) hashes.set(tick, hashIn(part));
    else if (tag === Tag.keyframe) keyframes.set(tick, [offset, body.length]);
    else if (tag === Tag.end) isCutShort = false;
    else if (tag === Tag.commands || tag === Tag.decision) {
      if (!commands.has(tick)) commands.set(tick, []);
      commands.get(tick)?.push({ tag, place: [offset, body.length] });
    }
  }

  const keyframeTicks = [...keyframes.keys()];
  const [firstTick] = keyframeTicks;
  if (rules === undefined || firstTick === undefined) {
    refuse("the recording is cut short before the end of its first keyframe, so there is nothing to play");
  }
  return {
    rules,
    firstTick,
    lastTick,
    isCutShort,
    keyframeTicks,
    commandTicks: [...commands.keys()],
    hashes,
    keyframeAt(tick) {
      const place = keyframes.get(tick);
      if (!place) throw new RangeError(`There is no keyframe at tick ${tick}`);
      return source.read(...place);
    },
    commandsAt(tick) {
      return (commands.get(tick) ?? []).flatMap(({ tag, place }) => {
        const body = source.read(...place);
        return tag === Tag.decision
          ? [unpackDecision(body)]
          : parseWith(z.array(z.unknown()), unpackJson(body), ["commands"]);
      });
    },
  };
}

export function recordingOf(input: Recording | Uint8Array | ArrayBuffer | ByteSource): Recording {
  return (input as Partial<Recording> | null)?.keyframeTicks
    ? (input as Recording)
    : openRecording(input as ByteSource);
}
