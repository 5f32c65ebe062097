/**
 * The frames that pass between the Python client and this process, on its standard input and output, strictly in turns.
 * python/src/enfilade/_engine.py is the other end. A frame has four little-endian 32-bit words, a mark and the lengths of
 * three parts, and then those parts: its first array, its other arrays end to end, and a message in JSON. Most steps
 * have no message either way.
 */
import { readSync, writevSync } from "node:fs";

const [INPUT, OUTPUT] = [0, 1];
/** "ENFL". */
const MARK = 0x4c_46_4e_45;
const HEADER_BYTES = 16;

export interface Frame {
  message?: object | undefined;
  arrays?: NodeJS.ArrayBufferView[];
}

let inbox = Buffer.alloc(2 ** 16);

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
  const messageAt = HEADER_BYTES + floatBytes;
  const end = messageAt + inbox.readUInt32LE(12);
  if (fill(filled, end) < end) return undefined;
  return {
    message: end > messageAt ? JSON.parse(inbox.toString("utf8", messageAt, end)) : undefined,
    floats: new Float32Array(inbox.buffer, inbox.byteOffset + HEADER_BYTES, floatBytes / 4),
  };
}

const header = Uint32Array.of(MARK, 0, 0, 0);

/** The arrays go straight from where they are, which for a step is the kernel's memory. */
export function writeFrame({ message, arrays = [] }: Frame): void {
  const json = message ? [Buffer.from(JSON.stringify(message))] : [];
  header[1] = arrays[0]?.byteLength ?? 0;
  header[2] = arrays.reduce((sum, { byteLength }) => sum + byteLength, -header[1]);
  header[3] = json[0]?.length ?? 0;
  let parts = [header, ...arrays, ...json];
  for (let left = HEADER_BYTES + header[1] + header[2] + header[3]; left > 0; ) {
    const written = writevSync(OUTPUT, parts);
    left -= written;
    if (left > 0) parts = after(parts, written);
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
