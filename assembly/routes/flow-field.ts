// A route's flow field: for each cell of a sector, the direction of the next step. A thread works one out when a tank
// needs it, by flooding the sector from its portals, and keeps it in a cache of its own.

import { Column } from "../core/table";
import { Battle, ThreadScratch } from "../generated/layout";
import { andNot, choose, equalInts, splatInts } from "../math/lanes";
import { packCell, packedColumn, packedRow } from "../spatial/cells";
import { BEYOND, corridorOf, finishCorridor, prefersCorridors, readCorridor, searchCorridor } from "./corridors";
import { END, EXIT, UNKNOWN, writeDirections } from "./directions";
import { wantField } from "./distance-fields";
import { beginSector, CUT_OFF, floodFromEnds } from "./ends";
import { fieldStart, isGraphCurrent, portalCount } from "./graph";
import { clearLevels, floodLevels, UNREACHED } from "./levels";
import { CELLS, homeSector, PITCH, placeOf, SIDE } from "./sectors";

/** How many cells of its route a tank looks along. */
const LOOKAHEAD = 24;
/** The most cells that a trace lists. */
export const PATH_CELLS = LOOKAHEAD + 1;

/**
 * Lists in `path`, from row `start` on, the cells of a tank's route from a cell on. It gives their number, negated if the last
 * is the route's end; or 0, and then it must be asked again after `serveRoutes`.
 */
export function trace(battle: Battle, slot: i32, route: i32, cell: i32, start: i32, scratch: ThreadScratch): i32 {
  const routes = battle.routes;
  if (routes.stamp[route] === 0 && prefersCorridors(battle, route)) {
    const corridor = corridorOf(battle, battle.tanks.id[slot], route);
    if (corridor >= 0 && isGraphCurrent(battle)) return traceCorridor(battle, route, corridor, cell, start, scratch);
    routes.anyWanted = 1;
    return 0;
  }
  // Threads that write this at once all write the same. They look first, as writing takes the cache line from the others.
  if (routes.usedAt[route] !== battle.tick) routes.usedAt[route] = battle.tick;
  const traced = routes.stamp[route] === 0 ? 0 : follow(battle, route, -1, cell, start, scratch);
  if (traced === 0) wantField(battle, route);
  return traced;
}

function traceCorridor(battle: Battle, route: i32, corridor: i32, cell: i32, start: i32, scratch: ThreadScratch): i32 {
  let traced = follow(battle, route, corridor, cell, start, scratch);
  if (traced !== 0) return traced;
  const exit = searchCorridor(battle, corridor, route, packedColumn(cell), packedRow(cell), scratch);
  traced = follow(battle, route, corridor, cell, start, scratch);
  assert(traced !== 0);
  finishCorridor(battle, corridor, exit, scratch);
  return traced;
}

/** As `trace`, by a corridor or, with -1, by the route's field. It gives 0 where that does not reach. */
function follow(battle: Battle, route: i32, corridor: i32, cell: i32, start: i32, scratch: ThreadScratch): i32 {
  const path = scratch.routes.path.at;
  let count = 0;
  for (let at = enterSector(battle, route, corridor, cell, scratch); at >= 0; ) {
    const flow = scratch.routes.flow.at;
    let direction = <i32>flow[at];
    for (; direction < EXIT; direction = flow[at]) {
      path[start + count++] = cell;
      if (count > LOOKAHEAD) return count;
      at += direction;
      cell += cellStepOf(direction);
    }
    if (direction === EXIT) {
      at = enterSector(battle, route, corridor, cell, scratch);
      if (at < 0 || scratch.routes.flow.at[at] !== EXIT) continue;
    } else if (direction === UNKNOWN) break;
    path[start + count++] = cell;
    return direction === END ? -count : count;
  }
  return 0;
}

function cellStepOf(direction: i32): i32 {
  const down = (direction + SIDE / 2) >> ctz(SIDE);
  return direction + down * (packCell(0, 1) - packCell(0, 0) - SIDE);
}

/** Where a cell's direction is in the cache: in the first of the sectors that share it from which it is no exit; or -1. */
function enterSector(battle: Battle, route: i32, corridor: i32, cell: i32, scratch: ThreadScratch): i32 {
  const column = packedColumn(cell);
  const row = packedRow(cell);
  const home = homeSector(battle, column, row);
  let at = -1;
  for (let corner = 0; corner < 4; corner++) {
    const across = (column % PITCH) + PITCH * (corner & 1);
    const down = (row % PITCH) + PITCH * (corner >> 1);
    if (across > min(PITCH, column) || down > min(PITCH, row)) continue;
    const sector = home - (corner & 1) - battle.routes.graph.columns * (corner >> 1);
    const directions = flowOf(battle, route, corridor, sector, scratch);
    if (directions < 0) return -1;
    at = directions + placeOf(across, down);
    if (scratch.routes.flow.at[at] !== EXIT) break;
  }
  return at;
}

/** Where the sector's directions start in the cache, good until the next call; or -1 if it is not in the corridor. */
function flowOf(battle: Battle, route: i32, corridor: i32, sector: i32, scratch: ThreadScratch): i32 {
  const keys = scratch.routes.flowKeys;
  const stamp = corridor < 0 ? battle.routes.stamp[route] : battle.routes.corridors.stamp[corridor];
  const row = (sector + ((stamp * 0x9e3779b9) >> 16)) & (keys.count - 1);
  if (keys.stamp[row] !== stamp || keys.sector[row] !== sector) {
    if (corridor < 0) readField(battle, route, sector, scratch);
    else if (!readCorridor(battle, corridor, sector, scratch)) return -1;
    keys.stamp[row] = stamp;
    keys.sector[row] = sector;
    fillFlow(battle, route, sector, row * CELLS, scratch);
    if (hasUnsettled(battle, sector, scratch)) markUnknown(battle, sector, row * CELLS, scratch);
  }
  return row * CELLS;
}

function readField(battle: Battle, route: i32, sector: i32, scratch: ThreadScratch): void {
  const graph = battle.routes.graph;
  const start = fieldStart(battle, route);
  const firstPortal = graph.sectors.firstPortal[sector];
  const limit = battle.routes.limit[route];
  let farthest: u32 = 0;
  for (let index = 0, count = portalCount(battle, sector); index < count; index++) {
    const distance = battle.routes.distances.at[start + graph.portals.node[firstPortal + index]];
    scratch.routes.portals[index] = distance <= limit ? distance : BEYOND | limit;
    if (distance < CUT_OFF) farthest = max(farthest, distance + 1);
  }
  // Threads may overwrite each other's figure. It is only a guide to the next field's limit.
  if (farthest === 0) farthest = UNREACHED;
  if (farthest > battle.routes.needed[route]) battle.routes.needed[route] = farthest;
}

function hasUnsettled(battle: Battle, sector: i32, scratch: ThreadScratch): bool {
  let all: u32 = 0;
  for (let index = 0, count = portalCount(battle, sector); index < count; index++) all |= scratch.routes.portals[index];
  return (all & BEYOND) !== 0;
}

/** Lowers the portals' cells to the thread's `portals`: the true distances, or with BEYOND the bounds. */
function seedPortals(battle: Battle, sector: i32, distances: Column<u32>, kind: u32, scratch: ThreadScratch): void {
  const graph = battle.routes.graph;
  const firstPortal = graph.sectors.firstPortal[sector];
  for (let index = 0, count = portalCount(battle, sector); index < count; index++) {
    const place = <i32>graph.portals.place[firstPortal + index];
    distances[place] = min(distances[place], scratch.routes.portals[index] ^ kind);
  }
}

function fillFlow(battle: Battle, route: i32, sector: i32, first: i32, scratch: ThreadScratch): void {
  beginSector(battle, sector, scratch);
  seedPortals(battle, sector, scratch.routes.cells.distance, 0, scratch);
  floodFromEnds(battle, route, sector, scratch);
  writeDirections(first, scratch);
}

/** Takes the direction from each open cell whose best way might be through a portal that was not settled. */
function markUnknown(battle: Battle, sector: i32, first: i32, scratch: ThreadScratch): void {
  const directions = scratch.routes.flow.at;
  const cells = scratch.routes.cells;
  clearLevels(cells.least);
  seedPortals(battle, sector, cells.least, BEYOND, scratch);
  floodLevels(cells.least, scratch);
  for (let place = 0; place < CELLS; place += 4) {
    const distances = cells.distance.lanes(place);
    const isUnknown = andNot(i32x4.lt_u(cells.least.lanes(place), distances), equalInts(distances, UNREACHED));
    directions.setLanes(first + place, choose(isUnknown, splatInts(UNKNOWN), directions.lanes(first + place)));
  }
}
