// Where a route ends. Every open cell counts as an end, at a cost beyond any real path that grows steeply with its
// straight distance from the goal. So where the goal is cut off, the same field leads to the nearest point to it.
import { Battle, Desk } from "../generated/layout";
import { clamp, lengthOf } from "../math/geometry";
import {
  all,
  allInts,
  choose,
  counting,
  equalInts,
  lane0,
  lane1,
  lane2,
  lane3,
  mul,
  root,
  squared,
} from "../math/lanes";
import { packedColumn, packedRow } from "../spatial/cells";
import { firstColumnOf, firstRowOf, loadSector, PITCH, SIDE, STRAIGHT, sectorOf, spotOf, UNREACHED } from "./flood";
import { sectorCount } from "./graph";

export const CUT_OFF: u32 = 0x3000_0000;

/** How many cells a tank will drive to end one cell nearer to a goal that it cannot reach. */
const DETOUR: f32 = 256;

/** The goal, or for an advance route the enemy that is nearest to the sector. */
function lureOf(battle: Battle, route: i32, sector: i32): i32 {
  const goal = battle.routes.goal[route];
  return goal >= 0 ? goal : battle.routes.crow.at[route * sectorCount(battle) + sector];
}

/** No cell of the sector costs less than this as an end of the route. */
export function cheapestEnd(battle: Battle, route: i32, sector: i32): u32 {
  const goal = battle.routes.goal[route];
  if (goal >= 0 ? sectorOf(battle, goal) === sector : battle.routes.beaconTeams.at[sector] & ~(1 << route)) return 0;
  const lure = lureOf(battle, route, sector);
  const across = packedColumn(lure) - firstColumnOf(battle, sector);
  const down = packedRow(lure) - firstRowOf(battle, sector);
  const gap = lengthOf(<f32>(across - clamp(across, 0, PITCH)), <f32>(down - clamp(down, 0, PITCH)));
  return CUT_OFF + <u32>(gap * DETOUR * <f32>STRAIGHT);
}

/** Loads a sector, with each cell's cost as an end of the route both in `seeds` and as its distance. */
export function seedSector(battle: Battle, route: i32, sector: i32, desk: Desk): void {
  const routes = battle.routes;
  const left = firstColumnOf(battle, sector);
  const top = firstRowOf(battle, sector);
  const goal = routes.goal[route];
  const lure = lureOf(battle, route, sector);
  loadSector(battle, sector, desk);
  seedByLure(packedColumn(lure) - left, packedRow(lure) - top, desk);
  if (goal >= 0) {
    if (sectorOf(battle, goal) === sector) seedTrueEnd(packedColumn(goal) - left, packedRow(goal) - top, desk);
    return;
  }
  for (let beacon = routes.firstBeacon.at[sector]; beacon >= 0; beacon = routes.beacons.next[beacon]) {
    const cell = routes.beacons.cell[beacon];
    if (routes.beacons.team[beacon] !== route) seedTrueEnd(packedColumn(cell) - left, packedRow(cell) - top, desk);
  }
}

function seedByLure(lureAcross: i32, lureDown: i32, desk: Desk): void {
  const open = desk.open.at;
  const seeds = desk.seeds.at;
  const distances = desk.flood.at;
  for (let down = 0; down < SIDE; down++) {
    for (let across = 0; across < SIDE; across += 4) {
      const spot = spotOf(across, down);
      const gap = root(squared(f32x4.convert_i32x4_s(counting(across - lureAcross)), all(<f32>(down - lureDown))));
      const extra = i32x4.trunc_sat_f32x4_s(mul(mul(gap, all(DETOUR)), all(<f32>STRAIGHT)));
      const costs = choose(equalInts(open.lanes(spot), 0), allInts(UNREACHED), i32x4.add(allInts(CUT_OFF), extra));
      seeds.setLanes(spot, costs);
      distances.setLanes(4 * spot, lane0(costs));
      distances.setLanes(4 * spot + 4, lane1(costs));
      distances.setLanes(4 * spot + 8, lane2(costs));
      distances.setLanes(4 * spot + 12, lane3(costs));
    }
  }
}

function seedTrueEnd(across: i32, down: i32, desk: Desk): void {
  const spot = spotOf(across, down);
  if (!desk.open.at[spot]) return;
  desk.seeds.at[spot] = 0;
  desk.flood.at.setLanes(4 * spot, allInts(0));
}
