import { strToU8 } from "fflate";
import { refuseAt } from "./errors.js";

export const viewOf = (bytes: Uint8Array) => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

export function joinBytes(pieces: readonly Uint8Array[]): Uint8Array<ArrayBuffer> {
  const whole = new Uint8Array(pieces.reduce((sum, piece) => sum + piece.length, 0));
  let offset = 0;
  for (const piece of pieces) {
    whole.set(piece, offset);
    offset += piece.length;
  }
  return whole;
}

export function fromBase64(text: string, path: string[]): Uint8Array {
  try {
    return strToU8(atob(text), true);
  } catch {
    refuseAt(path, "it is not base 64");
  }
}
