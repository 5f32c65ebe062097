import { InputError, scaleScenario } from "enfilade/browser";
import type { Viewer } from "../viewer.js";
import { openNamed } from "./choice.js";
import { rewrite } from "./rewrite.js";

/**
 * Starts the user's battle again with another size or seed. For a scenario that is as it came, they go into the
 * address. Otherwise they go into the text that ran and, apart from that, into whatever has been typed since.
 */
export async function tweak(viewer: Viewer, changes: { tanks?: number; seed?: number }): Promise<void> {
  const { draft, text } = viewer.ownSession?.choice ?? {};
  if (!draft || text === undefined) return;
  if (draft.origin && "scenario" in draft.origin)
    return viewer.reopen(await openNamed({ ...draft.origin, ...changes }));

  const tweaked = (before: string) => {
    const scenario = draft.read(before);
    const sized = changes.tanks === undefined ? scenario : scaleScenario(scenario, changes.tanks);
    return rewrite(before, { ...sized, seed: changes.seed ?? scenario.seed });
  };
  await viewer.reopen(draft.choice(tweaked(text)));
  try {
    draft.write(tweaked(draft.text.value));
  } catch (error) {
    // Text that is half written stays as it is.
    if (!(error instanceof InputError)) throw error;
  }
}
