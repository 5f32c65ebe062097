import type { Outcome } from "enfilade/browser";
import { addCard } from "../cards.js";
import { button, element } from "../dom.js";
import { formatTime } from "../format.js";
import { tweak } from "../opening/tweak.js";
import type { Viewer } from "../viewer.js";

function reasonFor({ winner, reason }: Outcome): string {
  if (reason === "capture") return "flag captured";
  if (reason === "time") return "time ran out";
  return winner === null ? "no team left" : "last team left";
}

export function outcome(viewer: Viewer): void {
  const headline = element("strong");
  const detail = element("span", { className: "muted" });
  const again = button("New seed", () => viewer.attempt(tweak(viewer, { seed: Math.floor(Math.random() * 1e6) })));
  const card = addCard("outcome", headline, detail, again);
  card.role = "status";

  /** A card that was dismissed stays away until there is another outcome. */
  let told: number | undefined;
  viewer.opened.listen(() => {
    told = undefined;
    card.hidden = true;
  });
  viewer.statusChanged.listen(({ outcome, teams }) => {
    if (outcome?.tick === told || !viewer.session) return;
    const { colors, battle, choice } = viewer.session;
    told = outcome?.tick;
    card.hidden = !outcome;
    if (!outcome) return;
    again.hidden = !choice.draft || choice.isGuest === true;
    // A team's name may be singular or plural.
    headline.textContent = outcome.winner === null ? "Draw" : `Victory for ${outcome.winner}`;
    headline.style.color = colors[teams.findIndex(({ name }) => name === outcome.winner)] ?? "";
    detail.textContent = `${reasonFor(outcome)} at ${formatTime(outcome.tick / battle.scene.tickRate)}`;
  });
}
