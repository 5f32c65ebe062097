import { InputError } from "enfilade/browser";
import type { Viewer } from "../viewer.js";
import { type Choice, isUnfought, nameOf, unfought } from "../work/choice.js";

const isOfTheText = (error: unknown) =>
  error instanceof InputError && error.problems.some(({ place }) => place?.startsWith("line:"));

/** Opens a battle that the user has asked for. One of their own whose text is refused opens in the editor instead. */
export async function openOrMend(viewer: Viewer, choice: Choice): Promise<void> {
  const { draft, threads } = choice;
  try {
    if (!isUnfought(choice)) return await viewer.open(choice);
  } catch (error) {
    if (!draft || draft.origin || !isOfTheText(error)) throw error;
  }
  if (!draft) return;
  await viewer.open({ ...unfought(draft), threads, paused: true });
  if (viewer.draft.value !== draft) return;
  viewer.mode.value = "build";
  viewer.failed.emit(`"${nameOf(choice)}" has a problem, so it has not run. It is marked in the text.`);
}

/** How a battle that the user picks or opens is to start. */
export const asBefore = (viewer: Viewer) => ({
  threads: viewer.ownSession?.choice.threads,
  paused: viewer.mode.value === "build",
});
