/** Runs a policy or a metrics module. That runs its code, so the source must come from the user. */
import type * as z from "zod";
import { atan2, cos, sin, TankState } from "../engine/index.js";
import { InputError, messageOf, parseWith, placeError, quote, refuseIn } from "../input/index.js";
import { checkJsonc } from "../input/jsonc.js";
import { asUserScript, placeOfFrame, userFramesOf, userStackText } from "../input/user-stack.js";
import { Cell } from "../scenario/names.js";
import { displayName, entryPathOf, isJson, isLocal, pathsMeant, splitBundle } from "./bundle.js";
import { translate } from "./translate.js";

type Exports = { default?: unknown };
type Body = (exports: Exports, require: (id: string) => unknown) => void;

/** The values that the user's code can import from "enfilade". */
const offered = { Cell, TankState, sin, cos, atan2 };

/**
 * The code runs as a function and not as a module, since an engine never frees a module, and a page may compile
 * hundreds. `new Function` would put lines of its own before the user's first.
 */
function compile(source: string, file: string): Body {
  const script = asUserScript(`(function (exports, require) {${translate(source, file)}\n})`, file);
  try {
    // biome-ignore lint/security/noGlobalEval: running the user's own code is this module's job.
    return globalThis.eval(script);
  } catch (error) {
    refuseIn(file, messageOf(error));
  }
}

function link(sources: Map<string, string>, name: string): Exports {
  const loaded = new Map<string, Exports>();

  function load(path: string): Exports {
    const known = loaded.get(path);
    if (known) return known;
    const [text, file] = [sources.get(path) as string, displayName(name, path)];
    const isData = isJson(path) && loaded.size > 0;
    const exports = isData ? checkJsonc({ file, text }, (data) => data as Exports) : {};
    // Before it runs, so that two files can import each other.
    loaded.set(path, exports);
    if (!isData) compile(text, file)(exports, (id) => importFrom(id, path));
    return exports;
  }

  function importFrom(id: string, importer: string): unknown {
    if (id === "enfilade") return offered;
    if (!isLocal(id))
      throw new Error(`it can import only types, "enfilade" and local files such as "./aim.js", not ${quote(id)}`);
    const paths = pathsMeant(id, importer);
    const path = paths.find((one) => sources.has(one));
    if (path) return load(path);
    throw new Error(`can't import ${quote(id)}: found no ${paths.map((one) => displayName(name, one)).join(" or ")}`);
  }

  return load(entryPathOf(name));
}

/** Gives the default export of a module or a bundle, once it has passed `schema`. `name` stands for it in errors. */
export function runModule(source: string, name: string, schema: z.ZodType): unknown {
  try {
    const exported = link(splitBundle(source, name), name);
    if (exported.default === undefined) throw new Error("it has no `export default`");
    parseWith(schema, exported.default);
    return exported.default;
  } catch (error) {
    if (error instanceof InputError) throw placeError(error, name);
    const [frame, caller] = userFramesOf(error);
    refuseIn(frame ? placeOfFrame(frame) : name, messageOf(error) + (caller ? userStackText(error) : ""));
  }
}
