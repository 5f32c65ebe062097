/** A decision as a command, so that whatever records commands can play the battle without the policy's code. */

import { strFromU8 } from "fflate";
import * as z from "zod";
import { fromBase64 } from "../../input/bytes.js";
import { refuseAt } from "../../input/index.js";
import { byName } from "../../scenario/schema/fields.js";
import { constants } from "../layout/enums.js";
import type { Transcript } from "../policies/api.js";
import type { Batch } from "../policies/batch.js";
import { policyLimits } from "../policies/check.js";
import type { Columns } from "../snapshot/image.js";
import type { World } from "../world.js";
import { dictateColumns, readColumns } from "./transcript-rules-1.js";

export const transcriptSchema = z.strictObject({
  type: z.literal("decision"),
  squad: z.int().min(0),
  count: z.int().min(1),
  memory: z.int().min(0).max(policyLimits.memory),
  radio: z.int().min(0).max(policyLimits.radio),
  packed: z.string().optional(),
  columns: byName(z.string()).optional(),
});

export type Header = Pick<Transcript, "squad" | "count" | "memory" | "radio">;

/** A transcript that has been found sound. */
export type Dictation = Header & ({ packed: Uint8Array } | { columns: Columns });

const bytesBehind = new WeakMap<Transcript, Uint8Array>();

/** Its base 64 is made only if someone reads it, which a recorder does not. */
export function transcriptOf(header: Header, bytes: Uint8Array): Transcript {
  const transcript: Transcript = {
    type: "decision",
    ...header,
    get packed() {
      return btoa(strFromU8(bytes, true));
    },
  };
  bytesBehind.set(transcript, bytes);
  return transcript;
}

/** Undefined for a transcript of the older form, in columns. */
export function packedBytesOf(transcript: Transcript): Uint8Array | undefined {
  return (
    bytesBehind.get(transcript) ??
    (transcript.packed === undefined ? undefined : fromBase64(transcript.packed, ["packed"]))
  );
}

/** Before the batch's orders are given. */
export function transcribe({ kernel, state }: World, batch: Batch): Transcript {
  kernel.packDecision(state.address, batch.address);
  const { squad, count, memory, messages, packed } = batch;
  return transcriptOf({ squad, count, memory: memory.size, radio: messages.size }, packed.at.slice());
}

/** Walks the codes that assembly/policies/transcript.ts reads, as the kernel checks no index. */
function checkLength({ count, memory, radio }: Header, bytes: Uint8Array): void {
  let at = 0;
  let words = count * (constants.DECISION_WORDS + radio + memory);
  for (; words > 0 && at < bytes.length; words -= constants.WORD_GROUP) {
    for (let changed = bytes[at++] as number; changed !== 0; changed &= changed - 1) {
      for (let codes = bytes[at++] ?? 0; codes !== 0; codes >>= 2) at += (codes & 3) + Math.sign(codes & 3);
    }
  }
  if (words > 0 || at !== bytes.length) refuseAt(["packed"], `it does not unpack to the orders of ${count} units`);
}

/** Throws an `InputError` for one that is unsound. */
export function readTranscript(transcript: Transcript, ofMissiles: boolean): Dictation {
  const { squad, count, memory, radio } = transcript;
  const packed = packedBytesOf(transcript);
  if (!packed === !transcript.columns) refuseAt([], 'a decision has either "packed" or "columns"');
  if (!packed) return { squad, count, memory, radio, columns: readColumns(transcript, ofMissiles) };
  checkLength(transcript, packed);
  return { squad, count, memory, radio, packed };
}

/** Into a batch whose decision has begun. */
export function dictate({ kernel, state }: World, dictation: Dictation, batch: Batch): void {
  if ("columns" in dictation) dictateColumns(dictation.columns, batch);
  else {
    batch.packed.resize(dictation.packed.length);
    batch.packed.at.set(dictation.packed);
    kernel.unpackDecision(state.address, batch.address);
  }
}
