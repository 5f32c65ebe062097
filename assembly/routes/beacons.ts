// What advancing tanks steer for. At each refresh every tank and building leaves a beacon on its cell. The beacons
// are part of the battle's state, and every advance route is worked out from them alone.
import { parallelWith } from "../core/parallel";
import { Battle, Beacons, Immunity, TankState, ThreadScratch } from "../generated/layout";
import { and, andNot, bitsOf, firstLanes, max, min, or, reduceMinUnsigned, splatInts } from "../math/lanes";
import { columnAt, packCell, packedColumn, packedRow, rowAt } from "../spatial/cells";
import { advanceCount, immunityOfRoute, teamOfRoute } from "./numbering";
import { PITCH, sectorCount, sectorOf } from "./sectors";

export function dropBeacons(battle: Battle, beacons: Beacons): void {
  const tanks = battle.tanks;
  const ground = battle.ground;
  beacons.resize(tanks.living);
  for (let slot = 0, beacon = 0; slot < tanks.active; slot++) {
    if (tanks.state[slot] === TankState.dead) continue;
    beacons.cell[beacon] = packCell(columnAt(ground, tanks.x[slot]), rowAt(ground, tanks.y[slot]));
    beacons.immunity[beacon] = battle.types.isShotProof[tanks.type[slot]] ? Immunity.shots : Immunity.none;
    beacons.team[beacon++] = tanks.team[slot];
  }
  for (let id = 0; id < battle.buildings.count; id++) {
    if (battle.buildings.state[id]) markBuilding(battle, beacons, id);
  }
  indexBeacons(battle, beacons);
}

/** A building's own cells are closed, so its beacons stand beside the middle of each of its sides. */
function markBuilding(battle: Battle, beacons: Beacons, id: i32): void {
  const buildings = battle.buildings;
  const ground = battle.ground;
  for (let side = 0; side < 4; side++) {
    let column = columnAt(ground, buildings.x[id]);
    let row = rowAt(ground, buildings.y[id]);
    if (side === 0) column = max(<i32>buildings.left[id] - 1, 0);
    else if (side === 1) column = min(<i32>buildings.right[id] + 1, ground.columns - 1);
    else if (side === 2) row = max(<i32>buildings.top[id] - 1, 0);
    else row = min(<i32>buildings.bottom[id] + 1, ground.rows - 1);
    const beacon = beacons.append();
    beacons.cell[beacon] = packCell(column, row);
    beacons.team[beacon] = buildings.team[id];
    beacons.immunity[beacon] = Immunity.salvos;
  }
}

/** Whether a team's advance that leaves out that `Immunity` leads to the beacon. */
export function isSought(beacons: Beacons, beacon: i32, team: i32, immunity: i32): bool {
  return beacons.team[beacon] !== team && !isLeftOut(beacons, beacon, immunity);
}

function isLeftOut(beacons: Beacons, beacon: i32, immunity: i32): bool {
  return immunity !== Immunity.none && beacons.immunity[beacon] === immunity;
}

export function hasSought(battle: Battle, beacons: Beacons, sector: i32, team: i32, immunity: i32): bool {
  return (beacons.present.at[immunity * sectorCount(battle) + sector] & ~(1 << team)) !== 0;
}

/** Works out all that follows from the beacons: a list for each sector, and each advance's nearest enemy. */
export function indexBeacons(battle: Battle, beacons: Beacons): void {
  const sectors = sectorCount(battle);
  const immunities = battle.routes.immunities;
  beacons.first.resize(sectors);
  beacons.first.at.fillBytes(0xff, 0, sectors);
  beacons.present.resize(immunities * sectors);
  beacons.present.at.fillBytes(0, 0, immunities * sectors);
  const first = beacons.first.at;
  const present = beacons.present.at;
  let teams = 0;
  for (let beacon = 0; beacon < beacons.count; beacon++) {
    const sector = sectorOf(battle, beacons.cell[beacon]);
    const team = 1 << (<i32>beacons.team[beacon]);
    beacons.next[beacon] = first[sector];
    first[sector] = beacon;
    present[sector] |= team;
    for (let immunity = 1; immunity < immunities; immunity++) {
      if (!isLeftOut(beacons, beacon, immunity)) present[immunity * sectors + sector] |= team;
    }
    teams |= team;
  }
  beacons.teams = teams;
  beacons.outlook.resize(advanceCount(battle) * sectors);
  parallelWith<Beacons>(battle, battle.routes.graph.rows, beacons, findOwnNearest);
  parallelWith<Beacons>(battle, advanceCount(battle), beacons, spreadNearest);
}

/** Orders beacons' cells, and -1 last, by their distance from a cell and then by themselves. The low half is the cell. */
function rank(cell: i32, column: i32, row: i32): u64 {
  const dx = packedColumn(cell) - column;
  const dy = packedRow(cell) - row;
  return ((<u64>(dx * dx + dy * dy)) << 32) | <u64>(<i64>cell);
}

/** A sector with no enemy looks into those round it, so that what spreads from there is the enemy's edge. */
function findOwnNearest(battle: Battle, row: i32, _scratch: ThreadScratch, beacons: Beacons): void {
  const graph = battle.routes.graph;
  for (let advance = 0; advance < advanceCount(battle); advance++) {
    const team = teamOfRoute(battle, advance);
    const immunity = immunityOfRoute(battle, advance);
    const first = (advance * graph.rows + row) * graph.columns;
    for (let column = 0; column < graph.columns; column++) {
      let sources = inline.always(sectorsWithEnemies(battle, beacons, team, immunity, column, row));
      const ownBit = 1 << (4 + min(column, 1));
      if (sources & ownBit) sources = ownBit;
      const corner = (row - 1) * graph.columns + max(column - 1, 0);
      let best = -1;
      for (; sources !== 0; sources &= sources - 1) {
        const sector = corner + (ctz(sources) >> 2) * graph.columns + (ctz(sources) & 3);
        best = inline.always(nearestIn(beacons, sector, team, immunity, best, column, row));
      }
      beacons.outlook.crow[first + column] = best;
    }
  }
}

/** Of a sector and those round it, a bit for each that has a sought beacon: four bits a row, from the leftmost on the map. */
function sectorsWithEnemies(battle: Battle, beacons: Beacons, team: i32, immunity: i32, column: i32, row: i32): i32 {
  const graph = battle.routes.graph;
  const left = max(column - 1, 0);
  const level = (immunity * graph.rows + row) * graph.columns + left;
  const enemies = andNot(firstLanes(min(column + 2, graph.columns) - left), splatInts(1 << team));
  const above = row > 0 ? bitsWithAny(beacons.present.at.lanes(level - graph.columns), enemies) : 0;
  const below = row + 1 < graph.rows ? bitsWithAny(beacons.present.at.lanes(level + graph.columns), enemies) : 0;
  return above | (bitsWithAny(beacons.present.at.lanes(level), enemies) << 4) | (below << 8);
}

function bitsWithAny(teams: v128, wanted: v128): i32 {
  return bitsOf(i32x4.ne(and(teams, wanted), splatInts(0)));
}

/** Of `best` and the beacons that are sought in a sector, the nearest to the middle of the sector at that column and row. */
function nearestIn(beacons: Beacons, sector: i32, team: i32, immunity: i32, best: i32, column: i32, row: i32): i32 {
  const cells = beacons.cell;
  const nexts = beacons.next;
  let least = rank(best, middle(column), middle(row));
  for (let beacon = beacons.first.at[sector]; beacon >= 0; beacon = nexts[beacon]) {
    const cell = cells[beacon] | -(<i32>!isSought(beacons, beacon, team, immunity));
    least = min(least, rank(cell, middle(column), middle(row)));
  }
  return <i32>least;
}

function middle(sectorIndex: i32): i32 {
  return sectorIndex * PITCH + PITCH / 2;
}

/** Two sweeps, each passing the nearest beacon on from the four sectors behind. */
function spreadNearest(battle: Battle, advance: i32, _scratch: ThreadScratch, beacons: Beacons): void {
  const crow = beacons.outlook.crow;
  const columns = battle.routes.graph.columns;
  const rows = battle.routes.graph.rows;
  for (let step = 1; step >= -1; step -= 2) {
    for (let row = step > 0 ? 0 : rows - 1; <u32>row < <u32>rows; row += step) {
      for (let column = step > 0 ? 0 : columns - 1; <u32>column < <u32>columns; column += step) {
        const here = (advance * rows + row) * columns + column;
        const behind = <u32>(row - step) < <u32>rows ? here - step * columns : here;
        const x = middle(column);
        const y = middle(row);
        let least = min(rank(crow[here], x, y), rank(crow[behind], x, y));
        if (<u32>(column - step) < <u32>columns)
          least = min(least, min(rank(crow[here - step], x, y), rank(crow[behind - step], x, y)));
        if (<u32>(column + step) < <u32>columns && behind !== here) least = min(least, rank(crow[behind + step], x, y));
        crow[here] = <i32>least;
      }
    }
  }
}

/** An enemy beacon near a cell as the crow flies: the best of those nearest to the nine sectors round it; or -1. */
export function nearestBeacon(battle: Battle, advance: i32, column: i32, row: i32): i32 {
  const graph = battle.routes.graph;
  const firstColumn = max(column / PITCH - 1, 0);
  const isRound = firstLanes(min(column / PITCH + 2, graph.columns) - firstColumn);
  const crow = battle.routes.beacons.outlook.crow;
  const first = advance * graph.rows * graph.columns + firstColumn;
  const isOff = v128.not(isRound);
  const above = or(crow.lanes(first + max(row / PITCH - 1, 0) * graph.columns), isOff);
  const level = or(crow.lanes(first + (row / PITCH) * graph.columns), isOff);
  const under = or(crow.lanes(first + min(row / PITCH + 1, graph.rows - 1) * graph.columns), isOff);
  const cell = splatInts(packCell(column, row));
  const least = splatInts(
    reduceMinUnsigned(i32x4.min_u(i32x4.min_u(gapsTo(above, cell), gapsTo(level, cell)), gapsTo(under, cell))),
  );
  const nearest = i32x4.min_u(
    i32x4.min_u(cellsAt(above, cell, least), cellsAt(level, cell, least)),
    cellsAt(under, cell, least),
  );
  return reduceMinUnsigned(nearest);
}

/** The squared distances of four cells from another; all ones for -1. */
function gapsTo(cells: v128, cell: v128): v128 {
  const offsets = i16x8.sub(cells, cell);
  return or(i32x4.dot_i16x8_s(offsets, offsets), i32x4.shr_s(cells, 31));
}

/** With -1 in place of those that are not that far. */
function cellsAt(cells: v128, cell: v128, gap: v128): v128 {
  return or(cells, i32x4.ne(gapsTo(cells, cell), gap));
}
