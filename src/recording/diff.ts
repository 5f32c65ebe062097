/** Finds the first tick at which two recordings part, and what differs there. */
import type { BattleOptions } from "../engine/api.js";
import type { ByteSource } from "../engine/snapshot/container.js";
import { type Difference, diffSnapshots } from "../engine/snapshot/diff.js";
import { type Playback, playRecording } from "./playback.js";
import { type Recording, recordingOf } from "./reader.js";

export interface RecordingDifference extends Difference {
  /** This release does not fight one of the battles as it was recorded, so they may have parted at another tick. */
  isApproximate: boolean;
}

/** The latest tick up to which the recorded hashes and commands show no difference. */
function lastAgreed(a: Recording, b: Recording, first: number, last: number): number {
  const commandsOf = (recording: Recording, tick: number) => JSON.stringify(recording.commandsAt(tick));
  const commandTicks = [...a.commandTicks, ...b.commandTicks].sort((x, y) => x - y);
  const limit = commandTicks.find((tick) => tick >= first && commandsOf(a, tick) !== commandsOf(b, tick)) ?? last;
  let agreed = first;
  for (const [tick, hash] of a.hashes) {
    if (tick < first || !b.hashes.has(tick)) continue;
    if (tick > Math.min(limit, last) || b.hashes.get(tick) !== hash) break;
    agreed = tick;
  }
  return agreed;
}

/** Stops at the first tick from `start` on whose states differ, or else at `last`. */
async function playInStep(a: Playback, b: Playback, start: number, last: number): Promise<void> {
  await Promise.all([a.seek(start), b.seek(start)]);
  while (a.tick < last && a.battle.hash() === b.battle.hash()) {
    const next = a.tick + 1;
    await Promise.all([a.play(next), b.play(next)]);
  }
}

/** Recordings that agree wherever both have ticks may still start or end apart. */
function diffSpans(a: Recording, b: Recording): RecordingDifference | null {
  const column = (["firstTick", "lastTick"] as const).find((name) => a[name] !== b[name]);
  if (!column) return null;
  const tick = Math.min(a[column], b[column]);
  return { tick, table: "recording", unit: null, column, a: a[column], b: b[column], isApproximate: false };
}

/** Gives null if the two hold the same battle over the same ticks. */
export async function diffRecordings(
  one: Recording | Uint8Array | ByteSource,
  other: Recording | Uint8Array | ByteSource,
  options: BattleOptions = {},
): Promise<RecordingDifference | null> {
  const [a, b] = [recordingOf(one), recordingOf(other)];
  const first = Math.max(a.firstTick, b.firstTick);
  const last = Math.min(a.lastTick, b.lastTick);
  if (first > last) return diffSpans(a, b);

  const playbacks: Playback[] = [];
  try {
    for (const recording of [a, b]) playbacks.push(await playRecording(recording, options));
    const [left, right] = playbacks as [Playback, Playback];
    await playInStep(left, right, lastAgreed(a, b, first, last), last);
    const difference = diffSnapshots(left.battle.snapshot(), right.battle.snapshot());
    const isApproximate = playbacks.some((playback) => playback.hasOtherRules || playback.mismatch !== null);
    return difference ? { ...difference, isApproximate } : diffSpans(a, b);
  } finally {
    for (const playback of playbacks) playback.dispose();
  }
}
