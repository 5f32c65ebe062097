// Searches by brute force, over every entry of a grid; see core/validation.ts. They trust `findBlocker`, which is
// validated on every call.
import { isSampled } from "../core/validation";
import { Battle, Grid, Query, Units } from "../generated/layout";
import { lengthSquared } from "../math/geometry";
import { any, splat } from "../math/lanes";
import { randomBits } from "../math/random";
import { inWholeCone } from "./cone";
import { runEnd, slotOf, teamOf, unitsOf } from "./grid";
import { Among, gridOf, passes } from "./query";
import { CLEAR, findBlocker } from "./rays";

/** A fresh grid has each of its units once, where it is. */
export function validateGrid(grid: Grid, entries: i32): void {
  const units = unitsOf(grid);
  let slots: i64 = 0;
  for (let slot = 0; slot < grid.unitCount; slot++) if (units.state[slot]) slots += <i64>randomBits(1, slot);
  for (let entry = 0; entry < entries; entry++) {
    const slot = slotOf(grid.tag[entry]);
    assert(
      grid.x[entry] === units.x[slot] &&
        grid.y[entry] === units.y[slot] &&
        teamOf(grid.tag[entry]) === units.team[slot],
    );
    slots -= <i64>randomBits(1, slot);
  }
  assert(slots === 0);
}

function entriesOf(grid: Grid): i32 {
  return runEnd(grid, grid.rows - 1, grid.columns - 1);
}

export function isInCone(cone: v128, dx: f32, dy: f32): bool {
  return any(inWholeCone(cone, splat(dx), splat(dy)));
}

export function isClear(battle: Battle, ax: f32, ay: f32, bx: f32, by: f32): bool {
  return findBlocker(battle.ground, ax, ay, bx, by, false) === CLEAR;
}

/** Whether one unit comes before another, or -1, in the order of distance and then id. */
export function isNearer(units: Units, unit: i32, gap: f32, other: i32, otherGap: f32): bool {
  return gap < otherGap || (gap === otherGap && (other < 0 || units.id[unit] < units.id[other]));
}

/** `found` is the nearest enemy in a cone and a squared distance, or -1. */
export function validateNearestEnemy(grid: Grid, x: f32, y: f32, team: i32, cone: v128, bound: f32, found: i32): void {
  if (!isSampled(grid.unitCount, x)) return;
  let best = -1;
  for (let entry = 0, entries = entriesOf(grid); entry < entries; entry++) {
    const unit = slotOf(grid.tag[entry]);
    const gap = lengthSquared(grid.x[entry] - x, grid.y[entry] - y);
    if (teamOf(grid.tag[entry]) === team || !isNearer(unitsOf(grid), unit, gap, best, bound)) continue;
    if (!isInCone(cone, grid.x[entry] - x, grid.y[entry] - y)) continue;
    best = unit;
    bound = gap;
  }
  assert(found === best);
}

function isAskedFor(query: Query, entry: i32, bound: f32): bool {
  const grid = gridOf(query);
  const dx = grid.x[entry] - query.x;
  const dy = grid.y[entry] - query.y;
  if (lengthSquared(dx, dy) > bound || slotOf(grid.tag[entry]) === query.excluded) return false;
  const isFriend = teamOf(grid.tag[entry]) === query.team;
  return query.among === Among.enemies
    ? !isFriend && isInCone(query.cone.lanes(0), dx, dy)
    : isFriend || query.among === Among.all;
}

/** A new query has listed that many, which may be only the first `most`. */
export function validateListed(query: Query, listed: i32, most: i32): void {
  const grid = gridOf(query);
  if (!isSampled(grid.unitCount, query.x)) return;
  let count = 0;
  for (let entry = 0, entries = entriesOf(grid); entry < entries; entry++)
    count += <i32>isAskedFor(query, entry, query.bound);
  assert(min(count, most) === min(listed, most));
}

/** The query has found the nearest that pass its tests within that squared distance, in order. */
export function validateNearest(battle: Battle, query: Query, bound: f32): void {
  const grid = gridOf(query);
  if (!isSampled(grid.unitCount, query.x)) return;
  const last = query.found - 1;
  const isFull = query.found === query.wanted;
  let count = 0;
  for (let entry = 0, entries = entriesOf(grid); entry < entries; entry++) {
    if (!isAskedFor(query, entry, bound)) continue;
    const unit = slotOf(grid.tag[entry]);
    const gap = lengthSquared(grid.x[entry] - query.x, grid.y[entry] - query.y);
    if (isFull && isNearer(unitsOf(grid), query.nearest[last], query.nearestGap[last], unit, gap)) continue;
    if (!passes(battle, query, unit)) continue;
    let place = 0;
    while (place <= last && isNearer(unitsOf(grid), query.nearest[place], query.nearestGap[place], unit, gap)) place++;
    assert(place <= last && query.nearest[place] === unit && query.nearestGap[place] === gap);
    count++;
  }
  assert(count === query.found);
}
