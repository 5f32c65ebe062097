// A route's flow field: for each cell of a sector, the direction of the next step. A thread works one out when a tank
// needs it, by flooding the sector from its portals, and keeps it in a cache of its own.
import { Column } from "../core/table";
import { Battle, ThreadScratch } from "../generated/layout";
import { andNot, choose, equalInts, or, splatInts } from "../math/lanes";
import { packCell, sideX, sideY } from "../spatial/cells";
import { fieldStart } from "./distance-fields";
import { seedSector } from "./ends";
import { floodLevels, STRIDE, spotOf, UNREACHED } from "./levels";
import { CELLS, DIAGONAL, homeSector, PITCH, placeOf, STRAIGHT } from "./sectors";

// Directions 0 to 7 point to the neighbour with that bit in `Side`.
/** The way goes on in another sector that shares this cell. */
const EXIT: u8 = 8;
const END: u8 = 9;
const CLOSED: u8 = 10;

/** How many cells of its route a tank looks along. */
const LOOKAHEAD = 24;

/**
 * Lists in `path` the cells of a route from a cell on, that one first. It gives their number, negated if the last is
 * the route's end.
 */
export function trace(battle: Battle, route: i32, column: i32, row: i32, scratch: ThreadScratch): i32 {
  const columns = battle.routes.graph.columns;
  let sector = homeSector(battle, column, row);
  let directions = flowOf(battle, route, sector, scratch);
  let across = column % PITCH;
  let down = row % PITCH;
  let count = 0;
  while (true) {
    scratch.routes.path[count++] = packCell(column, row);
    let direction = scratch.routes.flow.at[directions + placeOf(across, down)];
    for (let corner = 0; corner < 4 && direction === EXIT; corner++) {
      across = (column % PITCH) + PITCH * (corner & 1);
      down = (row % PITCH) + PITCH * (corner >> 1);
      if (across > min(PITCH, column) || down > min(PITCH, row)) continue;
      sector = homeSector(battle, column, row) - (corner & 1) - columns * (corner >> 1);
      directions = flowOf(battle, route, sector, scratch);
      direction = scratch.routes.flow.at[directions + placeOf(across, down)];
    }
    if (direction === END) return -count;
    if (direction >= EXIT || count > LOOKAHEAD) return count;
    column += sideX(direction);
    across += sideX(direction);
    row += sideY(direction);
    down += sideY(direction);
  }
}

/** Where the sector's directions start in the cache; good until the next call. */
function flowOf(battle: Battle, route: i32, sector: i32, scratch: ThreadScratch): i32 {
  const keys = scratch.routes.flowKeys;
  const stamp = battle.routes.stamp[route];
  const row = (sector + stamp * 0x9e3779b9) & (keys.count - 1);
  if (keys.stamp[row] !== stamp || keys.sector[row] !== sector) {
    keys.stamp[row] = stamp;
    keys.sector[row] = sector;
    fillFlow(battle, route, sector, row * CELLS, scratch);
  }
  return row * CELLS;
}

function fillFlow(battle: Battle, route: i32, sector: i32, first: i32, scratch: ThreadScratch): void {
  const graph = battle.routes.graph;
  const start = fieldStart(battle, route);
  const distances = scratch.routes.cells.distance;
  seedSector(battle, route, sector, scratch);
  for (let portal = graph.sectors.firstPortal[sector]; portal < graph.sectors.firstPortal[sector + 1]; portal++) {
    const spot = spotOf(graph.portals.place[portal]);
    distances[spot] = min(distances[spot], battle.routes.distances.at[start + graph.portals.node[portal]]);
  }
  floodLevels(scratch);
  const directions = scratch.routes.flow.at;
  const costs = scratch.routes.cells.cost;
  for (let place = 0; place < CELLS; place += 4)
    directions.setLanes(first + place, inline.always(directionsAt(distances, costs, spotOf(place))));
}

/**
 * Each choice overrides those before it. A straight step wins over a diagonal one: where both are shortest, it keeps
 * the path off the nodes' lanes.
 */
function directionsAt(distances: Column<u32>, costs: Column<u32>, spot: i32): v128 {
  const own = distances.lanes(spot);
  const left = distances.lanes(spot - 1);
  const right = distances.lanes(spot + 1);
  const up = distances.lanes(spot - STRIDE);
  const down = distances.lanes(spot + STRIDE);
  const straight = i32x4.sub(own, splatInts(STRAIGHT));
  const diagonal = i32x4.sub(own, splatInts(DIAGONAL));
  let directions = splatInts(EXIT);
  directions = choose(isDownhill(distances.lanes(spot + STRIDE + 1), diagonal, right, down), splatInts(7), directions);
  directions = choose(isDownhill(distances.lanes(spot + STRIDE - 1), diagonal, left, down), splatInts(2), directions);
  directions = choose(isDownhill(distances.lanes(spot - STRIDE + 1), diagonal, right, up), splatInts(5), directions);
  directions = choose(isDownhill(distances.lanes(spot - STRIDE - 1), diagonal, left, up), splatInts(0), directions);
  directions = choose(i32x4.eq(down, straight), splatInts(4), directions);
  directions = choose(i32x4.eq(up, straight), splatInts(3), directions);
  directions = choose(i32x4.eq(right, straight), splatInts(6), directions);
  directions = choose(i32x4.eq(left, straight), splatInts(1), directions);
  directions = choose(i32x4.eq(own, costs.lanes(spot)), splatInts(END), directions);
  return choose(equalInts(own, UNREACHED), splatInts(CLOSED), directions);
}

/** Whether a diagonal neighbour has the distance wanted, and the two cells beside the step are open. */
function isDownhill(neighbour: v128, wanted: v128, side: v128, otherSide: v128): v128 {
  return andNot(i32x4.eq(neighbour, wanted), or(equalInts(side, UNREACHED), equalInts(otherSide, UNREACHED)));
}
