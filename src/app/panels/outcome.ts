import type { Outcome } from "enfilade/browser";
import { button, element, required, setText } from "../dom.js";
import { formatTime } from "../format.js";
import type { Viewer } from "../viewer.js";

function reasonFor({ winner, reason }: Outcome): string {
  if (reason === "capture") return "flag captured";
  if (reason === "time") return "time ran out";
  return winner === null ? "no team left" : "last team left";
}

export function outcome(viewer: Viewer): void {
  const headline = element("strong");
  const detail = element("span", { className: "muted" });
  const again = button("New seed", () => viewer.reopen({ seed: Math.floor(Math.random() * 1e6) }));
  const card = element("div", { className: "card outcome row", role: "status", hidden: true }, headline, detail, again);
  required("#stage").append(card);

  viewer.statusChanged.listen(({ outcome, teams }) => {
    card.hidden = !outcome;
    if (!outcome || !viewer.session) return;
    const { colors, battle } = viewer.session;
    again.hidden = !viewer.session.scenario;
    setText(headline, outcome.winner === null ? "Draw" : `${outcome.winner} wins`);
    headline.style.color = colors[teams.findIndex(({ name }) => name === outcome.winner)] ?? "";
    setText(detail, `${reasonFor(outcome)} at ${formatTime(outcome.tick / battle.scene.tickRate)}`);
  });
}
