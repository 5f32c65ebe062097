// A route's coarse field: its distance from every node. It is worked out only once some tank needs it.
//
// Every open cell also counts as an end of the route, at a cost beyond any real path that grows steeply with its
// straight distance from the goal. So where the goal is cut off, the same field leads to the nearest point to it.
import { deskOf } from "../core/enter";
import { parallel } from "../core/parallel";
import { Battle, Cell, Desk } from "../generated/layout";
import { lengthOf } from "../math/geometry";
import { allInts } from "../math/lanes";
import { packedColumn, packedRow } from "../spatial/cells";
import {
  clearDistances,
  firstColumnOf,
  firstRowOf,
  flood,
  loadSector,
  SIDE,
  SPOTS,
  STRAIGHT,
  sectorOf,
  spotOf,
  UNREACHED,
} from "./flood";
import { frontAt, measureFronts } from "./fronts";
import { doorSpot, NO_EDGE, nodeCount, sectorCount, updateGraph } from "./graph";
import { offer, takeLeast } from "./heap";

const CUT_OFF: u32 = 0x3000_0000;

/** How many cells a tank will drive to end one cell nearer to a goal that it cannot reach. */
const DETOUR: f32 = 256;

/** A field that no tank has used for this many seconds may be given to another route. */
const KEEP_SECONDS: f32 = 10;

/** Gives a field to each route that a tank is waiting for. */
export function serveRoutes(battle: Battle): void {
  const routes = battle.routes;
  updateGraph(battle);
  routes.queue.count = 0;
  for (let route = 0, searchFrom = 0; route < routes.count; route++) {
    if (!routes.wanted[route]) continue;
    if (routes.field[route] < 0) searchFrom = claimField(battle, route, searchFrom);
    routes.wanted[route] = 0;
    routes.stamp[route] = ++routes.lastStamp;
    const place = routes.queue.append();
    routes.queue.at[place] = route;
  }
  routes.anyWanted = 0;
  if (routes.queue.at[0] < battle.teams.count) measureFronts(battle);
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

export function equipForFloods(desk: Desk): void {
  desk.flood.resize(4 * SPOTS);
  desk.open.resize(SPOTS);
  desk.seeds.resize(SPOTS);
}

function equip(battle: Battle, desk: Desk): void {
  const MOST_ARROWS = 16384;
  desk.heap.reserve(nodeCount(battle));
  const wanted = min(min(sectorCount(battle) * battle.routes.holders.count, 4 * battle.tanks.living + 16), MOST_ARROWS);
  const size = 2 << (31 - clz(wanted));
  if (size <= desk.arrowKeys.count) return;
  desk.arrowKeys.resize(size);
  desk.arrowKeys.stamp.fillBytes(0, 0, size);
  desk.arrows.resize(size * SIDE * SIDE);
}

export function fieldStart(battle: Battle, route: i32): i32 {
  return battle.routes.field[route] * nodeCount(battle);
}

function fillField(battle: Battle, route: i32, desk: Desk): void {
  const start = fieldStart(battle, route);
  const distances = battle.routes.distances.at;
  for (let node = 0; node < nodeCount(battle); node++) distances[start + node] = UNREACHED;

  const goal = battle.routes.goal[route];
  if (goal >= 0) offerDoors(battle, route, sectorOf(battle, goal), desk);
  else offerFronts(battle, route, desk);
  spread(battle, route, desk);
  for (let sector = 0; sector < sectorCount(battle); sector++) {
    if (hasCutOffDoor(battle, start, sector)) offerDoors(battle, route, sector, desk);
  }
  spread(battle, route, desk);
}

function offerFronts(battle: Battle, team: i32, desk: Desk): void {
  const doors = battle.routes.graph.doors;
  const start = fieldStart(battle, team);
  for (let door = 0; door < doors.count; door++) {
    const distance = frontAt(battle, team, door);
    if (distance !== NO_EDGE) improve(battle, start, doors.node[door], distance, desk);
  }
}

function hasCutOffDoor(battle: Battle, start: i32, sector: i32): bool {
  const graph = battle.routes.graph;
  for (let door = graph.sectors.firstDoor[sector]; door < graph.sectors.firstDoor[sector + 1]; door++) {
    if (battle.routes.distances.at[start + graph.doors.node[door]] < CUT_OFF) continue;
    // A node under a standing building is never reached, and need not be.
    const cell = <i32>graph.doors.cell[door];
    const row = firstRowOf(battle, sector) + (cell >> 4);
    if (
      battle.ground.cells.at[row * battle.ground.columns + firstColumnOf(battle, sector) + (cell & 15)] !==
      Cell.building
    )
      return true;
  }
  return false;
}

/** Loads a sector, with each cell's cost as an end of the route both in `seeds` and as its distance. */
export function seedSector(battle: Battle, route: i32, sector: i32, desk: Desk): void {
  const routes = battle.routes;
  const left = firstColumnOf(battle, sector);
  const top = firstRowOf(battle, sector);
  const goal = routes.goal[route];
  const lure = goal >= 0 ? goal : routes.crow.at[route * sectorCount(battle) + sector];
  loadSector(battle, sector, desk);
  clearDistances(desk);
  for (let down = 0; down < SIDE; down++) {
    for (let across = 0; across < SIDE; across++) {
      const gap = lengthOf(<f32>(packedColumn(lure) - left - across), <f32>(packedRow(lure) - top - down));
      seed(desk, spotOf(across, down), CUT_OFF + <u32>(gap * DETOUR * <f32>STRAIGHT));
    }
  }
  if (goal >= 0) {
    if (sectorOf(battle, goal) === sector) seed(desk, spotOf(packedColumn(goal) - left, packedRow(goal) - top), 0);
    return;
  }
  for (let beacon = routes.firstBeacon.at[sector]; beacon >= 0; beacon = routes.beacons.next[beacon]) {
    const cell = routes.beacons.cell[beacon];
    if (routes.beacons.team[beacon] !== route) seed(desk, spotOf(packedColumn(cell) - left, packedRow(cell) - top), 0);
  }
}

function seed(desk: Desk, spot: i32, cost: u32): void {
  if (!desk.open.at[spot]) return;
  desk.seeds.at[spot] = cost;
  desk.flood.at.setLanes(4 * spot, allInts(cost));
}

/** Queues the sector's nodes, each with its distance from an end within the sector. */
function offerDoors(battle: Battle, route: i32, sector: i32, desk: Desk): void {
  const graph = battle.routes.graph;
  const start = fieldStart(battle, route);
  seedSector(battle, route, sector, desk);
  flood(desk);
  for (let door = graph.sectors.firstDoor[sector]; door < graph.sectors.firstDoor[sector + 1]; door++) {
    improve(battle, start, graph.doors.node[door], desk.flood.at[4 * doorSpot(graph.doors.cell[door])], desk);
  }
}

function improve(battle: Battle, start: i32, node: i32, distance: u32, desk: Desk): void {
  if (distance >= battle.routes.distances.at[start + node]) return;
  battle.routes.distances.at[start + node] = distance;
  offer(desk.heap, node, distance);
}

/** Dijkstra's search from the queued nodes. */
function spread(battle: Battle, route: i32, desk: Desk): void {
  const start = fieldStart(battle, route);
  const graph = battle.routes.graph;
  const distances = battle.routes.distances.at;
  const edges = graph.edges.at;
  const nodes = graph.doors.node;
  while (desk.heap.count > 0) {
    const node = takeLeast(desk.heap);
    const distance = distances[start + node];
    for (let corner = 0; corner < 4; corner++) {
      const door = graph.nodeDoors.at[4 * node + corner];
      if (door < 0) continue;
      const sector = graph.doors.sector[door];
      const slowness: u32 =
        route < battle.teams.count ? <u32>battle.routes.jams.at[route * sectorCount(battle) + sector] + 1 : 1;
      const firstDoor = graph.sectors.firstDoor[sector];
      const doors = graph.sectors.firstDoor[sector + 1] - firstDoor;
      const firstEdge = graph.sectors.firstEdge[sector] + (door - firstDoor) * doors;
      for (let other = 0; other < doors; other++) {
        const edge = <u32>edges[firstEdge + other];
        const next = nodes[firstDoor + other];
        if (distance + edge * slowness < distances[start + next] && edge !== NO_EDGE)
          improve(battle, start, next, distance + edge * slowness, desk);
      }
    }
  }
}
