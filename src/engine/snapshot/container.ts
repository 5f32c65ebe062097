/** The envelope of snapshots and recordings: a signature, a format number, then parts that each have a checksum. */

import { buf as crc32 } from "crc-32";
import { strFromU8, strToU8 } from "fflate";
import { joinBytes, viewOf } from "../../input/bytes.js";
import { refuseAt } from "../../input/index.js";

const FORMAT = 1;
const SIGNATURE_BYTES = 8;
const PREAMBLE_BYTES = SIGNATURE_BYTES + 4;
/** Tag, tick, length, the body's checksum, and a checksum of those four. */
const HEAD_BYTES = 20;
const SCAN_BYTES = 1 << 20;

const signatures = { snapshot: "ENFLSNAP", recording: "ENFLRECD" } as const;
export type FileKind = keyof typeof signatures;

/** Bytes that are read piece by piece, such as a file too large for memory. */
export interface ByteSource {
  readonly size: number;
  read(offset: number, length: number): Uint8Array;
}

export interface Part {
  /** Four letters. */
  tag: string;
  tick: number;
  /** Where the body starts in the file. */
  offset: number;
  body: Uint8Array;
}

export function refuse(message: string): never {
  refuseAt([], message);
}

const checksum = (bytes: Uint8Array) => crc32(bytes) >>> 0;

export function sourceOf(input: Uint8Array | ArrayBuffer | ByteSource): ByteSource {
  if (input instanceof ArrayBuffer) return sourceOf(new Uint8Array(input));
  if (ArrayBuffer.isView(input)) {
    const bytes = new Uint8Array(input.buffer, input.byteOffset, input.byteLength);
    return { size: bytes.length, read: (offset, length) => bytes.subarray(offset, offset + length) };
  }
  if (typeof input?.read !== "function") refuse("expected the bytes of a file, as a Uint8Array");
  return input;
}

export function preamble(kind: FileKind): Uint8Array {
  const bytes = new Uint8Array(PREAMBLE_BYTES);
  bytes.set(strToU8(signatures[kind]));
  viewOf(bytes).setUint32(SIGNATURE_BYTES, FORMAT, true);
  return bytes;
}

export function framePart(tag: string, tick: number, body: Uint8Array): Uint8Array {
  const head = new Uint8Array(HEAD_BYTES);
  const view = viewOf(head);
  head.set(strToU8(tag));
  view.setUint32(4, tick, true);
  view.setUint32(8, body.length, true);
  view.setUint32(12, checksum(body), true);
  view.setUint32(16, checksum(head.subarray(0, 16)), true);
  return joinBytes([head, body]);
}

/** What a file says it is, by its first bytes. */
export function fileKindOf(input: Uint8Array | ArrayBuffer | ByteSource): FileKind | null {
  const source = sourceOf(input);
  const signature = strFromU8(source.read(0, Math.min(source.size, SIGNATURE_BYTES)), true);
  return (Object.keys(signatures) as FileKind[]).find((kind) => signatures[kind] === signature) ?? null;
}

function checkPreamble(source: ByteSource, kind: FileKind): void {
  if (source.size === 0) refuse(`this is not an Enfilade ${kind}: it is empty`);
  const found = fileKindOf(source);
  if (!found) refuse(`this is not an Enfilade ${kind}: it does not start with "${signatures[kind]}"`);
  if (found !== kind) refuse(`this is a ${found}, not a ${kind}`);
  if (source.size < PREAMBLE_BYTES) refuse(`the ${kind} is cut short: it ends in its first bytes`);
  const format = viewOf(source.read(SIGNATURE_BYTES, 4)).getUint32(0, true);
  if (format === 0) refuse(`the ${kind} is damaged: there is no format 0`);
  if (format > FORMAT) refuse(`the ${kind} has the newer format ${format}, and this release reads ${FORMAT}; upgrade`);
}

/** After a crash, a file system may leave zeros where the last writes should be. */
function isBlankFrom(source: ByteSource, start: number): boolean {
  for (let offset = start; offset < source.size; offset += SCAN_BYTES) {
    if (source.read(offset, Math.min(SCAN_BYTES, source.size - offset)).some((byte) => byte !== 0)) return false;
  }
  return true;
}

/** Yields the whole parts, and stops in silence where the file is cut short. Damage is refused. */
export function* readParts(source: ByteSource, kind: FileKind): Generator<Part> {
  checkPreamble(source, kind);
  for (let start = PREAMBLE_BYTES; start + HEAD_BYTES <= source.size; ) {
    const head = source.read(start, HEAD_BYTES);
    const word = (index: number) => viewOf(head).getUint32(4 * index, true);
    const offset = start + HEAD_BYTES;
    const isHeadSound = checksum(head.subarray(0, 16)) === word(4);
    const end = isHeadSound ? offset + word(2) : offset;
    if (end > source.size) return;
    const body = source.read(offset, end - offset);
    if (!isHeadSound || checksum(body) !== word(3)) {
      if (kind === "recording" && isBlankFrom(source, end - 1)) return;
      refuse(`the ${kind} is damaged: the part at byte ${start} does not match its checksum`);
    }
    yield { tag: strFromU8(head.subarray(0, 4), true), tick: word(1), offset, body };
    start = end;
  }
}
