// A route's coarse field: its distance from every node. It is worked out only once some tank needs it.
import { deskOf } from "../core/enter";
import { parallel } from "../core/parallel";
import { Battle, Cell, Desk } from "../generated/layout";
import { allInts, any, bitsOf, both, equalInts, firstLanes, unless } from "../math/lanes";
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
  for (let thread = 0; thread < battle.desks.count; thread++) equip(battle, deskOf(battle, thread));
  parallel(battle, routes.queue.count, (battle: Battle, index: i32, desk: Desk): void => {
    fillField(battle, battle.routes.queue.at[index], desk);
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

function equip(battle: Battle, desk: Desk): void {
  const MOST_ARROWS = 16384;
  desk.heap.reserve(nodeCount(battle) + sectorCount(battle));
  desk.cameThrough.reserve(nodeCount(battle));
  const wanted = min(min(sectorCount(battle) * battle.routes.holders.count, 4 * battle.tanks.living + 16), MOST_ARROWS);
  const size = 2 << (31 - clz(wanted));
  if (size <= desk.arrowKeys.count) return;
  desk.arrowKeys.resize(size);
  desk.arrowKeys.stamp.fillBytes(0, 0, size);
  desk.arrows.resize(size * CELLS);
}

export function fieldStart(battle: Battle, route: i32): i32 {
  return battle.routes.field[route] * nodeCount(battle);
}

function fillField(battle: Battle, route: i32, desk: Desk): void {
  const start = fieldStart(battle, route);
  const distances = battle.routes.distances.at;
  const nodes = nodeCount(battle);
  for (let node = 0; node < nodes; node++) distances[start + node] = UNREACHED;

  const goal = battle.routes.goal[route];
  if (goal >= 0) offerDoors(battle, route, sectorOf(battle, goal), desk);
  else offerFronts(battle, route, desk);
  spread(battle, route, desk);

  // Sectors that are cut off wait in the same queue, numbered after the nodes. By a sector's turn its doors mostly know
  // of a better end than any of its own, and it needs no flood.
  for (let sector = 0, sectors = sectorCount(battle); sector < sectors; sector++) {
    if (hasDoorAsFar(battle, start, sector, CUT_OFF))
      offer(desk.heap, nodes + sector, cheapestEnd(battle, route, sector));
  }
  spread(battle, route, desk);
}

function offerFronts(battle: Battle, team: i32, desk: Desk): void {
  const doors = battle.routes.graph.doors;
  const start = fieldStart(battle, team);
  for (let door = 0; door < doors.count; door++) {
    const distance = frontAt(battle, team, door);
    if (distance !== NO_WAY) improve(battle, start, doors.node[door], distance, -1, desk);
  }
}

function hasDoorAsFar(battle: Battle, start: i32, sector: i32, distance: u32): bool {
  const graph = battle.routes.graph;
  for (let door = graph.sectors.firstDoor[sector]; door < graph.sectors.firstDoor[sector + 1]; door++) {
    if (battle.routes.distances.at[start + graph.doors.node[door]] < distance) continue;
    // A node under a standing building is never reached, and need not be.
    const place = <i32>graph.doors.place[door];
    const row = firstRowOf(battle, sector) + (place >> 4);
    const column = firstColumnOf(battle, sector) + (place & 15);
    if (battle.ground.cells.at[row * battle.ground.columns + column] !== Cell.building) return true;
  }
  return false;
}

/** Queues the sector's nodes, each with its distance from an end within the sector. */
function offerDoors(battle: Battle, route: i32, sector: i32, desk: Desk): void {
  const graph = battle.routes.graph;
  const start = fieldStart(battle, route);
  seedSector(battle, route, sector, desk);
  floodLevels(desk);
  for (let door = graph.sectors.firstDoor[sector]; door < graph.sectors.firstDoor[sector + 1]; door++) {
    improve(battle, start, graph.doors.node[door], desk.cells.distance[spotOf(graph.doors.place[door])], sector, desk);
  }
}

/** `through` is a sector whose other doors have been offered their shortest ways from the same place, or -1. */
function improve(battle: Battle, start: i32, node: i32, distance: u32, through: i32, desk: Desk): void {
  if (distance >= battle.routes.distances.at[start + node]) return;
  desk.cameThrough.at[node] = through;
  battle.routes.distances.at[start + node] = distance;
  offer(desk.heap, node, distance);
}

/** Dijkstra's search from what is queued. */
function spread(battle: Battle, route: i32, desk: Desk): void {
  const start = fieldStart(battle, route);
  const nodes = nodeCount(battle);
  while (desk.heap.count > 0) {
    const item = takeLeast(desk.heap);
    if (item < nodes) crossSectors(battle, route, start, item, desk);
    else if (hasDoorAsFar(battle, start, item - nodes, cheapestEnd(battle, route, item - nodes)))
      offerDoors(battle, route, item - nodes, desk);
  }
}

/** Offers a node's distance to the other doors of its sectors. */
function crossSectors(battle: Battle, route: i32, start: i32, node: i32, desk: Desk): void {
  const routes = battle.routes;
  const graph = routes.graph;
  const distances = routes.distances.at;
  const edges = graph.edges.at;
  const nodes = graph.doors.node;
  const distance = distances[start + node];
  const hasDoor = i32x4.ge_s(graph.nodeDoors.at.lanes(4 * node), allInts(0));
  for (let corners = bitsOf(hasDoor); corners !== 0; corners &= corners - 1) {
    const door = graph.nodeDoors.at[4 * node + ctz(corners)];
    const sector = graph.doors.sector[door];
    if (sector === desk.cameThrough.at[node]) continue;
    const slowness = route < battle.teams.count ? <u32>routes.jams.at[route * sectorCount(battle) + sector] + 1 : 1;
    const firstDoor = graph.sectors.firstDoor[sector];
    const doors = graph.sectors.firstDoor[sector + 1] - firstDoor;
    const firstEdge = graph.sectors.firstEdge[sector] + (door - firstDoor) * doors;
    for (let other = 0; other < doors; other += 4) {
      const lengths = edges.lanes(firstEdge + other);
      const isEdge = unless(firstLanes(doors - other), equalInts(lengths, NO_WAY));
      const known = distances.gather(i32x4.add(allInts(start), both(nodes.lanes(firstDoor + other), isEdge)));
      const offered = i32x4.add(allInts(distance), i32x4.mul(lengths, allInts(slowness)));
      const isShorter = both(i32x4.lt_u(offered, known), isEdge);
      if (!any(isShorter)) continue;
      for (let lanes = bitsOf(isShorter); lanes !== 0; lanes &= lanes - 1) {
        const next = other + ctz(lanes);
        improve(
          battle,
          start,
          nodes[firstDoor + next],
          distance + <u32>edges[firstEdge + next] * slowness,
          sector,
          desk,
        );
      }
    }
  }
}
