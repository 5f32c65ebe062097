import type { Viewer } from "../viewer.js";
import { addressOf, readAddress } from "./address.js";
import type { Choice } from "./choice.js";
import { battleShelf } from "./draft.js";
import { newId } from "./shelf.js";

/** What makes it another battle, and so another step for Back. Size, seed and threads do not. */
function identityOf({ draft, source }: Choice): unknown {
  const origin = draft?.origin;
  return origin ? ("link" in origin ? origin.link : origin.scenario) : (draft?.id ?? source);
}

/** Keeps the address true to the battle on show, and follows it on a reload, Back, Forward or a pasted link. */
export function navigation(viewer: Viewer): void {
  /** Files from the user's device, by the history entry that shows them. */
  const files = new Map<string, File>();
  let shown: unknown;
  let followed: Choice | undefined;

  function write(): void {
    const choice = viewer.ownSession?.choice;
    if (!choice || viewer.loading.value) return;
    const identity = identityOf(choice);
    const isNewStep = identity !== shown && choice !== followed;
    [shown, followed] = [identity, undefined];
    const address = addressOf(choice);
    const entry = (!isNewStep && history.state?.entry) || newId();
    if (choice.source instanceof File) files.set(entry, choice.source);
    const state = { entry, mode: viewer.mode.value };
    if (isNewStep) history.pushState(state, "", address);
    else if (address.href !== location.href || state.mode !== history.state?.mode)
      history.replaceState(state, "", address);
  }

  async function follow(): Promise<void> {
    const { href } = location;
    const file = files.get(history.state?.entry);
    const choice: Choice = file ? { source: file } : await readAddress();
    if (location.href !== href) return;
    followed = { ...choice, paused: viewer.mode.value === "build" && choice.until === undefined };
    // One of the user's battles that no longer runs must still be there to mend.
    if (choice.draft && !viewer.session) viewer.draft.value = choice.draft;
    await viewer.open(followed);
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
