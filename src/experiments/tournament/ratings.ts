/**
 * Bradley and Terry's model: the log odds that one entrant beats another are the difference of their strengths. It is
 * fitted by Newton's method, and the inverse of the last Hessian gives the intervals.
 */
import { max, range, sum } from "d3-array";
import jStat from "jstat";
import { Z } from "../report/statistics.js";

export interface Meeting {
  pair: [number, number];
  games: number;
  /** The first's wins, and half the draws. */
  points: number;
  /** How many independent trials the games are worth. */
  trials: number;
}

export interface Rating {
  rating: number;
  low: number;
  high: number;
}

/** Elo's scale, on which 400 points are odds of 10 to 1. */
const POINTS = 400 / Math.LN10;

/** Each entrant also has one drawn game, spread over its opponents, or one that never lost would have no rating. */
function withPrior(entrants: number, meetings: Meeting[]): Meeting[] {
  const games = 1 / (entrants - 1);
  const pairs = range(entrants).flatMap((one) => range(one).map((other): Meeting["pair"] => [one, other]));
  return [...meetings, ...pairs.map((pair) => ({ pair, games, points: games / 2, trials: games }))];
}

/** Adding 1/n throughout holds the mean strength at 0, and makes the Hessian invertible. */
function newtonStep(strengths: number[], meetings: Meeting[]): { step: number[]; variances: number[] } {
  const count = strengths.length;
  const gradient = strengths.map(() => 0);
  const hessian = strengths.map(() => strengths.map(() => 1 / count));
  const addTo = (values: number[] | undefined, index: number, amount: number) => {
    if (values) (values[index] as number) += amount;
  };
  for (const { pair, games, points } of meetings) {
    const [one, other] = pair;
    const chance = 1 / (1 + Math.exp((strengths[other] as number) - (strengths[one] as number)));
    addTo(gradient, one, points - games * chance);
    addTo(gradient, other, games * chance - points);
    const information = games * chance * (1 - chance);
    for (const row of pair)
      for (const column of pair) addTo(hessian[row], column, row === column ? information : -information);
  }
  const inverse = jStat.inv(hessian);
  return {
    step: inverse.map((row) => sum(row, (value, column) => value * (gradient[column] as number))),
    variances: inverse.map((row, index) => (row[index] as number) - 1 / count),
  };
}

/** The ratings have a mean of 0, and each has a 95% interval against that mean. */
export function rate(entrants: number, played: Meeting[]): Rating[] {
  const meetings = withPrior(entrants, played);
  let strengths = Array<number>(entrants).fill(0);
  let variances: number[] = [];
  for (let longest = 1, turns = 0; longest > 1e-9 && turns < 1000; turns++) {
    const next = newtonStep(strengths, meetings);
    longest = max(next.step, Math.abs) ?? 0;
    // Far from the answer, a whole step can overshoot.
    strengths = strengths.map((strength, index) => strength + (next.step[index] as number) / Math.max(1, longest));
    variances = next.variances;
  }
  const dispersion = sum(meetings, ({ games }) => games) / sum(meetings, ({ trials }) => trials);
  return strengths.map((strength, index) => {
    const margin = Z * Math.sqrt(dispersion * (variances[index] as number));
    return { rating: POINTS * strength, low: POINTS * (strength - margin), high: POINTS * (strength + margin) };
  });
}
