/** From games to a ranking and a table of who beat whom. */
import { groups, mean, sum } from "d3-array";
import { type Estimate, estimateRate, trialsOf } from "../report/statistics.js";
import { circlesIn } from "./circles.js";
import { type Meeting, type Rating, rate } from "./ratings.js";
import type { Game, Match, Results } from "./results.js";

export interface Tally {
  wins: number;
  draws: number;
  losses: number;
}

export interface Versus extends Tally {
  /** The share of the points, with a draw as half. */
  score: Estimate;
  /** Its place among the results' matches. */
  match: number;
}

export interface Ranked extends Rating, Tally {
  entrant: number;
  name: string;
}

export interface Standings {
  /** Best first. */
  ranking: Ranked[];
  /** How each entrant did against each other. */
  versus: (Versus | undefined)[][];
  circles: string[][];
}

const pointsFor = (entrant: number, { winner }: Game) => (winner < 0 ? 0.5 : Number(winner === entrant));

/** A seed counts only with both its sides, or the stronger team would tilt the score. */
function wholeSeeds({ games }: Match): Game[][] {
  const played = games.filter(({ error }) => !error);
  return groups(played, ({ run }) => run.seed).flatMap(([, both]) => (both.length === 2 ? [both] : []));
}

const scoresOf = (entrant: number, seeds: Game[][]) =>
  seeds.map((both) => mean(both, (game) => pointsFor(entrant, game)) as number);

function versusOf(entrant: number, seeds: Game[][], match: number): Versus {
  const count = (points: number) => seeds.flat().filter((game) => pointsFor(entrant, game) === points).length;
  return {
    wins: count(1),
    draws: count(0.5),
    losses: count(0),
    score: estimateRate(scoresOf(entrant, seeds), 2),
    match,
  };
}

/** By more than chance, or in every one of four games or more. */
const isBeating = (one?: Versus) => !!one && (one.score.low > 0.5 || (one.score.mean === 1 && one.wins >= 4));

export function standingsOf({ tournament: { entrants }, matches }: Results): Standings {
  const versus: Standings["versus"] = entrants.map(() => entrants.map(() => undefined));
  const meetings = matches.map((match, index): Meeting => {
    const [seeds, { pair }] = [wholeSeeds(match), match];
    for (const [one, other] of [pair, [pair[1], pair[0]] as const]) {
      (versus[one] as Versus[])[other] = versusOf(one, seeds, index);
    }
    const scores = scoresOf(pair[0], seeds);
    return { pair, games: 2 * seeds.length, points: 2 * sum(scores), trials: trialsOf(scores, 2) };
  });
  // Rounded, so that entrants with equal results tie and keep their order.
  const rounded = (value: number) => Math.round(10 * value) / 10 + 0;
  const ranking = rate(entrants.length, meetings)
    .map(({ rating, low, high }, entrant): Ranked => {
      const total = (what: keyof Tally) => sum(versus[entrant] ?? [], (one) => one?.[what]);
      return {
        entrant,
        name: entrants[entrant]?.name ?? "",
        ...{ rating: rounded(rating), low: rounded(low), high: rounded(high) },
        ...{ wins: total("wins"), draws: total("draws"), losses: total("losses") },
      };
    })
    .sort((a, b) => b.rating - a.rating);
  const beats = versus.map((row) => [...row.keys()].filter((other) => isBeating(row[other])));
  const circles = circlesIn(beats).map((circle) => circle.map((entrant) => entrants[entrant]?.name ?? ""));
  return { ranking, versus, circles };
}
