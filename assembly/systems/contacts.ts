// Pushes overlapping hulls apart, and measures how hard each tank presses on those ahead of it.
import { blockEnd } from "../core/parallel";
import { Battle, BLOCK, Desk, TankState } from "../generated/layout";
import { cosine, HALF_TURN, sine } from "../math/angles";
import { lengthOf } from "../math/geometry";
import {
  add,
  addFixed,
  all,
  allInts,
  any,
  atMost,
  below,
  bitsOf,
  both,
  div,
  dot,
  firstLanes,
  indexOf,
  most,
  mostLane,
  mul,
  root,
  squared,
  sub,
  sumOfInts,
  unless,
} from "../math/lanes";
import { Purpose, randomSigned, stream } from "../math/random";
import { awayX, awayY, cellAt } from "../spatial/cells";
import { MARGIN, slotOf, slotsOf } from "../spatial/grid";

/** The share of an overlap that each of the two gives way in a tick. Half would set a packed crowd ringing. */
const YIELD: f32 = 0.3;

/** Pushes are summed in these parts of the largest radius, which leaves room for thousands on one point. */
const PARTS: f32 = 65536;

/** Hulls closer than this, squared, have no direction between them. */
const SAME_POINT: f32 = 1e-12;

export function findContacts(battle: Battle, block: i32, desk: Desk): void {
  const tanks = battle.tanks;
  const grid = battle.tankGrid;
  const first = block * BLOCK;
  const end = blockEnd(block, tanks.active);
  const reach = all(2 * tanks.maxRadius + MARGIN);
  for (let slot = first; slot < end; slot += 4) {
    const x = sub(tanks.x.lanes(slot), all(grid.originX));
    const y = sub(tanks.y.lanes(slot), all(grid.originY));
    const lane = slot - first;
    desk.left.setLanes(lane, indexOf(mul(sub(x, reach), all(grid.perWidth)), allInts(grid.columns - 1)));
    desk.right.setLanes(lane, indexOf(mul(add(x, reach), all(grid.perWidth)), allInts(grid.columns - 1)));
    desk.top.setLanes(lane, indexOf(mul(sub(y, reach), all(grid.perHeight)), allInts(grid.rows - 1)));
    desk.bottom.setLanes(lane, indexOf(mul(add(y, reach), all(grid.perHeight)), allInts(grid.rows - 1)));
    tanks.pushX.setLanes(slot, all(0));
    tanks.pushY.setLanes(slot, all(0));
    desk.squeeze.setLanes(lane, all(0));
  }

  const touching = desk.list;
  const count = listTouching(battle, first, end, desk);
  for (let index = 0; index < count; index++) {
    const lane = touching[index];
    if (tanks.state[first + lane] !== TankState.dead) push(battle, first + lane, lane, desk);
  }
}

/** Lists the tanks that may touch another. It looks at the first and last row of each box, and lists any taller box. */
function listTouching(battle: Battle, first: i32, end: i32, desk: Desk): i32 {
  const tanks = battle.tanks;
  const grid = battle.tankGrid;
  const starts = grid.starts.at;
  const entryX = grid.x;
  const entryY = grid.y;
  const columns = grid.columns;
  const reachSquared = all(4 * tanks.maxRadius * tanks.maxRadius);
  let count = 0;
  for (let lane = 0; lane < end - first; lane++) {
    const top = desk.top[lane];
    const bottom = desk.bottom[lane];
    const upper = starts[top * columns + desk.left[lane]];
    const upperSize = starts[top * columns + desk.right[lane] + 1] - upper;
    const lower = starts[bottom * columns + desk.left[lane]];
    const lowerSize = starts[bottom * columns + desk.right[lane] + 1] - lower;
    const x = tanks.x.splat(first + lane);
    const y = tanks.y.splat(first + lane);
    const nearAbove = below(squared(sub(entryX.lanes(upper), x), sub(entryY.lanes(upper), y)), reachSquared);
    const nearBelow = below(squared(sub(entryX.lanes(lower), x), sub(entryY.lanes(lower), y)), reachSquared);

    // Each tank finds itself: once, or twice when both rows are one.
    const found = -sumOfInts(i32x4.add(nearAbove, nearBelow)) - <i32>(top === bottom);
    desk.list[count] = lane;
    count += <i32>(found > 1) | <i32>(upperSize > 4) | <i32>(lowerSize > 4) | <i32>(bottom - top > 1);
  }
  return count;
}

function push(battle: Battle, slot: i32, lane: i32, desk: Desk): void {
  const tanks = battle.tanks;
  const grid = battle.tankGrid;
  const x = tanks.x.splat(slot);
  const y = tanks.y.splat(slot);
  const radius = tanks.radius[slot];
  const farthest = all(radius + tanks.maxRadius);
  const parts = PARTS / tanks.maxRadius;
  let sumX = allInts(0);
  let sumY = allInts(0);
  let deepest = all(0);
  let isTouching = false;

  for (let row = desk.top[lane], last = desk.bottom[lane]; row <= last; row++) {
    const end = grid.starts.at[row * grid.columns + desk.right[lane] + 1];
    for (let entry = grid.starts.at[row * grid.columns + desk.left[lane]]; entry < end; entry += 4) {
      const dx = sub(grid.x.lanes(entry), x);
      const dy = sub(grid.y.lanes(entry), y);
      const gapSquared = squared(dx, dy);
      const others = slotsOf(grid.tag.lanes(entry));
      const isOther = unless(firstLanes(end - entry), i32x4.eq(others, allInts(slot)));
      const isNear = both(below(gapSquared, mul(farthest, farthest)), isOther);
      if (!any(isNear)) continue;

      isTouching = true;
      const radii = tanks.mixedRadii ? add(tanks.radius.gather(others), all(radius)) : farthest;
      const isStacked = both(below(gapSquared, all(SAME_POINT)), isNear);
      const gap = root(most(gapSquared, all(SAME_POINT)));
      const overlap = both(most(sub(div(radii, gap), all(1)), all(0)), unless(isNear, isStacked));
      sumX = addFixed(sumX, mul(dx, overlap), all(parts));
      sumY = addFixed(sumY, mul(dy, overlap), all(parts));
      // Of two that press on each other only the one behind gives way, or both would stall in a doorway.
      const ahead = dot(dx, dy, tanks.headX.splat(slot), tanks.headY.splat(slot));
      const isBehind = atMost(all(0), add(ahead, dot(dx, dy, tanks.headX.gather(others), tanks.headY.gather(others))));
      deepest = most(deepest, both(mul(ahead, overlap), isBehind));
      if (!any(isStacked)) continue;

      for (let lanes = bitsOf(isStacked); lanes !== 0; lanes &= lanes - 1) {
        const angle = partingAngle(battle, slot, slotOf(grid.tag[entry + ctz(lanes)]));
        sumX = i32x4.add(sumX, i32x4(<i32>(cosine(angle) * PARTS), 0, 0, 0));
        sumY = i32x4.add(sumY, i32x4(<i32>(sine(angle) * PARTS), 0, 0, 0));
      }
    }
  }
  if (!isTouching) return;

  const towardX = <f32>sumOfInts(sumX) / parts;
  const towardY = <f32>sumOfInts(sumY) / parts;
  const share = min<f32>(YIELD, (0.5 * radius) / (lengthOf(towardX, towardY) + <f32>1e-9));
  tanks.pushX[slot] = -towardX * share;
  tanks.pushY[slot] = -towardY * share;
  desk.squeeze[lane] = mostLane(deepest) / radius;
  leaveWall(battle, slot, lengthOf(towardX, towardY));
}

/** Hulls pressed to a wall stand in an exact line, and would only ever push along it. A slight nudge breaks the line. */
function leaveWall(battle: Battle, slot: i32, pressure: f32): void {
  const tanks = battle.tanks;
  const around = <u32>battle.ground.around.at[cellAt(battle.ground, tanks.x[slot], tanks.y[slot])];
  if (around === 0) return;
  const nudge =
    abs<f32>(randomSigned(stream(battle.seed, Purpose.nudge, battle.tick), tanks.id[slot])) * min<f32>(pressure, 0.01);
  tanks.pushX[slot] += awayX(around) * nudge;
  tanks.pushY[slot] += awayY(around) * nudge;
}

/** For two tanks on one point: a random direction from the first to the second, and its opposite the other way. */
function partingAngle(battle: Battle, slot: i32, other: i32): f32 {
  const id = battle.tanks.id[slot];
  const otherId = battle.tanks.id[other];
  const pair = stream(battle.seed, Purpose.unstack, min(id, otherId));
  return (randomSigned(pair, max(id, otherId)) + <f32>(id < otherId)) * HALF_TURN;
}
