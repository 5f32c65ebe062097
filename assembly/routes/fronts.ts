// Where the search for an advance route starts: each portal's distance from the enemy beacons in its own sector.

import { Battle, RouteSearch, ThreadScratch } from "../generated/layout";
import { clamp } from "../math/lanes";
import { isSought } from "./beacons";
import { hasEnemyIn } from "./ends";
import { clearDistances, flood, loadSector, NO_WAY } from "./flood";
import { advanceOfRoute, beaconsOf, immunityOfRoute, teamOfRoute } from "./numbering";
import { improve } from "./search";
import { homePlace, SIDE, sectorCount } from "./sectors";

/** Up to this many tanks a cell a sector costs nothing extra. One more makes it cost JAM_COST times its length more. */
const FREE_FLOW: f32 = 0.4;
const JAM_COST: f32 = 16;

/** Tells whether the sector has any enemy. */
export function offerFront(battle: Battle, search: RouteSearch, sector: i32, scratch: ThreadScratch): bool {
  if (!hasEnemyIn(battle, search.route, sector)) return false;
  const beacons = beaconsOf(battle, search.route);
  const team = teamOfRoute(battle, search.route);
  const immunity = immunityOfRoute(battle, search.route);
  const field = scratch.routes.flood.first;
  loadSector(battle, sector, scratch);
  clearDistances(field);
  for (let beacon = beacons.first.at[sector]; beacon >= 0; beacon = beacons.next[beacon]) {
    if (isSought(beacons, beacon, team, immunity)) field[homePlace(beacons.cell[beacon])] = 0;
  }
  flood(field, scratch);

  const graph = battle.routes.graph;
  for (let portal = graph.sectors.firstPortal[sector]; portal < graph.sectors.firstPortal[sector + 1]; portal++) {
    const distance = <u32>field[graph.portals.place[portal]];
    if (distance !== NO_WAY) improve(battle, search, graph.portals.node[portal], distance, sector, -1);
  }
  return true;
}

/**
 * A team's advance routes take its own crowds to be slow going, so that an army at a narrow street sends its rear
 * round by another, and does not queue for minutes.
 */
export function measureJam(battle: Battle, route: i32, sector: i32, scratch: ThreadScratch): void {
  const beacons = beaconsOf(battle, route);
  const team = teamOfRoute(battle, route);
  let crowd: f32 = 0;
  if ((beacons.present.at[sector] >> team) & 1) {
    for (let beacon = beacons.first.at[sector]; beacon >= 0; beacon = beacons.next[beacon]) {
      crowd += <f32>(beacons.team[beacon] === team);
    }
  }
  const openCells = crowd > FREE_FLOW * <f32>SIDE ? max(loadSector(battle, sector, scratch), SIDE) : SIDE;
  const excess = crowd / <f32>openCells - FREE_FLOW;
  beacons.outlook.jam[advanceOfRoute(battle, route) * sectorCount(battle) + sector] = <u8>(
    clamp<f32>(excess * JAM_COST, 0, JAM_COST)
  );
}
