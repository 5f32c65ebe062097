// Places a group by the seed: one tank to a free cell at most, on the region with the largest share of its area.
import { enter } from "../core/enter";
import { Column } from "../core/table";
import { Battle, Ground, TankState } from "../generated/layout";
import { and, any, bitsOf, clamp, counting, equalInts, firstLanes, reduceAddInts, splatInts } from "../math/lanes";
import { Purpose, randomBelow, randomBitLanes, randomSigned, stream } from "../math/random";
import { columnAt, middleOf, rowAt } from "../spatial/cells";
import { labelRegions } from "./regions";

/** Starts a round of placing, with the cells under living tanks taken. */
export function beginPlacing(battle: Battle): void {
  enter(battle);
  const tanks = battle.tanks;
  const taken = battle.ground.taken;
  taken.resize(battle.ground.cells.count);
  taken.at.fillBytes(0, 0, taken.count);
  for (let slot = 0; slot < tanks.active; slot++) {
    if (tanks.state[slot] !== TankState.dead)
      takeCells(battle.ground, tanks.x[slot], tanks.y[slot], tanks.radius[slot]);
  }
}

function takeCells(ground: Ground, x: f32, y: f32, radius: f32): void {
  // A hull that only touches a cell's edge leaves the cell free.
  const reach = radius * 0.999;
  for (let row = rowAt(ground, y - reach), last = rowAt(ground, y + reach); row <= last; row++) {
    for (let column = columnAt(ground, x - reach), end = columnAt(ground, x + reach); column <= end; column++) {
      ground.taken.at[row * ground.columns + column] = 1;
    }
  }
}

/** Takes the cells under hulls on `count` points of the input, from point `first` on. */
export function takePoints(battle: Battle, first: i32, count: i32, radius: f32): void {
  enter(battle);
  const points = battle.input.at;
  for (let point = first; point < first + count; point++) {
    takeCells(battle.ground, <f32>points[2 * point], <f32>points[2 * point + 1], radius);
  }
}

/**
 * Writes `count` points to the input, from point `first` on, and takes their cells. It gives the number of free
 * cells that the area had, and does nothing else if that is less than `count`.
 */
export function scatter(
  battle: Battle,
  group: i32,
  first: i32,
  count: i32,
  radius: f32,
  x: f64,
  y: f64,
  width: f64,
  height: f64,
): i32 {
  enter(battle);
  const ground = battle.ground;
  const left = middlesBefore(ground, x, ground.columns);
  const right = middlesBefore(ground, x + width, ground.columns) - 1;
  const top = middlesBefore(ground, y, ground.rows);
  const bottom = middlesBefore(ground, y + height, ground.rows) - 1;
  const region = ground.hasObstacles ? largestRegion(battle, left, right, top, bottom) : -1;

  let room = 0;
  for (let row = top; row <= bottom; row++)
    room += countFree(ground, row * ground.columns + left, right + 1 - left, region);
  if (room < count) return room;

  // Selection sampling: each free cell in turn is taken with the chance that leaves every set equally likely.
  const choices = stream(battle.seed, Purpose.placement, group);
  const jitterX = stream(battle.seed, Purpose.jitterX, group);
  const jitterY = stream(battle.seed, Purpose.jitterY, group);
  const play = <f32>(0.5 * ground.cellSize) - radius;
  const taken = ground.taken.at;
  const regions = ground.regions.at;
  const points = battle.input.at;
  const end = first + count;
  const length = right + 1 - left;
  let point = first;
  for (let row = top, unseen = room; row <= bottom && point < end; row++) {
    // No cell of this row is taken with a higher draw than this, which rules out most of them four at a time.
    const highestDraw = splatInts(
      <u32>min<u64>(((<u64>(end - point)) << 32) / <u64>max(unseen - length, 1), u32.MAX_VALUE),
    );
    for (let done = 0; done < length; done += 4) {
      const firstCell = row * ground.columns + left + done;
      const isFree = and(inline.always(freeLanes(taken, regions, firstCell, region)), firstLanes(length - done));
      let free = bitsOf(isFree);
      if (!any(and(isFree, i32x4.le_u(inline.always(randomBitLanes(choices, counting(firstCell))), highestDraw)))) {
        unseen -= popcnt(free);
        continue;
      }
      for (; free !== 0; free &= free - 1) {
        const cell = firstCell + ctz(free);
        if (randomBelow(choices, cell, unseen--) >= end - point) continue;
        taken[cell] = 1;
        const column = left + done + ctz(free);
        points[2 * point] = clamp<f64>(middleOf(ground, column) + play * randomSigned(jitterX, cell), x, x + width);
        points[2 * point + 1] = clamp<f64>(middleOf(ground, row) + play * randomSigned(jitterY, cell), y, y + height);
        point++;
      }
    }
  }
  return room;
}

/** Of four cells. Where no cell is blocked there are no regions, and `region` is -1. */
function freeLanes(taken: Column<u8>, regions: Column<i32>, cell: i32, region: i32): v128 {
  const isUntaken = equalInts(taken.lanes(cell), 0);
  return region < 0 ? isUntaken : and(isUntaken, equalInts(regions.lanes(cell), region));
}

/** How many columns or rows have their middle before a coordinate. An area has the cells whose middles lie in it. */
function middlesBefore(ground: Ground, coordinate: f64, count: i32): i32 {
  return <i32>clamp<f64>(ceil<f64>(coordinate / ground.cellSize - 0.5), 0, count);
}

/** Of a run of cells. */
function countFree(ground: Ground, first: i32, length: i32, region: i32): i32 {
  const taken = ground.taken.at;
  const regions = ground.regions.at;
  let free = splatInts(0);
  for (let done = 0; done < length; done += 4)
    free = i32x4.sub(
      free,
      and(inline.always(freeLanes(taken, regions, first + done, region)), firstLanes(length - done)),
    );
  return reduceAddInts(free);
}

/** The first of them on a tie. */
function largestRegion(battle: Battle, left: i32, right: i32, top: i32, bottom: i32): i32 {
  const ground = battle.ground;
  const shares = battle.rowList;
  const regions = labelRegions(ground);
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
