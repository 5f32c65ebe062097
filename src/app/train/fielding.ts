/** Puts a network into the user's battle, after a look at how it will do there. */
import { type Tryout, tryOut } from "enfilade/browser";
import { counted, formatCount } from "../format.js";
import type { Viewer } from "../viewer.js";
import { checkFits, enlisted, isOfMissiles, withAgents, withNetwork } from "./armies.js";
import { NETWORK_ENDING, networkAt } from "./network-shelf.js";

function tryoutText({ winRate, episodes, opponent, tanks }: Tryout, name: string, army: string): string {
  const wins = `${Math.round(winRate.value * episodes)} of ${counted(episodes, "battle")}`;
  const advice =
    winRate.value < 0.5 ? ' To teach it this battle, train it further with "your battle" as the task.' : "";
  return `In a copy of your battle with ${formatCount(tanks)} tanks, "${name}" wins ${wins} for ${army} against ${opponent}.${advice}`;
}

/** It goes into the scenario's text, so that it is kept, saved and linked with it. A snapshot has it swapped in. */
export async function field(
  viewer: Viewer,
  { name, source }: { name: string; source: string },
  army: string,
  say: (text: string) => void,
): Promise<void> {
  const [session, draft] = [viewer.ownSession, viewer.draft.value];
  if (!session) return;
  const network = await networkAt(source);
  checkFits(network, name, army, isOfMissiles(session, army));
  const file = name + NETWORK_ENDING;
  if (!draft || !session.scenario) {
    const { teams, policies } = session.battle.status;
    const isObeyed = policies.some((each) => each.name === army && each.units > 0);
    viewer.comeBack();
    return viewer.setPolicy(army, { source, file, takesTeam: !isObeyed && teams.some((team) => team.name === army) });
  }
  say("Trying it in a small copy of your battle");
  const tryout = await tryOut(withAgents(session, [army]), network);
  // The user has gone on to another battle meanwhile.
  if (viewer.draft.value !== draft) return say("");
  say(tryoutText(tryout, name, army));
  const takeBack = draft.checkpoint();
  draft.adopt(withNetwork(enlisted(draft.read(), army), [army], draft.attach(file, source)));
  const { [army]: _, ...policies } = viewer.ownSession?.policies ?? {};
  await viewer.reopen({ ...draft.choice(), policies }).catch((error) => {
    takeBack();
    throw error;
  });
}
