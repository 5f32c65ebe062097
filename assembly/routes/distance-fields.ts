// A route's distance field: its distance from every node. It is worked out only once some tank needs it.
import { scratchOf } from "../core/enter";
import { parallel } from "../core/parallel";
import { Battle, Cell, ThreadScratch } from "../generated/layout";
import { and, andNot, any, bitsOf, equalInts, firstLanes, splatInts } from "../math/lanes";
import { CUT_OFF, cheapestEnd, seedSector } from "./ends";
import { NO_WAY } from "./flood";
import { frontAt, measureFronts } from "./fronts";
import { nodeCount, updateGraph } from "./graph";
import { offer, takeLeast } from "./heap";
import { floodLevels, spotOf, UNREACHED } from "./levels";
import { CELLS, firstColumnOf, firstRowOf, sectorCount, sectorOf } from "./sectors";

/** A field that no tank has used for this many seconds may be given to another route. */
const KEEP_SECONDS: f32 = 10;

/** Gives a field to each route that a tank is waiting for. */
export function serveRoutes(battle: Battle): void {
  const routes = battle.routes;
  updateGraph(battle);
  routes.queue.count = 0;
  let advancing = 0;
  for (let route = 0, searchFrom = 0; route < routes.count; route++) {
    if (!routes.wanted[route]) continue;
    if (routes.field[route] < 0) searchFrom = claimField(battle, route, searchFrom);
    if (route < battle.teams.count) advancing |= 1 << route;
    routes.wanted[route] = 0;
    routes.stamp[route] = ++routes.lastStamp;
    const place = routes.queue.append();
    routes.queue.at[place] = route;
  }
  routes.anyWanted = 0;
  measureFronts(battle, advancing);
  routes.distances.resize(<i32>min<i64>(<i64>routes.holders.count * nodeCount(battle), i32.MAX_VALUE));
  for (let thread = 0; thread < battle.threads.count; thread++) equip(battle, scratchOf(battle, thread));
  parallel(battle, routes.queue.count, (battle: Battle, index: i32, scratch: ThreadScratch): void => {
    fillField(battle, battle.routes.queue.at[index], scratch);
  });
}

/** Gives the route an idle field, or a new one, and tells where the next search can start. */
function claimField(battle: Battle, route: i32, field: i32): i32 {
  const routes = battle.routes;
  const holders = routes.holders;
  const idleSince = battle.tick - <i32>(KEEP_SECONDS * battle.tickRate) - 1;
  while (field < holders.count && routes.usedAt[holders.at[field]] >= idleSince) field++;
  if (field === holders.count) holders.append();
  else {
    routes.field[holders.at[field]] = -1;
    routes.stamp[holders.at[field]] = 0;
  }
  holders.at[field] = route;
  routes.field[route] = field;
  return field + 1;
}

function equip(battle: Battle, scratch: ThreadScratch): void {
  const MOST_FLOW_FIELDS = 16384;
  scratch.routes.heap.reserve(nodeCount(battle) + sectorCount(battle));
  scratch.routes.cameThrough.reserve(nodeCount(battle));
  const wanted = min(
    min(sectorCount(battle) * battle.routes.holders.count, 4 * battle.tanks.living + 16),
    MOST_FLOW_FIELDS,
  );
  const size = 2 << (31 - clz(wanted));
  if (size <= scratch.routes.flowKeys.count) return;
  scratch.routes.flowKeys.resize(size);
  scratch.routes.flowKeys.stamp.fillBytes(0, 0, size);
  scratch.routes.flow.resize(size * CELLS);
}

export function fieldStart(battle: Battle, route: i32): i32 {
  return battle.routes.field[route] * nodeCount(battle);
}

function fillField(battle: Battle, route: i32, scratch: ThreadScratch): void {
  const start = fieldStart(battle, route);
  const distances = battle.routes.distances.at;
  const nodes = nodeCount(battle);
  for (let node = 0; node < nodes; node++) distances[start + node] = UNREACHED;

  const goal = battle.routes.goal[route];
  if (goal >= 0) offerPortals(battle, route, sectorOf(battle, goal), scratch);
  else offerFronts(battle, route, scratch);
  spread(battle, route, scratch);

  // Sectors that are cut off wait in the same queue, numbered after the nodes. By a sector's turn its portals mostly know
  // of a better end than any of its own, and it needs no flood.
  for (let sector = 0, sectors = sectorCount(battle); sector < sectors; sector++) {
    if (hasPortalAsFar(battle, start, sector, CUT_OFF))
      offer(scratch.routes.heap, nodes + sector, cheapestEnd(battle, route, sector));
  }
  spread(battle, route, scratch);
}

function offerFronts(battle: Battle, team: i32, scratch: ThreadScratch): void {
  const portals = battle.routes.graph.portals;
  const start = fieldStart(battle, team);
  for (let portal = 0; portal < portals.count; portal++) {
    const distance = frontAt(battle, team, portal);
    if (distance !== NO_WAY) improve(battle, start, portals.node[portal], distance, -1, scratch);
  }
}

function hasPortalAsFar(battle: Battle, start: i32, sector: i32, distance: u32): bool {
  const graph = battle.routes.graph;
  for (let portal = graph.sectors.firstPortal[sector]; portal < graph.sectors.firstPortal[sector + 1]; portal++) {
    if (battle.routes.distances.at[start + graph.portals.node[portal]] < distance) continue;
    // A node under a standing building is never reached, and need not be.
    const place = <i32>graph.portals.place[portal];
    const row = firstRowOf(battle, sector) + (place >> 4);
    const column = firstColumnOf(battle, sector) + (place & 15);
    if (battle.ground.cells.at[row * battle.ground.columns + column] !== Cell.building) return true;
  }
  return false;
}

/** Queues the sector's nodes, each with its distance from an end within the sector. */
function offerPortals(battle: Battle, route: i32, sector: i32, scratch: ThreadScratch): void {
  const graph = battle.routes.graph;
  const start = fieldStart(battle, route);
  seedSector(battle, route, sector, scratch);
  floodLevels(scratch);
  for (let portal = graph.sectors.firstPortal[sector]; portal < graph.sectors.firstPortal[sector + 1]; portal++) {
    improve(
      battle,
      start,
      graph.portals.node[portal],
      scratch.routes.cells.distance[spotOf(graph.portals.place[portal])],
      sector,
      scratch,
    );
  }
}

/** `through` is a sector whose other portals have been offered their shortest ways from the same place, or -1. */
function improve(battle: Battle, start: i32, node: i32, distance: u32, through: i32, scratch: ThreadScratch): void {
  if (distance >= battle.routes.distances.at[start + node]) return;
  scratch.routes.cameThrough.at[node] = through;
  battle.routes.distances.at[start + node] = distance;
  offer(scratch.routes.heap, node, distance);
}

/** Dijkstra's search from what is queued. */
function spread(battle: Battle, route: i32, scratch: ThreadScratch): void {
  const start = fieldStart(battle, route);
  const nodes = nodeCount(battle);
  while (scratch.routes.heap.count > 0) {
    const item = takeLeast(scratch.routes.heap);
    if (item < nodes) crossSectors(battle, route, start, item, scratch);
    else if (hasPortalAsFar(battle, start, item - nodes, cheapestEnd(battle, route, item - nodes)))
      offerPortals(battle, route, item - nodes, scratch);
  }
}

/** Offers a node's distance to the other portals of its sectors. */
function crossSectors(battle: Battle, route: i32, start: i32, node: i32, scratch: ThreadScratch): void {
  const routes = battle.routes;
  const graph = routes.graph;
  const distances = routes.distances.at;
  const edges = graph.edges.at;
  const nodes = graph.portals.node;
  const distance = distances[start + node];
  const hasPortal = i32x4.ge_s(graph.nodePortals.at.lanes(4 * node), splatInts(0));
  for (let corners = bitsOf(hasPortal); corners !== 0; corners &= corners - 1) {
    const portal = graph.nodePortals.at[4 * node + ctz(corners)];
    const sector = graph.portals.sector[portal];
    if (sector === scratch.routes.cameThrough.at[node]) continue;
    const slowness = route < battle.teams.count ? <u32>routes.jams.at[route * sectorCount(battle) + sector] + 1 : 1;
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
          start,
          nodes[firstPortal + next],
          distance + <u32>edges[firstEdge + next] * slowness,
          sector,
          scratch,
        );
      }
    }
  }
}
