// Segments against hulls.
import { isSampled, VALIDATES } from "../core/validation";
import { Battle, TankState, ThreadScratch } from "../generated/layout";
import { contactTime, NEVER } from "../math/geometry";
import { any, atMost, bitsOf, clamp, dot, mul, splat, squared, sub } from "../math/lanes";
import { binColumn, binRow, MARGIN, runEnd, runStart, slotOf } from "./grid";
import { anyHullBetween } from "./validate-rays";

/** The lanes whose points, at offsets (toX, toY), are within `reach` of the segment from the origin by (dx, dy). */
function nearSegment(toX: v128, toY: v128, dx: f32, dy: f32, perLengthSquared: f32, reach: f32): v128 {
  const share = clamp(mul(dot(toX, toY, splat(dx), splat(dy)), splat(perLengthSquared)), splat(0), splat(1));
  return atMost(squared(sub(toX, mul(share, splat(dx))), sub(toY, mul(share, splat(dy)))), splat(reach * reach));
}

/** Whether the hull of a third tank lies on the segment from tank `from` to a point, which may be tank `to`. */
export function hullBetween(battle: Battle, scratch: ThreadScratch, from: i32, to: i32, toX: f32, toY: f32): bool {
  const isBlocked = inline.always(walkBins(battle, scratch, from, to, toX, toY));
  if (VALIDATES && isSampled(battle.tanks.active, toX))
    assert(isBlocked === anyHullBetween(battle, from, to, toX, toY));
  return isBlocked;
}

function walkBins(battle: Battle, scratch: ThreadScratch, from: i32, to: i32, toX: f32, toY: f32): bool {
  const tanks = battle.tanks;
  const x = tanks.x[from];
  const y = tanks.y[from];
  const dx = toX - x;
  const dy = toY - y;

  // In a crowd one neighbour hides many enemies.
  const last = scratch.rays.lastHull;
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
      const offsetX = sub(grid.x.lanes(entry), splat(x));
      const near = inline.always(
        nearSegment(offsetX, sub(grid.y.lanes(entry), splat(y)), dx, dy, perLengthSquared, reach),
      );
      if (!any(near)) continue;
      for (let lanes = bitsOf(near); lanes !== 0; lanes &= lanes - 1) {
        const other = slotOf(grid.tag[entry + ctz(lanes)]);
        if (!blocks(battle, other, from, to, dx, dy)) continue;
        scratch.rays.lastHull = other;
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
export function impactTime(battle: Battle, slot: i32, x: f32, y: f32, moveX: f32, moveY: f32): f32 {
  const tanks = battle.tanks;
  const tankMoveX = tanks.vx[slot] * battle.tickLength;
  const tankMoveY = tanks.vy[slot] * battle.tickLength;
  const toX = tanks.x[slot] - x - tankMoveX;
  const toY = tanks.y[slot] - y - tankMoveY;
  const radius = tanks.mixedRadii ? tanks.radius[slot] : tanks.maxRadius;
  return contactTime(toX, toY, moveX - tankMoveX, moveY - tankMoveY, radius);
}
