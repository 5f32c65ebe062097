/** Reads the files that a sweep names, each once, so that an edit cannot change it half way. */
import { createHash } from "node:crypto";
import { resolve } from "node:path";
import { bundleModule, readNetworkOrCode } from "../../user-code/bundle.js";
import type { Experiment } from "./experiment.js";

interface Input {
  file: Experiment["files"][string];
  /** Of code, with all that it imports. */
  source?: string;
}

export type InputReader = (name: string, isCode: boolean) => Promise<Input>;

const digestOf = (bytes: Uint8Array) => createHash("sha256").update(bytes).digest("hex");

async function readInput(name: string, isCode: boolean): Promise<Input> {
  const bytes = await readNetworkOrCode(name);
  const file = { address: /^[a-z]{2,}:/i.test(name) ? name : resolve(name), sha256: digestOf(bytes) };
  if (!isCode) return { file };
  const { source, files } = await bundleModule(name, bytes);
  const imports = files.slice(1).map(({ path, bytes }) => [path, digestOf(bytes)]);
  return { source, file: imports.length > 0 ? { ...file, imports: Object.fromEntries(imports) } : file };
}

export function inputReader(): InputReader {
  const known = new Map<string, Promise<Input>>();
  return (name, isCode) => {
    if (!known.has(name)) known.set(name, readInput(name, isCode));
    return known.get(name) as Promise<Input>;
  };
}
