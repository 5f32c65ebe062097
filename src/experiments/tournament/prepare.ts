/** From a scenario and its entrants to a sweep for each pairing, checked before anything is written. */
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { parse } from "node:path";
import { counted, quote, refuseIn, unknownName } from "../../input/index.js";
import { teamNamesOf } from "../../scenario/holders.js";
import { entrantBehaviors, entrantPath } from "../sweep/entrants.js";
import { contentsOf, type Design, sweepLimits } from "../sweep/experiment.js";
import { type InputReader, inputReader } from "../sweep/inputs.js";
import { type Prepared, prepare } from "../sweep/prepare.js";
import {
  type Entrant,
  MOST_ENTRANTS,
  type Pairing,
  pairingsOf,
  TOURNAMENT_FORMAT,
  type Tournament,
} from "./manifest.js";

export type PreparedPairing = Pairing & Prepared;

/** An id has only what every file system takes, and tells no case apart. */
async function entrantOf(name: string, read: InputReader): Promise<Entrant> {
  if (entrantBehaviors.includes(name)) return { name, id: name };
  if (!/[./\\:]/.test(name) && !existsSync(name))
    refuseIn("tournament", unknownName("behavior", name, entrantBehaviors));
  const { file } = await read(name, true);
  const stem = parse(name)
    .name.toLowerCase()
    .replace(/[^a-z0-9]+/g, "-")
    .replace(/^-|-$/g, "")
    .slice(0, 24);
  return {
    name,
    id: `${stem || "policy"}-${createHash("sha256").update(contentsOf(file)).digest("hex").slice(0, 10)}`,
  };
}

function checkSize(names: string[], { scenario, seeds, source }: Design): void {
  const { length: teams } = scenario.teams;
  if (teams !== 2) refuseIn(source, `a tournament needs two teams, and this has ${teams}`);
  const idle = teamNamesOf(scenario).find((_, team) => !scenario.teams[team]?.groups?.length);
  if (idle !== undefined) refuseIn(source, `the team ${quote(idle)} has no tanks for an entrant to command`);
  if (names.length < 2 || names.length > MOST_ENTRANTS) {
    refuseIn("tournament", `it needs from 2 to ${MOST_ENTRANTS} entrants, and has ${names.length}`);
  }
  const games = names.length * (names.length - 1) * seeds;
  if (games > sweepLimits.runs) {
    refuseIn("tournament", `${counted(games, "game")} are over the limit of ${counted(sweepLimits.runs, "game")}`);
  }
}

/** `design` is what all pairings share, and has no axes. */
export async function prepareTournament(
  design: Design,
  names: string[],
): Promise<{ tournament: Tournament; pairings: PreparedPairing[] }> {
  checkSize(names, design);
  const read = inputReader();
  const entrants: Entrant[] = [];
  for (const name of names) {
    const entrant = await entrantOf(name, read);
    const twin = entrants.find(({ id }) => id === entrant.id);
    if (twin) refuseIn(name, twin.name === name ? "it is entered twice" : `it is the same entrant as ${twin.name}`);
    entrants.push(entrant);
  }
  const tournament: Tournament = { format: TOURNAMENT_FORMAT, source: design.source, seeds: design.seeds, entrants };
  const paths = teamNamesOf(design.scenario).map(entrantPath);
  const pairings: PreparedPairing[] = [];
  for (const pairing of pairingsOf(tournament)) {
    const sides = pairing.pair.map((place) => names[place] as string);
    const axes = [{ paths, levels: [sides, sides.toReversed()] }];
    pairings.push({ ...pairing, ...(await prepare({ ...design, axes }, read)) });
  }
  return { tournament, pairings };
}
