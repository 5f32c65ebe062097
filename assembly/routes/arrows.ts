// A route's fine field: an arrow on each cell of a sector. A thread works one out when a tank needs it, and keeps it
// in a cache of its own.
import { Column } from "../core/table";
import { Battle, Desk } from "../generated/layout";
import { allInts, choose, either, equalInts, unless } from "../math/lanes";
import { packCell, sideX, sideY } from "../spatial/cells";
import { seedSector } from "./ends";
import { fieldStart } from "./fields";
import { floodLevels, STRIDE, spotOf, UNREACHED } from "./levels";
import { CELLS, DIAGONAL, homeSector, PITCH, placeOf, STRAIGHT } from "./sectors";

// Arrows 0 to 7 point to the neighbour with that bit in `Side`.
/** The way goes on in another sector that shares this cell. */
const EXIT: u8 = 8;
const END: u8 = 9;
const CLOSED: u8 = 10;

/** How many cells of its route a tank looks along. */
const LOOKAHEAD = 24;

/**
 * Lists on the desk the cells of a route from a cell on, that one first. It gives their number, negated if the last is
 * the route's end.
 */
export function trace(battle: Battle, route: i32, column: i32, row: i32, desk: Desk): i32 {
  const columns = battle.routes.graph.columns;
  let sector = homeSector(battle, column, row);
  let arrows = arrowsOf(battle, route, sector, desk);
  let across = column % PITCH;
  let down = row % PITCH;
  let count = 0;
  while (true) {
    desk.list[count++] = packCell(column, row);
    let arrow = desk.arrows.at[arrows + placeOf(across, down)];
    for (let corner = 0; corner < 4 && arrow === EXIT; corner++) {
      across = (column % PITCH) + PITCH * (corner & 1);
      down = (row % PITCH) + PITCH * (corner >> 1);
      if (across > min(PITCH, column) || down > min(PITCH, row)) continue;
      sector = homeSector(battle, column, row) - (corner & 1) - columns * (corner >> 1);
      arrows = arrowsOf(battle, route, sector, desk);
      arrow = desk.arrows.at[arrows + placeOf(across, down)];
    }
    if (arrow === END) return -count;
    if (arrow >= EXIT || count > LOOKAHEAD) return count;
    column += sideX(arrow);
    across += sideX(arrow);
    row += sideY(arrow);
    down += sideY(arrow);
  }
}

/** Where the sector's arrows start on the desk; good until the next call. */
function arrowsOf(battle: Battle, route: i32, sector: i32, desk: Desk): i32 {
  const keys = desk.arrowKeys;
  const stamp = battle.routes.stamp[route];
  const row = (sector + stamp * 0x9e3779b9) & (keys.count - 1);
  if (keys.stamp[row] !== stamp || keys.sector[row] !== sector) {
    keys.stamp[row] = stamp;
    keys.sector[row] = sector;
    drawArrows(battle, route, sector, row * CELLS, desk);
  }
  return row * CELLS;
}

function drawArrows(battle: Battle, route: i32, sector: i32, first: i32, desk: Desk): void {
  const graph = battle.routes.graph;
  const start = fieldStart(battle, route);
  const distances = desk.cells.distance;
  seedSector(battle, route, sector, desk);
  for (let door = graph.sectors.firstDoor[sector]; door < graph.sectors.firstDoor[sector + 1]; door++) {
    const spot = spotOf(graph.doors.place[door]);
    distances[spot] = min(distances[spot], battle.routes.distances.at[start + graph.doors.node[door]]);
  }
  floodLevels(desk);
  const arrows = desk.arrows.at;
  const costs = desk.cells.cost;
  for (let place = 0; place < CELLS; place += 4)
    arrows.setLanes(first + place, inline.always(arrowsAt(distances, costs, spotOf(place))));
}

/**
 * Each choice overrides those before it. A straight step wins over a diagonal one: where both are shortest, it keeps
 * the path off the nodes' lanes.
 */
function arrowsAt(distances: Column<u32>, costs: Column<u32>, spot: i32): v128 {
  const own = distances.lanes(spot);
  const left = distances.lanes(spot - 1);
  const right = distances.lanes(spot + 1);
  const up = distances.lanes(spot - STRIDE);
  const down = distances.lanes(spot + STRIDE);
  const straight = i32x4.sub(own, allInts(STRAIGHT));
  const diagonal = i32x4.sub(own, allInts(DIAGONAL));
  let arrows = allInts(EXIT);
  arrows = choose(isDownhill(distances.lanes(spot + STRIDE + 1), diagonal, right, down), allInts(7), arrows);
  arrows = choose(isDownhill(distances.lanes(spot + STRIDE - 1), diagonal, left, down), allInts(2), arrows);
  arrows = choose(isDownhill(distances.lanes(spot - STRIDE + 1), diagonal, right, up), allInts(5), arrows);
  arrows = choose(isDownhill(distances.lanes(spot - STRIDE - 1), diagonal, left, up), allInts(0), arrows);
  arrows = choose(i32x4.eq(down, straight), allInts(4), arrows);
  arrows = choose(i32x4.eq(up, straight), allInts(3), arrows);
  arrows = choose(i32x4.eq(right, straight), allInts(6), arrows);
  arrows = choose(i32x4.eq(left, straight), allInts(1), arrows);
  arrows = choose(i32x4.eq(own, costs.lanes(spot)), allInts(END), arrows);
  return choose(equalInts(own, UNREACHED), allInts(CLOSED), arrows);
}

/** Whether a diagonal neighbour has the distance wanted, and the two cells beside the step are open. */
function isDownhill(neighbour: v128, wanted: v128, side: v128, otherSide: v128): v128 {
  return unless(i32x4.eq(neighbour, wanted), either(equalInts(side, UNREACHED), equalInts(otherSide, UNREACHED)));
}
