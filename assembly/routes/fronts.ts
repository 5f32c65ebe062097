// How far each node is from the enemy beacons in its own sectors: where the search for an advance route starts. Armies
// stand in thousands of sectors, so this is done on all threads, and for four teams in one flood.
import { parallel } from "../core/parallel";
import { Battle, Desk } from "../generated/layout";
import { clamp } from "../math/geometry";
import { allInts, any, both, counting, either, equalInts, firstLanes, unless } from "../math/lanes";
import { packedColumn, packedRow } from "../spatial/cells";
import {
  clearDistances,
  firstColumnOf,
  firstRowOf,
  flood,
  loadSector,
  SIDE,
  spotOf,
  sweepBothWays,
  UNREACHED,
} from "./flood";
import { doorSpot, NO_EDGE, sectorCount } from "./graph";

/** Up to this many tanks a cell a sector costs nothing extra. One more makes it cost JAM_COST times its length more. */
const FREE_FLOW: f32 = 0.4;
const JAM_COST: f32 = 16;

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
    if (present & routes.measuring) measureJams(battle, sector, openCells, desk);
    const withEnemies = popcnt(present) > 1 ? routes.measuring : routes.measuring & ~present;
    for (let team = 0; team < battle.teams.count; team += 4) {
      if ((withEnemies >> team) & 15) measureSector(battle, sector, team, desk);
    }
  }
}

/**
 * A team's advance routes take its own crowds to be slow going, so that an army at a narrow street sends its rear
 * round by another, and does not queue for minutes.
 */
function measureJams(battle: Battle, sector: i32, openCells: i32, desk: Desk): void {
  const beacons = battle.routes.beacons;
  const counts = desk.list;
  counts.fillBytes(0, 0, battle.teams.count);
  for (let beacon = battle.routes.firstBeacon.at[sector]; beacon >= 0; beacon = beacons.next[beacon])
    counts[beacons.team[beacon]] += 1;
  for (let team = 0; team < battle.teams.count; team++) {
    const excess = <f32>counts[team] / <f32>max(openCells, SIDE) - FREE_FLOW;
    battle.routes.jams.at[team * sectorCount(battle) + sector] = <u8>clamp<f32>(excess * JAM_COST, 0, JAM_COST);
  }
}

/** From a door to the team's nearest enemy in the door's sector, or NO_EDGE. */
export function frontAt(battle: Battle, team: i32, door: i32): u32 {
  return battle.routes.fronts.at[team * battle.routes.graph.doors.count + door];
}

/** A distance need only be that of some real path, as a fine field then finds the shortest. So the flood may stop early. */
function measureSector(battle: Battle, sector: i32, firstTeam: i32, desk: Desk): void {
  const graph = battle.routes.graph;
  const distances = desk.flood.at;
  const firstDoor = graph.sectors.firstDoor[sector];
  const endDoor = graph.sectors.firstDoor[sector + 1];
  const hasEnemies = seedEnemies(battle, sector, firstTeam, desk);
  sweepBothWays(desk);
  let isUnreached = allInts(0);
  for (let door = firstDoor; door < endDoor; door++) {
    isUnreached = either(isUnreached, equalInts(distances.lanes(4 * doorSpot(graph.doors.cell[door])), UNREACHED));
  }
  if (any(both(isUnreached, hasEnemies))) flood(desk);

  for (let team = firstTeam; team < min(firstTeam + 4, battle.teams.count); team++) {
    for (let door = firstDoor; door < endDoor; door++) {
      const distance = distances[4 * doorSpot(graph.doors.cell[door]) + team - firstTeam];
      battle.routes.fronts.at[team * graph.doors.count + door] = <u16>min(distance, NO_EDGE);
    }
  }
}

/** Gives the lanes of the teams that have an enemy in the sector. */
function seedEnemies(battle: Battle, sector: i32, firstTeam: i32, desk: Desk): v128 {
  const beacons = battle.routes.beacons;
  const left = firstColumnOf(battle, sector);
  const top = firstRowOf(battle, sector);
  let seeded = allInts(0);
  clearDistances(desk);
  for (let beacon = battle.routes.firstBeacon.at[sector]; beacon >= 0; beacon = beacons.next[beacon]) {
    const spot = spotOf(packedColumn(beacons.cell[beacon]) - left, packedRow(beacons.cell[beacon]) - top);
    if (!desk.open.at[spot]) continue;
    const isEnemy = unless(
      firstLanes(battle.teams.count - firstTeam),
      equalInts(counting(firstTeam), beacons.team[beacon]),
    );
    desk.flood.at.setLanes(4 * spot, unless(desk.flood.at.lanes(4 * spot), isEnemy));
    seeded = either(seeded, isEnemy);
  }
  return seeded;
}
