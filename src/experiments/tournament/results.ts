/** The games of a tournament, from its folders and their shards. Like a sweep's report, this runs no code. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { printable, refuseIn } from "../../input/index.js";
import { guideOf } from "../../scenario/names.js";
import { gather } from "../report/gather.js";
import { endingOf } from "../report/samples.js";
import { type Experiment, termsDifference } from "../sweep/experiment.js";
import { foldersUnder, MANIFEST } from "../sweep/folder.js";
import { type Row, rowReader } from "../sweep/row-reader.js";
import { failureOf } from "../sweep/rows.js";
import { type Pairing, pairingsOf, type Tournament } from "./manifest.js";

export interface Game extends Pick<Row, "run" | "reason" | "tick" | "hash" | "error"> {
  /** The entrant of each team. */
  sides: [number, number];
  /** An entrant, or -1 for a draw. */
  winner: number;
  /** The loser's own code failed. A game with any other error has no result. */
  isForfeit: boolean;
  /** Equal for two games that were the same battle. */
  ending: string;
}

export interface Match extends Pairing {
  /** Those that have a row, by their run's number. */
  games: Game[];
  /** How many of them two tables gave different hashes. */
  disputed: number;
  /** Each N of a `shard-I-of-N` that was found. */
  shardCounts: number[];
}

export interface Results {
  tournament: Tournament;
  /** One pairing's, for what they all share. */
  experiment: Experiment | undefined;
  matches: Match[];
}

const isSweep = (folder: string) =>
  existsSync(folder) && foldersUnder(folder).some((part) => existsSync(join(part, MANIFEST)));

/** The team whose policy, for tanks or missiles, an error names; or -1. */
function culpritOf(error: string, { teams, scenario }: Experiment): number {
  const policiesOf = (team: string) => [team, ...Object.keys(scenario.weapons ?? {}).map((one) => guideOf(team, one))];
  if (!error) return -1;
  return teams.findIndex((team) => policiesOf(team).some((policy) => error.startsWith(printable(failureOf(policy)))));
}

export async function gatherResults(roots: string[], tournament: Tournament): Promise<Results> {
  const results: Results = { tournament, experiment: undefined, matches: [] };
  for (const { pair, folder } of pairingsOf(tournament)) {
    const folders = roots.map((root) => join(root, folder)).filter(isSweep);
    if (folders.length === 0) {
      results.matches.push({ pair, folder: join(roots[0] as string, folder), games: [], disputed: 0, shardCounts: [] });
      continue;
    }
    const [first] = folders as [string];
    const { experiment, lines, disputed, shardCounts } = await gather(folders);
    results.experiment ??= experiment;
    const difference = termsDifference(results.experiment, experiment);
    if (difference) refuseIn(first, `it was played with a different ${difference} than the other pairings`);
    const readRow = rowReader(experiment);
    // A pairing may have been asked for more seeds before, and those would give it more weight than the others.
    const games = lines.slice(0, 2 * tournament.seeds).flatMap((line): Game[] => {
      if (line === undefined) return [];
      const row = readRow(line) as Row;
      const { run, reason, tick, hash, error } = row;
      const culprit = culpritOf(error, experiment);
      const winner = culprit < 0 ? row.winner : 1 - culprit;
      const sides: Game["sides"] = run.cell === 0 ? pair : [pair[1], pair[0]];
      const [isForfeit, ending] = [culprit >= 0, error || endingOf(row)];
      return [{ run, sides, winner: sides[winner] ?? -1, isForfeit, ending, reason, tick, hash, error }];
    });
    results.matches.push({ pair, folder: first, games, disputed: disputed.length, shardCounts });
  }
  return results;
}
