// A tank with a goal to itself needs no field for the whole map. A* from the goal to the tank settles the nodes near its
// way, and the tank keeps the portals of the sectors that the way runs through: its corridor. A portal that was not
// settled is kept as a lower bound. The flow field gives a direction only to cells that no such portal could serve
// better, so the tank drives just as it would by a whole field; off those cells, it searches again.

import { Battle, ThreadScratch } from "../generated/layout";
import { packCell, packedColumn, packedRow } from "../spatial/cells";
import { beginSector, floodFromEnds } from "./ends";
import { estimate, takeBearings } from "./estimate";
import { clearDistances, flood, NO_WAY } from "./flood";
import { nodeCount, portalCount } from "./graph";
import { empty } from "./heap";
import { UNREACHED } from "./levels";
import { nextStamp } from "./numbering";
import { beginSearch, queueSector, visitNext } from "./search";
import { firstColumnOf, firstRowOf, homePlace, PITCH, placeOf, STRAIGHT, sectorCount, sectorOf } from "./sectors";

/** Set in a portal's distance: it is farther than the rest of the number says. */
export const BEYOND: u32 = 0x8000_0000;

/** A corridor is a page of this many words: sectors, each followed by its portals' distances, and then END. */
const PAGE = 512;
const END = u32.MAX_VALUE;

/** Ways that are this much longer than the best are settled too, as a tank does not keep to the very cells of its route. */
const LEEWAY: u32 = 6 * STRAIGHT;

/** A corridor that has not been used for this many seconds may be given to another tank. */
const KEEP_SECONDS: f32 = 30;

/** Whether so few tanks share a route that corridors cost less than a field. */
export function prefersCorridors(battle: Battle, route: i32): bool {
  const sectors = sectorCount(battle);
  return battle.routes.goal[route] >= 0 && sectors > 64 && battle.routes.crowd[route] < max(sectors / 400, 4);
}

/** The tank's corridor, from any thread; or -1, and then `supplyCorridors` will have one for it. */
export function corridorOf(battle: Battle, id: i32, route: i32): i32 {
  const corridors = battle.routes.corridors;
  let corridor = id < corridors.ofTank.count ? corridors.ofTank.at[id] - 1 : -1;
  if (corridor < 0) {
    const last = atomic.sub<i32>(changetype<usize>(corridors.free), 1) - 1;
    if (last < 0) return -1;
    corridor = corridors.free.at[last];
    corridors.ofTank.at[id] = corridor + 1;
    corridors.tank[corridor] = id;
  }
  corridors.usedAt[corridor] = battle.tick;
  const changes = battle.routes.graph.changes.count;
  if (corridors.goal[corridor] !== battle.routes.goal[route] || corridors.changesSeen[corridor] !== changes) {
    corridors.goal[corridor] = battle.routes.goal[route];
    corridors.changesSeen[corridor] = changes;
    clearCorridor(battle, corridor);
  }
  return corridor;
}

function clearCorridor(battle: Battle, corridor: i32): void {
  battle.routes.corridors.stamp[corridor] = nextStamp(battle);
  battle.routes.corridors.pages.at[corridor * PAGE] = END;
}

/** The list of free corridors has fallen below empty by the number that are wanted. */
export function supplyCorridors(battle: Battle): void {
  const corridors = battle.routes.corridors;
  const wanted = -corridors.free.count;
  if (wanted <= 0) return;
  corridors.free.count = 0;
  corridors.free.reserve(wanted);
  corridors.ofTank.resize(battle.tanks.count);
  const idleSince = battle.tick - <i32>(KEEP_SECONDS * battle.tickRate) - 1;
  for (let looks = min(8 * wanted, corridors.count); looks > 0 && corridors.free.count < wanted; looks--) {
    const corridor = corridors.hand;
    corridors.hand = (corridor + 1) % corridors.count;
    if (corridors.usedAt[corridor] >= idleSince) continue;
    corridors.ofTank.at[corridors.tank[corridor]] = 0;
    corridors.free.at[corridors.free.count++] = corridor;
  }
  corridors.reserve(corridors.count + wanted - corridors.free.count);
  while (corridors.free.count < wanted) corridors.free.at[corridors.free.count++] = corridors.count++;
  corridors.pages.resize(<i32>min<i64>(<i64>corridors.count * PAGE, i32.MAX_VALUE));
}

/**
 * Starts the corridor afresh from a cell. The search's results stay in the thread's own field until `finishCorridor`.
 * It gives the node by which the way leaves the cell's sector, or -1.
 */
export function searchCorridor(
  battle: Battle,
  corridor: i32,
  route: i32,
  column: i32,
  row: i32,
  scratch: ThreadScratch,
): i32 {
  const search = scratch.routes.search;
  const aim = packCell(column, row);
  const home = sectorOf(battle, aim);
  const legs = scratch.routes.flood.second;
  clearCorridor(battle, corridor);
  beginSector(battle, home, scratch);
  floodFromEnds(battle, route, home, scratch);
  let shortest = scratch.routes.cells.distance[homePlace(aim)];
  clearDistances(legs);
  legs[homePlace(aim)] = 0;
  flood(legs, scratch);

  beginSearch(search, route, scratch.routes.ownField, aim);
  takeBearings(battle, search, home, legs);
  // From a closed cell there is no way to settle.
  if (shortest === UNREACHED) shortest = 0;
  queueSector(battle, search, sectorOf(battle, battle.routes.goal[route]));
  const left = firstColumnOf(battle, home);
  const top = firstRowOf(battle, home);
  let exit = -1;
  while (search.heap.count > 0 && search.heap.key[0] <= <f64>(shortest + LEEWAY)) {
    const item = visitNext(battle, search, scratch);
    if (item >= nodeCount(battle)) {
      queueOuterSectors(battle, item - nodeCount(battle), scratch);
      continue;
    }
    const across = packedColumn(battle.routes.graph.nodeCells.at[item]) - left;
    const down = packedRow(battle.routes.graph.nodeCells.at[item]) - top;
    if (max<u32>(across, down) > <u32>PITCH || legs[placeOf(across, down)] === NO_WAY) continue;
    const length = battle.routes.distances.at[search.start + item] + legs[placeOf(across, down)];
    if (length >= shortest) continue;
    shortest = length;
    exit = item;
  }
  scratch.routes.searchedTo = shortest + LEEWAY;
  return exit;
}

/** Sectors join the queue outward from the goal's: along its row, and from there along each column. */
function queueOuterSectors(battle: Battle, sector: i32, scratch: ThreadScratch): void {
  const search = scratch.routes.search;
  const columns = battle.routes.graph.columns;
  const middle = sectorOf(battle, battle.routes.goal[search.route]);
  const down = sector / columns - middle / columns;
  if (down <= 0 && sector >= columns) queueSector(battle, search, sector - columns);
  if (down >= 0 && sector + columns < sectorCount(battle)) queueSector(battle, search, sector + columns);
  if (down !== 0) return;
  if (sector <= middle && sector % columns > 0) queueSector(battle, search, sector - 1);
  if (sector >= middle && (sector + 1) % columns > 0) queueSector(battle, search, sector + 1);
}

/** Keeps the sectors along the way from a node, as far as there is room, and forgets the rest of the search. */
export function finishCorridor(battle: Battle, corridor: i32, node: i32, scratch: ThreadScratch): void {
  const graph = battle.routes.graph;
  const search = scratch.routes.search;
  for (let left = PAGE / 8; node >= 0 && left > 0; node = search.cameFrom[node], left--) {
    for (let corner = 0; corner < 4; corner++) {
      const portal = graph.nodePortals.at[4 * node + corner];
      if (portal >= 0) readCorridor(battle, corridor, graph.portals.sector[portal], scratch);
    }
  }
  while (search.count > 0) battle.routes.distances.at[search.start + search.touched[--search.count]] = UNREACHED;
  empty(search.heap);
  scratch.routes.searchedTo = 0;
}

/**
 * Writes the distances of a sector's portals to the thread's `portals`, and tells whether the corridor has them. While
 * a search's results are at hand, it takes in any sector.
 */
export function readCorridor(battle: Battle, corridor: i32, sector: i32, scratch: ThreadScratch): bool {
  const words = battle.routes.corridors.pages.at;
  const portals = scratch.routes.portals;
  const count = portalCount(battle, sector);
  let word = corridor * PAGE;
  while (words[word] !== END && words[word] !== sector) word += 1 + portalCount(battle, words[word]);
  if (words[word] !== END) {
    for (let index = 0; index < count; index++) portals[index] = words[word + 1 + index];
    return true;
  }
  if (scratch.routes.searchedTo === 0) return false;

  readSearch(battle, sector, scratch);
  if (word + 1 + count >= (corridor + 1) * PAGE) return true;
  words[word] = sector;
  for (let index = 0; index < count; index++) words[word + 1 + index] = portals[index];
  words[word + 1 + count] = END;
  return true;
}

/** A* has settled just those nodes whose distance and estimate together are within its limit. */
function readSearch(battle: Battle, sector: i32, scratch: ThreadScratch): void {
  const graph = battle.routes.graph;
  const search = scratch.routes.search;
  const limit = scratch.routes.searchedTo;
  for (let index = 0, count = portalCount(battle, sector); index < count; index++) {
    const node = graph.portals.node[graph.sectors.firstPortal[sector] + index];
    const distance = battle.routes.distances.at[search.start + node];
    const rest = estimate(battle, search, node);
    scratch.routes.portals[index] = distance + rest <= limit ? distance : BEYOND | (limit - min(rest, limit));
  }
}
