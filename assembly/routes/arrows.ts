// A route's fine field: an arrow on each cell of a sector. A thread works one out when a tank needs it, and keeps it
// in a cache of its own.
import { Battle, Desk } from "../generated/layout";
import { allInts } from "../math/lanes";
import { packCell, sideX, sideY } from "../spatial/cells";
import { fieldStart, seedSector } from "./fields";
import { DIAGONAL, flood, homeSector, PITCH, SIDE, STRAIGHT, STRIDE, spotOf } from "./flood";
import { doorSpot } from "./graph";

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
    let arrow = desk.arrows.at[arrows + down * SIDE + across];
    for (let corner = 0; corner < 4 && arrow === EXIT; corner++) {
      across = (column % PITCH) + PITCH * (corner & 1);
      down = (row % PITCH) + PITCH * (corner >> 1);
      if (across > min(PITCH, column) || down > min(PITCH, row)) continue;
      sector = homeSector(battle, column, row) - (corner & 1) - columns * (corner >> 1);
      arrows = arrowsOf(battle, route, sector, desk);
      arrow = desk.arrows.at[arrows + down * SIDE + across];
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
  const place = (sector + stamp * 0x9e3779b9) & (keys.count - 1);
  if (keys.stamp[place] !== stamp || keys.sector[place] !== sector) {
    keys.stamp[place] = stamp;
    keys.sector[place] = sector;
    drawArrows(battle, route, sector, place * SIDE * SIDE, desk);
  }
  return place * SIDE * SIDE;
}

function drawArrows(battle: Battle, route: i32, sector: i32, first: i32, desk: Desk): void {
  const graph = battle.routes.graph;
  const start = fieldStart(battle, route);
  seedSector(battle, route, sector, desk);
  for (let door = graph.sectors.firstDoor[sector]; door < graph.sectors.firstDoor[sector + 1]; door++) {
    const spot = doorSpot(graph.doors.cell[door]);
    const distance = battle.routes.distances.at[start + graph.doors.node[door]];
    if (distance < desk.flood.at[4 * spot]) desk.flood.at.setLanes(4 * spot, allInts(distance));
  }
  flood(desk);
  for (let down = 0; down < SIDE; down++) {
    for (let across = 0; across < SIDE; across++) {
      desk.arrows.at[first + down * SIDE + across] = arrowAt(desk, spotOf(across, down));
    }
  }
}

/** A straight step is tried before a diagonal one: where both are shortest, it keeps the path off the nodes' lanes. */
function arrowAt(desk: Desk, spot: i32): u8 {
  const open = desk.open.at;
  const distances = desk.flood.at;
  if (!open[spot]) return CLOSED;
  const distance = distances[4 * spot];
  if (distance === desk.seeds.at[spot]) return END;
  if (distances[4 * (spot - 1)] + STRAIGHT === distance) return 1;
  if (distances[4 * (spot + 1)] + STRAIGHT === distance) return 6;
  if (distances[4 * (spot - STRIDE)] + STRAIGHT === distance) return 3;
  if (distances[4 * (spot + STRIDE)] + STRAIGHT === distance) return 4;
  for (let corner = 0; corner < 4; corner++) {
    const dx = 2 * (corner & 1) - 1;
    const dy = ((corner & 2) - 1) * STRIDE;
    const isDownhill = distances[4 * (spot + dx + dy)] + DIAGONAL === distance;
    if (isDownhill && open[spot + dx] && open[spot + dy]) return <u8>(5 * (corner & 1) + (corner & 2));
  }
  return EXIT;
}
