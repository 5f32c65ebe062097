// Finds the nearest enemy that each tank sees. The one seen in the last tick, if still in the cone, bounds the
// search: only a nearer one could take its place, so most tanks scan a small box and cast a single ray.
import { blockEnd } from "../core/parallel";
import { Battle, BLOCK, Desk, TankState } from "../generated/layout";
import { cosines, sines } from "../math/angles";
import { lengthSquared } from "../math/geometry";
import {
  add,
  all,
  allInts,
  any,
  atMost,
  bitsOf,
  both,
  choose,
  cross,
  dot,
  either,
  equalInts,
  indexOf,
  least,
  leastLane,
  magnitude,
  most,
  mostLane,
  mul,
  negate,
  root,
  squared,
  sub,
  unless,
} from "../math/lanes";
import { binColumn, binRow, MARGIN, mayHaveEnemy, NOWHERE, onTeam, slotOf, slotsOf, teamsIn } from "../spatial/grid";
import { hullBetween } from "../spatial/hulls";
import { CLEAR, sightBlocker } from "../spatial/rays";
import { inShade, shadeOf } from "../spatial/shade";

/** With nothing to bound it, a search starts at this reach and doubles. */
const FIRST_REACH: f32 = 32;

/** Tanks that are asked together whether any enemy is near. */
const RUN = 16;

export function look(battle: Battle, block: i32, desk: Desk): void {
  const sees = battle.tanks.sees;
  const first = block * BLOCK;
  const end = blockEnd(block, battle.tanks.active);
  for (let run = first; run < end; run += RUN) {
    const runEnd = min(run + RUN, end);
    if (isFarFromEnemies(battle, run, runEnd)) continue;
    for (let slot = run; slot < runEnd; slot += 4) frameSearches(battle, slot, slot - run, desk);
    for (let slot = run; slot < runEnd; slot++) sees[slot] = nearestSeen(battle, slot, slot - run, desk);
  }
}

/** Whether these tanks saw nothing, and have no enemy anywhere in range now. */
function isFarFromEnemies(battle: Battle, from: i32, to: i32): bool {
  const tanks = battle.tanks;
  const team = <i32>tanks.team[from];
  let left = all(NOWHERE);
  let top = left;
  let right = all(0);
  let bottom = right;
  for (let slot = from; slot < to; slot += 4) {
    const isQuiet = both(equalInts(tanks.sees.lanes(slot), -1), equalInts(tanks.team.lanes(slot), team));
    if (!i32x4.all_true(isQuiet)) return false;
    left = least(left, tanks.x.lanes(slot));
    right = most(right, tanks.x.lanes(slot));
    top = least(top, tanks.y.lanes(slot));
    bottom = most(bottom, tanks.y.lanes(slot));
  }
  const grid = battle.tankGrid;
  const reach = battle.types.maxSightRange + MARGIN;
  const firstColumn = binColumn(grid, leastLane(left) - reach);
  const lastColumn = binColumn(grid, mostLane(right) + reach);
  const teams = teamsIn(
    grid,
    firstColumn,
    lastColumn,
    binRow(grid, leastLane(top) - reach),
    binRow(grid, mostLane(bottom) + reach),
  );
  return (teams & ~(1 << team)) === 0;
}

/** The sine of (half the cone less the angle to the point) is not negative. Unlike a cosine, this is sharp at any width. */
function inCone(dx: v128, dy: v128, lookX: v128, lookY: v128, coneCos: v128, coneSin: v128): v128 {
  return atMost(mul(magnitude(cross(dx, dy, lookX, lookY)), coneCos), mul(dot(dx, dy, lookX, lookY), coneSin));
}

/** How far a cone of radius 1 reaches along an axis, given its direction's parts along and across that axis. */
function extent(along: v128, across: v128, coneCos: v128, coneSin: v128): v128 {
  return choose(atMost(coneCos, along), all(1), most(dot(along, magnitude(across), coneCos, coneSin), all(0)));
}

/** For four tanks: the enemy that bounds the search, the bound, and the bins round that much of the cone. */
function frameSearches(battle: Battle, slot: i32, lane: i32, desk: Desk): void {
  const tanks = battle.tanks;
  const types = battle.types;
  const type = tanks.type.lanes(slot);
  const x = tanks.x.lanes(slot);
  const y = tanks.y.lanes(slot);
  let lookX = tanks.headX.lanes(slot);
  let lookY = tanks.headY.lanes(slot);
  if (types.anyBarrelSight) {
    const alongHull = equalInts(types.looksAlongBarrel.gather(type), 0);
    lookX = choose(alongHull, lookX, cosines(tanks.barrel.lanes(slot)));
    lookY = choose(alongHull, lookY, sines(tanks.barrel.lanes(slot)));
  }
  const coneCos = types.coneCos.gather(type);
  const coneSin = types.coneSin.gather(type);
  const range = types.sightRange.gather(type);

  const seen = tanks.sees.lanes(slot);
  const other = i32x4.max_s(seen, allInts(0));
  const dx = sub(tanks.x.gather(other), x);
  const dy = sub(tanks.y.gather(other), y);
  const distance = squared(dx, dy);
  const isGone = either(equalInts(seen, -1), equalInts(tanks.state.gather(other), TankState.dead));
  const isInView = both(atMost(distance, mul(range, range)), inCone(dx, dy, lookX, lookY, coneCos, coneSin));
  const isHint = unless(isInView, isGone);
  const firstReach = least(range, all(FIRST_REACH));
  const bound = choose(isHint, distance, mul(firstReach, firstReach));
  desk.lookX.setLanes(lane, lookX);
  desk.lookY.setLanes(lane, lookY);
  desk.hint.setLanes(lane, choose(isHint, seen, allInts(-1)));
  desk.bound.setLanes(lane, bound);

  const grid = battle.tankGrid;
  const reach = root(bound);
  const left = sub(x, add(mul(reach, extent(negate(lookX), lookY, coneCos, coneSin)), all(MARGIN)));
  const right = add(x, add(mul(reach, extent(lookX, lookY, coneCos, coneSin)), all(MARGIN)));
  const top = sub(y, add(mul(reach, extent(negate(lookY), lookX, coneCos, coneSin)), all(MARGIN)));
  const bottom = add(y, add(mul(reach, extent(lookY, lookX, coneCos, coneSin)), all(MARGIN)));
  desk.left.setLanes(lane, indexOf(mul(sub(left, all(grid.originX)), all(grid.perWidth)), allInts(grid.columns - 1)));
  desk.right.setLanes(lane, indexOf(mul(sub(right, all(grid.originX)), all(grid.perWidth)), allInts(grid.columns - 1)));
  desk.top.setLanes(lane, indexOf(mul(sub(top, all(grid.originY)), all(grid.perHeight)), allInts(grid.rows - 1)));
  desk.bottom.setLanes(lane, indexOf(mul(sub(bottom, all(grid.originY)), all(grid.perHeight)), allInts(grid.rows - 1)));
}

function nearestSeen(battle: Battle, slot: i32, lane: i32, desk: Desk): i32 {
  const tanks = battle.tanks;
  if (tanks.state[slot] === TankState.dead) return -1;
  const hint = desk.hint[lane];
  const found = inline.always(scan(battle, slot, lane, desk));
  if (found >= 0 && (found !== hint || isVisible(battle, slot, hint, desk))) return found;
  return searchWider(battle, slot, lane, desk, hint >= 0 ? 0 : FIRST_REACH);
}

/** Goes on when nothing is seen within `searched`. */
function searchWider(battle: Battle, slot: i32, lane: i32, desk: Desk, searched: f32): i32 {
  const tanks = battle.tanks;
  const grid = battle.tankGrid;
  const x = tanks.x[slot];
  const y = tanks.y[slot];
  const range = battle.types.sightRange[tanks.type[slot]];
  if (searched > 0 && (searched >= range || !mayHaveEnemy(grid, x, y, range, tanks.team[slot]))) return -1;
  let reach = searched;
  while (true) {
    reach = min<f32>(max<f32>(2 * reach, FIRST_REACH), range);
    desk.hint[lane] = -1;
    desk.bound[lane] = reach * reach;
    desk.left[lane] = binColumn(grid, x - reach - MARGIN);
    desk.right[lane] = binColumn(grid, x + reach + MARGIN);
    desk.top[lane] = binRow(grid, y - reach - MARGIN);
    desk.bottom[lane] = binRow(grid, y + reach + MARGIN);
    const found = scan(battle, slot, lane, desk);
    if (found >= 0 || reach >= range) return found;
  }
}

/** The nearest visible enemy in the desk's box that beats the hint, or else the hint, which is not checked. */
function scan(battle: Battle, slot: i32, lane: i32, desk: Desk): i32 {
  const tanks = battle.tanks;
  const grid = battle.tankGrid;
  const starts = grid.starts.at;
  const entryX = grid.x;
  const entryY = grid.y;
  const tags = grid.tag;
  const type = <i32>tanks.type[slot];
  const x = tanks.x.splat(slot);
  const y = tanks.y.splat(slot);
  const team = allInts(tanks.team[slot]);
  const lookX = desk.lookX.splat(lane);
  const lookY = desk.lookY.splat(lane);
  const coneCos = battle.types.coneCos.splat(type);
  const coneSin = battle.types.coneSin.splat(type);
  const hint = desk.hint.splat(lane);
  const bound = desk.bound.splat(lane);

  // Candidates are listed first and weighed later, which keeps calls out of this loop.
  const list = desk.list;
  let listed = 0;
  const columns = grid.columns;
  const width = desk.right[lane] - desk.left[lane] + 1;
  const lastBin = desk.bottom[lane] * columns + desk.left[lane];
  for (let bin = desk.top[lane] * columns + desk.left[lane]; bin <= lastBin; bin += columns) {
    let entry = starts[bin];
    const end = starts[bin + width];
    do {
      const dx = sub(entryX.lanes(entry), x);
      const dy = sub(entryY.lanes(entry), y);
      const tag = tags.lanes(entry);
      const isInView = both(atMost(squared(dx, dy), bound), inCone(dx, dy, lookX, lookY, coneCos, coneSin));
      const isKnown = either(onTeam(tag, team), i32x4.eq(slotsOf(tag), hint));
      const candidates = unless(isInView, isKnown);
      if (any(candidates)) {
        list[listed++] = (entry << 4) | bitsOf(candidates);
        if (listed === BLOCK) listed = weigh(battle, slot, lane, desk, listed);
      }
      entry += 4;
    } while (entry < end);
  }
  if (listed > 0) weigh(battle, slot, lane, desk, listed);
  return desk.hint[lane];
}

/** Moves the desk's hint and bound to the nearest visible one of the listed candidates, and empties the list. */
function weigh(battle: Battle, slot: i32, lane: i32, desk: Desk, listed: i32): i32 {
  const tanks = battle.tanks;
  const grid = battle.tankGrid;
  const x = tanks.x[slot];
  const y = tanks.y[slot];
  for (let index = 0; index < listed; index++) {
    const entry = desk.list[index] >>> 4;
    let lanes = desk.list[index] & 15;
    const shade = tanks.shade[slot];
    if (shade !== 0) {
      const dx = sub(grid.x.lanes(entry), all(x));
      lanes &= ~bitsOf(inline.always(inShade(battle.ground, shade, x, y, dx, sub(grid.y.lanes(entry), all(y)))));
    }
    for (; lanes !== 0; lanes &= lanes - 1) {
      const candidate = entry + ctz(lanes);
      const other = slotOf(grid.tag[candidate]);
      const distance = lengthSquared(grid.x[candidate] - x, grid.y[candidate] - y);
      const best = desk.hint[lane];
      desk.candidates++;
      if (distance > desk.bound[lane]) continue;
      if (distance === desk.bound[lane] && best >= 0 && tanks.id[other] >= tanks.id[best]) continue;
      if (!isVisible(battle, slot, other, desk)) continue;
      desk.hint[lane] = other;
      desk.bound[lane] = distance;
    }
  }
  return 0;
}

function isVisible(battle: Battle, slot: i32, other: i32, desk: Desk): bool {
  const tanks = battle.tanks;
  const x = tanks.x[slot];
  const y = tanks.y[slot];
  const toX = tanks.x[other];
  const toY = tanks.y[other];
  desk.rays++;
  const blocker = sightBlocker(battle.ground, x, y, toX, toY);
  if (blocker !== CLEAR) {
    tanks.shade[slot] = shadeOf(battle.ground, blocker, toX - x, toY - y);
    return false;
  }
  return !battle.types.blockedByTanks[tanks.type[slot]] || !hullBetween(battle, desk, slot, other, toX, toY);
}
