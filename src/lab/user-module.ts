/** Runs a policy or a metrics module. That runs its code, so the source must come from the user. */
import { transform } from "sucrase";
import type * as z from "zod";
import { InputError, messageOf, parseWith, placeError, refuseIn } from "../scenario/index.js";

/** From JavaScript or TypeScript to the body of a function. `name` stands for the source in errors. */
export function translateModule(source: string, name: string): string {
  try {
    const { code } = transform(source, { transforms: ["typescript", "imports"], disableESTransforms: true });
    return `${code}\n//# sourceURL=${encodeURI(name)}`;
  } catch (error) {
    if (error instanceof RangeError) refuseIn(name, "it is nested too deeply to be read");
    const { loc } = error as { loc?: { line: number; column: number } };
    refuseIn(loc ? `${name}:${loc.line}:${loc.column}` : name, messageOf(error).replace(/ \(\d+:\d+\)$/, ""));
  }
}

/**
 * Gives the default export, once it has passed `schema`. The code runs as a function and not as a module, since an
 * engine never frees a module, and a page may compile hundreds.
 */
export function runModule(code: string, name: string, schema: z.ZodType, require: (id: string) => unknown): unknown {
  try {
    const exported: { default?: unknown } = {};
    new Function("exports", "require", code)(exported, require);
    if (exported.default === undefined) throw new Error("it has no `export default`");
    parseWith(schema, exported.default);
    return exported.default;
  } catch (error) {
    if (error instanceof InputError) throw placeError(error, name);
    refuseIn(name, messageOf(error));
  }
}
