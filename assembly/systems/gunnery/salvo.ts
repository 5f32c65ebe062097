// A salvo: one missile for each enemy in range, fanned out in the order of their ids.
import { idAfter, startMissile } from "../../core/arms";
import { Battle } from "../../generated/layout";
import { cosine, sine, TURN } from "../../math/angles";
import { lengthSquared } from "../../math/geometry";
import { binColumn, binRow, MARGIN, runEnd, runStart, slotOf, teamOf } from "../../spatial/grid";

/** Counts the enemies within a salvo's range. Given a row, it also writes them as the targets of missiles from there on. */
export function findSalvoTargets(battle: Battle, slot: i32, weapon: i32, firstRow: i32): i32 {
  const tanks = battle.tanks;
  const grid = battle.tankGrid;
  const x = tanks.x[slot];
  const y = tanks.y[slot];
  const range = battle.weapons.lockRange[weapon];
  const reach = range + MARGIN;
  let count = 0;
  for (let row = binRow(grid, y - reach), last = binRow(grid, y + reach); row <= last; row++) {
    const end = runEnd(grid, row, binColumn(grid, x + reach));
    for (let entry = runStart(grid, row, binColumn(grid, x - reach)); entry < end; entry++) {
      const tag = grid.tag[entry];
      if (teamOf(tag) === tanks.team[slot] || lengthSquared(grid.x[entry] - x, grid.y[entry] - y) > range * range)
        continue;
      if (firstRow >= 0) battle.missiles.target[firstRow + count] = slotOf(tag);
      count++;
    }
  }
  return count;
}

export function launchSalvo(battle: Battle, slot: i32, weapon: i32, firstRow: i32, firstId: i32): i32 {
  const tanks = battle.tanks;
  const missiles = battle.missiles;
  const count = findSalvoTargets(battle, slot, weapon, firstRow);
  sortTargetsById(battle, firstRow, count);
  for (let index = 0; index < count; index++) {
    const row = firstRow + index;
    const target = missiles.target[row];
    const angle = tanks.barrel[slot] + (TURN * <f32>index) / <f32>count;
    startMissile(
      battle,
      row,
      idAfter(firstId, index),
      weapon,
      tanks.team[slot],
      tanks.id[slot],
      tanks.x[slot],
      tanks.y[slot],
    );
    missiles.target[row] = target;
    missiles.vx[row] = cosine(angle) * battle.weapons.speed[weapon];
    missiles.vy[row] = sine(angle) * battle.weapons.speed[weapon];
  }
  return count;
}

/** Shell's sort, as it needs no room. */
function sortTargetsById(battle: Battle, firstRow: i32, count: i32): void {
  const targets = battle.missiles.target;
  const ids = battle.tanks.id;
  for (let gap = count; gap > 1; ) {
    gap = gap < 5 ? 1 : <i32>(<f32>gap * 0.45);
    for (let row = firstRow + gap; row < firstRow + count; row++) {
      const target = targets[row];
      let to = row;
      for (; to - gap >= firstRow && ids[targets[to - gap]] > ids[target]; to -= gap) targets[to] = targets[to - gap];
      targets[to] = target;
    }
  }
}
