// A search of the graph, outward from a route's ends. Aimed at a cell, it is A*, node by node. To cover the map it takes
// a sector at a time, about the nearest first, and comes back to one whose portals have since found a shorter way. That
// gives the distances of Dijkstra's search, and keeps to far less memory at a time.
//
// Sectors that may hold an end wait in the same queue. By such a sector's turn its portals mostly know of a better end
// than any of its own, and it needs no flood. The queue numbers nodes first, then those, and then sectors to relax.

import { Battle, Cell, RouteSearch, ThreadScratch } from "../generated/layout";
import { and, andNot, any, bitsOf, equalInts, firstLanes, or, splatInts } from "../math/lanes";
import { beginSector, cheapestEnd, floodFromEnds } from "./ends";
import { estimate } from "./estimate";
import { NO_WAY } from "./flood";
import { nodeCount } from "./graph";
import { offer, takeLeast } from "./heap";
import { UNREACHED } from "./levels";
import { advanceOfRoute, beaconsOf, LANDMARKS } from "./numbering";
import { firstColumnOf, firstRowOf, sectorCount } from "./sectors";

/** Sectors whose distances are in one band of this width are taken in the order in which they are stored. */
const BAND: u32 = 512;

export function equipSearch(battle: Battle, search: RouteSearch): void {
  search.reserve(nodeCount(battle));
  search.heap.reserve(nodeCount(battle) + 2 * sectorCount(battle));
  search.improved.reserve(2 * sectorCount(battle));
  search.bearings.resize(LANDMARKS);
}

/** Its field starts at `start`. With an `aim` of -1 it covers the map. */
export function beginSearch(search: RouteSearch, route: i32, start: i32, aim: i32): void {
  search.route = route;
  search.start = start;
  search.aim = aim;
  search.count = 0;
  search.seeded = 0;
  search.hasCutOff = 0;
}

export function queueSector(battle: Battle, search: RouteSearch, sector: i32): void {
  offer(search.heap, nodeCount(battle) + sector, cheapestEnd(battle, search.route, sector));
}

/** Deals with the first in the queue, and gives it. */
export function visitNext(battle: Battle, search: RouteSearch, scratch: ThreadScratch): i32 {
  const item = takeLeast(search.heap);
  const sector = item - nodeCount(battle);
  if (sector < 0) crossSectors(battle, search, item);
  else if (sector >= sectorCount(battle)) relax(battle, search, sector - sectorCount(battle), scratch);
  else if (hasPortalAsFar(battle, search, sector, cheapestEnd(battle, search.route, sector)))
    offerEnds(battle, search, sector, scratch);
  return item;
}

export function hasPortalAsFar(battle: Battle, search: RouteSearch, sector: i32, distance: u32): bool {
  const graph = battle.routes.graph;
  for (let portal = graph.sectors.firstPortal[sector]; portal < graph.sectors.firstPortal[sector + 1]; portal++) {
    if (battle.routes.distances.at[search.start + graph.portals.node[portal]] < distance) continue;
    // A node under a standing building is never reached, and need not be.
    const place = <i32>graph.portals.place[portal];
    const row = firstRowOf(battle, sector) + (place >> 4);
    const column = firstColumnOf(battle, sector) + (place & 15);
    if (battle.ground.cells.at[row * battle.ground.columns + column] !== Cell.building) return true;
  }
  return false;
}

/** Queues the sector's nodes, each with its distance from an end within the sector. */
export function offerEnds(battle: Battle, search: RouteSearch, sector: i32, scratch: ThreadScratch): void {
  const graph = battle.routes.graph;
  const distances = scratch.routes.cells.distance;
  beginSector(battle, sector, scratch);
  floodFromEnds(battle, search.route, sector, scratch);
  for (let portal = graph.sectors.firstPortal[sector]; portal < graph.sectors.firstPortal[sector + 1]; portal++) {
    improve(battle, search, graph.portals.node[portal], distances[graph.portals.place[portal]], sector, -1);
  }
}

/** The other portals of the sector `through` are offered their shortest ways from the same place: a node, or -1. */
export function improve(battle: Battle, search: RouteSearch, node: i32, distance: u32, through: i32, from: i32): void {
  const distances = battle.routes.distances.at;
  const known = distances[search.start + node];
  if (distance >= known) return;
  distances[search.start + node] = distance;
  if (search.aim >= 0) {
    if (known === UNREACHED) search.touched[search.count++] = node;
    search.cameThrough[node] = through;
    search.cameFrom[node] = from;
    offer(search.heap, node, distance + estimate(battle, search, node));
    return;
  }
  const graph = battle.routes.graph;
  for (let corners = cornersOf(battle, node); corners !== 0; corners &= corners - 1) {
    const portal = graph.nodePortals.at[4 * node + ctz(corners)];
    const sector = graph.portals.sector[portal];
    if (sector === through) continue;
    inline.always(
      queuePortals(battle, search, sector, (<u64>1) << (portal - graph.sectors.firstPortal[sector]), distance),
    );
  }
}

/** A bit for each of the node's four places in `nodePortals` that has a portal. */
function cornersOf(battle: Battle, node: i32): i32 {
  return bitsOf(i32x4.ge_s(battle.routes.graph.nodePortals.at.lanes(4 * node), splatInts(0)));
}

/** Has the sector relaxed from the portals whose bits are set, none of which is nearer than `distance`. */
export function queuePortals(battle: Battle, search: RouteSearch, sector: i32, portals: u64, distance: u32): void {
  const heap = search.heap;
  const item = nodeCount(battle) + sectorCount(battle) + sector;
  const place = heap.place[item];
  const improved = search.improved.at.address(2 * sector);
  store<u64>(improved, select<u64>(load<u64>(improved), 0, place > 0) | portals);
  const key = <f64>(distance & ~(BAND - 1)) + <f64>sector * (1.0 / 1048576);
  if (place === 0 || key < heap.key[place - 1]) offer(heap, item, key);
}

/** Offers the distances of the sector's improved portals to all its others. */
function relax(battle: Battle, search: RouteSearch, sector: i32, scratch: ThreadScratch): void {
  const graph = battle.routes.graph;
  const distances = battle.routes.distances.at;
  const nodes = graph.portals.node;
  const firstPortal = graph.sectors.firstPortal[sector];
  const portals = graph.sectors.firstPortal[sector + 1] - firstPortal;
  const firstEdge = graph.sectors.firstEdge[sector];
  const slowness = splatInts(slownessOf(battle, search.route, sector));
  const improved = load<u64>(search.improved.at.address(2 * sector));
  const known = scratch.routes.portals;
  for (let portal = 0; portal < portals; portal++)
    known[portal] = distances[search.start + nodes[firstPortal + portal]];
  for (let to = 0; to < portals; to += 4) {
    let least = known.lanes(to);
    for (let bits = improved; bits !== 0; bits &= bits - 1) {
      const from = <i32>ctz(bits);
      const lengths = graph.edges.at.lanes(firstEdge + from * portals + to);
      const offered = i32x4.add(known.splat(from), i32x4.mul(lengths, slowness));
      least = i32x4.min_u(least, or(offered, equalInts(lengths, NO_WAY)));
    }
    const isShorter = and(i32x4.lt_u(least, known.lanes(to)), firstLanes(portals - to));
    known.setLanes(to, least);
    for (let lanes = bitsOf(isShorter); lanes !== 0; lanes &= lanes - 1) {
      improve(battle, search, nodes[firstPortal + to + ctz(lanes)], known[to + ctz(lanes)], sector, -1);
    }
  }
}

/** Offers a node's distance to the other portals of its sectors. Only goals are aimed at, and their routes heed no jams. */
function crossSectors(battle: Battle, search: RouteSearch, node: i32): void {
  const graph = battle.routes.graph;
  const distances = battle.routes.distances.at;
  const edges = graph.edges.at;
  const nodes = graph.portals.node;
  const start = search.start;
  const distance = distances[start + node];
  for (let corners = cornersOf(battle, node); corners !== 0; corners &= corners - 1) {
    const portal = graph.nodePortals.at[4 * node + ctz(corners)];
    const sector = graph.portals.sector[portal];
    if (sector === search.cameThrough[node]) continue;
    const firstPortal = graph.sectors.firstPortal[sector];
    const portals = graph.sectors.firstPortal[sector + 1] - firstPortal;
    const firstEdge = graph.sectors.firstEdge[sector] + (portal - firstPortal) * portals;
    for (let other = 0; other < portals; other += 4) {
      const lengths = edges.lanes(firstEdge + other);
      const isEdge = andNot(firstLanes(portals - other), equalInts(lengths, NO_WAY));
      const known = distances.gather(i32x4.add(splatInts(start), and(nodes.lanes(firstPortal + other), isEdge)));
      const offered = i32x4.add(splatInts(distance), lengths);
      const isShorter = and(i32x4.lt_u(offered, known), isEdge);
      if (!any(isShorter)) continue;
      for (let lanes = bitsOf(isShorter); lanes !== 0; lanes &= lanes - 1) {
        const next = other + ctz(lanes);
        improve(battle, search, nodes[firstPortal + next], distance + <u32>edges[firstEdge + next], sector, node);
      }
    }
  }
}

function slownessOf(battle: Battle, route: i32, sector: i32): u32 {
  if (battle.routes.goal[route] >= 0) return 1;
  return <u32>beaconsOf(battle, route).outlook.jam[advanceOfRoute(battle, route) * sectorCount(battle) + sector] + 1;
}
