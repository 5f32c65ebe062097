import { transferHandlers } from "comlink";
import { InputError, type Problem } from "../input/index.js";

/** Comlink keeps only an error's name and message. With this, an `InputError` crosses between threads as itself. */
export function carryErrors(): void {
  const thrown = transferHandlers.get("throw");
  if (!thrown || transferHandlers.has("problems")) return;
  transferHandlers.set("throw", {
    ...thrown,
    canHandle: (value): value is unknown => thrown.canHandle(value) && !isRefusal(value),
  });
  transferHandlers.set("problems", {
    canHandle: (value): value is unknown => thrown.canHandle(value) && isRefusal(value),
    serialize: (wrapped) => [(wrapped as Refusal).value.problems, []],
    deserialize(problems) {
      throw new InputError(problems as Problem[]);
    },
  });
}

/** How Comlink wraps what a method has thrown. */
type Refusal = { value: InputError };

const isRefusal = (wrapped: unknown) => (wrapped as Partial<Refusal>).value instanceof InputError;
