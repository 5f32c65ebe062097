// A route's distance field: its distance from every node. It is worked out only once some tank needs it, and mended
// where a building has fallen.
import { scratchOf } from "../core/enter";
import { parallel } from "../core/parallel";
import { Battle, RouteSearch, ThreadScratch } from "../generated/layout";
import { supplyCorridors } from "./corridors";
import { CUT_OFF } from "./ends";
import { listBearings } from "./estimate";
import { measureJam, offerFront } from "./fronts";
import { fieldStart, nodeCount, portalCount, updateGraph } from "./graph";
import { empty } from "./heap";
import { UNREACHED } from "./levels";
import { advanceCount, forgetField, LANDMARKS, landmarkRoute, nextRouteOf, nextStamp } from "./numbering";
import { beginSearch, equipSearch, hasPortalAsFar, offerEnds, queuePortals, queueSector, visitNext } from "./search";
import { CELLS, sectorCount, sectorOf } from "./sectors";

/** A field that no tank has used for this many seconds may be given to another route. */
const KEEP_SECONDS: f32 = 10;

/** When a field proves too short for some tank, its route gets whole ones for this many seconds. */
const WHOLE_SECONDS: f32 = 30;

/** With this many corridors, landmarks save more than they cost. */
const CORRIDORS_FOR_LANDMARKS = 64;

/** A flood costs about as much as this many visits to a sector. */
export const FLOOD_COST = 3;

/** Asks for the route's field, from any thread. */
export function wantField(battle: Battle, route: i32): void {
  const routes = battle.routes;
  if (routes.isWanted[route] || atomic.xchg<u8>(routes.isWanted.address(route), 1)) return;
  routes.wanted[atomic.add<i32>(routes.wantedCountAddress, 1)] = route;
  routes.anyWanted = 1;
}

/** Provides all that tanks are waiting for. */
export function serveRoutes(battle: Battle): void {
  const routes = battle.routes;
  updateGraph(battle);
  supplyCorridors(battle);
  const wantsLandmarks =
    routes.corridors.count >= CORRIDORS_FOR_LANDMARKS && routes.stamp[landmarkRoute(battle, 0)] === 0;
  for (let landmark = 0; wantsLandmarks && landmark < LANDMARKS; landmark++) {
    routes.usedAt[landmarkRoute(battle, landmark)] = i32.MAX_VALUE;
    wantField(battle, landmarkRoute(battle, landmark));
  }
  for (let index = 0, searchFrom = 0; index < routes.wantedCount; index++) {
    const route = routes.wanted[index];
    if (routes.field[route] < 0) searchFrom = claimField(battle, route, searchFrom);
    if (routes.stamp[route] !== 0) {
      forgetField(battle, route);
      routes.wholeUntil[route] = battle.tick + <i32>(WHOLE_SECONDS * battle.tickRate);
    }
    routes.isWanted[route] = 0;
    routes.stamp[route] = nextStamp(battle);
  }
  makeRoomForFields(battle);
  parallel(battle, routes.wantedCount, updateField);
  if (wantsLandmarks) listBearings(battle);
  routes.wantedCount = 0;
  routes.anyWanted = 0;
}

/** Gives the route an idle field, or a new one, and tells where the next search can start. */
export function claimField(battle: Battle, route: i32, field: i32): i32 {
  const routes = battle.routes;
  const holders = routes.holders;
  const idleSince = battle.tick - <i32>(KEEP_SECONDS * battle.tickRate) - 1;
  while (field < holders.count && routes.usedAt[holders.at[field]] >= idleSince) field++;
  if (field === holders.count) holders.append();
  else {
    routes.field[holders.at[field]] = -1;
    forgetField(battle, holders.at[field]);
  }
  holders.at[field] = route;
  routes.field[route] = field;
  return field + 1;
}

/** The first fields are the threads' own, and are unreached throughout between searches. */
export function makeRoomForFields(battle: Battle): void {
  const routes = battle.routes;
  const threads = battle.threads.count;
  const isFirst = routes.distances.count === 0;
  routes.distances.resize(<i32>min<i64>(<i64>(threads + routes.holders.count) * nodeCount(battle), i32.MAX_VALUE));
  for (let thread = 0; thread < threads; thread++) {
    const scratch = scratchOf(battle, thread);
    scratch.routes.ownField = thread * nodeCount(battle);
    if (isFirst) clearField(battle, scratch.routes.ownField);
    equipSearch(battle, scratch.routes.search);
    sizeFlowCache(battle, scratch);
  }
}

function sizeFlowCache(battle: Battle, scratch: ThreadScratch): void {
  const MOST_FLOW_FIELDS = 16384;
  const routes = battle.routes;
  // No tank follows an advance's next field.
  let followed = routes.holders.count;
  for (let advance = 0; advance < advanceCount(battle); advance++)
    followed -= <i32>(routes.field[nextRouteOf(battle, advance)] >= 0);
  const inUse = <i64>sectorCount(battle) * followed + 4 * routes.corridors.count + 1;
  const wanted = <i32>min<i64>(inUse, min(4 * battle.tanks.living + 16, MOST_FLOW_FIELDS));
  const size = 2 << (31 - clz(wanted));
  if (size <= scratch.routes.flowKeys.count) return;
  scratch.routes.flowKeys.resize(size);
  scratch.routes.flowKeys.stamp.fillBytes(0, 0, size);
  // Emptied first, it need not be copied.
  scratch.routes.flow.count = 0;
  scratch.routes.flow.resize(size * CELLS);
}

function clearField(battle: Battle, start: i32): void {
  const distances = battle.routes.distances.at;
  for (let node = start, end = start + nodeCount(battle); node < end; node++) distances[node] = UNREACHED;
}

function updateField(battle: Battle, index: i32, scratch: ThreadScratch): void {
  const route = battle.routes.wanted[index];
  const search = scratch.routes.search;
  if (battle.routes.changesSeen[route] < 0) beginField(battle, search, route, UNREACHED);
  else beginMending(battle, search, route, scratch);
  workOnField(battle, search, i32.MAX_VALUE, scratch);
}

/** It will be true up to the distance `limit`. */
export function beginField(battle: Battle, search: RouteSearch, route: i32, limit: u32): void {
  const routes = battle.routes;
  routes.limit[route] = limit;
  beginSearch(search, route, fieldStart(battle, route), -1);
  clearField(battle, search.start);
  routes.changesSeen[route] = routes.graph.changesSeen;
  if (routes.goal[route] < 0) return;
  search.seeded = sectorCount(battle);
  queueSector(battle, search, sectorOf(battle, routes.goal[route]));
}

/** Cells only ever open, so distances only fall: the search goes on from the sectors that have changed. */
function beginMending(battle: Battle, search: RouteSearch, route: i32, scratch: ThreadScratch): void {
  const routes = battle.routes;
  const graph = routes.graph;
  beginSearch(search, route, fieldStart(battle, route), -1);
  search.seeded = sectorCount(battle);
  search.hasCutOff = 1;
  for (let change = routes.changesSeen[route]; change < graph.changesSeen; change++) {
    const sector = graph.changes.at[change];
    if (routes.goal[route] < 0) measureJam(battle, route, sector, scratch);
    offerEnds(battle, search, sector, scratch);
    queuePortals(battle, search, sector, ((<u64>1) << portalCount(battle, sector)) - 1, 0);
  }
  routes.changesSeen[route] = graph.changesSeen;
}

/** Goes on for about as long as it takes to make that many visits, or until the field is done. It gives what is left of them. */
export function workOnField(battle: Battle, search: RouteSearch, budget: i32, scratch: ThreadScratch): i32 {
  const sectors = sectorCount(battle);
  for (; budget > 0 && search.seeded < sectors; search.seeded++) {
    measureJam(battle, search.route, search.seeded, scratch);
    if (offerFront(battle, search, search.seeded, scratch)) budget -= FLOOD_COST;
  }
  const limit = battle.routes.limit[search.route];
  for (; budget > 0; budget--) {
    if (search.heap.count > 0 && search.heap.key[0] >= <f64>limit + 1) empty(search.heap);
    if (search.heap.count > 0) visitNext(battle, search, scratch);
    else if (search.hasCutOff || limit < CUT_OFF) break;
    else queueCutOff(battle, search);
  }
  return budget;
}

function queueCutOff(battle: Battle, search: RouteSearch): void {
  for (let sector = 0, sectors = sectorCount(battle); sector < sectors; sector++) {
    if (hasPortalAsFar(battle, search, sector, CUT_OFF)) queueSector(battle, search, sector);
  }
  search.hasCutOff = 1;
}
