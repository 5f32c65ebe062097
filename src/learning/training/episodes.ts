/** Adds up a match's rewards, episode by episode. */
import { mean, range } from "d3-array";
import type { Transition } from "../environment/types.js";
import type { Match } from "./match.js";

/** The mean of its agents' returns, and 1 if their team won or else 0. */
export type EpisodeResult = [meanReturn: number, won: number];

/** Enough for a win rate within about 7 points, and few enough to follow the learning. */
export const LATEST_EPISODES = 200;

export function meansOf(results: EpisodeResult[]): { meanReturn: number; winRate: number } {
  const meanOf = (part: number) => mean(results, (result) => result[part]) ?? Number.NaN;
  return { meanReturn: meanOf(0), winRate: meanOf(1) };
}

/** Of each battle's present episode. */
export class Returns {
  /** How many rewards have not been 0. */
  given = 0;
  readonly #sums: Float64Array;

  constructor(private readonly match: Match) {
    this.#sums = new Float64Array(match.battles);
  }

  add(rewards: Float32Array): void {
    const agents = this.match.agents.length;
    let given = 0;
    for (let battle = 0; battle < this.#sums.length; battle++) {
      let sum = this.#sums[battle] as number;
      for (let row = battle * agents; row < (battle + 1) * agents; row++) {
        sum += rewards[row] as number;
        given += Number(rewards[row] !== 0);
      }
      this.#sums[battle] = sum;
    }
    this.given += given;
  }

  /** The mean over its agents, so far. */
  of(battle: number): number {
    return (this.#sums[battle] as number) / this.match.agentsIn(battle);
  }

  /** As `of`, and its next episode starts from 0. */
  take(battle: number): number {
    const taken = this.of(battle);
    this.#sums[battle] = 0;
    return taken;
  }
}

export class EpisodeLog {
  /** The steps of the environment, the episodes that have ended, and those of them that ran out of time. */
  turns = 0;
  ended = 0;
  timedOut = 0;
  readonly returns: Returns;

  /** It keeps the latest results in `latest`. */
  constructor(
    readonly match: Match,
    private readonly latest: EpisodeResult[] = [],
  ) {
    this.returns = new Returns(match);
  }

  /** Until an episode has ended, the return is that of those under way. */
  get means(): { meanReturn: number; winRate: number } {
    if (this.latest.length > 0) return meansOf(this.latest);
    return {
      meanReturn: mean(range(this.match.battles), (battle) => this.returns.of(battle)) ?? 0,
      winRate: Number.NaN,
    };
  }

  note({ rewards, done, outcomes }: Transition): void {
    this.turns++;
    this.returns.add(rewards);
    for (let battle = 0; battle < done.length; battle++) {
      if (!done[battle]) continue;
      const outcome = outcomes[battle] ?? null;
      const result: EpisodeResult = [this.returns.take(battle), Number(this.match.conclude(battle, outcome))];
      if (this.latest.push(result) > LATEST_EPISODES) this.latest.shift();
      this.ended++;
      this.timedOut += Number(outcome?.reason === "time");
    }
  }
}
