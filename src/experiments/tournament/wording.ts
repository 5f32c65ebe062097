/** The words and numbers that the terminal and the page both show. */
import { range, sum } from "d3-array";
import { counted, grouped } from "../../input/index.js";
import { missingText, oneTrialText } from "../report/wording.js";
import { STOPPED } from "../sweep/rows.js";
import type { Tournament } from "./manifest.js";
import type { Results } from "./results.js";
import type { Standings, Tally } from "./standings.js";

const MOST_ERRORS = 3;

export const gameCount = ({ entrants: { length }, seeds }: Tournament) => length * (length - 1) * seeds;
export const tallyText = ({ wins, draws, losses }: Tally) => [wins, draws, losses].map(grouped).join("–");
export const ratingText = (rating: number) =>
  rating.toLocaleString("en-US", { maximumFractionDigits: 0, signDisplay: "exceptZero" });

export function scopeText(tournament: Tournament): string {
  const { entrants, seeds } = tournament;
  const pairings = counted((entrants.length * (entrants.length - 1)) / 2, "pairing");
  return `${pairings} × ${counted(seeds, "seed")} × 2 sides = ${counted(gameCount(tournament), "game")}`;
}

/** A heading, then a row for each entrant. */
export function rankingTable({ ranking }: Standings): string[][] {
  return [
    ["entrant", "rating", "95% interval", "won", "drawn", "lost"],
    ...ranking.map(({ name, rating, low, high, wins, draws, losses }) => [
      name,
      ...(Number.isNaN(rating)
        ? ["–", "no results"]
        : [ratingText(rating), `${ratingText(low)} to ${ratingText(high)}`]),
      ...[wins, draws, losses].map(grouped),
    ]),
  ];
}

function missingGames({ tournament, matches, experiment }: Results): string[] {
  const missing = matches.flatMap(({ games }) => {
    const played = new Set(games.map(({ run }) => run.number));
    return range(1, 2 * tournament.seeds + 1).filter((run) => !played.has(run));
  });
  const shardCounts = [...new Set(matches.flatMap((match) => match.shardCounts))];
  const total = counted(gameCount(tournament), "game");
  return missing.length > 0 ? [missingText(missing, total, "tournament", experiment, shardCounts)] : [];
}

/** Whatever makes the ratings less than they seem. */
export function warningsOf(results: Results, { circles, oneTrials }: Standings): string[] {
  const { tournament, matches, experiment } = results;
  const games = matches.flatMap((match) => match.games);
  const failed = games.filter(({ error }) => error);
  const forfeits = failed.filter(({ isForfeit }) => isForfeit).length;
  const unjudged = failed.length - forfeits;
  const stopped = games.filter(({ reason }) => reason === STOPPED).length;
  const disputed = sum(matches, (match) => match.disputed);
  const errors = [...new Map(failed.map((game) => [game.error, game])).values()].slice(0, MOST_ERRORS);
  const when = (count: number, text: string) => (count > 0 ? [text] : []);
  return [
    ...missingGames(results),
    ...when(oneTrials, oneTrialText(counted(oneTrials, "pairing"))),
    ...when(forfeits, `Failed: ${counted(forfeits, "game")} in an entrant's own code, which counts as its loss.`),
    ...when(unjudged, `Failed: ${counted(unjudged, "game")} for another cause. The ratings leave out those seeds.`),
    ...errors.map(
      ({ sides, error }) => `${sides.map((one) => tournament.entrants[one]?.name).join(" against ")}: ${error}`,
    ),
    ...when(
      stopped,
      `Stopped: ${counted(stopped, "game")} had no outcome by --ticks ${experiment?.ticks}, and count as draws.`,
    ),
    ...when(
      disputed,
      `Not repeatable: ${counted(disputed, "game")} have two hashes. A policy may use Math.random or the clock.`,
    ),
    ...circles.map(([first, ...rest]) => {
      const chain = [...rest, first].join(", which beats ");
      return `The results go round in a circle: ${first} beats ${chain}. No ranking can show that.`;
    }),
  ];
}
