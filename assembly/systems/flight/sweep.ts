// Moves a shell or seeker along its whole path for the tick, as far as the first thing on it.
import { VALIDATES } from "../../core/validation";
import { Battle, Fate, ThreadScratch } from "../../generated/layout";
import { lengthSquared } from "../../math/geometry";
import { any, atMost, bitsOf, splat, squared, sub } from "../../math/lanes";
import { buildingOn } from "../../spatial/buildings";
import { nearEntry, OVERFULL } from "../../spatial/crowding";
import { binColumn, binRow, MARGIN, runEnd, runStart, slotOf, teamOf } from "../../spatial/grid";
import { impactTime } from "../../spatial/hulls";
import { CLEAR, entryTime, findBlocker } from "../../spatial/rays";
import { validateSweep } from "./validate";

/** A hull can be met wherever it has been during this tick, so this far from where the grid has it. */
export function hullReach(battle: Battle): f32 {
  return battle.tanks.maxRadius + battle.tanks.maxStep + 2 * MARGIN;
}

/** `nearWall` and the near runs' `bits` hold, in that lane, what it may meet. */
export function sweep(battle: Battle, row: i32, lane: i32, scratch: ThreadScratch): void {
  const missiles = battle.missiles;
  const ground = battle.ground;
  const x = missiles.x[row];
  const y = missiles.y[row];
  const moveX = missiles.vx[row] * battle.tickLength;
  const moveY = missiles.vy[row] * battle.tickLength;

  let wall = CLEAR;
  let time: f32 = 1;
  if (scratch.flight.nearWall[lane]) {
    wall = findBlocker(ground, x, y, x + moveX, y + moveY, true);
    if (wall !== CLEAR) time = <f32>entryTime(ground.cellSize, wall, x, y, x + moveX, y + moveY);
  }

  let impact = impactOf(time, -1);
  let near = scratch.nearRuns.bits[lane];
  if (near === OVERFULL) impact = searchHulls(battle, row, moveX, moveY, impact);
  else {
    for (; near !== 0; near &= near - 1)
      impact = inline.always(earlier(battle, row, nearEntry(lane, ctz(near), scratch.nearRuns), moveX, moveY, impact));
  }
  if (VALIDATES) validateSweep(battle, row, timeOf(impact), wall === CLEAR);
  const victim = victimOf(impact);
  if (victim >= 0) {
    time = timeOf(impact);
    missiles.fate[row] = Fate.hitTank;
    missiles.target[row] = victim;
  } else if (wall !== CLEAR) {
    const building = buildingOn(battle, wall);
    const isHurt = building >= 0 && (battle.friendlyFire || battle.buildings.team[building] !== missiles.team[row]);
    missiles.fate[row] = isHurt ? Fate.hitBuilding : Fate.burst;
    missiles.quarry[row] = building;
  }
  missiles.x[row] = x + moveX * time;
  missiles.y[row] = y + moveY * time;
}

/** An impact is a share of the tick and the slot of the tank that is met then, or -1. */
function impactOf(time: f32, victim: i32): u64 {
  return ((<u64>reinterpret<u32>(time)) << 32) | <u64>(<u32>victim);
}

function timeOf(impact: u64): f32 {
  return reinterpret<f32>(<u32>(impact >> 32));
}

function victimOf(impact: u64): i32 {
  return <i32>impact;
}

/** The earlier of an impact and the one on a grid entry's tank; that on the lower id on a tie. */
function earlier(battle: Battle, row: i32, entry: i32, moveX: f32, moveY: f32, impact: u64): u64 {
  const missiles = battle.missiles;
  const ids = battle.tanks.id;
  const tag = battle.tankGrid.tag[entry];
  const slot = slotOf(tag);
  if (teamOf(tag) === missiles.team[row] && (!battle.friendlyFire || ids[slot] === missiles.owner[row])) return impact;
  const time = inline.always(impactTime(battle, slot, missiles.x[row], missiles.y[row], moveX, moveY));
  if (time > timeOf(impact)) return impact;
  const losesTie = time === timeOf(impact) && victimOf(impact) >= 0 && ids[slot] >= ids[victimOf(impact)];
  return losesTie ? impact : impactOf(time, slot);
}

/** The earliest of an impact and all others on the way to it. */
function searchHulls(battle: Battle, row: i32, moveX: f32, moveY: f32, impact: u64): u64 {
  const missiles = battle.missiles;
  const grid = battle.tankGrid;
  const x = missiles.x[row];
  const y = missiles.y[row];
  const pathX = moveX * timeOf(impact);
  const pathY = moveY * timeOf(impact);
  const reach = hullReach(battle);
  const middleX = x + 0.5 * pathX;
  const middleY = y + 0.5 * pathY;
  const halfX: f32 = 0.5 * abs<f32>(pathX) + reach;
  const halfY: f32 = 0.5 * abs<f32>(pathY) + reach;
  const farthest: f32 = 0.5 * sqrt<f32>(lengthSquared(pathX, pathY)) + reach;
  const left = binColumn(grid, middleX - halfX);
  const right = binColumn(grid, middleX + halfX);

  for (let binY = binRow(grid, middleY - halfY), last = binRow(grid, middleY + halfY); binY <= last; binY++) {
    let entry = runStart(grid, binY, left);
    const end = runEnd(grid, binY, right);
    do {
      const gapSquared = squared(sub(grid.x.lanes(entry), splat(middleX)), sub(grid.y.lanes(entry), splat(middleY)));
      const isNear = atMost(gapSquared, splat(farthest * farthest));
      if (any(isNear)) {
        for (let lanes = bitsOf(isNear); lanes !== 0; lanes &= lanes - 1)
          impact = inline.always(earlier(battle, row, entry + ctz(lanes), moveX, moveY, impact));
      }
      entry += 4;
    } while (entry < end);
  }
  return impact;
}
