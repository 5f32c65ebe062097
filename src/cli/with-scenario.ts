import type { Battle } from "../index.js";
import { locateError, quote } from "../input/index.js";
import { loadScenario, type Scenario, scaleScenario } from "../scenario/index.js";
import { complain } from "./terminal.js";

export interface Tweaks {
  seed?: number;
  tanks?: number;
}

/** Loads and tweaks a scenario for `use`, and traces whatever `use` finds wrong with it back to the file. */
export async function withScenario<Result>(
  source: string,
  { seed, tanks }: Tweaks,
  use: (scenario: Scenario) => Promise<Result>,
): Promise<Result> {
  const loaded = await loadScenario(source);
  try {
    const scaled = tanks === undefined ? loaded : scaleScenario(loaded, tanks);
    return await use({ ...scaled, seed: seed ?? scaled.seed });
  } catch (error) {
    throw locateError(error, loaded);
  }
}

/** Such a battle is valid, as they may shoot across or raze a building in the way, but it is seldom what was meant. */
export function warnOfSeparation(battle: Battle): void {
  const pairs = battle.separatedTeams().map((names) => names.map(quote).join(" and "));
  if (pairs.length > 0)
    complain(`the tanks of ${pairs.join("; of ")} cannot reach each other: no open ground joins them`);
}
