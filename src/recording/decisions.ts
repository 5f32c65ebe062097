/** A decision's part of a recording: four words of header, and then its packed bytes. See docs/formats.md. */

import { transcriptOf } from "../engine/deciders/transcript.js";
import type { Transcript } from "../engine/policies/api.js";
import { refuse } from "../engine/snapshot/container.js";
import { viewOf } from "../input/bytes.js";

const HEADER = ["squad", "count", "memory", "radio"] as const;
const HEADER_BYTES = 4 * HEADER.length;

export function packDecision(transcript: Transcript, packed: Uint8Array): Uint8Array {
  const body = new Uint8Array(HEADER_BYTES + packed.length);
  for (const [index, name] of HEADER.entries()) viewOf(body).setUint32(4 * index, transcript[name], true);
  body.set(packed, HEADER_BYTES);
  return body;
}

export function unpackDecision(body: Uint8Array): Transcript {
  if (body.length < HEADER_BYTES) refuse("the recording is damaged: a decision ends too soon");
  const [squad = 0, count = 0, memory = 0, radio = 0] = HEADER.map((_, index) =>
    viewOf(body).getUint32(4 * index, true),
  );
  return transcriptOf({ squad, count, memory, radio }, body.subarray(HEADER_BYTES));
}
