/** The files in scenarios/ and tasks/, embedded when the library is bundled. */

import { isLocalFile } from "../input/files.js";
import { parseJsonc } from "../input/jsonc.js";
import type { SourceText } from "../input/source.js";

function sourcesOf(files: Record<string, string>): SourceText[] {
  return Object.entries(files).map(([path, text]) => ({
    file: path.slice(path.lastIndexOf("/") + 1, -".json".length),
    text,
  }));
}

const shows = sourcesOf(
  import.meta.glob<string>("../../scenarios/*.json", { query: "?raw", import: "default", eager: true }),
);
const tasks = sourcesOf(
  import.meta.glob<string>("../../tasks/*.json", { query: "?raw", import: "default", eager: true }),
);

export const builtInSources: ReadonlyMap<string, SourceText> = new Map(
  [...shows, ...tasks].map((source) => [source.file, source]),
);

/** What a built-in network's address starts with. A released network is never edited, so links can name it. */
export const NETWORK_SCHEME = "enfilade:";

const networks = import.meta.glob<string>("../../networks/{army-v0,veteran}.safetensors", {
  query: "?url&inline",
  import: "default",
  eager: true,
});

/** By address, each as a `data:` address. */
export const builtInNetworks: ReadonlyMap<string, string> = new Map(
  Object.entries(networks).map(([path, data]) => [path.replace(/.*\/(.*)\.safetensors/, `${NETWORK_SCHEME}$1`), data]),
);

function descriptionsOf(sources: SourceText[]): Readonly<Record<string, string>> {
  const descriptionOf = (source: SourceText) => (parseJsonc(source).data as { description: string }).description;
  return Object.freeze(Object.fromEntries(sources.map((source) => [source.file, descriptionOf(source)])));
}

/** The name and one-line description of each built-in scenario. */
export const builtInScenarios = descriptionsOf(shows);

/** The same for the learning environment's tasks, whose scenarios need a policy for their agents. */
export const taskScenarios = descriptionsOf(tasks);

/** Whether `loadScenario` takes it as a name. It gives way to a file of that name, so that a new release hides no user's file. */
export const isBuiltIn = (name: string): boolean => builtInSources.has(name) && !isLocalFile(name);

export const isTask = (name: string): boolean => isBuiltIn(name) && Object.hasOwn(taskScenarios, name);
