import { builtInScenarios, loadScenario, type Scenario, type StartOptions, scaleScenario } from "enfilade/browser";

/** Which battle to fight. What is left out is the scenario's own. */
export interface Choice {
  /** A built-in name or a path; with `own` or `saved`, only a label. */
  source: string;
  /** A scenario that was edited or dropped on the page. */
  own?: Scenario;
  /** A snapshot or recording, in place of a scenario. */
  saved?: File;
  /** A link's commands. */
  script?: StartOptions["script"];
  tanks?: number;
  seed?: number;
  threads?: number;
  until?: number;
}

export async function chosenScenario({ source, own, tanks, seed }: Choice): Promise<Scenario> {
  const place = Object.hasOwn(builtInScenarios, source) ? source : new URL(source, location.href).href;
  const written = own ?? (await loadScenario(place));
  const sized = tanks === undefined ? written : scaleScenario(written, tanks);
  return seed === undefined ? sized : { ...sized, seed };
}
