/** How a network does as it acts in any battle, on seeds that training never used. */
import { least, range, sum } from "d3-array";
import type { TeamStats } from "../../engine/api.js";
import type { Network } from "../../engine/networks/api.js";
import { runnerUp } from "../../engine/reading.js";
import { type Estimate, estimateMean, estimateRate } from "../../experiments/report/statistics.js";
import type { Purpose } from "./course.js";
import { type EpisodeResult, meansOf, Returns } from "./episodes.js";
import type { Match } from "./match.js";
import type { Matchmaker } from "./matchmaker.js";
import type { Opponent } from "./opponents.js";
import type { Interval, OpponentScore, Score, TrainOptions } from "./settings.js";
import { TICK_IN_TANKS } from "./trial.js";

/** What a score needs of a run. */
export interface Judge {
  readonly matchmaker: Matchmaker;
  readonly isStopped: boolean;
  giveWay(): Promise<void>;
}

const USUAL_EPISODES = 500;
const QUICK_EPISODES = 32;

/** Work is counted in tanks × ticks, and not timed, so that one seed gives one score. A `score` is half a minute of a core. */
const WORK = { score: 150e6, tryout: 10e6, forStepOfRound: 4, decision: 15 };
/** Battles in which nothing is destroyed are given up after so many steps, and so much work for each or for all. */
const STALEMATE = { steps: 600, each: 20e6, all: 400e6 };
const STEPS_BETWEEN_COUNTS = 16;
const MILLISECONDS_BETWEEN_REPORTS = 100;

interface Bill {
  opponent: Opponent;
  purpose: Purpose;
  /** It stops at so many episodes, or starts no more after so much work. */
  episodes: number;
  work: number;
  onShare?(share: number, episodes: number): void;
}

interface Played {
  results: EpisodeResult[];
  unfinished: number;
  work: number;
}

/**
 * Fights each of the first `battles` once. Taking episodes as they end would favour the short ones. `onShare` is told how
 * far they have come, going by the losses of each one's second strongest team.
 */
async function playWave(judge: Judge, match: Match, battles: number, played: Played, onShare: (share: number) => void) {
  const first = played.results.length;
  const { every } = match.spec;
  const returns = new Returns(match);
  const actions = new Float32Array(match.battles * match.agents.length * match.actionNames.length);
  const waiting = new Set(range(battles));
  const count = (read: (teams: TeamStats[]) => number) => sum(waiting, (battle) => read(match.battle(battle).teams));
  await match.reset(first + 1);
  const rivals = Math.max(1, count(runnerUp));
  let lastLoss = { units: 0, turn: 0, work: 0 };
  for (let turn = 0, workOfStep = 0; waiting.size > 0 && !judge.isStopped; turn++) {
    const { rewards, active, done, outcomes } = await match.step(actions);
    returns.add(rewards);
    for (const battle of waiting) {
      if (!done[battle]) continue;
      const outcome = outcomes[battle];
      const hasWon = outcome ? outcome.winner === match.team : match.verdictAfter(battle, every);
      if (hasWon === undefined) continue;
      played.results[first + battle] = [returns.of(battle), Number(hasWon)];
      waiting.delete(battle);
    }
    if (turn % STEPS_BETWEEN_COUNTS === 0) {
      const units = count((teams) => TICK_IN_TANKS + sum(teams, ({ alive, buildings }) => alive + buildings));
      workOfStep = every * units + WORK.decision * sum(active);
      if (units !== lastLoss.units) lastLoss = { units, turn, work: played.work };
      const patience = Math.min(STALEMATE.each * waiting.size, STALEMATE.all);
      if (turn - lastLoss.turn > STALEMATE.steps && played.work - lastLoss.work > patience) break;
      onShare(1 - count(runnerUp) / rivals);
    }
    played.work += workOfStep;
    await judge.giveWay();
  }
  for (const battle of waiting) played.results[first + battle] = [returns.of(battle), 0];
  played.unfinished += waiting.size;
}

async function play(judge: Judge, network: Network, { opponent, purpose, episodes, work, onShare }: Bill) {
  const match = await judge.matchmaker.matchForScore(network, opponent, episodes, purpose);
  const played: Played = { results: [], unfinished: 0, work: 0 };
  let most = 0;
  try {
    for (let done = 0; done < episodes && played.work < work && !judge.isStopped; done = played.results.length) {
      const [battles, before] = [Math.min(match.battles, episodes - done), played.work];
      await playWave(judge, match, battles, played, (share) => {
        const workAtEnd = share > 0 ? before + (played.work - before) / share : Number.POSITIVE_INFINITY;
        most = Math.max(most, (done + share * battles) / episodes, played.work / Math.max(work, workAtEnd));
        onShare?.(most, done);
      });
    }
  } finally {
    match.dispose();
  }
  return played;
}

const intervalOf = ({ mean, low, high }: Estimate): Interval => ({ value: mean, low, high });

function summaryOf({ name }: Opponent, { results, unfinished }: Played): OpponentScore {
  const wins = results.map(([, won]) => won);
  const meanReturn = intervalOf(estimateMean(results.map(([meanReturn]) => meanReturn)));
  return {
    opponent: name,
    episodes: results.length,
    unfinished,
    winRate: intervalOf(estimateRate(wins, 1)),
    meanReturn,
  };
}

/** Null if there are to be no episodes, or it is stopped. With no number of `episodes`, it plays what it has time for. */
export async function scoreOf(
  judge: Judge,
  network: Network,
  episodes: number | undefined,
  onScoring: TrainOptions["onScoring"],
): Promise<Score | null> {
  if (episodes === 0) return null;
  const { yardsticks, course } = judge.matchmaker;
  const work = episodes === undefined ? WORK.score / yardsticks.length : Number.POSITIVE_INFINITY;
  const opponents: OpponentScore[] = [];
  for (const [index, opponent] of yardsticks.entries()) {
    let toldAt = Number.NEGATIVE_INFINITY;
    const onShare = (share: number, done: number) => {
      if (performance.now() - toldAt < MILLISECONDS_BETWEEN_REPORTS) return;
      toldAt = performance.now();
      onScoring?.({ opponent: opponent.name, episodes: done, share: (index + share) / yardsticks.length });
    };
    const bill = { opponent, purpose: "score", episodes: episodes ?? USUAL_EPISODES, work, onShare } as const;
    const played = await play(judge, network, bill);
    if (judge.isStopped) return null;
    opponents.push(summaryOf(opponent, played));
  }
  const worst = least(opponents, ({ winRate }) => winRate.value) as OpponentScore;
  return { ...(opponents[0] as OpponentScore), tanks: course.tanks.score, opponents, worst };
}

/** Against its first opponent, in training's own battles, for a few seconds at most. */
export async function quickScoreOf(judge: Judge, network: Network): Promise<OpponentScore> {
  const opponent = judge.matchmaker.yardsticks[0] as Opponent;
  const bill = { opponent, purpose: "training", episodes: QUICK_EPISODES, work: WORK.tryout } as const;
  return summaryOf(opponent, await play(judge, network, bill));
}

/** A quick win rate against each fixed opponent, in training's own battles, after a round of that many steps. */
export async function winRatesOf(judge: Judge, network: Network, steps: number): Promise<Record<string, number>> {
  const { yardsticks } = judge.matchmaker;
  const work = (WORK.forStepOfRound * steps) / yardsticks.length;
  const rates: [string, number][] = [];
  for (const opponent of yardsticks) {
    const { results } = await play(judge, network, {
      opponent,
      purpose: "training",
      episodes: QUICK_EPISODES,
      work,
    });
    rates.push([opponent.name, meansOf(results).winRate]);
  }
  return Object.fromEntries(rates);
}
