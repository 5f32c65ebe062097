// Where a route ends. Every open cell counts as an end, at a cost beyond any real path that grows steeply with its
// straight distance from the goal. So where the goal is cut off, the same field leads to the nearest point to it.

import { Battle, ThreadScratch } from "../generated/layout";
import { lengthOf } from "../math/geometry";
import {
  andNot,
  any,
  choose,
  clamp,
  counting,
  equalInts,
  mul,
  or,
  root,
  splat,
  splatInts,
  squared,
} from "../math/lanes";
import { packedColumn, packedRow } from "../spatial/cells";
import { hasSought, isSought } from "./beacons";
import { loadSector } from "./flood";
import { clearLevels, floodLevels, UNREACHED } from "./levels";
import { advanceOfRoute, beaconsOf, immunityOfRoute, teamOfRoute } from "./numbering";
import {
  CELLS,
  firstColumnOf,
  firstRowOf,
  homePlace,
  PITCH,
  placeOf,
  SIDE,
  STRAIGHT,
  sectorCount,
  sectorOf,
} from "./sectors";

export const CUT_OFF: u32 = 0x3000_0000;

/** How many cells a tank will drive to end one cell nearer to a goal that it cannot reach. */
const DETOUR: f32 = 256;

/** The goal, or for an advance route the enemy that is nearest to the sector. */
function lureOf(battle: Battle, route: i32, sector: i32): i32 {
  const goal = battle.routes.goal[route];
  if (goal >= 0) return goal;
  return beaconsOf(battle, route).outlook.crow[advanceOfRoute(battle, route) * sectorCount(battle) + sector];
}

/** For a route toward the enemy. */
export function hasEnemyIn(battle: Battle, route: i32, sector: i32): bool {
  return hasSought(
    battle,
    beaconsOf(battle, route),
    sector,
    teamOfRoute(battle, route),
    immunityOfRoute(battle, route),
  );
}

/** No cell of the sector costs less than this as an end of the route. */
export function cheapestEnd(battle: Battle, route: i32, sector: i32): u32 {
  const goal = battle.routes.goal[route];
  if (goal >= 0 ? sectorOf(battle, goal) === sector : hasEnemyIn(battle, route, sector)) return 0;
  const lure = lureOf(battle, route, sector);
  const across = packedColumn(lure) - firstColumnOf(battle, sector);
  const down = packedRow(lure) - firstRowOf(battle, sector);
  const gap = lengthOf(<f32>(across - clamp(across, 0, PITCH)), <f32>(down - clamp(down, 0, PITCH)));
  return CUT_OFF + <u32>(gap * DETOUR * <f32>STRAIGHT);
}

/** Loads a sector, with no cell reached. */
export function beginSector(battle: Battle, sector: i32, scratch: ThreadScratch): void {
  loadSector(battle, sector, scratch);
  clearLevels(scratch.routes.cells.distance);
  clearLevels(scratch.routes.cells.cost);
}

/**
 * Lowers each cell's `distance` to that from the route's ends, whose costs it leaves in `cost`. Cells count as ends only if
 * some are cut off, as otherwise none of those would be the best.
 */
export function floodFromEnds(battle: Battle, route: i32, sector: i32, scratch: ThreadScratch): void {
  seedTrueEnds(battle, route, sector, scratch);
  floodLevels(scratch.routes.cells.distance, scratch);
  if (!isAnyCutOff(scratch)) return;
  const lure = lureOf(battle, route, sector);
  seedByLure(packedColumn(lure) - firstColumnOf(battle, sector), packedRow(lure) - firstRowOf(battle, sector), scratch);
  floodLevels(scratch.routes.cells.distance, scratch);
}

function seedTrueEnds(battle: Battle, route: i32, sector: i32, scratch: ThreadScratch): void {
  const goal = battle.routes.goal[route];
  if (goal >= 0) {
    if (sectorOf(battle, goal) === sector) seedTrueEnd(homePlace(goal), scratch);
    return;
  }
  if (!hasEnemyIn(battle, route, sector)) return;
  const beacons = beaconsOf(battle, route);
  const team = teamOfRoute(battle, route);
  const immunity = immunityOfRoute(battle, route);
  for (let beacon = beacons.first.at[sector]; beacon >= 0; beacon = beacons.next[beacon]) {
    if (isSought(beacons, beacon, team, immunity)) seedTrueEnd(homePlace(beacons.cell[beacon]), scratch);
  }
}

function seedTrueEnd(place: i32, scratch: ThreadScratch): void {
  if (scratch.routes.flood.closed[place]) return;
  scratch.routes.cells.cost[place] = 0;
  scratch.routes.cells.distance[place] = 0;
}

function isAnyCutOff(scratch: ThreadScratch): bool {
  const distances = scratch.routes.cells.distance;
  const reached = splatInts(CUT_OFF - 1);
  let isCutOff = splatInts(0);
  for (let place = 0; place < CELLS; place += 8) {
    const isFar = i16x8.narrow_i32x4_s(
      i32x4.gt_s(distances.lanes(place), reached),
      i32x4.gt_s(distances.lanes(place + 4), reached),
    );
    isCutOff = or(isCutOff, andNot(isFar, scratch.routes.flood.closed.vector(place)));
  }
  return any(isCutOff);
}

function seedByLure(lureAcross: i32, lureDown: i32, scratch: ThreadScratch): void {
  const closed = scratch.routes.flood.closed;
  const costs = scratch.routes.cells.cost;
  const distances = scratch.routes.cells.distance;
  for (let down = 0; down < SIDE; down++) {
    for (let across = 0; across < SIDE; across += 4) {
      const place = placeOf(across, down);
      const gap = root(squared(f32x4.convert_i32x4_s(counting(across - lureAcross)), splat(<f32>(down - lureDown))));
      const extra = i32x4.trunc_sat_f32x4_s(mul(mul(gap, splat(DETOUR)), splat(<f32>STRAIGHT)));
      const cost = choose(
        equalInts(closed.lanes(place), 0),
        i32x4.add(splatInts(CUT_OFF), extra),
        splatInts(UNREACHED),
      );
      costs.setLanes(place, i32x4.min_u(costs.lanes(place), cost));
      distances.setLanes(place, i32x4.min_u(distances.lanes(place), cost));
    }
  }
}
