/** What `tournament` and `report` both print and write of a tournament. It runs no code. */
import { join } from "node:path";
import { tournamentPage } from "../experiments/tournament/page.js";
import type { Results } from "../experiments/tournament/results.js";
import { type Standings, standingsOf } from "../experiments/tournament/standings.js";
import { gameCount, rankingTable, scopeText, warningsOf } from "../experiments/tournament/wording.js";
import { printable } from "../input/index.js";
import { commandLine, table } from "./terminal.js";
import { makeFolder, writeWhole } from "./writing.js";

const watch = (folder: string, run: number) => commandLine("report", folder, "--run", String(run));

function jsonOf({ tournament, matches }: Results, { ranking, versus, circles }: Standings) {
  const games = matches.flatMap((match) => match.games);
  const pairings = matches.map(({ pair, folder }) => {
    const { wins, draws, losses } = versus[pair[0]]?.[pair[1]] ?? {};
    return { entrants: pair.map((entrant) => tournament.entrants[entrant]?.name), wins, draws, losses, folder };
  });
  return {
    ranking: ranking.map(({ entrant: _, ...ranked }) => ranked),
    pairings,
    circles,
    games: gameCount(tournament),
    missing: gameCount(tournament) - games.length,
    failed: games.filter(({ error }) => error).length,
    forfeits: games.filter(({ isForfeit }) => isForfeit).length,
  };
}

/** Writes the page, and gives both forms of the summary. */
export function reportTournament(results: Results, out: string): { text: string; json: object } {
  const { tournament, matches } = results;
  const standings = standingsOf(results);
  const warnings = warningsOf(results, standings);
  const page = join(out, "report.html");
  makeFolder(out);
  writeWhole(page, Buffer.from(tournamentPage(results, standings, warnings, watch)), true);
  const heading = [`${tournament.source}: ${scopeText(tournament)}`, ...warnings].map(printable).join("\n");
  const ending = `${printable(`Wrote ${page}`)}, which lists the games. To watch one:\n  ${watch(matches[0]?.folder ?? "", 1)}`;
  return {
    text: [heading, table(rankingTable(standings), "right"), ending].join("\n\n"),
    json: { ...jsonOf(results, standings), page },
  };
}
