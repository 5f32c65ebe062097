/** The two tidy tables that a run can stream: a row a team, and a row a unit. */
import type { BattleView, Swarm } from "../../engine/api.js";
import { TankState } from "../../engine/layout/enums.js";
import type { HeldOrders } from "../../engine/policies/api.js";
import { swarmMeasures } from "../../engine/swarms.js";
import { floatCell, textCell } from "./csv.js";

export interface CsvTable {
  /** The first line. Every line ends in a line feed. */
  readonly header: string;
  /** The lines for the battle's present tick. */
  rows(battle: BattleView): Iterable<string>;
}

const figures = ["alive", "health", "shots", "hits", "kills", "friendlyHits", "missiles", "buildings"] as const;

export const metricsCsv: CsvTable = {
  header: `tick,team,${figures}\n`,
  rows: ({ tick, teams }) =>
    teams.map((team) => `${tick},${textCell(team.name)},${figures.map((figure) => team[figure])}\n`),
};

/** `metricsCsv`, with each team's measures as a swarm; `clusters` only if there is a distance to link friends by. */
export function swarmCsv(distance?: number): CsvTable {
  const cellsOf = (swarm: Swarm) => [
    ...swarmMeasures.map((measure) => (Number.isNaN(swarm[measure]) ? "" : swarm[measure])),
    ...(distance === undefined ? [] : [swarm.clusters(distance)]),
  ];
  return {
    header: `${metricsCsv.header.trimEnd()},${swarmMeasures}${distance === undefined ? "" : ",clusters"}\n`,
    rows: (battle) =>
      [...metricsCsv.rows(battle)].map((row, team) => `${row.slice(0, -1)},${cellsOf(battle.swarms[team] as Swarm)}\n`),
  };
}

const stateNames = Object.keys(TankState);

/** JSON writes numbers as `join` does, but keeps no cache of them for the garbage collector to tend. */
const floats = (columns: Float32Array[], row: number) =>
  JSON.stringify(columns.map((column) => floatCell(column[row] as number))).slice(1, -1);
const idCell = (id = -1) => (id < 0 ? "" : id);

function* tankRows({ tick, tanks, types }: BattleView, teams: string[]): Iterable<string> {
  const { count, team, type, state, x, y, vx, vy, heading, barrel, health, sees, target } = tanks;
  const typeNames = types.map(textCell);
  for (let id = 0; id < count; id++) {
    const who = `${tick},tank,${id},${teams[team[id] as number]},${typeNames[type[id] as number]}`;
    const motion = `${floats([x, y], id)},0,${floats([vx, vy], id)},0`;
    const own = `${stateNames[state[id] as number]},${floats([heading, barrel], id)},${health[id]},${idCell(sees[id])}`;
    yield `${who},${motion},${idCell(target[id])},${own},,\n`;
  }
}

function* missileRows({ tick, missiles, weapons }: BattleView, teams: string[]): Iterable<string> {
  const { id, team, weapon, x, y, z, vx, vy, vz, target, owner, fuel } = missiles;
  const weaponNames = weapons.map(textCell);
  // Their order in storage depends on the threads, and a file should not.
  const rows = Array.from(id.keys()).sort((a, b) => (id[a] as number) - (id[b] as number));
  for (const row of rows) {
    const who = `${tick},missile,${id[row]},${teams[team[row] as number]},${weaponNames[weapon[row] as number]}`;
    const motion = floats([x, y, z, vx, vy, vz], row);
    yield `${who},${motion},${idCell(target[row])},,,,,,${owner[row]},${floats([fuel], row)}\n`;
  }
}

export const traceCsv: CsvTable = {
  header: "tick,unit,id,team,type,x,y,z,vx,vy,vz,target,state,heading,barrel,health,sees,owner,fuel\n",
  *rows(battle) {
    const teams = battle.teams.map(({ name }) => textCell(name));
    yield* tankRows(battle, teams);
    yield* missileRows(battle, teams);
  },
};

const orderNames = ["throttle", "turn", "aim", "fire", "autoGun", "autoDrive", "goalX", "goalY", "ax", "ay"] as const;

function orderCells(held: HeldOrders | undefined): string {
  const numbers = orderNames.map((name) => (held?.[name] === undefined ? "" : floatCell(Number(held[name]))));
  // In brackets, so that a spreadsheet takes no minus sign for the start of a formula.
  const memory = held?.memory.length ? `[${held.memory.map(floatCell).join(" ")}]` : "";
  return `${textCell(held?.policy ?? "")},${numbers},${memory}`;
}

/** `traceCsv`, with each unit's policy, its last orders and its memory. */
export const policyTraceCsv: CsvTable = {
  header: `${traceCsv.header.trimEnd()},policy,${orderNames},memory\n`,
  *rows(battle) {
    const byUnit = new Map(battle.heldOrders().map((held) => [`${held.unit},${held.id}`, held]));
    for (const row of traceCsv.rows(battle)) {
      const [, unit, id] = row.split(",", 3);
      yield `${row.slice(0, -1)},${orderCells(byUnit.get(`${unit},${id}`))}\n`;
    }
  },
};
