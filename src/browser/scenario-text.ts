import { readText } from "../input/files.js";
import { builtInSources } from "../scenario/built-in.js";

/** A built-in scenario, or the one at a URL, as it was written: with its comments, and unchecked. */
export async function loadScenarioText(nameOrAddress: string): Promise<string> {
  return builtInSources.get(nameOrAddress)?.text ?? readText(nameOrAddress);
}
