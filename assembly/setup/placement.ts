// Places a group by the seed: one tank to a free cell at most, on the region with the largest share of its area.
import { enter } from "../core/enter";
import { Battle, Ground, TankState } from "../generated/layout";
import {
  and,
  andNot,
  any,
  bitsOf,
  clamp,
  counting,
  equalInts,
  firstLanes,
  reduceAddInts,
  splatInts,
} from "../math/lanes";
import { Purpose, randomBelow, randomBitLanes, randomSigned, stream } from "../math/random";
import { columnAt, middleOf, rowAt } from "../spatial/cells";
import { largestRegion } from "./regions";

/** An area with more cells than this for each tank, and for a few more, is not walked through: cells are drawn in it. */
const SPARSE = 1024;
const FEW_TANKS = 64;
/** Draws for each tank, before an area proves too full for that. */
const DRAWS = 64;

/** Starts a round of placing, with the cells under living tanks taken. */
export function beginPlacing(battle: Battle): void {
  enter(battle);
  const tanks = battle.tanks;
  const ground = battle.ground;
  ground.taken.resize(ground.cells.count);
  ground.round = (ground.round % u8.MAX_VALUE) + 1;
  if (ground.round === 1) ground.taken.at.fillBytes(0, 0, ground.taken.count);
  for (let slot = 0; slot < tanks.active; slot++) {
    if (tanks.state[slot] !== TankState.dead) takeCells(ground, tanks.x[slot], tanks.y[slot], tanks.radius[slot]);
  }
}

function takeCells(ground: Ground, x: f32, y: f32, radius: f32): void {
  // A hull that only touches a cell's edge leaves the cell free.
  const reach = radius * 0.999;
  for (let row = rowAt(ground, y - reach), last = rowAt(ground, y + reach); row <= last; row++) {
    for (let column = columnAt(ground, x - reach), end = columnAt(ground, x + reach); column <= end; column++) {
      ground.taken.at[row * ground.columns + column] = ground.round;
    }
  }
}

/** Takes the cells under hulls on the points of the input. */
export function takePoints(battle: Battle, radius: f32): void {
  enter(battle);
  const points = battle.input.at;
  for (let index = 0; index < battle.input.count; index += 2) {
    takeCells(battle.ground, <f32>points[index], <f32>points[index + 1], radius);
  }
}

/**
 * Fills the input with `count` points, and takes their cells. It gives `count`; or, with nothing done, the smaller
 * number of free cells that the area has.
 */
export function scatter(
  battle: Battle,
  group: i32,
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
  const columns = middlesBefore(ground, x + width, ground.columns) - left;
  const top = middlesBefore(ground, y, ground.rows);
  const rows = middlesBefore(ground, y + height, ground.rows) - top;
  const region = ground.hasObstacles ? largestRegion(battle, left, left + columns - 1, top, top + rows - 1) : -1;
  const corner = top * ground.columns + left;
  const choices = stream(battle.seed, Purpose.placement, group);
  battle.rowList.resize(count);
  const isSparse = (columns * rows) / SPARSE > count + FEW_TANKS;
  if (!isSparse || !drawCells(battle, choices, corner, columns, rows, region)) {
    let room = 0;
    for (let row = 0; row < rows; row++) room += countFree(ground, corner + row * ground.columns, columns, region);
    if (room < count) return room;
    sampleCells(battle, choices, corner, columns, room, region);
  }

  battle.input.resize(2 * count);
  const points = battle.input.at;
  const jitterX = stream(battle.seed, Purpose.jitterX, group);
  const jitterY = stream(battle.seed, Purpose.jitterY, group);
  const play = <f32>(0.5 * ground.cellSize) - radius;
  for (let point = 0; point < count; point++) {
    const cell = battle.rowList.at[point];
    const middleX = middleOf(ground, cell % ground.columns);
    const middleY = middleOf(ground, cell / ground.columns);
    points[2 * point] = clamp<f64>(middleX + play * randomSigned(jitterX, cell), x, x + width);
    points[2 * point + 1] = clamp<f64>(middleY + play * randomSigned(jitterY, cell), y, y + height);
  }
  return count;
}

/** Rejection sampling: fills `rowList` with free cells of a box and takes them, or gives up and takes none. */
function drawCells(battle: Battle, choices: u32, corner: i32, columns: i32, rows: i32, region: i32): bool {
  const ground = battle.ground;
  const cells = battle.rowList;
  let found = 0;
  for (let draw = 0; found < cells.count && draw < DRAWS * cells.count; draw++) {
    const drawn = randomBelow(choices, ~draw, columns * rows);
    const cell = corner + (drawn / columns) * ground.columns + (drawn % columns);
    if (!(bitsOf(freeLanes(ground, cell, region)) & 1)) continue;
    ground.taken.at[cell] = ground.round;
    cells.at[found++] = cell;
  }
  if (found === cells.count) return true;
  while (found > 0) ground.taken.at[cells.at[--found]] = 0;
  return false;
}

/** Selection sampling: each of the box's free cells in turn is taken with the chance that leaves every set equally likely. */
function sampleCells(battle: Battle, choices: u32, corner: i32, columns: i32, room: i32, region: i32): void {
  const ground = battle.ground;
  const cells = battle.rowList;
  for (let rowStart = corner, unseen = room, wanted = cells.count; wanted > 0; rowStart += ground.columns) {
    // No cell of this row is taken with a higher draw than this, which rules out most of them four at a time.
    const highestDraw = splatInts(<u32>min<u64>(((<u64>wanted) << 32) / <u64>max(unseen - columns, 1), u32.MAX_VALUE));
    for (let done = 0; done < columns; done += 4) {
      const firstCell = rowStart + done;
      const isFree = and(inline.always(freeLanes(ground, firstCell, region)), firstLanes(columns - done));
      let free = bitsOf(isFree);
      if (!any(and(isFree, i32x4.le_u(inline.always(randomBitLanes(choices, counting(firstCell))), highestDraw)))) {
        unseen -= popcnt(free);
        continue;
      }
      for (; free !== 0; free &= free - 1) {
        const cell = firstCell + ctz(free);
        if (randomBelow(choices, cell, unseen--) >= wanted) continue;
        ground.taken.at[cell] = ground.round;
        cells.at[cells.count - wanted--] = cell;
      }
    }
  }
}

/** Of four cells. Where no cell is blocked there are no regions, and `region` is -1. */
function freeLanes(ground: Ground, cell: i32, region: i32): v128 {
  const isInRegion = region < 0 ? splatInts(-1) : equalInts(ground.regions.at.lanes(cell), region);
  return andNot(isInRegion, equalInts(ground.taken.at.lanes(cell), ground.round));
}

/** How many columns or rows have their middle before a coordinate. An area has the cells whose middles lie in it. */
function middlesBefore(ground: Ground, coordinate: f64, count: i32): i32 {
  return <i32>clamp<f64>(ceil<f64>(coordinate / ground.cellSize - 0.5), 0, count);
}

/** Of a run of cells. */
function countFree(ground: Ground, first: i32, length: i32, region: i32): i32 {
  let free = splatInts(0);
  for (let done = 0; done < length; done += 4)
    free = i32x4.sub(free, and(inline.always(freeLanes(ground, first + done, region)), firstLanes(length - done)));
  return reduceAddInts(free);
}
