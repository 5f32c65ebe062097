// How far each node is from the enemy beacons in its own sectors: where the search for an advance route starts. Armies
// stand in thousands of sectors, so this is done on all threads.
import { parallel } from "../core/parallel";
import { Battle, Desk } from "../generated/layout";
import { clamp } from "../math/geometry";
import { allInts, any, both, either } from "../math/lanes";
import { beginFlood, finishFlood, loadSector, NO_WAY, POOLS, Pool, poolOf } from "./flood";
import { CELLS, homePlace, SIDE, sectorCount } from "./sectors";

/** Up to this many tanks a cell a sector costs nothing extra. One more makes it cost JAM_COST times its length more. */
const FREE_FLOW: f32 = 0.4;
const JAM_COST: f32 = 16;

/** From a door to the team's nearest enemy in the door's sector, or NO_WAY. */
export function frontAt(battle: Battle, team: i32, door: i32): u32 {
  return battle.routes.fronts.at[team * battle.routes.graph.doors.count + door];
}

/** For the teams whose bits are set. */
export function measureFronts(battle: Battle, teams: i32): void {
  if (teams === 0) return;
  const routes = battle.routes;
  routes.measuring = teams;
  routes.fronts.resize(battle.teams.count * routes.graph.doors.count);
  routes.fronts.at.fillBytes(0xff, 0, routes.fronts.count);
  routes.jams.resize(battle.teams.count * sectorCount(battle));
  routes.jams.at.fillBytes(0, 0, routes.jams.count);
  parallel(battle, routes.graph.rows, measureRow);
}

function measureRow(battle: Battle, row: i32, desk: Desk): void {
  const routes = battle.routes;
  for (let sector = row * routes.graph.columns; sector < (row + 1) * routes.graph.columns; sector++) {
    const present = routes.beaconTeams.at[sector];
    if (present === 0) continue;
    const openCells = loadSector(battle, sector, desk);
    loadBeacons(battle, sector, desk);
    measureJams(battle, sector, openCells, desk);
    const withEnemies = popcnt(present) > 1 ? routes.measuring : routes.measuring & ~present;
    for (let team = 0; team < battle.teams.count; team += POOLS) {
      if ((withEnemies >> team) & ((1 << POOLS) - 1)) measureSector(battle, sector, team, desk);
    }
  }
}

/** Writes to the desk a bit for each team on each cell, and in its `list` how many beacons each team has. */
function loadBeacons(battle: Battle, sector: i32, desk: Desk): void {
  const beacons = battle.routes.beacons;
  const cells = beacons.cell;
  const teams = beacons.team;
  const nexts = beacons.next;
  const teamsOn = desk.pools.teams;
  for (let place = 0; place < CELLS; place += 8) teamsOn.setVector(place, allInts(0));
  for (let team = 0; team < battle.teams.count; team += 4) desk.list.setLanes(team, allInts(0));
  for (let beacon = battle.routes.firstBeacon.at[sector]; beacon >= 0; beacon = nexts[beacon]) {
    const team = teams[beacon];
    teamsOn[homePlace(cells[beacon])] |= (<u16>1) << team;
    desk.list[team] += 1;
  }
}

/**
 * A team's advance routes take its own crowds to be slow going, so that an army at a narrow street sends its rear
 * round by another, and does not queue for minutes.
 */
function measureJams(battle: Battle, sector: i32, openCells: i32, desk: Desk): void {
  for (let team = 0; team < battle.teams.count; team++) {
    const excess = <f32>desk.list[team] / <f32>max(openCells, SIDE) - FREE_FLOW;
    battle.routes.jams.at[team * sectorCount(battle) + sector] = <u8>clamp<f32>(excess * JAM_COST, 0, JAM_COST);
  }
}

/**
 * For as many teams as the desk has pools. A distance need only be that of some real path, as a fine field then finds
 * the shortest. So their floods are finished only if one of them has yet to reach a door.
 */
function measureSector(battle: Battle, sector: i32, firstTeam: i32, desk: Desk): void {
  const count = min(battle.teams.count - firstTeam, POOLS);
  let begun = 0;
  let reachAll = true;
  for (let index = 0; index < count; index++) {
    const pool = poolOf(desk, index);
    if (!seedEnemies(pool, firstTeam + index, desk)) continue;
    begun |= 1 << index;
    beginFlood(pool, desk);
    reachAll = noteFronts(battle, sector, firstTeam + index, pool) && reachAll;
  }
  for (; !reachAll && begun !== 0; begun &= begun - 1) {
    const pool = poolOf(desk, ctz(begun));
    finishFlood(pool, desk);
    noteFronts(battle, sector, firstTeam + ctz(begun), pool);
  }
}

/** Tells whether the team has an enemy on an open cell. */
function seedEnemies(pool: Pool, team: i32, desk: Desk): bool {
  const teamsOn = desk.pools.teams;
  const closed = desk.pools.closed;
  const enemies = v128.not(i16x8.splat((<i16>1) << (<i16>team)));
  let inAll = allInts(-1);
  for (let place = 0; place < CELLS; place += 8) {
    const distances = either(i16x8.eq(both(teamsOn.vector(place), enemies), allInts(0)), closed.vector(place));
    pool.setVector(place, distances);
    inAll = both(inAll, distances);
  }
  return any(v128.not(inAll));
}

/** Tells whether every door is reached. */
function noteFronts(battle: Battle, sector: i32, team: i32, pool: Pool): bool {
  const graph = battle.routes.graph;
  const places = graph.doors.place;
  const fronts = battle.routes.fronts.at;
  const start = team * graph.doors.count;
  let farthest: u32 = 0;
  for (let door = graph.sectors.firstDoor[sector], end = graph.sectors.firstDoor[sector + 1]; door < end; door++) {
    const distance = pool[places[door]];
    fronts[start + door] = distance;
    farthest = max<u32>(farthest, distance);
  }
  return farthest !== NO_WAY;
}
