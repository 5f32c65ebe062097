/** From JavaScript or TypeScript to the body of a function that has `exports` and `require`. Lines keep their numbers. */
import { transform } from "sucrase";
import { messageOf, refuseIn } from "../input/index.js";

/** A module is run afresh for every battle of a sweep, but need be translated only once. */
const translations = new Map<string, string>();
const MOST_KEPT = 256;

/** `name` stands for the source in errors. */
export function translate(source: string, name: string): string {
  const known = translations.get(source);
  if (known !== undefined) return known;
  try {
    const { code } = transform(source, { transforms: ["typescript", "imports"], disableESTransforms: true });
    if (translations.size === MOST_KEPT) translations.clear();
    translations.set(source, code);
    return code;
  } catch (error) {
    if (error instanceof RangeError) refuseIn(name, "it is nested too deeply to be read");
    const { loc } = error as { loc?: { line: number; column: number } };
    refuseIn(loc ? `${name}:${loc.line}:${loc.column}` : name, messageOf(error).replace(/ \(\d+:\d+\)$/, ""));
  }
}

/** What the source imports values from. It may name too much, as a comment can look like an import. */
export function importsOf(source: string, name: string): string[] {
  return [...translate(source, name).matchAll(/\brequire\((['"])(.+?)\1\)/g)].map(([, , id]) => id as string);
}
