/** From a name, a file or text to a scenario of the right shape. */

import { InputError, type Problem, refuseIn } from "../input/errors.js";
import { addressFrom, decodeText, readBytes } from "../input/files.js";
import { locate, parseJsonc } from "../input/jsonc.js";
import { rememberOrigin } from "../input/origins.js";
import type { SourceText } from "../input/source.js";
import { validate } from "../input/validate.js";
import { unknownName } from "../input/wording.js";
import { builtInSources, isBuiltIn } from "./built-in.js";
import { resolveScenario } from "./resolve/scenario.js";
import { type Scenario, scenarioSchema } from "./schema/scenario.js";

function accept(data: unknown, problems: Problem[], source: SourceText): Scenario {
  const all = [...problems, ...(validate(scenarioSchema, data).problems ?? [])];
  if (all.length > 0) throw new InputError(locate(all, source));
  rememberOrigin(data as Scenario, source);
  return data as Scenario;
}

/** Reads JSON with comments and checks its shape. `fileName` is only for messages. */
export function parseScenario(text: string, fileName = "scenario"): Scenario {
  const source = { file: fileName, text: text.replace(/^\uFEFF/, "") };
  const { data, problems } = parseJsonc(source);
  return accept(data, problems, source);
}

/** Files that are easily given in a scenario's place, by their first bytes. */
const otherFiles: [start: RegExp, advice: string][] = [
  [/^ENFLSNAP/, "this is a snapshot; carry on from it with `enfilade run`, or drop it on the page"],
  [/^ENFLRECD/, "this is a recording; play it with `enfilade replay`, or drop it on the page"],
  [
    /^.{4}\0{4}$/s,
    'this looks like a network; name it in a scenario\'s "networks", or give it with --policy NAME=FILE',
  ],
  [/^(\x89PNG|type oct)/, 'this is a map; name it in a scenario, as "map": { "file": … }'],
];

async function readSource(file: string): Promise<SourceText> {
  const bytes = await readBytes(file, []).catch((error: InputError) => {
    if (!/^[\w-]+$/.test(file)) throw error;
    const message = unknownName("built-in scenario", file, [...builtInSources.keys()]);
    throw new InputError([...error.problems, { path: [], message }]);
  });
  const start = String.fromCharCode(...bytes.subarray(0, 8));
  for (const [pattern, advice] of otherFiles) if (pattern.test(start)) refuseIn(file, advice);
  return { file, text: decodeText(bytes, file, []) };
}

/** Loads a built-in name, a path or a URL as plain data, with the files that it names made absolute. */
export async function loadScenario(nameOrAddress: string | URL): Promise<Scenario> {
  const name = String(nameOrAddress);
  const source = (isBuiltIn(name) && builtInSources.get(name)) || (await readSource(name));
  const { data, problems } = parseJsonc(source);
  const { map, networks } = (data ?? {}) as Scenario;
  for (const part of [map, ...Object.values(networks ?? {})]) {
    if (typeof part?.file === "string" && part.file !== "") part.file = addressFrom(source.file, part.file);
  }
  try {
    return accept(data, problems, source);
  } catch (error) {
    // It is refused anyway, so look deeper, and tell the user everything at once.
    const deeper = await resolveScenario(data).catch((reason: unknown) => reason);
    throw deeper instanceof InputError ? new InputError(locate([...problems, ...deeper.problems], source)) : error;
  }
}
