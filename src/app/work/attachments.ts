/** The files that a scenario names. Its text gives their own names, and their contents lie beside it. */
import type { Scenario } from "enfilade/browser";

/** `data:` addresses, by the name that the text uses. */
export type Attachments = Readonly<Record<string, string>>;

const EMBEDDED = "data:;base64,";

/** Each place that names a file, with a name for one that has none. */
export function namedFiles({ map }: Scenario): { holder: { file: string }; fallback: string }[] {
  return map?.file ? [{ holder: map as { file: string }, fallback: "map" }] : [];
}

export const baseName = (path: string) => path.split(/[/\\]/).at(-1) ?? path;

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
  const attachments = new Map<string, string>();
  for (const { holder, fallback } of namedFiles(scenario)) {
    if (!holder.file.startsWith(EMBEDDED)) continue;
    const [contents = "", ...rest] = holder.file.split("#");
    let name = rest.join("#") || fallback;
    while ((attachments.get(name) ?? contents) !== contents) name = `other ${name}`;
    holder.file = name;
    attachments.set(name, contents);
  }
  return Object.fromEntries(attachments);
}
