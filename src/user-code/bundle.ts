/**
 * A module with the local files that it imports, as one text that can go to a worker or a page. The module comes first,
 * and each file follows a line such as `//// file: lib/aim.ts`, with its path from the module's folder.
 */
import { isNetworkFile, isPyTorchFile, readNetwork } from "../engine/networks/file.js";
import { networkSource } from "../engine/networks/sources.js";
import { addressFrom, decodeText, readBytes } from "../input/files.js";
import { NETWORK_SCHEME } from "../scenario/built-in.js";
import { readNetworkBytes } from "../scenario/resolve/networks.js";
import { importsOf } from "./translate.js";

const HEADING = /\r?\n\/\/\/\/ file: (.+)\r?\n/;

export const isLocal = (id: string) => /^\.\.?(\/|$)/.test(id);
export const isJson = (path: string) => path.endsWith(".json");

/** The module's own path. */
export const entryPathOf = (name: string) => name.replace(/^.*[/\\]/s, "");

/** Where the file at that path is, in the terms in which the user named the module. */
export const displayName = (name: string, path: string) => name.replace(/[^/\\]*$/, "") + path;

/** The paths that an import may mean, likeliest first. As in TypeScript, "./aim.js" may be aim.ts. */
export function pathsMeant(id: string, importer: string): string[] {
  const steps = importer.split("/").slice(0, -1);
  for (const step of id.split("/")) {
    if (step === ".." && steps.length > 0 && steps.at(-1) !== "..") steps.pop();
    else if (step !== "." && step !== "") steps.push(step);
  }
  const path = steps.join("/");
  if (/\.(m?[jt]s|json)$/.test(path)) return [...new Set([path, path.replace(/js$/, "ts")])];
  return [".ts", ".js", "/index.ts", "/index.js"].map((ending) => (path + ending).replace(/^\//, ""));
}

/** Each file's source by its path, with the module's first. */
export function splitBundle(text: string, name: string): Map<string, string> {
  const [entry = "", ...rest] = text.split(HEADING);
  const sources = new Map([[entryPathOf(name), entry]]);
  for (let index = 0; index < rest.length; index += 2) sources.set(rest[index] as string, rest[index + 1] as string);
  return sources;
}

export interface Bundle {
  /** For `compilePolicy`. It is the module's own text if that imports no file, and a network's `networkSource`. */
  source: string;
  /** Every file that went into it, with the module's first. */
  files: { path: string; address: string; bytes: Uint8Array }[];
}

/** A file, or a built-in network. */
export const readNetworkOrCode = (name: string): Promise<Uint8Array> =>
  name.startsWith(NETWORK_SCHEME) ? readNetworkBytes(name, []) : readBytes(name, []);

/** Runs no code. An import that is not found is left to fail when the module runs, which knows its line. */
export async function bundleModule(name: string, entry?: Uint8Array): Promise<Bundle> {
  const bytes = entry ?? (await readNetworkOrCode(name));
  const files = [{ path: entryPathOf(name), address: name, bytes }];
  if (isNetworkFile(bytes) || isPyTorchFile(bytes) || name.endsWith(".safetensors")) {
    readNetwork(bytes, name);
    return { source: networkSource(bytes), files };
  }
  const bundle = { source: decodeText(bytes, name, []), files };
  const sources = splitBundle(bundle.source, name);

  const include = async (path: string): Promise<boolean> => {
    if (sources.has(path)) return true;
    const address = addressFrom(name, `./${path}`);
    const bytes = await readBytes(address, []).catch(() => undefined);
    if (!bytes) return false;
    const source = decodeText(bytes, displayName(name, path), []);
    sources.set(path, source);
    bundle.source += `\n//// file: ${path}\n${source}`;
    bundle.files.push({ path, address, bytes });
    return true;
  };
  // The loop also reaches the files that it adds.
  for (const [importer, source] of sources) {
    const ids = isJson(importer) ? [] : importsOf(source, displayName(name, importer)).filter(isLocal);
    for (const id of ids) for (const path of pathsMeant(id, importer)) if (await include(path)) break;
  }
  return bundle;
}
