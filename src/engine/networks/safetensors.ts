/**
 * The safetensors container, for float32 tensors: the header's length in 8 bytes, a JSON header that gives each tensor's
 * type, shape and place, and the tensors' bytes.
 */
import { strToU8 } from "fflate";
import * as z from "zod";
import { joinBytes, viewOf } from "../../input/bytes.js";
import { grouped, parseWith, quote, refuseAt } from "../../input/index.js";
import { roundUp } from "../layout/record.js";

export interface Tensor {
  shape: number[];
  values: Float32Array;
}

export interface Safetensors {
  metadata: Record<string, string>;
  tensors: Map<string, Tensor>;
}

const LENGTH_BYTES = 8;
const METADATA = "__metadata__";
const OPENING_BRACE = 0x7b;

const size = z.int().min(0);
const entrySchema = z.object({ dtype: z.string(), shape: z.array(size), data_offsets: z.tuple([size, size]) });
const metadataSchema = z.record(z.string(), z.string());

/** The format has no signature. But no text has a small number in its first 8 bytes, and then a brace. */
export function isSafetensors(bytes: Uint8Array): boolean {
  return bytes.length > LENGTH_BYTES && viewOf(bytes).getUint32(4, true) === 0 && bytes[LENGTH_BYTES] === OPENING_BRACE;
}

function readHeader(bytes: Uint8Array, mostBytes: number): { header: Record<string, unknown>; body: Uint8Array } {
  if (!isSafetensors(bytes)) refuseAt([], "this is not a .safetensors file");
  const length = viewOf(bytes).getUint32(0, true);
  if (length > mostBytes)
    refuseAt([], `its header of ${grouped(length)} bytes is over the limit of ${grouped(mostBytes)}`);
  const end = LENGTH_BYTES + length;
  if (end > bytes.length) refuseAt([], "the file is cut short: it ends in its header");
  try {
    const text = new TextDecoder("utf-8", { fatal: true }).decode(bytes.slice(LENGTH_BYTES, end));
    return { header: JSON.parse(text), body: bytes.subarray(end) };
  } catch {
    refuseAt([], "the file is damaged: its header is not JSON");
  }
}

export function readSafetensors(bytes: Uint8Array, mostHeaderBytes: number): Safetensors {
  const { header, body } = readHeader(bytes, mostHeaderBytes);
  const entries = Object.entries(header)
    .filter(([name]) => name !== METADATA)
    .map(([name, entry]) => ({ name, ...parseWith(entrySchema, entry, [name]) }))
    .sort((a, b) => a.data_offsets[0] - b.data_offsets[0] || a.data_offsets[1] - b.data_offsets[1]);

  // Tensors must follow one another, so a small file cannot name its bytes many times over.
  const tensors = new Map<string, Tensor>();
  let taken = 0;
  for (const {
    name,
    dtype,
    shape,
    data_offsets: [start, end],
  } of entries) {
    if (dtype !== "F32") refuseAt([name], `expected the type "F32", found ${quote(dtype)}; save it as float32`);
    if (start !== taken || end - start !== 4 * shape.reduce((product, side) => product * side, 1)) {
      refuseAt([name], "the file is damaged: this tensor's place does not fit its shape, or the tensor before it");
    }
    if (end > body.length) refuseAt([name], "the file is cut short: it ends before this tensor does");
    tensors.set(name, { shape, values: new Float32Array(new Uint8Array(body.subarray(start, end)).buffer) });
    taken = end;
  }
  if (taken < body.length) refuseAt([], "the file is damaged: it goes on after its last tensor");
  return { metadata: parseWith(metadataSchema, header[METADATA] ?? {}, ["metadata"]), tensors };
}

export function writeSafetensors({ metadata, tensors }: Safetensors): Uint8Array<ArrayBuffer> {
  const header: Record<string, unknown> = { [METADATA]: metadata };
  const bodies: Uint8Array[] = [];
  let taken = 0;
  for (const [name, { shape, values }] of tensors) {
    header[name] = { dtype: "F32", shape, data_offsets: [taken, taken + values.byteLength] };
    bodies.push(new Uint8Array(values.buffer, values.byteOffset, values.byteLength));
    taken += values.byteLength;
  }
  const text = strToU8(JSON.stringify(header));
  // Spaces bring the tensors to a multiple of 8 bytes, for readers that map the file.
  const head = new Uint8Array(LENGTH_BYTES + roundUp(text.length, 8)).fill(0x20, LENGTH_BYTES);
  viewOf(head).setUint32(0, head.length - LENGTH_BYTES, true);
  head.set(text, LENGTH_BYTES);
  return joinBytes([head, ...bodies]);
}
