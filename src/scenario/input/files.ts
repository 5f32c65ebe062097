/** Reads paths and URLs. Node's modules are asked for at run time, so that bundlers for browsers never see them. */
import { limits } from "../limits.js";
import type { Path } from "../setup.js";
import { InputError } from "./errors.js";
import { grouped } from "./wording.js";

const hasFileSystem = () => typeof globalThis.process?.getBuiltinModule === "function";
const isUrl = (address: string) => /^(https?|file|blob|data):/i.test(address);

const systemReasons: Record<string, string> = {
  ENOENT: "there is no such file",
  ENOTDIR: "there is no such file",
  EISDIR: "it is a folder",
  EACCES: "permission denied",
};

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

function localPath(address: string): string {
  return isUrl(address) ? process.getBuiltinModule("node:url").fileURLToPath(address) : address;
}

/** Streamed up to the limit, because a pipe or device does not tell its size. */
function readLocal(address: string): Promise<Uint8Array> {
  const stream = process.getBuiltinModule("node:fs").createReadStream(localPath(address), { end: limits.fileBytes });
  return process.getBuiltinModule("node:stream/consumers").buffer(stream);
}

async function download(address: string): Promise<Uint8Array> {
  const response = await fetch(address);
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}

/** `path` is the place in the scenario that names the file. */
export async function readBytes(address: string, path: Path): Promise<Uint8Array> {
  try {
    const isLocal = hasFileSystem() && (!isUrl(address) || /^file:/i.test(address));
    const bytes = await (isLocal ? readLocal(address) : download(address));
    if (bytes.length > limits.fileBytes) throw new Error(`it is over the limit of ${grouped(limits.fileBytes)} bytes`);
    return bytes;
  } catch (error) {
    const { code = "", message } = error as Error & { code?: string };
    throw new InputError([{ path, message: `can't read ${address}: ${systemReasons[code] ?? message}` }]);
  }
}

export function decodeText(bytes: Uint8Array, address: string, path: Path): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new InputError([{ path, place: address, message: "this is not UTF-8 text; save it as UTF-8" }]);
  }
}
