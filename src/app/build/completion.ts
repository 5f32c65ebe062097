import type { Completion, CompletionContext, CompletionResult } from "@codemirror/autocomplete";
import { getLocation, parse } from "jsonc-parser";
import { type Schema, schemaAt } from "./schema.js";

type Path = (string | number)[];

const keysAt = (data: unknown, path: Path) =>
  Object.keys(path.reduce((value, step) => Object(value)[step], data) ?? {});

function keysFor(data: unknown, parent: Path, typed: string): Completion[] {
  const present = keysAt(data, parent);
  return Object.entries(schemaAt(parent).properties ?? {})
    .filter(([key]) => !present.includes(key) || `"${key}"` === typed)
    .map(([key, { description }]) => ({ label: `"${key}"`, info: description, type: "property" }));
}

function choicesIn(schema: Schema): unknown[] {
  if (schema.type === "boolean") return [true, false];
  return [...(schema.enum ?? []), ...(schema.const ? [schema.const] : []), ...(schema.anyOf?.flatMap(choicesIn) ?? [])];
}

/** Names that the schema cannot list, as the scenario makes them up. */
function namesFor(data: unknown, path: Path): string[] {
  if (path.at(-1) === "type" && path.at(-3) === "groups") return keysAt(data, ["types"]);
  if (path.at(-1) !== "weapon" && !(path[0] === "types" && path.at(-2) === "weapons")) return [];
  return [...(schemaAt(["weapons", "", "base"]).enum ?? []), ...keysAt(data, ["weapons"])];
}

function valuesFor(data: unknown, path: Path): Completion[] {
  const values = new Set([...choicesIn(schemaAt(path)), ...namesFor(data, path)]);
  return [...values].map((value) => ({ label: JSON.stringify(value), type: "enum" }));
}

/** Offers the keys and values that the schema allows at the cursor. */
export function completeScenario(context: CompletionContext): CompletionResult | null {
  const { state, pos, explicit } = context;
  const word = context.matchBefore(/(?<=^|[\s{[,:])"?[\w$]*/);
  if (
    !word ||
    (word.text === "" && !explicit) ||
    /^\d/.test(word.text) ||
    context.tokenBefore(["LineComment", "BlockComment"])
  )
    return null;
  const text = state.doc.toString();
  const { path, isAtPropertyKey } = getLocation(text, pos);
  const [rest = "", colon] =
    /^\w*"(?=(\s*:)?)/.exec(word.text.startsWith('"') ? state.sliceDoc(pos, pos + 80) : "") ?? [];
  const data = parse(text);
  const options = isAtPropertyKey ? keysFor(data, path.slice(0, -1), word.text + rest) : valuesFor(data, path);

  // The rest of the string goes too, with the closing quote that came with the opening one.
  const withApply = (option: Completion): Completion => ({
    ...option,
    apply(view, _, from, to) {
      const insert = option.label + (isAtPropertyKey && !colon ? ": " : "");
      view.dispatch({ changes: { from, to: to + rest.length, insert }, selection: { anchor: from + insert.length } });
    },
  });
  return { from: word.from, options: options.map(withApply) };
}
