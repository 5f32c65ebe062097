/** How a network does with no noise, on seeds that training never used. */
import { range } from "d3-array";
import { type Estimate, estimateMean, estimateRate } from "../../experiments/report/statistics.js";
import { EpisodeLog, type EpisodeResult } from "./episodes.js";
import type { Run } from "./run.js";
import type { Interval, Score } from "./settings.js";

const intervalOf = ({ mean, low, high }: Estimate): Interval => ({ value: mean, low, high });

/** Null if there are to be no episodes, or it is stopped. */
export async function scoreOf(run: Run): Promise<Score | null> {
  const episodes = run.settings.scoreEpisodes;
  if (episodes === 0) return null;
  const match = await run.matchmaker.matchForScore(episodes);
  const { environment } = match;
  const results: EpisodeResult[] = [];
  // Each battle is fought once a reset. Taking episodes as they end would favour the short ones.
  for (let first = 0; first < episodes; first += environment.battles) {
    const waiting = new Set(range(Math.min(environment.battles, episodes - first)));
    const log = new EpisodeLog(match);
    let step = await environment.reset(first + 1);
    while (waiting.size > 0) {
      if (run.isStopped) return null;
      step = await environment.step(run.learner.bestActions(step));
      log.note(step, (battle, result) => {
        if (waiting.delete(battle)) results[first + battle] = result;
      });
      await run.giveWay();
    }
  }
  const winRate = estimateRate(
    results.map(([, won]) => won),
    1,
  );
  const meanReturn = estimateMean(results.map(([meanReturn]) => meanReturn));
  return { episodes, winRate: intervalOf(winRate), meanReturn: intervalOf(meanReturn) };
}
