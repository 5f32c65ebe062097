/** Compresses JSON and columns of numbers. Nothing is unpacked to more than its declared size. */

import { Deflate, deflateSync, inflateSync, strFromU8, strToU8 } from "fflate";
import { joinBytes, viewOf } from "../../input/bytes.js";
import { limits } from "../../input/index.js";
import { jsonExcess } from "../../input/json-limits.js";
import { refuse } from "./container.js";
import { type Steps, within } from "./steps.js";

/** Deflate cannot do better than this, so a larger claim is false. */
const BEST_RATIO = 1032;
const SAMPLES = 2048;
/** Setting up to deflate fewer bytes than this costs more than a small battle's tick. */
const SHORT_TEXT = 256;
/** A shorter plane is stored as it is. Deflating those took half the time of a small battle's snapshot. */
const SHORT_PLANE = 32;
/** These take a millisecond or two to deflate. */
const STEP_BYTES = 1 << 17;

function damaged(reason: string): never {
  refuse(`the file is damaged: ${reason}`);
}

function word(value: number): Uint8Array {
  const bytes = new Uint8Array(4);
  viewOf(bytes).setUint32(0, value, true);
  return bytes;
}

function wordAt(bytes: Uint8Array, offset: number): number {
  return offset + 4 <= bytes.length ? viewOf(bytes).getUint32(offset, true) : damaged("a part ends too soon");
}

function inflateExactly(packed: Uint8Array, size: number): Uint8Array {
  let bytes: Uint8Array | undefined;
  try {
    // One byte to spare shows a stream that runs over.
    if (packed.length > 0 && size <= packed.length * BEST_RATIO) {
      bytes = inflateSync(packed, { out: new Uint8Array(size + 1) });
    }
  } catch (error) {
    damaged(`its data does not unpack (${(error as Error).message})`);
  }
  return bytes?.length === size ? bytes : damaged(`its data does not unpack to the ${size} bytes that it declares`);
}

export function packJson(value: unknown, mostOpened?: number): Uint8Array {
  const text = strToU8(JSON.stringify(value));
  if (text.length > limits.fileBytes) {
    throw new RangeError(`Cannot save ${text.length} bytes of rules and commands; the limit is ${limits.fileBytes}`);
  }
  const excess = jsonExcess(text, mostOpened);
  if (excess) throw new RangeError(`Cannot save rules and commands that are ${excess}`);
  return joinBytes([word(text.length), deflateSync(text, { level: text.length < SHORT_TEXT ? 0 : 3, mem: 4 })]);
}

export function unpackJson(body: Uint8Array, mostOpened?: number): unknown {
  const size = wordAt(body, 0);
  if (size > limits.fileBytes) damaged(`it declares ${size} bytes of text, over the limit of ${limits.fileBytes}`);
  const text = inflateExactly(body.subarray(4), size);
  const excess = jsonExcess(text, mostOpened);
  if (excess) refuse(`its JSON is ${excess}`);
  try {
    return JSON.parse(strFromU8(text));
  } catch {
    damaged("its text is not JSON");
  }
}

/** Whether two bytes of a sample are so seldom equal that deflating would spend its time for next to nothing. */
function isNoise(plane: Uint8Array): boolean {
  if (plane.length < SAMPLES) return false;
  const stride = Math.floor(plane.length / SAMPLES);
  const seen = new Uint16Array(256);
  let pairs = 0;
  let repeats = 0;
  for (let index = 0; index < (SAMPLES - 1) * stride; index += stride) {
    const byte = plane[index] as number;
    pairs += (seen[byte] as number)++;
    // Neighbours that are equal or count up, as ids and cells do, pack well however even their spread.
    if ((((plane[index + 1] as number) - byte) & 0xff) <= 1) repeats++;
  }
  return pairs < (SAMPLES * SAMPLES) / 128 && repeats < SAMPLES / 2;
}

/** The `first`th byte of every value, and whether they are all the same. */
function takePlane(bytes: Uint8Array, first: number, width: number, plane: Uint8Array): boolean {
  const sample = bytes[first] as number;
  let differences = 0;
  for (let row = 0, at = first; row < plane.length; row++, at += width) {
    const byte = bytes[at] as number;
    plane[row] = byte;
    differences |= byte ^ sample;
  }
  return differences === 0;
}

function* deflatePlane(plane: Uint8Array): Steps<Uint8Array> {
  const options = { level: plane.length < SHORT_PLANE || isNoise(plane) ? 0 : 1, mem: 2 } as const;
  if (options.level === 0 || plane.length <= STEP_BYTES) return deflateSync(plane, options);
  const pieces: Uint8Array[] = [];
  const stream = new Deflate(options, (piece) => pieces.push(piece));
  for (let start = 0; start < plane.length; start += STEP_BYTES) {
    yield start / plane.length;
    stream.push(plane.subarray(start, start + STEP_BYTES), start + STEP_BYTES >= plane.length);
  }
  return joinBytes(pieces);
}

/** Each byte of a column's values goes into a plane of its own, since high bytes repeat and low ones are noise. */
export function* packColumn(column: ArrayBufferView, width: number): Steps<Uint8Array> {
  const bytes = new Uint8Array(column.buffer, column.byteOffset, column.byteLength);
  const plane = new Uint8Array(bytes.length / width);
  const pieces: Uint8Array[] = [];
  for (let first = 0; first < width && plane.length > 0; first++) {
    yield first / width;
    const isConstant = takePlane(bytes, first, width, plane);
    const packed = isConstant
      ? plane.slice(0, 1)
      : yield* within(deflatePlane(plane), first / width, (first + 1) / width);
    pieces.push(word(packed.length), packed);
  }
  return joinBytes(pieces);
}

/** Whether each plane is one byte, which every row repeats. */
export function isConstantColumn(body: Uint8Array, width: number): boolean {
  const PLANE_BYTES = 5;
  const isOneByte = (_: unknown, plane: number) => wordAt(body, PLANE_BYTES * plane) === 1;
  return body.length === PLANE_BYTES * width && Array.from({ length: width }).every(isOneByte);
}

export function unpackColumn(body: Uint8Array, rows: number, width: number): ArrayBuffer {
  const bytes = new Uint8Array(rows * width);
  let offset = 0;
  for (let first = 0; first < width && rows > 0; first++) {
    const end = offset + 4 + wordAt(body, offset);
    const packed = body.subarray(offset + 4, end);
    offset = end;
    if (packed.length === 1 && packed[0] === 0) continue;
    const plane = packed.length === 1 ? new Uint8Array(rows).fill(packed[0] as number) : inflateExactly(packed, rows);
    for (let row = 0, at = first; row < rows; row++, at += width) bytes[at] = plane[row] as number;
  }
  return offset === body.length ? bytes.buffer : damaged("a column has the wrong length");
}
