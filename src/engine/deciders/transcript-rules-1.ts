/** A decision as recordings of rules 1 have it: each of the orders, and the memory, as a column in base 64. */
import { fromBase64 } from "../../input/bytes.js";
import { InputError, refuseAt } from "../../input/index.js";
import { ObservationBatch } from "../layout/policies.js";
import { arrayOf, type Scalar, widthOf } from "../layout/record.js";
import type { Transcript } from "../policies/api.js";
import type { Batch } from "../policies/batch.js";
import type { Columns } from "../snapshot/image.js";
import { unpackColumn } from "../snapshot/packing.js";
import { outputsOf } from "./mirror.js";

/** As `LARGEST` in assembly/policies/check.ts. */
const LARGEST = Math.fround(1e17);

function readColumn(name: string, text: string, type: Scalar, rows: number) {
  try {
    return new arrayOf[type](unpackColumn(fromBase64(text, []), rows, widthOf(type)));
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    refuseAt(["columns", name], `it does not unpack to ${rows} numbers`);
  }
}

/** Columns that this release does not know are passed over. */
export function readColumns({ count, memory, radio, columns: texts = {} }: Transcript, ofMissiles: boolean): Columns {
  const types: Record<string, Scalar> = { ...ObservationBatch.parts.orders.columns, radio: "f32", memory: "f32" };
  const columns: Columns = {};
  for (const [name, type] of Object.entries(types)) {
    const text = texts[name];
    if (text === undefined || (name === "radio" && ofMissiles)) continue;
    const values = readColumn(name, text, type, count * ({ radio, memory }[name] ?? 1));
    const unsound = values.find((value) => !(Math.abs(value) <= LARGEST));
    if (unsound !== undefined) refuseAt(["columns", name], `it holds ${unsound}`);
    columns[name] = values;
  }
  return columns;
}

/** A column that the transcript lacks stays as it is. */
export function dictateColumns(columns: Columns, batch: Batch): void {
  for (const [name, column] of Object.entries(outputsOf(batch))) column.set(columns[name] ?? []);
}
