/**
 * The frames that pass between the Python client and this process, on its standard input and output. A frame is a mark,
 * a count of parts and each part's length in bytes, as little-endian 32-bit words, and then the parts. The first part is
 * JSON, and the others are arrays. python/src/enfilade/_engine.py is the other end.
 */
import { readSync, writevSync } from "node:fs";

const [INPUT, OUTPUT] = [0, 1];
/** "ENFL". */
const MARK = 0x4c_46_4e_45;

export interface Frame<Message = unknown> {
  message: Message;
  arrays?: ArrayBufferView[];
}

class Ended extends Error {}

function read(length: number): Buffer<ArrayBuffer> {
  // A buffer of its own is aligned for any type of number.
  const bytes = Buffer.allocUnsafeSlow(length);
  for (let filled = 0; filled < length; ) {
    const count = readSync(INPUT, bytes, filled, length - filled, null);
    if (count === 0) throw new Ended();
    filled += count;
  }
  return bytes;
}

/** Waits for the client's next frame. Gives nothing once the client has gone. */
export function readFrame(): { message: unknown; parts: ArrayBuffer[] } | undefined {
  try {
    const lengths = new Uint32Array(read(4 * read(8).readUInt32LE(4)).buffer);
    const [json, ...parts] = Array.from(lengths, read);
    return { message: JSON.parse(String(json)), parts: parts.map(({ buffer }) => buffer) };
  } catch (error) {
    // Windows reports the end of a pipe as an error.
    if (error instanceof Ended || (error as NodeJS.ErrnoException).code === "EOF") return undefined;
    throw error;
  }
}

/** The arrays go straight from where they are, which for a step is the kernel's memory. */
export function writeFrame({ message, arrays = [] }: Frame): void {
  const parts = [Buffer.from(JSON.stringify(message)), ...arrays];
  const header = Uint32Array.of(MARK, parts.length, ...parts.map(({ byteLength }) => byteLength));
  let left = [header, ...parts].map((view) => new Uint8Array(view.buffer, view.byteOffset, view.byteLength));
  while (left.length > 0) {
    let written = writevSync(OUTPUT, left);
    left = left.flatMap((bytes) => {
      const rest = bytes.subarray(written);
      written -= bytes.length - rest.length;
      return rest.length > 0 ? [rest] : [];
    });
  }
}
