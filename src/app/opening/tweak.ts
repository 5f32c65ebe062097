import { InputError, scaleScenario } from "enfilade/browser";
import type { Viewer } from "../viewer.js";
import { openNamed } from "../work/choice.js";
import type { Draft } from "../work/draft.js";
import { rewrite, withNumber } from "../work/rewrite.js";

interface Changes {
  tanks?: number;
  seed?: number;
}

/** A seed goes even into a text that is half written. A size needs the whole scenario. */
function tweaked(draft: Draft, text: string, { tanks, seed }: Changes): string {
  try {
    const scenario = draft.read(text);
    const sized = tanks === undefined ? scenario : scaleScenario(scenario, tanks);
    return rewrite(text, { ...sized, seed: seed ?? scenario.seed });
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    if (seed !== undefined) return withNumber(text, "seed", seed);
    throw new Error(`The number of tanks can't go into this battle's text:\n${error.message}`);
  }
}

/**
 * Starts the user's battle again with another size or seed. For a scenario that is as it came, they go into the
 * address. Otherwise they go into the text that ran and, apart from that, into whatever has been typed since.
 */
export async function tweak(viewer: Viewer, changes: Changes): Promise<void> {
  const { draft, text } = [viewer.loading.value, viewer.ownSession?.choice].find((own) => own && !own.isGuest) ?? {};
  if (!draft || !text) return;
  if (draft.origin && "scenario" in draft.origin)
    return viewer.reopen(await openNamed({ ...draft.origin, ...changes }));

  const [choice, typed] = [draft.choice(tweaked(draft, text, changes)), tweaked(draft, draft.text.value, changes)];
  const takeBack = draft.checkpoint();
  draft.write(typed);
  await viewer.reopen(choice).catch((error) => {
    if (draft.text.value === typed) takeBack();
    throw error;
  });
}
