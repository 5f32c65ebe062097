// Buildings on the map.
import { Battle, Buildings } from "../generated/layout";
import { middleOf, packedColumn, packedRow } from "./cells";
import { binColumn, binRow, runEnd, runStart, slotOf } from "./grid";

export const BUILDING_RADIUS: f32 = 2;

/** The farthest that a building's cells reach from its centre along an axis. */
export function buildingReach(battle: Battle): f32 {
  return BUILDING_RADIUS + <f32>battle.ground.cellSize;
}

export function covers(buildings: Buildings, id: i32, cell: i32): bool {
  const column = packedColumn(cell);
  const row = packedRow(cell);
  const isInColumns = column >= <i32>buildings.left[id] && column <= <i32>buildings.right[id];
  return isInColumns && row >= <i32>buildings.top[id] && row <= <i32>buildings.bottom[id];
}

/** The standing building on a cell, the lowest id where two share it, or -1. */
export function buildingOn(battle: Battle, cell: i32): i32 {
  const buildings = battle.buildings;
  if (buildings.count === 0) return -1;
  const grid = battle.buildingGrid;
  const x = middleOf(battle.ground, packedColumn(cell));
  const y = middleOf(battle.ground, packedRow(cell));
  const reach = buildingReach(battle);
  let found = -1;
  for (let row = binRow(grid, y - reach), last = binRow(grid, y + reach); row <= last; row++) {
    const end = runEnd(grid, row, binColumn(grid, x + reach));
    for (let entry = runStart(grid, row, binColumn(grid, x - reach)); entry < end; entry++) {
      const id = slotOf(grid.tag[entry]);
      if (buildings.state[id] && covers(buildings, id, cell) && <u32>id < <u32>found) found = id;
    }
  }
  return found;
}
