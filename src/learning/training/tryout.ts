/** A quick look at how a network does in a battle that it may never have seen. */
import { type Network, specOf } from "../../engine/networks/api.js";
import type { Scenario } from "../../scenario/index.js";
import { Loader } from "./loader.js";
import { Matchmaker } from "./matchmaker.js";
import { quickScoreOf } from "./score.js";
import type { OpponentScore } from "./settings.js";

export interface Tryout extends OpponentScore {
  tanks: number;
}

/** The network plays the scenario's agents for a few seconds, in the small copy that training would use. */
export async function tryOut(scenario: Scenario, network: Network): Promise<Tryout> {
  const matchmaker = await Matchmaker.open(scenario, specOf(network), {}, new Loader());
  const score = await quickScoreOf({ matchmaker, isStopped: false, giveWay: async () => {} }, network);
  return { ...score, tanks: matchmaker.course.tanks.training };
}
