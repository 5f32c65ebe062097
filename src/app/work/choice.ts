import {
  type BattleLink,
  InputError,
  isBuiltIn,
  loadScenarioText,
  parseScenario,
  type Scenario,
  type StartOptions,
  scaleScenario,
} from "enfilade/browser";
import { baseName, contentsOf, extract, namedFiles } from "./attachments.js";
import { Draft } from "./draft.js";
import { rewrite, written } from "./rewrite.js";

/** A policy that the user has told the page to run. */
export interface PolicyChoice {
  source: string;
  takesTeam: boolean;
  /** What it is called in errors. */
  file: string;
}

/** Which battle to fight, and how. */
export interface Choice {
  /** A scenario with its files inside it, or a snapshot or recording. */
  source: Scenario | File;
  /** What the scenario was made from: the draft, and its text at the time. */
  draft?: Draft;
  text?: string;
  /** Where the page's own site serves a snapshot or recording. */
  path?: string;
  /** A link's fragment that gives it with its `script`, where its own address would give it without. */
  fragment?: string;
  /** It is on show only for a test, while the user's battle waits. */
  isGuest?: boolean;
  /** A guest with a name is what the menu shows, and what Restart starts again. */
  guestName?: string;
  /** Commands to play, and what a link says that they lead to. */
  script?: StartOptions["script"];
  link?: BattleLink;
  policies?: Record<string, PolicyChoice>;
  threads?: number;
  until?: number;
  paused?: boolean;
}

export const stemOf = (path: string) => baseName(path).replace(/\.\w+$/, "");

export function nameOf({ draft, source, guestName }: Choice): string {
  return draft?.name ?? guestName ?? (source instanceof File ? source.name : "test battle");
}

export async function fetchFile(address: string): Promise<File> {
  const response = await fetch(address);
  if (!response.ok) throw new Error(`Can't read ${address}: the server answered ${response.status}.`);
  return new File([await response.blob()], decodeURIComponent(baseName(new URL(response.url).pathname)));
}

/** A built-in scenario, or a file on the page's own site with the files that it names, at that size and seed. */
export async function openNamed(origin: { scenario: string; tanks?: number; seed?: number }): Promise<Choice> {
  const { scenario: name, tanks, seed } = origin;
  const place = isBuiltIn(name) ? name : new URL(name, location.href).href;
  const text = await loadScenarioText(place);
  const parsed = parseScenario(text, baseName(name));
  const attachments = { ...extract(parsed) };
  for (const { holder } of namedFiles(parsed)) {
    attachments[holder.file] ??= await contentsOf(await fetchFile(new URL(holder.file, place).href));
  }
  const sized = tanks === undefined ? parsed : scaleScenario(parsed, tanks);
  const tweaked = rewrite(text, seed === undefined ? sized : { ...sized, seed });
  return new Draft(stemOf(name), tweaked, attachments, origin).choice();
}

/** A scenario that never had a text. */
export function draftOf(name: string, scenario: Scenario, origin: Draft["origin"] = null): Draft {
  const copy = structuredClone(scenario);
  const attachments = extract(copy);
  return new Draft(name, `${written(copy)}\n`, attachments, origin);
}

/** Bare ground, which stands in for a draft that no version of runs, so that the draft can be mended, kept and saved. */
export function unfought(draft: Draft): Choice {
  return { draft, text: "", source: { map: { size: [120, 80] }, teams: [{}] } };
}

export const isUnfought = (choice?: Choice) => choice?.text === "";

/** That text of the draft, or `unfought` if it is no scenario. */
export function choiceOf(draft: Draft, text = draft.text.value): Choice {
  try {
    return draft.choice(text);
  } catch (error) {
    if (error instanceof InputError) return unfought(draft);
    throw error;
  }
}

/** What its saved files are called, but for their endings. */
export const fileStemOf = (choice: Choice) => (choice.draft ? nameOf(choice) : stemOf(nameOf(choice))) || "battle";
