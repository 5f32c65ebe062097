/** Adds up an environment's rewards, episode by episode. */
import { mean } from "d3-array";
import type { Transition } from "../environment/types.js";
import type { Match } from "./matchmaker.js";

/** The mean of its agents' returns, and 1 if their team won or else 0. */
export type EpisodeResult = [meanReturn: number, won: number];

/** Enough for a win rate within about 7 points, and few enough to follow the learning. */
export const LATEST_EPISODES = 200;

export class EpisodeLog {
  ended = 0;
  readonly #rewards: Float64Array;

  /** It keeps the latest results in `latest`. */
  constructor(
    private readonly match: Match,
    private readonly latest: EpisodeResult[] = [],
  ) {
    this.#rewards = new Float64Array(match.environment.battles);
  }

  get means(): { meanReturn: number; winRate: number } {
    const meanOf = (part: number) => mean(this.latest, (result) => result[part]) ?? Number.NaN;
    return { meanReturn: meanOf(0), winRate: meanOf(1) };
  }

  note({ rewards, done, outcomes }: Transition, onEnd?: (battle: number, result: EpisodeResult) => void): void {
    const agents = this.match.environment.agents.length;
    for (let battle = 0; battle < done.length; battle++) {
      let sum = this.#rewards[battle] as number;
      for (let row = battle * agents; row < (battle + 1) * agents; row++) sum += rewards[row] as number;
      this.#rewards[battle] = done[battle] ? 0 : sum;
      if (!done[battle]) continue;
      const result: EpisodeResult = [sum / agents, Number(outcomes[battle]?.winner === this.match.team)];
      if (this.latest.push(result) > LATEST_EPISODES) this.latest.shift();
      this.ended++;
      onEnd?.(battle, result);
    }
  }
}
