// Labels the connected pieces of open ground. Routes cut no corners, so cells connect only through their sides.
import { Ground } from "../generated/layout";
import { Side, stopsTanks } from "../spatial/cells";

/** Blocked cells get -1, and the others a number from 0 that counts up in reading order. Gives the number of regions. */
export function labelRegions(ground: Ground): i32 {
  if (ground.regions.count > 0) return ground.regionCount;
  ground.regions.resize(ground.cells.count);
  const labels = ground.regions.at;
  const columns = ground.columns;

  // First each cell points at an earlier one of its region, or at itself.
  for (let row = 0, cell = 0; row < ground.rows; row++) {
    for (let column = 0; column < columns; column++, cell++) {
      const around = <u32>ground.around.at[cell];
      if (stopsTanks(ground, column, row)) labels[cell] = -1;
      else if (around & Side.left) labels[cell] = around & Side.up ? cell : labels[cell - columns];
      else {
        labels[cell] = labels[cell - 1];
        if ((around & (Side.up | Side.upLeft)) === Side.upLeft) join(ground, cell, cell - columns);
      }
    }
  }

  let count = 0;
  for (let cell = 0; cell < ground.regions.count; cell++) {
    const earlier = labels[cell];
    if (earlier >= 0) labels[cell] = earlier === cell ? count++ : labels[earlier];
  }
  ground.regionCount = count;
  return count;
}

function join(ground: Ground, a: i32, b: i32): void {
  const rootA = rootOf(ground, a);
  const rootB = rootOf(ground, b);
  ground.regions.at[max(rootA, rootB)] = min(rootA, rootB);
}

function rootOf(ground: Ground, cell: i32): i32 {
  const labels = ground.regions.at;
  while (labels[cell] !== cell) {
    labels[cell] = labels[labels[cell]];
    cell = labels[cell];
  }
  return cell;
}
