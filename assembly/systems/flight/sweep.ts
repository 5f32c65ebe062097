// Moves a shell or seeker along its whole path for the tick, as far as the first thing on it.
import { Battle, Fate } from "../../generated/layout";
import { lengthSquared } from "../../math/geometry";
import { all, any, atMost, bitsOf, squared, sub } from "../../math/lanes";
import { buildingOn } from "../../spatial/buildings";
import { binColumn, binRow, MARGIN, runEnd, runStart, slotOf, teamOf } from "../../spatial/grid";
import { strikeTime } from "../../spatial/hulls";
import { CLEAR, entryTime, findBlocker } from "../../spatial/rays";

export function sweep(battle: Battle, row: i32, isNearWall: bool): void {
  const missiles = battle.missiles;
  const ground = battle.ground;
  const x = missiles.x[row];
  const y = missiles.y[row];
  const moveX = missiles.vx[row] * battle.tickLength;
  const moveY = missiles.vy[row] * battle.tickLength;

  let wall = CLEAR;
  let time: f32 = 1;
  if (isNearWall) {
    wall = findBlocker(ground, x, y, x + moveX, y + moveY, true);
    if (wall !== CLEAR) time = <f32>entryTime(ground.cellSize, wall, x, y, x + moveX, y + moveY);
  }

  const victim = firstVictim(battle, row, moveX, moveY, time);
  if (victim >= 0) {
    time = strikeTime(battle, victim, x, y, moveX, moveY);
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

/** The first tank that the missile meets by that share of the tick, the lower id on a tie, or -1. */
function firstVictim(battle: Battle, row: i32, moveX: f32, moveY: f32, limit: f32): i32 {
  const missiles = battle.missiles;
  const tanks = battle.tanks;
  const grid = battle.tankGrid;
  const x = missiles.x[row];
  const y = missiles.y[row];
  const pathX = moveX * limit;
  const pathY = moveY * limit;
  const reach = tanks.maxRadius + 1.5 * tanks.maxStep + MARGIN;
  const middleX = x + 0.5 * pathX;
  const middleY = y + 0.5 * pathY;
  const halfX: f32 = 0.5 * abs<f32>(pathX) + reach;
  const halfY: f32 = 0.5 * abs<f32>(pathY) + reach;
  const farthest: f32 = 0.5 * sqrt<f32>(lengthSquared(pathX, pathY)) + reach;
  const left = binColumn(grid, middleX - halfX);
  const right = binColumn(grid, middleX + halfX);

  let victim = -1;
  let earliest = limit;
  for (let binY = binRow(grid, middleY - halfY), last = binRow(grid, middleY + halfY); binY <= last; binY++) {
    let entry = runStart(grid, binY, left);
    const end = runEnd(grid, binY, right);
    do {
      const gapSquared = squared(sub(grid.x.lanes(entry), all(middleX)), sub(grid.y.lanes(entry), all(middleY)));
      const isNear = atMost(gapSquared, all(farthest * farthest));
      if (any(isNear)) {
        for (let lanes = bitsOf(isNear); lanes !== 0; lanes &= lanes - 1) {
          const tag = grid.tag[entry + ctz(lanes)];
          const slot = slotOf(tag);
          if (teamOf(tag) === missiles.team[row] && (!battle.friendlyFire || tanks.id[slot] === missiles.owner[row]))
            continue;
          const time = inline.always(strikeTime(battle, slot, x, y, moveX, moveY));
          if (time > earliest || (time === earliest && victim >= 0 && tanks.id[slot] >= tanks.id[victim])) continue;
          victim = slot;
          earliest = time;
        }
      }
      entry += 4;
    } while (entry < end);
  }
  return victim;
}
