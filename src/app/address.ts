/** The page's address, which says what battle to open. */
import { type BenchOptions, builtInScenarios, readLinkFragment } from "enfilade/browser";
import type { Choice } from "./choice.js";

const DEFAULT_SCENARIO = "clash";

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

export function readLink(): Choice | null {
  const link = readLinkFragment(location.hash);
  if (!link) return null;
  const { scenario, tick, commands } = link;
  return { source: "linked", own: scenario, until: tick, script: { lastTick: tick, commands } };
}

/** The options of `?bench`, or null without it. The suite itself refuses wrong values. */
export function readBenchAddress(): BenchOptions | null {
  const query = new URLSearchParams(location.search);
  const names = query.get("bench");
  if (names === null) return null;
  const numbers = (name: string) => query.get(name)?.split(",").map(Number);
  const isOn = (name: string) => !["0", "false"].includes(query.get(name) ?? "");
  return {
    workloads: ["", "1", "all"].includes(names) ? undefined : (names.split(",") as BenchOptions["workloads"]),
    tanks: numbers("tanks"),
    threads: numbers("threads"),
    rounds: numbers("rounds")?.[0],
    script: isOn("script"),
    limit: isOn("limit"),
  };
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

/** An edited or dropped scenario has no address, so it leaves the plain one. A link stays while its battle does. */
export function writeAddress(choice: Choice): void {
  const query = new URLSearchParams();
  if (!choice.own && !choice.saved) {
    query.set("scenario", choice.source);
    for (const name of NUMBERS) if (choice[name] !== undefined) query.set(name, String(choice[name]));
  }
  const address = new URL(location.href);
  address.search = query.toString();
  if (!choice.script) address.hash = "";
  if (address.href !== location.href) history.replaceState(null, "", address);
}
