/** The page's address, which says what battle to open. */
import { type BenchOptions, builtInScenarios, isBuiltIn, readLinkFragment } from "enfilade/browser";
import { type Choice, choiceOf, draftOf, fetchFile, openNamed } from "./choice.js";
import { Draft } from "./draft.js";

const DEFAULT_SCENARIO = "war";

/** A link must not make the page fetch from elsewhere. */
function onOwnSite(path: string): string {
  if (new URL(path, location.href).origin === location.origin) return path;
  throw new Error(`A file in the address must be on this page's own site, and "${path}" is not.`);
}

function checkedScenario(name: string): string {
  if (isBuiltIn(name)) return name;
  if (/[./]/.test(name)) return onOwnSite(name);
  throw new Error(`There is no scenario "${name}". Choose one of: ${Object.keys(builtInScenarios).join(", ")}.`);
}

/** The options of `?bench`, or null without it. The suite itself refuses wrong values. */
export function readBenchAddress(): BenchOptions | null {
  const query = new URLSearchParams(location.search);
  const names = query.get("bench");
  if (names === null) return null;
  const numbers = (name: string) => query.get(name)?.split(",").map(Number);
  const isOn = (name: string) => !["0", "false"].includes(query.get(name) ?? "");
  return {
    score: names === "score" ? "only" : undefined,
    workloads: ["", "1", "all", "score"].includes(names) ? undefined : (names.split(",") as BenchOptions["workloads"]),
    tanks: numbers("tanks"),
    threads: numbers("threads"),
    rounds: numbers("rounds")?.[0],
    script: isOn("script"),
    limit: isOn("limit"),
  };
}

function wholeNumber(query: URLSearchParams, name: string, least: number): number | undefined {
  const text = query.get(name);
  if (text === null) return undefined;
  if (/^\d+$/.test(text) && Number(text) >= least) return Number(text);
  throw new Error(`In the address, ${name} must be a whole number from ${least}, not "${text}".`);
}

/** What last ran of one of the user's battles. The draft may have gone further. */
export async function openOwn(id: string): Promise<Choice> {
  const draft = await Draft.fromShelf(id);
  return choiceOf(draft, draft.ran);
}

export async function readAddress(): Promise<Choice> {
  const query = new URLSearchParams(location.search);
  const threads = wholeNumber(query, "threads", 1);
  const link = readLinkFragment(location.hash);
  if (link) {
    const { scenario, tick, commands, rules } = link;
    const choice = draftOf("linked battle", scenario, { link: location.hash }).choice();
    return { ...choice, link, threads, until: tick, script: { lastTick: tick, commands, rules } };
  }
  const how = { threads, until: wholeNumber(query, "until", 0) };
  const [id, path] = [query.get("mine"), query.get("file")];
  if (id) return { ...(await openOwn(id)), ...how };
  if (path) return { source: await fetchFile(onOwnSite(path)), path, ...how };
  const scenario = checkedScenario(query.get("scenario") || DEFAULT_SCENARIO);
  const tweaks = { tanks: wholeNumber(query, "tanks", 1), seed: wholeNumber(query, "seed", 0) };
  return { ...(await openNamed({ scenario, ...tweaks })), ...how };
}

/** A file from the user's device has no address, so it leaves the plain one. */
export function addressOf({ draft, path, threads, until, script, fragment }: Choice): URL {
  const origin = script && fragment ? { link: fragment } : draft?.origin;
  const isLink = origin && "link" in origin;
  const what = isLink ? {} : (origin ?? { mine: draft?.id, file: path });
  const parts = Object.entries({ ...what, threads, until: isLink ? undefined : until });
  const address = new URL(location.href);
  address.search = String(new URLSearchParams(parts.filter(([, value]) => value !== undefined) as string[][]));
  address.hash = isLink ? origin.link : "";
  return address;
}
