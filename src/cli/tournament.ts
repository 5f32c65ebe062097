import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { Command } from "commander";
import { type Experiment, termsDifference } from "../experiments/sweep/experiment.js";
import { MANIFEST, readManifest } from "../experiments/sweep/folder.js";
import { experimentOf } from "../experiments/sweep/prepare.js";
import { runsOf } from "../experiments/sweep/shards.js";
import { GAMES, readTournament, TOURNAMENT, type Tournament } from "../experiments/tournament/manifest.js";
import { type PreparedPairing, prepareTournament } from "../experiments/tournament/prepare.js";
import { gatherResults } from "../experiments/tournament/results.js";
import { counted, printable, refuseIn } from "../input/index.js";
import { scenarioHelp } from "./options.js";
import { openTable } from "./sweep-folder.js";
import { addPoolOptions, type Batch, Pool, type PoolOptions, plainDesign } from "./sweep-pool.js";
import { trackSweep } from "./sweep-progress.js";
import { commandLine } from "./terminal.js";
import { reportTournament } from "./tournament-report.js";
import { makeFolder, writeWhole } from "./writing.js";

interface TournamentOptions extends PoolOptions {
  json?: boolean;
}

/** Makes the folder this tournament's, unless its games were played on other terms. */
function claim(out: string, tournament: Tournament, ours: Experiment): void {
  makeFolder(out);
  if (existsSync(join(out, MANIFEST))) refuseIn(out, "it holds a sweep; choose another --out");
  const games = join(out, GAMES);
  for (const pairing of existsSync(games) ? readdirSync(games) : []) {
    const theirs = readManifest(join(games, pairing));
    const difference = theirs && termsDifference(ours, theirs);
    if (difference) refuseIn(out, `it holds another tournament, with a different ${difference}; choose another --out`);
  }
  if (JSON.stringify(readTournament(out)) === JSON.stringify(tournament)) return;
  writeWhole(join(out, TOURNAMENT), Buffer.from(`${JSON.stringify(tournament, null, 2)}\n`), true);
}

/** Loads each entrant once, so that a broken one is refused before any game. */
async function inspectEntrants(pairings: PreparedPairing[], { threads: [thread] }: Pool): Promise<void> {
  const loaded = new Set<string>();
  for (const { design, sources, samples } of pairings) {
    if ([...sources.keys()].every((name) => loaded.has(name))) continue;
    await thread.inspect({ design, sources }, samples);
    for (const name of sources.keys()) loaded.add(name);
  }
}

/** The games that no table has yet, in this shard or any other. */
async function batchesOf(tournament: Tournament, pairings: PreparedPairing[], options: PoolOptions): Promise<Batch[]> {
  const { matches } = await gatherResults([options.out], tournament);
  return pairings.flatMap((pairing, index) => {
    const { design, sources, folder } = pairing;
    const games = matches[index]?.games.filter(({ error }) => !(error && options.retry));
    const played = new Set(games?.map(({ run }) => run.number));
    const experiment = experimentOf(pairing, []);
    const runs = runsOf(experiment, options.shard).filter((run) => !played.has(run));
    const open = () => openTable(experiment, { ...options, out: join(options.out, folder) });
    return runs.length > 0 ? [{ brief: { design, sources }, runs, open }] : [];
  });
}

async function play(source: string, names: string[], options: TournamentOptions): Promise<void> {
  const { out, shard, json } = options;
  const { tournament, pairings } = await prepareTournament(await plainDesign(source, options), names);
  const experiment = experimentOf(pairings[0] as PreparedPairing, []);
  const ours = runsOf(experiment, shard);
  const games = ours.length * pairings.length;
  const pool = new Pool(options);
  let newGames = 0;
  try {
    await inspectEntrants(pairings, pool);
    claim(out, tournament, experiment);
    const batches = await batchesOf(tournament, pairings, options);
    for (const { runs } of batches) newGames += runs.length;
    const progress = trackSweep(games, newGames, "game");
    await pool.fight(batches, (_, error) => progress.noteEnd(error !== undefined));
    if (!json) console.log(printable(progress.summary(out)));
  } finally {
    pool.stop();
  }

  const results = await gatherResults([out], tournament);
  if (shard) {
    console.log(json ? JSON.stringify({ games, newGames }) : `To rank them: ${commandLine("report", out)}`);
  } else {
    const summary = reportTournament(results, out);
    console.log(json ? JSON.stringify({ ...summary.json, newGames }) : summary.text);
  }
  const failed = results.matches.flatMap((match) =>
    match.games.filter(({ error, run }) => error && ours.includes(run.number)),
  );
  if (failed[0])
    throw new Error(`${counted(failed.length, "game")} failed; add --retry to play them again. ${failed[0].error}`);
}

const EXAMPLES = `
An entrant is a policy file, a network or the name of a built-in behaviour. Each pair plays every seed from both sides.
Run again with another entrant, it plays only that one's games.

Examples:
  enfilade tournament clash advance hold chase --tanks 20 --out cup
  enfilade tournament clash advance hold chase ./kite.ts --tanks 20 --out cup --json`;

export function addTournament(program: Command): void {
  const command = program
    .command("tournament")
    .description("play policies, networks and behaviours against each other, and rank them")
    .argument("<scenario>", "a file, a URL or a built-in name, with two teams")
    .argument("<entrants...>", "two or more");
  addPoolOptions(command, "pairing")
    .option("--json", "print one JSON object and nothing else")
    .addHelpText("after", scenarioHelp)
    .addHelpText("after", EXAMPLES)
    .action(play);
}
