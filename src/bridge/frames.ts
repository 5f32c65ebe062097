/**
 * The frames that pass between the Python client and this process, on its standard input and output, strictly in turns.
 * python/src/enfilade/_engine.py is the other end. A frame has four little-endian 32-bit words, a mark and the lengths of
 * three parts, and then those parts: its first array, its other arrays end to end, and a message in JSON. A step
 * has no message either way.
 *
 * A pipe moves a page at a time, under a lock. So the client may hand down files in memory, whose descriptors are this
 * program's arguments. Its own frames have no other arrays, and their third word picks one of those files. The parts of a
 * large reply then go there, and only its four words, with another mark, through the pipe.
 */
import { ftruncateSync, readSync, writevSync } from "node:fs";

const [INPUT, OUTPUT] = [0, 1];
const FILES = process.argv.slice(2).map(Number);
/** "ENFL" and "ENFS". */
const [MARK, SHARED_MARK] = [0x4c_46_4e_45, 0x53_46_4e_45];
const HEADER_BYTES = 16;
/** What a pipe holds at once. */
const PIPE_BYTES = 2 ** 16;

export interface Frame {
  message?: object | undefined;
  arrays?: NodeJS.ArrayBufferView[];
}

let inbox = Buffer.alloc(PIPE_BYTES);
/** The one that the client has picked for the next reply. */
let file: number | undefined;

/** Gives the new count of bytes in the inbox, which is too few if the input has ended. */
function fill(filled: number, wanted: number): number {
  if (wanted > inbox.length) inbox = Buffer.concat([inbox], Math.max(wanted, 2 * inbox.length));
  let total = filled;
  for (let count = 1; total < wanted && count > 0; total += count) {
    count = readSync(INPUT, inbox, total, inbox.length - total, null);
  }
  return total;
}

/** Waits for the client's next frame, whose one array lasts until the next. Gives nothing once the client has gone. */
export function readFrame(): { message: unknown; floats: Float32Array } | undefined {
  const filled = fill(0, HEADER_BYTES);
  if (filled < HEADER_BYTES) return undefined;
  const floatBytes = inbox.readUInt32LE(4);
  file = FILES[inbox.readUInt32LE(8)];
  const messageAt = HEADER_BYTES + floatBytes;
  const end = messageAt + inbox.readUInt32LE(12);
  if (fill(filled, end) < end) return undefined;
  return {
    message: end > messageAt ? JSON.parse(inbox.toString("utf8", messageAt, end)) : undefined,
    floats: new Float32Array(inbox.buffer, inbox.byteOffset + HEADER_BYTES, floatBytes / 4),
  };
}

const header = new Uint32Array(HEADER_BYTES / 4);

/** The arrays go straight from where they are, which for a step is the kernel's memory. */
export function writeFrame({ message, arrays = [] }: Frame): void {
  const json = message ? [Buffer.from(JSON.stringify(message))] : [];
  header[1] = arrays[0]?.byteLength ?? 0;
  header[2] = arrays.reduce((sum, { byteLength }) => sum + byteLength, -header[1]);
  header[3] = json[0]?.length ?? 0;
  const parts = [...arrays, ...json];
  const bytes = header[1] + header[2] + header[3];
  const isShared = HEADER_BYTES + bytes > PIPE_BYTES && share(parts, bytes);
  header[0] = isShared ? SHARED_MARK : MARK;
  if (isShared) send([header], HEADER_BYTES);
  else send([header, ...parts], HEADER_BYTES + bytes);
}

/** Gives whether the file has taken all of them. It may be short of room, and the pipe then does. */
function share(parts: NodeJS.ArrayBufferView[], bytes: number): boolean {
  if (file === undefined) return false;
  try {
    if (writevSync(file, parts, 0) === bytes) return true;
  } catch {
    // As for a write that falls short.
  }
  // What it did take is memory that others are short of.
  ftruncateSync(file);
  return false;
}

function send(parts: NodeJS.ArrayBufferView[], bytes: number): void {
  for (let left = bytes, unsent = parts; left > 0; ) {
    const written = writevSync(OUTPUT, unsent);
    left -= written;
    if (left > 0) unsent = after(unsent, written);
  }
}

function after(parts: NodeJS.ArrayBufferView[], bytes: number): Uint8Array[] {
  let skipped = bytes;
  return parts.map(({ buffer, byteOffset, byteLength }) => {
    const skip = Math.min(skipped, byteLength);
    skipped -= skip;
    return new Uint8Array(buffer, byteOffset + skip, byteLength - skip);
  });
}
