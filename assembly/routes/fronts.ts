// How far each node is from the enemy beacons in its own sectors: where the search for an advance route starts. Armies
// stand in thousands of sectors, so this is done on all threads.
import { parallel } from "../core/parallel";
import { Battle, ThreadScratch } from "../generated/layout";
import { and, any, clamp, or, splatInts } from "../math/lanes";
import { beginFlood, distancesOf, FLOODS, finishFlood, loadSector, NO_WAY, SectorDistances } from "./flood";
import { CELLS, homePlace, SIDE, sectorCount } from "./sectors";

/** Up to this many tanks a cell a sector costs nothing extra. One more makes it cost JAM_COST times its length more. */
const FREE_FLOW: f32 = 0.4;
const JAM_COST: f32 = 16;

/** From a portal to the team's nearest enemy in the portal's sector, or NO_WAY. */
export function frontAt(battle: Battle, team: i32, portal: i32): u32 {
  return battle.routes.fronts.at[team * battle.routes.graph.portals.count + portal];
}

/** For the teams whose bits are set. */
export function measureFronts(battle: Battle, teams: i32): void {
  if (teams === 0) return;
  const routes = battle.routes;
  routes.measuring = teams;
  routes.fronts.resize(battle.teams.count * routes.graph.portals.count);
  routes.fronts.at.fillBytes(0xff, 0, routes.fronts.count);
  routes.jams.resize(battle.teams.count * sectorCount(battle));
  routes.jams.at.fillBytes(0, 0, routes.jams.count);
  parallel(battle, routes.graph.rows, measureRow);
}

function measureRow(battle: Battle, row: i32, scratch: ThreadScratch): void {
  const routes = battle.routes;
  for (let sector = row * routes.graph.columns; sector < (row + 1) * routes.graph.columns; sector++) {
    const present = routes.beaconTeams.at[sector];
    if (present === 0) continue;
    const openCells = loadSector(battle, sector, scratch);
    loadBeacons(battle, sector, scratch);
    measureJams(battle, sector, openCells, scratch);
    const withEnemies = popcnt(present) > 1 ? routes.measuring : routes.measuring & ~present;
    for (let team = 0; team < battle.teams.count; team += FLOODS) {
      if ((withEnemies >> team) & ((1 << FLOODS) - 1)) measureSector(battle, sector, team, scratch);
    }
  }
}

/** Writes a bit for each team on each cell, and in `beaconCounts` how many beacons each team has. */
function loadBeacons(battle: Battle, sector: i32, scratch: ThreadScratch): void {
  const beacons = battle.routes.beacons;
  const cells = beacons.cell;
  const teams = beacons.team;
  const nexts = beacons.next;
  const teamsOn = scratch.routes.flood.teams;
  for (let place = 0; place < CELLS; place += 8) teamsOn.setVector(place, splatInts(0));
  for (let team = 0; team < battle.teams.count; team += 4) scratch.routes.beaconCounts.setLanes(team, splatInts(0));
  for (let beacon = battle.routes.firstBeacon.at[sector]; beacon >= 0; beacon = nexts[beacon]) {
    const team = teams[beacon];
    teamsOn[homePlace(cells[beacon])] |= (<u16>1) << team;
    scratch.routes.beaconCounts[team] += 1;
  }
}

/**
 * A team's advance routes take its own crowds to be slow going, so that an army at a narrow street sends its rear
 * round by another, and does not queue for minutes.
 */
function measureJams(battle: Battle, sector: i32, openCells: i32, scratch: ThreadScratch): void {
  for (let team = 0; team < battle.teams.count; team++) {
    const excess = <f32>scratch.routes.beaconCounts[team] / <f32>max(openCells, SIDE) - FREE_FLOW;
    battle.routes.jams.at[team * sectorCount(battle) + sector] = <u8>clamp<f32>(excess * JAM_COST, 0, JAM_COST);
  }
}

/**
 * For as many teams as a thread can flood at once. A distance need only be that of some real path, as a fine field then finds
 * the shortest. So their floods are finished only if one of them has yet to reach a portal.
 */
function measureSector(battle: Battle, sector: i32, firstTeam: i32, scratch: ThreadScratch): void {
  const count = min(battle.teams.count - firstTeam, FLOODS);
  let begun = 0;
  let reachAll = true;
  for (let index = 0; index < count; index++) {
    const field = distancesOf(scratch, index);
    if (!seedEnemies(field, firstTeam + index, scratch)) continue;
    begun |= 1 << index;
    beginFlood(field, scratch);
    reachAll = noteFronts(battle, sector, firstTeam + index, field) && reachAll;
  }
  for (; !reachAll && begun !== 0; begun &= begun - 1) {
    const field = distancesOf(scratch, ctz(begun));
    finishFlood(field, scratch);
    noteFronts(battle, sector, firstTeam + ctz(begun), field);
  }
}

/** Tells whether the team has an enemy on an open cell. */
function seedEnemies(field: SectorDistances, team: i32, scratch: ThreadScratch): bool {
  const teamsOn = scratch.routes.flood.teams;
  const closed = scratch.routes.flood.closed;
  const enemies = v128.not(i16x8.splat((<i16>1) << (<i16>team)));
  let inAll = splatInts(-1);
  for (let place = 0; place < CELLS; place += 8) {
    const distances = or(i16x8.eq(and(teamsOn.vector(place), enemies), splatInts(0)), closed.vector(place));
    field.setVector(place, distances);
    inAll = and(inAll, distances);
  }
  return any(v128.not(inAll));
}

/** Tells whether every portal is reached. */
function noteFronts(battle: Battle, sector: i32, team: i32, field: SectorDistances): bool {
  const graph = battle.routes.graph;
  const places = graph.portals.place;
  const fronts = battle.routes.fronts.at;
  const start = team * graph.portals.count;
  let farthest: u32 = 0;
  for (
    let portal = graph.sectors.firstPortal[sector], end = graph.sectors.firstPortal[sector + 1];
    portal < end;
    portal++
  ) {
    const distance = field[places[portal]];
    fronts[start + portal] = distance;
    farthest = max<u32>(farthest, distance);
  }
  return farthest !== NO_WAY;
}
