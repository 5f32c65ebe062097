/** What a run measures: its columns at the end, and those that it keeps over time. */
import type { Battle, Swarm, TeamStats } from "../../engine/api.js";
import { swarmMeasures } from "../../engine/swarms.js";
import { grouped, limits, refuseIn, unknownName } from "../../input/index.js";
import { sampleBattle } from "../../recording/metrics/sampler.js";
import { teamNamesOf } from "../../scenario/holders.js";
import { type Design, runCount, sweepLimits } from "./experiment.js";
import { type Figure, figureOf, followMetric, type Metrics } from "./own-metrics.js";
import { teamFigures } from "./rows.js";

/** Reads a measure at the battle's present tick. */
type Gauge = () => Figure;

export const winsOf = (team: string) => `${team}.wins`;
export const DRAWS = "draws";
export const columnOverTime = (measure: string) => `${measure} over time`;

const ofEach = (teams: string[], figures: readonly string[]) =>
  teams.flatMap((team) => figures.map((figure) => `${team}.${figure}`));

const swarmColumnsOf = ({ clusters }: Design, teams: string[]) =>
  ofEach(teams, clusters === undefined ? swarmMeasures : [...swarmMeasures, "clusters"]);

export const builtInColumnsOf = (design: Design, teams: string[]) => [
  ...ofEach(teams, teamFigures),
  ...swarmColumnsOf(design, teams),
];

/** The columns of the battle's end. `own` has the names of the user's metrics, which may replace a swarm's measures. */
function lastColumnsOf(design: Design, own: string[]): string[] {
  const teams = teamNamesOf(design.scenario);
  const ofSwarms = swarmColumnsOf(design, teams).filter((name) => !own.includes(name));
  return [...ofEach(teams, teamFigures), ...ofSwarms, ...own];
}

/** The measures that `--over-time` names. A team's measure with no team before it stands for every team's. */
export function keptOverTime(design: Design, own: string[]): string[] {
  const teams = teamNamesOf(design.scenario);
  const known = [...teams.map(winsOf), DRAWS, ...lastColumnsOf(design, own)];
  const measures = design.overTime?.measures.flatMap((name) => {
    const meant = known.includes(name) ? [name] : ofEach(teams, [name]).filter((one) => known.includes(one));
    if (meant.length > 0) return meant;
    const needsDistance = /(^|\.)clusters$/.test(name) && design.clusters === undefined;
    return refuseIn("--over-time", needsDistance ? "add --clusters DISTANCE" : unknownName("measure", name, known));
  });
  return [...new Set(measures)];
}

export const figuresOf = (design: Design, own: string[]): string[] => [
  ...lastColumnsOf(design, own),
  ...keptOverTime(design, own).map(columnOverTime),
];

/** `endTicks` is the longest that any of its battles may last. */
export function checkSamples(design: Design, measures: number, endTicks: number): void {
  if (!design.overTime) return;
  const samples = Math.ceil(Math.min(endTicks, design.ticks ?? limits.ticks) / design.overTime.every);
  const refuseOver = (count: number, limit: number, what: string) => {
    if (count <= limit) return;
    const excess = `${grouped(count)} samples ${what} are over the limit of ${grouped(limit)}`;
    refuseIn("--over-time", `${excess}; raise --every, or lower --ticks`);
  };
  refuseOver(samples, sweepLimits.samplesInRun, "in a run");
  refuseOver(samples * measures * runCount(design), sweepLimits.samples, "in all");
}

function builtInGauges(battle: Battle, design: Design): [string, Gauge][] {
  // Summing the teams' health visits every tank.
  let read: { tick: number; teams: TeamStats[] } | undefined;
  const statsOf = (team: number) => {
    if (read?.tick !== battle.tick) read = { tick: battle.tick, teams: battle.teams };
    return read.teams[team] as TeamStats;
  };
  const swarmOf = (team: number) => battle.swarms[team] as Swarm;
  const isDrawn = () => (battle.outcome ? battle.outcome.winner === null : battle.tick === design.ticks);
  const ofTeams = battle.teams.flatMap(({ name }, team): [string, Gauge][] => [
    [winsOf(name), () => Number(battle.outcome?.winner === name)],
    ...teamFigures.map((figure): [string, Gauge] => [`${name}.${figure}`, () => statsOf(team)[figure]]),
    ...swarmMeasures.map((measure): [string, Gauge] => [`${name}.${measure}`, () => figureOf(swarmOf(team)[measure])]),
    [`${name}.clusters`, () => swarmOf(team).clusters(design.clusters as number)],
  ]);
  return [...ofTeams, [DRAWS, () => Number(isDrawn())]];
}

/** Seven digits keep the rows short. Text is no sample. */
function sampleOf(figure: Figure): number | null {
  if (typeof figure !== "number") return null;
  return Number.isInteger(figure) ? figure : Number(figure.toPrecision(7));
}

/** Gives the function that ends the sampling, and has each gauge's samples as a JSON list. */
function followOverTime(battle: Battle, every: number, gauges: Gauge[]): () => string[] {
  const lists = gauges.map((gauge) => ({ gauge, samples: [] as (number | null)[] }));
  const take = () => {
    for (const { gauge, samples } of lists) samples[Math.ceil(battle.tick / every)] = sampleOf(gauge());
  };
  sampleBattle(battle, every, take);
  return () => {
    // Also if this tick has a sample, as a metric may only now have had its last update.
    take();
    return lists.map(({ samples }) => JSON.stringify(samples));
  };
}

/** Starts to follow a battle, and gives the function that reads all of `figuresOf` once it is over. */
export function followMeasures(battle: Battle, design: Design, metrics: Metrics): () => Figure[] {
  const own = Object.entries(metrics).map(([name, metric]) => ({ name, ...followMetric(battle, name, metric) }));
  const gauges = new Map([...builtInGauges(battle, design), ...own.map(({ name, read }) => [name, read] as const)]);
  const gaugesOf = (names: string[]) => names.map((name) => gauges.get(name) as Gauge);
  const ownNames = Object.keys(metrics);
  const kept = gaugesOf(keptOverTime(design, ownNames));
  const readKept = design.overTime ? followOverTime(battle, design.overTime.every, kept) : () => [];
  return () => {
    for (const { finish } of own) finish();
    return [...gaugesOf(lastColumnsOf(design, ownNames)).map((read) => read()), ...readKept()];
  };
}
