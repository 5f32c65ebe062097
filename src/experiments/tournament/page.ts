/** A tournament as one HTML file: the ranking, a matrix of results, and the games. */
import { scaleLinear } from "d3-scale";
import { counted } from "../../input/index.js";
import { htmlDocument, plainTable } from "../report/document.js";
import { RATE_COLORS } from "../report/heat-map.js";
import { intervalBars } from "../report/interval-bars.js";
import { html, type Markup } from "../report/markup.js";
import { intervalText, numberText } from "../report/wording.js";
import type { Game, Match, Results } from "./results.js";
import type { Standings, Versus } from "./standings.js";
import { rankingTable, ratingText, scopeText, tallyText } from "./wording.js";

const MOST_LISTED_GAMES = 10_000;

/** The command that shows a run of the sweep in that folder. */
type Watch = (folder: string, run: number) => string;

function matrix({ ranking, versus }: Standings): Markup {
  const colorOf = scaleLinear([0, 0.5, 1], RATE_COLORS).unknown("#bbb");
  const cell = (one?: Versus) =>
    one
      ? html`<td style="background:${colorOf(one.score.mean)}" title="${intervalText(one.score, true)}"><a
          href="#match-${one.match}">${numberText(one.score.mean, true)}<small>${tallyText(one)}</small></a></td>`
      : html`<td></td>`;
  const rows = ranking.map(
    ({ name, entrant }) =>
      html`<tr><th>${name}</th>${ranking.map((other) => cell(versus[entrant]?.[other.entrant]))}</tr>\n`,
  );
  return html`<div class="table"><table class="matrix">
    <thead><tr><th></th>${ranking.map(({ name }) => html`<th>${name}</th>`)}</tr></thead>
    <tbody>${rows}</tbody>
  </table></div>`;
}

function gamesOf({ tournament, experiment, matches }: Results, match: Match, index: number, watch: Watch): Markup {
  const nameOf = (entrant: number) => tournament.entrants[entrant]?.name ?? "draw";
  const rowOf = ({ run, sides, winner, isForfeit, reason, tick, error }: Game) => [
    ...[String(run.number), String(run.seed), ...sides.map(nameOf)],
    ...(error ? [isForfeit ? nameOf(winner) : "", error, ""] : [nameOf(winner), reason, tick]),
    html`<code>${watch(match.folder, run.number)}</code>`,
  ];
  const listed = match.games.slice(0, Math.max(2, Math.floor(MOST_LISTED_GAMES / matches.length)));
  const head = ["run", "seed", ...(experiment?.teams ?? []), "winner", "reason", "tick", "to watch it"];
  const unlisted = match.games.length - listed.length;
  // A link to what is inside a folded section unfolds it.
  return html`<details><summary>${match.pair.map(nameOf).join(" and ")}</summary><div id="match-${index}">
    ${plainTable(head, listed.map(rowOf))}
    ${unlisted > 0 && html`<p class="note">${counted(unlisted, "more game")} are in ${match.folder}.</p>`}
  </div></details>\n`;
}

export function tournamentPage(results: Results, standings: Standings, warnings: string[], watch: Watch): string {
  const { tournament, matches, experiment } = results;
  const [head = [], ...rows] = rankingTable(standings);
  const bars = standings.ranking
    .filter(({ rating }) => !Number.isNaN(rating))
    .map(({ name, rating, low, high }) => ({ label: name, value: rating, low, high }));
  const terms = experiment ? `, from seed ${experiment.firstSeed}, under rules version ${experiment.rules}` : "";
  const body = html`<h2>Ranking</h2>
  <p class="note">Bradley-Terry ratings with a mean of 0. A lead of 400 means odds of 10 to 1, and a draw is half a win.</p>
  <div class="charts">${intervalBars("rating", bars, ratingText)}${plainTable(head, rows)}</div>
  <h2>Results</h2>
  <p class="note">The row's share of the points against the column, and its wins, draws and losses.</p>
  ${matrix(standings)}
  <h2>Games</h2>
  <p class="note">Each command writes that game's scenario, and says how to show it.</p>
  ${matches.map((match, index) => gamesOf(results, match, index, watch))}`;
  return htmlDocument(`Tournament on ${tournament.source}`, scopeText(tournament) + terms, warnings, body);
}
