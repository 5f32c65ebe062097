// The coarse graph. Its nodes are cells on the lines between sectors: both ends of every opening, and two more a
// side. Its edges are the true distances between the nodes of a sector. Nodes never change, as cells under buildings
// have theirs from the start; when a building falls, only the edges of its sectors are measured again.
import { scratchOf } from "../core/enter";
import { parallel } from "../core/parallel";
import { Battle, Cell, Ground, ThreadScratch } from "../generated/layout";
import { packCell } from "../spatial/cells";
import { clearDistances, flood, loadSector } from "./flood";
import { CELLS, firstColumnOf, firstRowOf, homeSector, PITCH, placeOf, SIDE, sectorCount } from "./sectors";

const MIDDLE = 7;

/** A sector that is all ground has portals only at its corners and the middles of its sides. */
const PLAIN_PORTALS = 8;

export function nodeCount(battle: Battle): i32 {
  return battle.routes.graph.nodePortals.count >> 2;
}

export function portalCount(battle: Battle, sector: i32): i32 {
  const firstPortals = battle.routes.graph.sectors.firstPortal;
  return firstPortals[sector + 1] - firstPortals[sector];
}

export function isGraphCurrent(battle: Battle): bool {
  const graph = battle.routes.graph;
  return graph.built && graph.changesSeen === graph.changes.count;
}

/** Builds the graph on first use, and measures the sectors that have changed since the last. */
export function updateGraph(battle: Battle): void {
  const graph = battle.routes.graph;
  if (!graph.built) {
    build(battle);
    parallel(battle, graph.rows, measureRow);
  }
  parallel(battle, graph.changes.count - graph.changesSeen, measureChange);
  graph.changesSeen = graph.changes.count;
}

function measureRow(battle: Battle, row: i32, scratch: ThreadScratch): void {
  const graph = battle.routes.graph;
  for (let sector = row * graph.columns; sector < (row + 1) * graph.columns; sector++) {
    if (graph.sectors.stale[sector]) measure(battle, sector, scratch);
  }
}

function measureChange(battle: Battle, index: i32, scratch: ThreadScratch): void {
  const graph = battle.routes.graph;
  measure(battle, graph.changes.at[graph.changesSeen + index], scratch);
}

/** Notes that a cell has opened. */
export function spoilSectors(battle: Battle, column: i32, row: i32): void {
  const graph = battle.routes.graph;
  if (!graph.built) return;
  for (let corner = 0; corner < 4; corner++) {
    const sector = homeSector(battle, max(column - (corner & 1), 0), max(row - (corner >> 1), 0));
    if (graph.sectors.stale[sector]) continue;
    graph.sectors.stale[sector] = 1;
    const change = graph.changes.append();
    graph.changes.at[change] = sector;
  }
}

function build(battle: Battle): void {
  const graph = battle.routes.graph;
  const sectors = graph.sectors;
  const count = sectorCount(battle);
  sectors.resize(count + 1);
  let nodes = 0;
  for (let sector = 0; sector < count; sector++) {
    sectors.owned[sector] = ownedNodes(battle, sector);
    sectors.firstNode[sector] = nodes;
    nodes += popcnt(sectors.owned[sector]);
  }
  graph.nodePortals.resize(4 * nodes);
  graph.nodePortals.at.fillBytes(0xff, 0, 4 * nodes);
  graph.nodeCells.resize(nodes);
  graph.portals.reserve(2 * (nodes + count));

  // Plain sectors all have the same edges. They share those of the first, which keeps a search in the cache.
  let edges = 0;
  let plainEdges = -1;
  for (let sector = 0; sector < count; sector++) {
    sectors.firstPortal[sector] = graph.portals.count;
    addPortals(battle, sector);
    const portals = graph.portals.count - sectors.firstPortal[sector];
    const isPlain = portals === PLAIN_PORTALS && loadSector(battle, sector, scratchOf(battle, 0)) === CELLS;
    const shares = isPlain && plainEdges >= 0;
    sectors.firstEdge[sector] = shares ? plainEdges : edges;
    sectors.stale[sector] = <u8>!shares;
    if (isPlain) plainEdges = sectors.firstEdge[sector];
    if (!shares) edges += portals * portals;
  }
  sectors.firstPortal[count] = graph.portals.count;
  graph.edges.resize(edges);
  graph.built = 1;
}

function kindOf(ground: Ground, column: i32, row: i32): u8 {
  const isInside = <u32>column < <u32>ground.columns && <u32>row < <u32>ground.rows;
  return isInside ? ground.cells.at[row * ground.columns + column] : Cell.wall;
}

/** A sector owns the nodes of its top and left sides, less the far corners: a bit for each, the top side first. */
function ownedNodes(battle: Battle, sector: i32): u32 {
  const left = firstColumnOf(battle, sector);
  const top = firstRowOf(battle, sector);
  let owned: u32 = 0;
  for (let along = 0; along < PITCH; along++) {
    if (isNode(battle.ground, left + along, top, along, 1, 0)) owned |= 1 << along;
    if (along > 0 && isNode(battle.ground, left, top + along, along, 0, 1)) owned |= 1 << (PITCH + along);
  }
  return owned;
}

function isNode(ground: Ground, column: i32, row: i32, along: i32, stepX: i32, stepY: i32): bool {
  const kind = kindOf(ground, column, row);
  if (kind !== Cell.ground) return kind === Cell.building || kind === Cell.ruin;
  if (along === 0 || along === MIDDLE) return true;
  return kindOf(ground, column - stepX, row - stepY) !== kind || kindOf(ground, column + stepX, row + stepY) !== kind;
}

/** The node on a cell of a line between sectors, or -1. */
function nodeAt(battle: Battle, column: i32, row: i32): i32 {
  if (column >= battle.ground.columns || row >= battle.ground.rows) return -1;
  const sectors = battle.routes.graph.sectors;
  const owner = homeSector(battle, column, row);
  const bit = row % PITCH === 0 ? column % PITCH : PITCH + (row % PITCH);
  const owned = sectors.owned[owner];
  return (owned >> bit) & 1 ? sectors.firstNode[owner] + <i32>popcnt(owned & ((1 << bit) - 1)) : -1;
}

function addPortals(battle: Battle, sector: i32): void {
  const graph = battle.routes.graph;
  const left = firstColumnOf(battle, sector);
  const top = firstRowOf(battle, sector);
  for (let down = 0; down < SIDE; down++) {
    for (let across = 0; across < SIDE; across += down % PITCH === 0 ? 1 : PITCH) {
      const node = nodeAt(battle, left + across, top + down);
      if (node < 0) continue;
      const portal = graph.portals.append();
      graph.nodeCells.at[node] = packCell(left + across, top + down);
      graph.portals.node[portal] = node;
      graph.portals.sector[portal] = sector;
      graph.portals.place[portal] = <u8>placeOf(across, down);
      graph.nodePortals.at[4 * node + <i32>(across === PITCH) + 2 * <i32>(down === PITCH)] = portal;
    }
  }
}

function measure(battle: Battle, sector: i32, scratch: ThreadScratch): void {
  const graph = battle.routes.graph;
  const places = graph.portals.place;
  const edges = graph.edges.at;
  const field = scratch.routes.flood.first;
  const firstPortal = graph.sectors.firstPortal[sector];
  const endPortal = graph.sectors.firstPortal[sector + 1];
  loadSector(battle, sector, scratch);
  let edge = graph.sectors.firstEdge[sector];
  for (let from = firstPortal; from < endPortal; from++) {
    clearDistances(field);
    field[places[from]] = 0;
    flood(field, scratch);
    for (let to = firstPortal; to < endPortal; to++) edges[edge++] = field[places[to]];
  }
  graph.sectors.stale[sector] = 0;
}

/** Where a route's distance field starts in `distances`. The first fields are the threads' own. */
export function fieldStart(battle: Battle, route: i32): i32 {
  return (battle.threads.count + battle.routes.field[route]) * nodeCount(battle);
}
