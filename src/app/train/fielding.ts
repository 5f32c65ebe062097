/** Puts a network into the user's battle, after a look at how it will do there. */
import { networkSource, readNetworkBytes, type Tryout, tryOut } from "enfilade/browser";
import { button, note } from "../dom.js";
import type { Form } from "../form.js";
import { counted, formatCount } from "../format.js";
import type { Viewer } from "../viewer.js";
import { checkFits, enlisted, isNetworkSource, isOfMissiles, withAgents, withNetwork } from "./armies.js";
import type { Exhibition } from "./exhibition.js";
import { NETWORK_ENDING, networkAt } from "./network-shelf.js";

/** `source` is a `data:` address, or a built-in network's. */
interface Fielded {
  name: string;
  source: string;
}

function tryoutText({ winRate, episodes, opponent, tanks }: Tryout, name: string, army: string): string {
  const wins = `${Math.round(winRate.value * episodes)} of ${counted(episodes, "battle")}`;
  const advice =
    winRate.value < 0.5 ? ' To teach it this battle, train it further with "your battle" as the task.' : "";
  return `In a copy of your battle with ${formatCount(tanks)} tanks, "${name}" wins ${wins} for ${army} against ${opponent}.${advice}`;
}

/** It goes into the scenario's text, so that it is kept, saved and linked with it. A snapshot has it swapped in. */
async function field(
  viewer: Viewer,
  { name, source }: Fielded,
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
    const takesTeam = !isObeyed && teams.some((team) => team.name === army);
    const embedded = networkSource(await readNetworkBytes(source, []));
    viewer.comeBack();
    return viewer.setPolicy(army, { source: embedded, file, takesTeam });
  }
  say("Trying it in a small copy of your battle");
  const tryout = await tryOut(withAgents(session, [army]), network);
  // The user has gone on to another battle meanwhile.
  if (viewer.draft.value !== draft) return say("");
  say(tryoutText(tryout, name, army));
  const takeBack = draft.checkpoint();
  // A built-in network goes by its name, which keeps links short.
  const address = isNetworkSource(source) ? draft.attach(file, source) : source;
  draft.adopt(withNetwork(enlisted(draft.read(), army), [army], address));
  const { [army]: _, ...policies } = viewer.ownSession?.policies ?? {};
  await viewer.reopen({ ...draft.choice(), policies }).catch((error) => {
    takeBack();
    throw error;
  });
}

/** A form's button that fields a network, and under it how the network did. */
export class Fielding {
  readonly verdict = Object.assign(note(), { role: "status" });
  #isBusy = false;

  constructor(
    private readonly viewer: Viewer,
    private readonly form: Form,
    private readonly exhibition: Exhibition,
    stat: string,
  ) {
    this.verdict.dataset.stat = stat;
  }

  addButton(label: string, network: () => Fielded, army: () => string, shown?: () => boolean): void {
    const control = button(label, () => this.viewer.attempt(this.#field(network(), army())));
    this.form.add(control, shown, () => {
      control.disabled = this.#isBusy || army() === "";
    });
    this.form.add(this.verdict, shown);
  }

  clear(): void {
    this.verdict.textContent = "";
    this.form.refresh();
  }

  async #field(network: Fielded, army: string): Promise<void> {
    this.#isBusy = true;
    this.viewer.mended.emit();
    this.clear();
    try {
      await field(this.viewer, network, army, (text) => this.verdict.replaceChildren(text));
      this.exhibition.end();
    } catch (error) {
      this.verdict.textContent = "";
      throw error;
    } finally {
      this.#isBusy = false;
      this.form.refresh();
    }
  }
}
