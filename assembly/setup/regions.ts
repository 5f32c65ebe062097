// Labels the connected pieces of open ground. Routes cut no corners, so cells connect only through their sides.
import { Battle, Ground } from "../generated/layout";
import { equalInts } from "../math/lanes";
import { Side, stopsTanks } from "../spatial/cells";

/** Blocked cells get -1, and the others a number from 0 that counts up in reading order. Gives the number of regions. */
export function labelRegions(ground: Ground): i32 {
  if (ground.regions.count > 0) return ground.regionCount;
  ground.areas.count = 0;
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

/** The region with the most cells in a box, the first on a tie. Waves come in the same few boxes, so answers are kept. */
export function largestRegion(battle: Battle, left: i32, right: i32, top: i32, bottom: i32): i32 {
  const MOST_KEPT = 64;
  const areas = battle.ground.areas;
  if (labelRegions(battle.ground) === 1) return 0;
  for (let area = 0; area < areas.count; area++) {
    const hasColumns = areas.left[area] === left && areas.right[area] === right;
    if (hasColumns && areas.top[area] === top && areas.bottom[area] === bottom) return areas.region[area];
  }
  const region = findLargest(battle, left, right, top, bottom);
  areas.count %= MOST_KEPT;
  const area = areas.append();
  areas.left[area] = left;
  areas.right[area] = right;
  areas.top[area] = top;
  areas.bottom[area] = bottom;
  areas.region[area] = region;
  return region;
}

function findLargest(battle: Battle, left: i32, right: i32, top: i32, bottom: i32): i32 {
  const ground = battle.ground;
  const shares = battle.rowList;
  const regions = ground.regionCount;
  shares.resize(regions + 1);
  shares.at.fillBytes(0, 0, shares.count);
  const labels = ground.regions.at;
  for (let row = top; row <= bottom; row++) {
    // Run by run, as neighbours mostly share a region.
    for (let cell = row * ground.columns + left, end = cell + right + 1 - left; cell < end; ) {
      const start = cell;
      while (cell + 4 <= end && i32x4.all_true(equalInts(labels.lanes(cell), labels[start]))) cell += 4;
      while (cell < end && labels[cell] === labels[start]) cell++;
      shares.at[labels[start] + 1] += cell - start;
    }
  }
  let largest = 0;
  for (let region = 1; region < regions; region++) {
    if (shares.at[region + 1] > shares.at[largest + 1]) largest = region;
  }
  return largest;
}
