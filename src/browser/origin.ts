/** What a live battle starts from. */
import { type ByteSource, fileKindOf, refuse, sourceOf } from "../engine/snapshot/container.js";
import { openRecording, type Recording } from "../recording/reader.js";
import type { Scenario } from "../scenario/index.js";
import type { BattleSource } from "./messages.js";

export type Origin = { scenario: Scenario } | { snapshot: ByteSource } | { recording: Recording };

/** Only workers have it, so the DOM's types leave it out. */
declare const FileReaderSync: new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer };

/** A larger file stays on disk, and is read piece by piece. */
const MOST_BYTES_READ_WHOLE = 32_000_000;

function bytesOf(file: Blob): ByteSource {
  const reader = new FileReaderSync();
  const read = (offset: number, length: number) =>
    new Uint8Array(reader.readAsArrayBuffer(file.slice(offset, offset + length)));
  return file.size > MOST_BYTES_READ_WHOLE ? { size: file.size, read } : sourceOf(read(0, file.size));
}

export function originOf(source: BattleSource): Origin {
  if (!(source instanceof Blob || source instanceof Uint8Array)) return { scenario: source };
  const bytes = source instanceof Blob ? bytesOf(source) : sourceOf(source);
  const kind = fileKindOf(bytes);
  if (!kind) refuse("This file is not an Enfilade snapshot or recording.");
  return kind === "snapshot" ? { snapshot: bytes } : { recording: openRecording(bytes) };
}
