/** Remembers the text behind each loaded scenario, beside it rather than in it, so that it stays plain data. */

import { InputError } from "./errors.js";
import { locate } from "./jsonc.js";
import type { SourceText } from "./source.js";

const origins = new WeakMap<object, SourceText>();

export function rememberOrigin(scenario: object, source: SourceText): void {
  origins.set(scenario, source);
}

/** Adds file, line and column to an `InputError` about a loaded scenario. Any other error is returned as it is. */
export function locateError(error: unknown, loadedScenario: unknown): unknown {
  const source = origins.get(loadedScenario as object);
  return error instanceof InputError && source ? new InputError(locate(error.problems, source)) : error;
}
