/** The page's address, which says what battle to open. */
import { builtInScenarios } from "enfilade/browser";
import type { Choice } from "./choice.js";

export const DEFAULT_SCENARIO = "clash";

const LEAST = { tanks: 1, seed: 0, threads: 1, until: 0 };
const NUMBERS = Object.keys(LEAST) as (keyof typeof LEAST)[];

/** A built-in name, or a file on this page's own origin: a link must not make the page fetch from elsewhere. */
function checkSource(source: string): void {
  if (Object.hasOwn(builtInScenarios, source)) return;
  if (!/[./]/.test(source)) {
    throw new Error(`There is no scenario "${source}". Choose one of: ${Object.keys(builtInScenarios).join(", ")}.`);
  }
  if (new URL(source, location.href).origin !== location.origin) {
    throw new Error(`A scenario in the address must be on this page's own site, and "${source}" is not.`);
  }
}

export function readAddress(): Choice {
  const query = new URLSearchParams(location.search);
  const choice: Choice = { source: query.get("scenario") || DEFAULT_SCENARIO };
  checkSource(choice.source);
  for (const name of NUMBERS) {
    const text = query.get(name);
    if (text === null) continue;
    if (!/^\d+$/.test(text) || Number(text) < LEAST[name]) {
      throw new Error(`In the address, ${name} must be a whole number from ${LEAST[name]}, not "${text}".`);
    }
    choice[name] = Number(text);
  }
  return choice;
}

/** An edited or dropped scenario has no address, so it leaves the plain one. */
export function writeAddress(choice: Choice): void {
  const query = new URLSearchParams();
  if (!choice.own) {
    query.set("scenario", choice.source);
    for (const name of NUMBERS) if (choice[name] !== undefined) query.set(name, String(choice[name]));
  }
  const address = new URL(location.href);
  address.search = query.toString();
  if (address.href !== location.href) history.replaceState(null, "", address);
}
