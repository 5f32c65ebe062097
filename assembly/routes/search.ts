// Dijkstra's search of the graph, outward from a route's ends; or A*, when it is aimed at a cell. Sectors that may hold
// an end wait in the same queue, numbered after the nodes. By a sector's turn its portals mostly know of a better end
// than any of its own, and it needs no flood.
import { Battle, Cell, RouteSearch, ThreadScratch } from "../generated/layout";
import { and, andNot, any, bitsOf, equalInts, firstLanes, splatInts } from "../math/lanes";
import { cheapestEnd, seedSector } from "./ends";
import { estimate } from "./estimate";
import { NO_WAY } from "./flood";
import { nodeCount } from "./graph";
import { offer, takeLeast } from "./heap";
import { floodLevels, spotOf, UNREACHED } from "./levels";
import { beaconsOf, LANDMARKS, teamOfRoute } from "./numbering";
import { firstColumnOf, firstRowOf, sectorCount } from "./sectors";

export function equipSearch(battle: Battle, search: RouteSearch): void {
  search.reserve(nodeCount(battle));
  search.heap.reserve(nodeCount(battle) + sectorCount(battle));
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
  seedSector(battle, search.route, sector, scratch);
  floodLevels(distances, scratch);
  for (let portal = graph.sectors.firstPortal[sector]; portal < graph.sectors.firstPortal[sector + 1]; portal++) {
    improve(battle, search, graph.portals.node[portal], distances[spotOf(graph.portals.place[portal])], sector, -1);
  }
}

/** The other portals of the sector `through` are offered their shortest ways from the same place: a node, or -1. */
export function improve(battle: Battle, search: RouteSearch, node: i32, distance: u32, through: i32, from: i32): void {
  const distances = battle.routes.distances.at;
  const known = distances[search.start + node];
  if (distance >= known) return;
  distances[search.start + node] = distance;
  search.cameThrough[node] = through;
  if (search.aim >= 0) {
    if (known === UNREACHED) search.touched[search.count++] = node;
    search.cameFrom[node] = from;
    distance += estimate(battle, search, node);
  }
  offer(search.heap, node, distance);
}

/** Offers a node's distance to the other portals of its sectors. */
function crossSectors(battle: Battle, search: RouteSearch, node: i32): void {
  const graph = battle.routes.graph;
  const distances = battle.routes.distances.at;
  const edges = graph.edges.at;
  const nodes = graph.portals.node;
  const start = search.start;
  const distance = distances[start + node];
  const hasPortal = i32x4.ge_s(graph.nodePortals.at.lanes(4 * node), splatInts(0));
  for (let corners = bitsOf(hasPortal); corners !== 0; corners &= corners - 1) {
    const portal = graph.nodePortals.at[4 * node + ctz(corners)];
    const sector = graph.portals.sector[portal];
    if (sector === search.cameThrough[node]) continue;
    const slowness = inline.always(slownessOf(battle, search.route, sector));
    const firstPortal = graph.sectors.firstPortal[sector];
    const portals = graph.sectors.firstPortal[sector + 1] - firstPortal;
    const firstEdge = graph.sectors.firstEdge[sector] + (portal - firstPortal) * portals;
    for (let other = 0; other < portals; other += 4) {
      const lengths = edges.lanes(firstEdge + other);
      const isEdge = andNot(firstLanes(portals - other), equalInts(lengths, NO_WAY));
      const known = distances.gather(i32x4.add(splatInts(start), and(nodes.lanes(firstPortal + other), isEdge)));
      const offered = i32x4.add(splatInts(distance), i32x4.mul(lengths, splatInts(slowness)));
      const isShorter = and(i32x4.lt_u(offered, known), isEdge);
      if (!any(isShorter)) continue;
      for (let lanes = bitsOf(isShorter); lanes !== 0; lanes &= lanes - 1) {
        const next = other + ctz(lanes);
        improve(
          battle,
          search,
          nodes[firstPortal + next],
          distance + <u32>edges[firstEdge + next] * slowness,
          sector,
          node,
        );
      }
    }
  }
}

function slownessOf(battle: Battle, route: i32, sector: i32): u32 {
  if (battle.routes.goal[route] >= 0) return 1;
  return <u32>beaconsOf(battle, route).outlook.jam[teamOfRoute(battle, route) * sectorCount(battle) + sector] + 1;
}
