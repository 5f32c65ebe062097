import { embedMap, type LiveBattle, linkFragment, type Scenario } from "enfilade/browser";
import { addCard } from "../cards.js";
import { button, element, required } from "../dom.js";
import { formatCount } from "../format.js";
import type { Viewer } from "../viewer.js";

/** A battle has a hash only while it stands still, so a running one stops for a moment. */
async function linkTo(battle: LiveBattle, scenario: Scenario): Promise<{ tick: number; fragment: string }> {
  const wasRunning = !battle.status.paused;
  await battle.pause();
  const { tick, hash, timeline } = battle.status;
  const [all] = await Promise.all([battle.commands(), wasRunning && battle.resume()]);
  const commands = all.filter(([givenAt]) => givenAt < tick || tick === timeline.lastTick);
  return { tick, fragment: linkFragment(await embedMap(scenario), tick, commands, hash ?? undefined) };
}

/** Makes a link to the battle on show, at its present tick. */
export function sharing(viewer: Viewer): void {
  const note = element("span");
  const address = element("input", {
    type: "text",
    className: "control",
    readOnly: true,
    ariaLabel: "Link to this battle",
  });
  const card = addCard("link", note, address);

  async function share(): Promise<void> {
    const { battle, scenario, choice } = viewer.session ?? {};
    if (!battle || !scenario) return;
    const { tick, fragment } = await linkTo(battle, scenario);
    const leavesOut =
      choice?.draft && choice.draft.text.value !== choice.text ? ", without the edits that have not run" : "";
    viewer.linked.emit({ fragment, to: `tick ${formatCount(tick)}${leavesOut}` });
  }

  viewer.linked.listen(async ({ fragment, to }) => {
    address.value = location.origin + location.pathname + fragment;
    // There is no clipboard without HTTPS, and a browser may refuse it.
    const isCopied = await navigator.clipboard?.writeText(address.value).then(
      () => true,
      () => false,
    );
    note.textContent = `${isCopied ? "Copied a" : "Copy this"} link to ${to}`;
    card.hidden = false;
    if (!isCopied) address.select();
  });

  const link = button("Link", () => viewer.attempt(share()), "Copy a link to this battle at this tick");
  required("#toolbar").append(link);
  viewer.opened.listen(({ scenario, choice }) => {
    link.disabled = !scenario;
    card.hidden ||= !choice.isGuest;
  });
}
