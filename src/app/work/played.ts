import type { Command } from "enfilade/browser";
import type { Session } from "../session.js";
import type { Choice } from "./choice.js";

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
