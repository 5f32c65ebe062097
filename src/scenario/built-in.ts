/** The files in scenarios/, embedded when the library is bundled. */

import { parseJsonc } from "./input/jsonc.js";
import type { SourceText } from "./input/source.js";

const files = import.meta.glob<string>("../../scenarios/*.json", { query: "?raw", import: "default", eager: true });

export const builtInSources: ReadonlyMap<string, SourceText> = new Map(
  Object.entries(files).map(([path, text]) => {
    const name = path.slice(path.lastIndexOf("/") + 1, -".json".length);
    return [name, { file: name, text }];
  }),
);

const descriptionOf = (source: SourceText) => (parseJsonc(source).data as { description: string }).description;

/** The name and one-line description of each built-in scenario. */
export const builtInScenarios: Readonly<Record<string, string>> = Object.freeze(
  Object.fromEntries([...builtInSources].map(([name, source]) => [name, descriptionOf(source)])),
);
