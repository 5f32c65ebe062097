import { builtInSources } from "../scenario/built-in.js";
import { readText } from "../scenario/input/files.js";

/** A built-in scenario, or the one at a URL, as it was written: with its comments, and unchecked. */
export async function loadScenarioText(nameOrAddress: string): Promise<string> {
  return builtInSources.get(nameOrAddress)?.text ?? readText(nameOrAddress);
}
