/** The files that a scenario names. Its text gives their own names, and their contents lie beside it. */
import type { Scenario } from "enfilade/browser";
import { parse } from "jsonc-parser";

/** `data:` addresses, by the name that the text uses. */
export type Attachments = Readonly<Record<string, string>>;

const EMBEDDED = "data:;base64,";
const BUILT_IN = "enfilade:";

/** Each place that names a file, with a name for one that has none. */
export function namedFiles({ map, networks = {} }: Scenario): { holder: { file: string }; fallback: string }[] {
  const ofNetworks = Object.entries(networks).map(([name, holder]) => ({ holder, fallback: `${name}.safetensors` }));
  const ofMap = map?.file ? [{ holder: map as { file: string }, fallback: "map" }] : [];
  return [...ofMap, ...ofNetworks.filter(({ holder }) => !holder.file.startsWith(BUILT_IN))];
}

/** That name, or one like it if other contents have it. */
export function freeName(attachments: Attachments, wanted: string, contents: string): string {
  let name = wanted;
  for (let number = 2; Object.hasOwn(attachments, name) && attachments[name] !== contents; number++) {
    name = wanted.replace(/(\.\w+)?$/, ` ${number}$&`);
  }
  return name;
}

export const baseName = (path: string) => path.split(/[/\\]/).at(-1) ?? path;

/** Text in another encoding is refused, as its names would come out wrong. */
export async function textOf(file: File): Promise<string> {
  const bytes = await file.arrayBuffer();
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes).replace(/\r\n?/g, "\n");
  } catch {
    throw new Error(`${file.name} is not UTF-8 text; save it as UTF-8.`);
  }
}

export function contentsOf(file: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).replace(/^[^,]*,?/, EMBEDDED));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}

/** Puts the contents in place of the names, which stay after a `#` for messages. Other names become full addresses. */
export function embed(scenario: Scenario, attachments: Attachments): Scenario {
  for (const { holder } of namedFiles(scenario)) {
    const { file } = holder;
    if (Object.hasOwn(attachments, file)) holder.file = `${attachments[file]}#${file}`;
    else if (URL.canParse(file, location.href)) holder.file = new URL(file, location.href).href;
  }
  return scenario;
}

/** Takes out the contents that a scenario holds, and leaves their names. */
export function extract(scenario: Scenario): Attachments {
  let attachments: Attachments = {};
  for (const { holder, fallback } of namedFiles(scenario)) {
    if (!holder.file.startsWith(EMBEDDED)) continue;
    const [contents = "", ...rest] = holder.file.split("#");
    holder.file = freeName(attachments, rest.join("#") || fallback, contents);
    attachments = { ...attachments, [holder.file]: contents };
  }
  return attachments;
}

/** As `embed`, for a text that can't be read as a scenario: wherever a file's name stands in quotes, but as a key. */
export function embedInText(text: string, attachments: Attachments): string {
  return Object.entries(attachments).reduce((before, [name, contents]) => {
    const [first, ...rest] = before.split(JSON.stringify(name));
    const filled = rest.map((after) => JSON.stringify(/^\s*:/.test(after) ? name : `${contents}#${name}`) + after);
    return first + filled.join("");
  }, text);
}

/** As `extract`, for such a text. */
export function extractFromText(text: string): { text: string; attachments: Attachments } {
  let attachments: Attachments = {};
  const named = text.replace(/"(data:;base64,[^"#\n]*)(?:#([^"\n]*))?"/g, (_, contents: string, wanted = "") => {
    const name = freeName(attachments, parse(`"${wanted}"`) || "map", contents);
    attachments = { ...attachments, [name]: contents };
    return JSON.stringify(name);
  });
  return { text: named, attachments };
}

/** As `namedFiles`, for such a text. */
export const namesInText = (text: string): string[] =>
  [...text.matchAll(/"file"\s*:\s*("[^"\n]*")/g)].map(([, quoted = ""]) => parse(quoted) ?? "");
