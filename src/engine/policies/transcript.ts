/** A decision as a command, so that whatever records commands can play the battle without the policy's code. */

import { strFromU8, strToU8 } from "fflate";
import * as z from "zod";
import { InputError, refuseAt } from "../../scenario/index.js";
import { byName } from "../../scenario/schema/fields.js";
import { ObservationBatch } from "../layout/policies.js";
import { arrayOf, type Scalar, widthOf } from "../layout/record.js";
import type { Columns } from "../snapshot/image.js";
import { packColumn, unpackColumn } from "../snapshot/packing.js";
import type { Transcript } from "./api.js";
import type { Batch } from "./batch.js";
import { policyLimits } from "./check.js";
import { outputsOf } from "./mirror.js";

/** As `LARGEST` in assembly/policies/check.ts. */
const LARGEST = Math.fround(1e17);

export const transcriptSchema = z.strictObject({
  type: z.literal("decision"),
  squad: z.int().min(0),
  count: z.int().min(1),
  memory: z.int().min(0).max(policyLimits.memory),
  radio: z.int().min(0).max(policyLimits.radio),
  columns: byName(z.base64()),
});

/** A transcript that has been unpacked and found sound. */
export interface Dictation extends Omit<Transcript, "columns"> {
  columns: Columns;
}

export function transcribe(batch: Batch): Transcript {
  const outputs = Object.entries(outputsOf(batch)).filter(([name]) => !(name === "radio" && batch.ofMissiles));
  const columns = outputs.map(([name, column]) => [
    name,
    btoa(strFromU8(packColumn(column, column.BYTES_PER_ELEMENT), true)),
  ]);
  const { squad, count, memory, messages } = batch;
  return {
    type: "decision",
    squad,
    count,
    memory: memory.size,
    radio: messages.size,
    columns: Object.fromEntries(columns),
  };
}

function unpack(name: string, text: string, type: Scalar, rows: number) {
  try {
    return new arrayOf[type](unpackColumn(strToU8(atob(text), true), rows, widthOf(type)));
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    refuseAt(["columns", name], `it does not unpack to ${rows} numbers`);
  }
}

/** Columns that this release does not know are passed over. Throws an `InputError` for any that is unsound. */
export function readTranscript(transcript: Transcript, ofMissiles: boolean): Dictation {
  const { count, memory } = transcript;
  const radio = ofMissiles ? 0 : transcript.radio;
  const types: Record<string, Scalar> = { ...ObservationBatch.parts.orders.columns, radio: "f32", memory: "f32" };
  const columns: Columns = {};
  for (const [name, type] of Object.entries(types)) {
    const text = transcript.columns[name];
    if (text === undefined) continue;
    const values = unpack(name, text, type, count * ({ radio, memory }[name] ?? 1));
    const unsound = values.find((value) => !(Math.abs(value) <= LARGEST));
    if (unsound !== undefined) refuseAt(["columns", name], `it holds ${unsound}`);
    columns[name] = values;
  }
  return { ...transcript, radio, columns };
}

/** A column that the transcript lacks stays as it is. */
export function dictate({ columns }: Dictation, batch: Batch): void {
  for (const [name, column] of Object.entries(outputsOf(batch))) column.set(columns[name] ?? []);
}
