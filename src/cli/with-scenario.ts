import { loadScenario, locateError, type Scenario, scaleScenario } from "../scenario/index.js";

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
