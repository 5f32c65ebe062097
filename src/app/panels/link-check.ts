import { type BattleLink, RULES_VERSION } from "enfilade/browser";
import { addCard } from "../cards.js";
import { element } from "../dom.js";
import { formatCount } from "../format.js";
import type { Viewer } from "../viewer.js";

/** Says when a link may not show, or does not show, the battle that its maker saw. */
export function linkCheck(viewer: Viewer): void {
  const text = element("span", { className: "problem", role: "alert" });
  const card = addCard("link-check", text);
  /** Until its tick has been reached. */
  let unchecked: BattleLink | undefined;
  const say = (message: string) => {
    text.textContent = message;
    card.hidden = !message;
  };
  const otherRules = ({ rules }: BattleLink) =>
    rules === RULES_VERSION ? "" : `This link was made with rules ${rules}, and this page has rules ${RULES_VERSION}. `;

  viewer.opened.listen(({ choice: { link } }) => {
    unchecked = link;
    say(link && otherRules(link) ? `${otherRules(link)}The battle may not go as it went then.` : "");
  });
  viewer.statusChanged.listen(({ tick, hash, timeline }) => {
    // A fork on the way makes it the user's own battle.
    if (unchecked && timeline.lastTick < unchecked.tick) unchecked = undefined;
    if (!unchecked?.hash || tick !== unchecked.tick || !hash) return;
    const hashes = `at tick ${formatCount(tick)} its hash was ${unchecked.hash}, and here it is ${hash}.`;
    if (hash !== unchecked.hash) say(`${otherRules(unchecked)}This is not the battle that was linked to: ${hashes}`);
    unchecked = undefined;
  });
}
