import { type Command, InputError, linkFragment } from "enfilade/browser";
import type { Session } from "./session.js";
import type { Choice } from "./work/choice.js";
import { Draft } from "./work/draft.js";

/** Taking the controls of a tank, and pointing, are not yet play. */
function isPlay(command: Command): boolean {
  if (command.type === "drive") return command.throttle !== 0 || command.turn !== 0;
  return command.type === "order" ? command.behavior !== "manual" : command.type !== "aim";
}

/** The way back to a battle as it stands, or null if nobody has had a hand in it. */
export async function asPlayed({ battle, choice, policies }: Session): Promise<Choice | null> {
  const { lastTick } = battle.status.timeline;
  const commands = await battle.commands();
  if (choice.isGuest || !commands.some(([, given]) => given.some(isPlay))) return null;
  const script = { lastTick, commands };
  return { ...choice, link: undefined, paused: false, script, until: lastTick, policies: { ...policies } };
}

function fragmentOf({ source, script }: Choice): string | undefined {
  try {
    return source instanceof File ? undefined : linkFragment(source, script?.lastTick, script?.commands);
  } catch (error) {
    // It is too large for a link.
    if (!(error instanceof InputError)) throw error;
  }
}

/** A played battle, ready to open, with a link for its address. If its draft has moved on since, it gets one of its own. */
export function wayBack(played: Choice): Choice {
  const { draft, text = "" } = played;
  const fragment = fragmentOf(played);
  if (!draft || (draft.ran === text && !draft.isDeleted)) return { ...played, fragment };
  return {
    ...played,
    fragment,
    draft: new Draft(draft.name, text, draft.attachments, fragment ? { link: fragment } : null),
  };
}
