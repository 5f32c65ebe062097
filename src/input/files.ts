/** Reads paths and URLs. Node's modules are asked for at run time, so that bundlers for browsers never see them. */

import { joinBytes } from "./bytes.js";
import { InputError, reasonOf, refuseAt } from "./errors.js";
import { limits } from "./limits.js";
import type { Path } from "./path.js";
import { grouped } from "./wording.js";

const hasFileSystem = () => typeof globalThis.process?.getBuiltinModule === "function";
const isUrl = (address: string) => /^(https?|file|blob|data|enfilade):/i.test(address);

/** The absolute path or URL of `address`, as written in the file at `from`. */
export function addressFrom(from: string, address: string): string {
  if (isUrl(address)) return address;
  if (hasFileSystem() && !/^(https?|blob|data):/i.test(from)) {
    const { dirname, resolve } = process.getBuiltinModule("node:path");
    return resolve(dirname(localPath(from)), address);
  }
  const base = new URL(from, globalThis.location?.href);
  return URL.canParse(address, base) ? new URL(address, base).href : address;
}

/** An address as messages give it. One that holds its file goes by the name after its `#`, and is not printed whole. */
export function shortAddress(address: string): string {
  if (!/^(data|blob):/i.test(address)) return address;
  const mark = address.lastIndexOf("#");
  return mark < 0 ? "the embedded file" : address.slice(mark + 1);
}

export const isLocalFile = (path: string): boolean =>
  hasFileSystem() && process.getBuiltinModule("node:fs").statSync(path, { throwIfNoEntry: false })?.isFile() === true;

function localPath(address: string): string {
  return isUrl(address) ? process.getBuiltinModule("node:url").fileURLToPath(address) : address;
}

function refuseSize(most: number): never {
  throw new Error(`it is over the limit of ${grouped(most)} bytes`);
}

async function openLocal(address: string, most: number): Promise<AsyncIterable<Uint8Array>> {
  const { createReadStream, promises } = process.getBuiltinModule("node:fs");
  const path = localPath(address);
  if ((await promises.stat(path)).size > most) refuseSize(most);
  return createReadStream(path);
}

async function* download(address: string): AsyncIterable<Uint8Array> {
  // Node's own message is just "fetch failed".
  const response = await fetch(address).catch((error: Error) => Promise.reject(error.cause ?? error));
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  // Not every browser can iterate over a stream.
  const reader = response.body?.getReader();
  try {
    for (let next = await reader?.read(); next?.value; next = await reader?.read()) yield next.value;
  } finally {
    await reader?.cancel();
  }
}

/** `path` is the place in the scenario that names the file. */
export async function readBytes(address: string, path: Path, most: number = limits.fileBytes): Promise<Uint8Array> {
  try {
    const isLocal = hasFileSystem() && (!isUrl(address) || /^file:/i.test(address));
    // Counted as it comes, because a pipe, a device or a compressed download does not tell its size.
    const pieces: Uint8Array[] = [];
    let size = 0;
    for await (const piece of isLocal ? await openLocal(address, most) : download(address)) {
      size += piece.length;
      if (size > most) refuseSize(most);
      pieces.push(piece);
    }
    return joinBytes(pieces);
  } catch (error) {
    refuseAt(path, `can't read ${shortAddress(address)}: ${reasonOf(error)}`);
  }
}

export async function readText(address: string): Promise<string> {
  return decodeText(await readBytes(address, []), address, []);
}

export function decodeText(bytes: Uint8Array, address: string, path: Path): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new InputError([{ path, place: address, message: "this is not UTF-8 text; save it as UTF-8" }]);
  }
}
