// Segments against hulls.
import { Battle, Desk, TankState } from "../generated/layout";
import { clamp, contactTime, NEVER } from "../math/geometry";
import { all, any, atMost, bitsOf, dot, mul, squared, sub, within } from "../math/lanes";
import { binColumn, binRow, MARGIN, runEnd, runStart, slotOf } from "./grid";

/** The lanes whose points, at offsets (toX, toY), are within `reach` of the segment from the origin by (dx, dy). */
function nearSegment(toX: v128, toY: v128, dx: f32, dy: f32, perLengthSquared: f32, reach: f32): v128 {
  const share = within(mul(dot(toX, toY, all(dx), all(dy)), all(perLengthSquared)), all(0), all(1));
  return atMost(squared(sub(toX, mul(share, all(dx))), sub(toY, mul(share, all(dy)))), all(reach * reach));
}

/** Whether the hull of a third tank lies on the segment from tank `from` to a point, which may be tank `to`. */
export function hullBetween(battle: Battle, desk: Desk, from: i32, to: i32, toX: f32, toY: f32): bool {
  const tanks = battle.tanks;
  const x = tanks.x[from];
  const y = tanks.y[from];
  const dx = toX - x;
  const dy = toY - y;

  // In a crowd one neighbour hides many enemies.
  const last = desk.lastHull;
  if (last < tanks.active && tanks.state[last] !== TankState.dead && blocks(battle, last, from, to, dx, dy))
    return true;

  const grid = battle.tankGrid;
  const reach = tanks.maxRadius + MARGIN;
  const perLengthSquared: f32 = 1 / (dx * dx + dy * dy + <f32>1e-20);
  const perDy: f32 = abs<f32>(dy) > 0.01 ? 1 / dy : 0;
  const rowHeight: f32 = 1 / grid.perHeight;
  const step = dy >= 0 ? 1 : -1;
  const lastRow = binRow(grid, toY + <f32>step * reach);
  for (let row = binRow(grid, y - <f32>step * reach); row !== lastRow + step; row += step) {
    // Only the stretch of the segment that passes this row matters.
    const above = grid.originY + <f32>row * rowHeight - reach - y;
    const enterX = x + dx * clamp<f32>(above * perDy, 0, 1);
    const leaveX = perDy === 0 ? toX : x + dx * clamp<f32>((above + rowHeight + 2 * reach) * perDy, 0, 1);
    const end = runEnd(grid, row, binColumn(grid, max(enterX, leaveX) + reach));
    for (let entry = runStart(grid, row, binColumn(grid, min(enterX, leaveX) - reach)); entry < end; entry += 4) {
      const offsetX = sub(grid.x.lanes(entry), all(x));
      const near = inline.always(
        nearSegment(offsetX, sub(grid.y.lanes(entry), all(y)), dx, dy, perLengthSquared, reach),
      );
      if (!any(near)) continue;
      for (let lanes = bitsOf(near); lanes !== 0; lanes &= lanes - 1) {
        const other = slotOf(grid.tag[entry + ctz(lanes)]);
        if (!blocks(battle, other, from, to, dx, dy)) continue;
        desk.lastHull = other;
        return true;
      }
    }
  }
  return false;
}

function blocks(battle: Battle, other: i32, from: i32, to: i32, dx: f32, dy: f32): bool {
  if (other === from || other === to) return false;
  const tanks = battle.tanks;
  const toX = tanks.x[other] - tanks.x[from];
  return contactTime(toX, tanks.y[other] - tanks.y[from], dx, dy, tanks.radius[other]) !== NEVER;
}

/** When a missile that moves from (x, y) by (moveX, moveY) in this tick meets a tank, whose own move is done. */
export function strikeTime(battle: Battle, slot: i32, x: f32, y: f32, moveX: f32, moveY: f32): f32 {
  const tanks = battle.tanks;
  const tankMoveX = tanks.vx[slot] * battle.tickLength;
  const tankMoveY = tanks.vy[slot] * battle.tickLength;
  const toX = tanks.x[slot] - x - tankMoveX;
  const toY = tanks.y[slot] - y - tankMoveY;
  return contactTime(toX, toY, moveX - tankMoveX, moveY - tankMoveY, tanks.radius[slot]);
}
