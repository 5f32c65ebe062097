/** From games to a ranking and a table of who beat whom. */
import { groups, mean, range, sort, sum } from "d3-array";
import { type Estimate, estimateRate, trialsOf } from "../report/statistics.js";
import { circlesIn, isPastChance } from "./circles.js";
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
  /** Clearly enough to be part of a circle. */
  isBeating: boolean;
}

/** One that has no game with a result has NaN for its rating. */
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
  /** How many pairs played the same two battles on every seed. */
  oneTrials: number;
}

const pointsFor = (entrant: number, { winner }: Game) => (winner < 0 ? 0.5 : Number(winner === entrant));

/** A seed counts only with both its sides, or the stronger team would tilt the score. */
function wholeSeeds({ games }: Match): Game[][] {
  const played = games.filter(({ error, isForfeit }) => !error || isForfeit);
  return groups(played, ({ run }) => run.seed).flatMap(([, both]) => (both.length === 2 ? [both] : []));
}

const scoresOf = (entrant: number, seeds: Game[][]) =>
  seeds.map((both) => mean(both, (game) => pointsFor(entrant, game)) as number);

/** Forfeits are alike on every seed in whatever battle, so they tell nothing of that. */
const isOneTrial = (seeds: Game[][]) =>
  seeds.length > 1 &&
  seeds.every((both) => both.every(({ ending, isForfeit }, side) => !isForfeit && ending === seeds[0]?.[side]?.ending));

/** The seeds that are trials of their own. */
const trialsIn = (seeds: Game[][]) => (isOneTrial(seeds) ? seeds.slice(0, 1) : seeds);

function versusOf(entrant: number, seeds: Game[][], match: number, entrants: number): Versus {
  const count = (points: number) => seeds.flat().filter((game) => pointsFor(entrant, game) === points).length;
  const score = estimateRate(scoresOf(entrant, trialsIn(seeds)), 2);
  const scores = scoresOf(entrant, seeds);
  const [won, lost] = [sum(scores, (one) => +(one > 0.5)), sum(scores, (one) => +(one < 0.5))];
  const isClear = score.low > 0.5 || (score.mean === 1 && seeds.length >= 2);
  const isBeating = isClear && isPastChance(won, lost, entrants);
  return { wins: count(1), draws: count(0.5), losses: count(0), score, match, isBeating };
}

const UNRATED: Rating = { rating: Number.NaN, low: Number.NaN, high: Number.NaN };

/** An entrant with no result would be rated at the mean, which it has done nothing to earn. */
function ratingsOf(entrants: number, meetings: Meeting[]): Rating[] {
  const played = meetings.filter(({ games }) => games > 0);
  const rated = [...new Set(played.flatMap(({ pair }) => pair))].sort((a, b) => a - b);
  const among = played.map((one) => ({ ...one, pair: one.pair.map((entrant) => rated.indexOf(entrant)) }) as Meeting);
  const ratings = rated.length > 0 ? rate(rated.length, among) : [];
  return range(entrants).map((entrant) => ratings[rated.indexOf(entrant)] ?? UNRATED);
}

export function standingsOf({ tournament: { entrants }, matches }: Results): Standings {
  const versus: Standings["versus"] = entrants.map(() => entrants.map(() => undefined));
  const seedsByMatch = matches.map(wholeSeeds);
  const meetings = matches.map(({ pair }, index): Meeting => {
    const seeds = seedsByMatch[index] as Game[][];
    for (const [one, other] of [pair, [pair[1], pair[0]] as const]) {
      (versus[one] as Versus[])[other] = versusOf(one, seeds, index, entrants.length);
    }
    const scores = scoresOf(pair[0], trialsIn(seeds));
    return { pair, games: 2 * scores.length, points: 2 * sum(scores), trials: trialsOf(scores, 2) };
  });
  // Rounded, so that entrants with equal results tie and keep their order.
  const rounded = (value: number) => Math.round(10 * value) / 10 + 0;
  const unsorted = ratingsOf(entrants.length, meetings).map(({ rating, low, high }, entrant): Ranked => {
    const total = (what: keyof Tally) => sum(versus[entrant] ?? [], (one) => one?.[what]);
    return {
      entrant,
      name: entrants[entrant]?.name ?? "",
      ...{ rating: rounded(rating), low: rounded(low), high: rounded(high) },
      ...{ wins: total("wins"), draws: total("draws"), losses: total("losses") },
    };
  });
  const beats = versus.map((row) => [...row.keys()].filter((other) => row[other]?.isBeating));
  return {
    // The unrated come last.
    ranking: sort(unsorted, ({ rating }) => -rating),
    versus,
    circles: circlesIn(beats).map((circle) => circle.map((entrant) => entrants[entrant]?.name ?? "")),
    oneTrials: seedsByMatch.filter(isOneTrial).length,
  };
}
