import type { Viewer } from "../viewer.js";
import { addressOf, readAddress } from "../work/address.js";
import { type Choice, nameOf } from "../work/choice.js";
import { battleShelf } from "../work/draft.js";
import { newId } from "../work/storage.js";
import { openOrMend } from "./opening.js";

/** What makes it another battle, and so another step for Back. Size, seed and threads do not. */
function identityOf({ draft, source, script, fragment }: Choice): unknown {
  if (script && fragment) return fragment;
  const origin = draft?.origin;
  return origin ? ("link" in origin ? origin.link : origin.scenario) : (draft?.id ?? source);
}

/** What an address can't bring back: a file from the user's device, or more commands than a link holds. */
function hasNoAddress({ source, path, script, link, fragment }: Choice): boolean {
  return (source instanceof File && !path) || Boolean(script && !link && !fragment);
}

/** Keeps the address true to the battle on show, and follows it on a reload, Back, Forward or a pasted link. */
export function navigation(viewer: Viewer): void {
  /** Battles with no address, by the history entry that shows them. */
  const held = new Map<string, Choice>();
  let shown: unknown;
  let followed: Choice | undefined;

  function write(): void {
    const choice = viewer.ownSession?.choice;
    if (!choice || viewer.loading.value) return;
    const identity = identityOf(choice);
    const isNewStep = identity !== shown && (!followed || identity !== identityOf(followed));
    [shown, followed] = [identity, undefined];
    const address = addressOf(choice);
    const entry = (!isNewStep && history.state?.entry) || newId();
    if (hasNoAddress(choice)) held.set(entry, choice);
    else held.delete(entry);
    const state = { entry, mode: viewer.mode.value, heldName: held.has(entry) ? nameOf(choice) : undefined };
    if (isNewStep) history.pushState(state, "", address);
    else if (address.href !== location.href || JSON.stringify(state) !== JSON.stringify(history.state))
      history.replaceState(state, "", address);
  }

  async function follow(): Promise<void> {
    const { href } = location;
    const { entry, heldName } = history.state ?? {};
    const choice = held.get(entry) ?? (await readAddress());
    if (location.href !== href) return;
    const isLost = heldName && !held.has(entry);
    followed = { ...choice, paused: viewer.mode.value === "build" && choice.until === undefined };
    // One of the user's battles that this device can't run must still be there to mend.
    if (choice.draft && !viewer.session) viewer.draft.value = choice.draft;
    await openOrMend(viewer, followed);
    if (isLost)
      throw new Error(`This is not "${heldName}" as you left it: a file or a long game does not outlast a reload.`);
  }

  // A refused address stays, so that it can be read and mended.
  viewer.opened.listen(() => queueMicrotask(write));
  viewer.edited.listen(write);
  viewer.mode.listen(write);
  battleShelf.changed.listen(write);
  addEventListener("popstate", () => viewer.attempt(follow()));
  viewer.mode.value = history.state?.mode ?? "watch";
  viewer.attempt(follow());
}
