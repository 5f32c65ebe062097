/** A decision as a command, so that whatever records commands can play the battle without the policy's code. */

import { strFromU8, strToU8 } from "fflate";
import * as z from "zod";
import { byName } from "../../scenario/schema/fields.js";
import { packColumn, unpackColumn } from "../snapshot/packing.js";
import type { Orders, Transcript } from "./api.js";
import { policyLimits } from "./check.js";

export const transcriptSchema = z.strictObject({
  type: z.literal("decision"),
  squad: z.int().min(0),
  count: z.int().min(1),
  memory: z.int().min(0).max(policyLimits.memory),
  radio: z.int().min(0).max(policyLimits.radio),
  columns: byName(z.base64()),
});

type Column = Float32Array | Int32Array | Uint8Array;

const columnsOf = (orders: Orders, memory: Float32Array) => Object.entries<Column>({ ...orders, memory });

export function packColumns(orders: Orders, memory: Float32Array): Transcript["columns"] {
  const pack = (column: Column) => btoa(strFromU8(packColumn(column, column.BYTES_PER_ELEMENT), true));
  return Object.fromEntries(columnsOf(orders, memory).map(([name, column]) => [name, pack(column)]));
}

/** A column that the transcript lacks stays as it is. */
export function unpackColumns(columns: Transcript["columns"], orders: Orders, memory: Float32Array): void {
  for (const [name, column] of columnsOf(orders, memory)) {
    const text = columns[name];
    if (text === undefined) continue;
    const bytes = unpackColumn(strToU8(atob(text), true), column.length, column.BYTES_PER_ELEMENT);
    new Uint8Array(column.buffer, column.byteOffset, column.byteLength).set(new Uint8Array(bytes));
  }
}
