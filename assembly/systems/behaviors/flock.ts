// Steers by the weighted sum of separation, alignment, cohesion and the way to a goal, turned by noise.

import { listLanes } from "../../core/lists";
import { blockEnd, blocksOf, parallel } from "../../core/parallel";
import { Battle, Behavior, BLOCK, Flocking, Plan, Steering, TankState, ThreadScratch } from "../../generated/layout";
import { cosines, HALF_TURN, sines } from "../../math/angles";
import {
  add,
  and,
  andNot,
  any,
  atMost,
  BIAS,
  biasedWholeParts,
  choose,
  cross,
  div,
  dot,
  equalInts,
  firstLanes,
  max,
  min,
  mul,
  or,
  reduceAddInts,
  root,
  splat,
  splatInts,
  squared,
  sub,
  sumsOfTwo,
  wholeParts,
} from "../../math/lanes";
import { Purpose } from "../../math/random";
import { whimLanes } from "../../rules/turns";
import { awayBy, countSides } from "../../spatial/cells";
import { findBoxes, MARGIN, onTeam, slotsOf } from "../../spatial/grid";

/** Each friend adds at most 1 to a sum, in these parts; that leaves room for half a million friends. */
const PARTS: f32 = 4096;

/** Friends repel within this many hull radii. */
const PERSONAL_SPACE: f32 = 4;

/** Keeps a bound on the safe side. */
const ROUNDING: f32 = 1.001;

const WALL_WEIGHT: f32 = 2;

/**
 * Before any tank flocks: lists the headings in the grid's order, so that none need be gathered again and again.
 * Each is in parts: y in the upper half, and x plus PARTS in the lower.
 */
export function listHeadings(battle: Battle): void {
  battle.headings.resize(battle.tankGrid.count);
  parallel(battle, blocksOf(battle.headings.count), (battle: Battle, block: i32, _scratch: ThreadScratch): void => {
    for (let entry = block * BLOCK, end = blockEnd(block, battle.headings.count); entry < end; entry += 4) {
      const slots = slotsOf(battle.tankGrid.tag.lanes(entry));
      const x = wholeParts(mul(battle.tanks.headX.gather(slots), splat(PARTS)));
      const y = wholeParts(mul(battle.tanks.headY.gather(slots), splat(PARTS)));
      battle.headings.at.setLanes(entry, or(i32x4.add(x, splatInts(<i32>PARTS)), i32x4.shl(y, 16)));
    }
  });
}

/** For the tanks of a block that flock. */
export function flock(battle: Battle, first: i32, end: i32, scratch: ThreadScratch): void {
  const tanks = battle.tanks;
  const flocking = scratch.flocking;
  let count = 0;
  for (let slot = first; slot < end; slot += 4) {
    const flocks = and(equalInts(tanks.behavior.lanes(slot), Behavior.flock), firstLanes(end - slot));
    const isFlocking = andNot(flocks, equalInts(tanks.state.lanes(slot), TankState.dead));
    flocking.isFlocking.setLanes(slot - first, isFlocking);
    count = inline.always(listLanes(flocking.lane, count, slot - first, isFlocking));
  }
  if (count === 0) return;
  boundNeighbourhoods(battle, first, end, Infinity, flocking);
  const pressed = sumFriends(battle, first, count, flocking);
  boundNeighbourhoods(battle, first, end, PERSONAL_SPACE, flocking);
  sumPressures(battle, first, pressed, flocking);
  for (let slot = first; slot < end; slot += 4) {
    if (any(flocking.isFlocking.lanes(slot - first)))
      inline.always(followFriends(battle, slot, slot - first, flocking));
  }
  for (let slot = first; slot < end; slot += 4) {
    if (any(flocking.isFlocking.lanes(slot - first)))
      inline.always(steer(battle, slot, slot - first, flocking, scratch.steering));
  }
}

/** Finds the bins within each tank's radius, and within that many radii of its hull. */
function boundNeighbourhoods(battle: Battle, first: i32, end: i32, hullRadii: f32, flocking: Flocking): void {
  const tanks = battle.tanks;
  for (let slot = first; slot < end; slot += 4) {
    const row = slot - first;
    const radius = battle.types.flockRadius.lookUp(tanks.type.lanes(slot));
    const reach = add(min(mul(splat(hullRadii), tanks.radius.lanes(slot)), radius), splat(MARGIN));
    inline.always(findBoxes(battle.tankGrid, tanks.x.lanes(slot), tanks.y.lanes(slot), reach, flocking.boxes, row));
    flocking.perRadius.setLanes(row, div(splat(1), max(radius, splat(1e-6))));
    flocking.perSpace.setLanes(row, div(radius, mul(splat(PERSONAL_SPACE), tanks.radius.lanes(slot))));
    flocking.pressX.setLanes(row, splatInts(0));
    flocking.pressY.setLanes(row, splatInts(0));
  }
}

/**
 * Counts the friends within each listed tank's radius, itself among them, and sums their offsets and their headings. It
 * keeps in the list those that may have another in their personal space, and gives their number. Sparing
 * the rest `sumPressures` takes 2% off a tick.
 */
function sumFriends(battle: Battle, first: i32, count: i32, flocking: Flocking): i32 {
  const tanks = battle.tanks;
  const grid = battle.tankGrid;
  const starts = grid.starts.at;
  const entryX = grid.x;
  const entryY = grid.y;
  const entryTags = grid.tag;
  const headings = battle.headings.at;
  const columns = grid.columns;
  let pressed = 0;
  for (let index = 0; index < count; index++) {
    const row = flocking.lane[index];
    const slot = first + row;
    const x = tanks.x.splat(slot);
    const y = tanks.y.splat(slot);
    const team = tanks.team.splat(slot);
    const partsPerUnit = mul(splat(PARTS), flocking.perRadius.splat(row));
    const lastBin = flocking.boxes.lastBin[row];
    const width = flocking.boxes.width[row];
    let friends = splatInts(0);
    let towardX = friends;
    let towardY = friends;
    let along = friends;
    let alongY = friends;
    let nearest = splatInts(-1);
    let bin = flocking.boxes.firstBin[row];
    do {
      let entry = starts[bin];
      const end = starts[bin + width];
      do {
        const dx = mul(sub(entryX.lanes(entry), x), partsPerUnit);
        const dy = mul(sub(entryY.lanes(entry), y), partsPerUnit);
        const isNear = and(atMost(squared(dx, dy), splat(PARTS * PARTS)), firstLanes(end - entry));
        const isFriend = and(isNear, onTeam(entryTags.lanes(entry), team));
        const heading = and(headings.lanes(entry), isFriend);
        friends = i32x4.sub(friends, isFriend);
        towardX = i32x4.add(towardX, and(biasedWholeParts(dx), isFriend));
        towardY = i32x4.add(towardY, and(biasedWholeParts(dy), isFriend));
        // A friend at no distance presses no way, and less 1 its bits are the greatest.
        nearest = i32x4.min_u(nearest, i32x4.add(and(squared(dx, dy), isFriend), splatInts(-1)));
        along = i32x4.add(along, heading);
        alongY = i32x4.add(alongY, i32x4.shr_s(heading, 16));
        entry += 4;
      } while (entry < end);
      bin += columns;
    } while (bin <= lastBin);
    const counted = reduceAddInts(friends);
    const toward = i32x4.sub(sumsOfTwo(towardX, towardY), splatInts(counted * BIAS));
    const heading = sumsOfTwo(along, alongY);
    flocking.friends[row] = counted;
    flocking.towardX[row] = i32x4.extract_lane(toward, 0);
    flocking.towardY[row] = i32x4.extract_lane(toward, 2);
    flocking.alongX[row] =
      i32x4.extract_lane(heading, 0) - (i32x4.extract_lane(heading, 2) << 16) - counted * <i32>PARTS;
    flocking.alongY[row] = i32x4.extract_lane(heading, 2);
    const space = div(splat(PARTS * ROUNDING), flocking.perSpace.splat(row));
    flocking.lane[pressed] = row;
    pressed += <i32>any(i32x4.lt_u(nearest, mul(space, space)));
  }
  return pressed;
}

/** Toward the friends that are in each tank's personal space. */
function sumPressures(battle: Battle, first: i32, count: i32, flocking: Flocking): void {
  const tanks = battle.tanks;
  const grid = battle.tankGrid;
  const starts = grid.starts.at;
  const entryX = grid.x;
  const entryY = grid.y;
  const entryTags = grid.tag;
  const columns = grid.columns;
  for (let index = 0; index < count; index++) {
    const row = flocking.lane[index];
    const slot = first + row;
    const x = tanks.x.splat(slot);
    const y = tanks.y.splat(slot);
    const team = tanks.team.splat(slot);
    const scale = flocking.perRadius.splat(row);
    const perSpace = flocking.perSpace.splat(row);
    const lastBin = flocking.boxes.lastBin[row];
    const width = flocking.boxes.width[row];
    let sumX = splatInts(0);
    let sumY = sumX;
    let bin = flocking.boxes.firstBin[row];
    do {
      let entry = starts[bin];
      const end = starts[bin + width];
      do {
        const dx = mul(sub(entryX.lanes(entry), x), scale);
        const dy = mul(sub(entryY.lanes(entry), y), scale);
        const gapSquared = squared(dx, dy);
        const isNear = and(atMost(gapSquared, splat(1)), firstLanes(end - entry));
        const parts = and(splat(PARTS), and(isNear, onTeam(entryTags.lanes(entry), team)));
        const perGap = div(splat(1), root(max(gapSquared, splat(1e-12))));
        const repulsion = mul(max(sub(perGap, perSpace), splat(0)), parts);
        sumX = i32x4.add(sumX, wholeParts(mul(dx, repulsion)));
        sumY = i32x4.add(sumY, wholeParts(mul(dy, repulsion)));
        entry += 4;
      } while (entry < end);
      bin += columns;
    } while (bin <= lastBin);
    const sums = sumsOfTwo(sumX, sumY);
    flocking.pressX[row] = i32x4.extract_lane(sums, 0);
    flocking.pressY[row] = i32x4.extract_lane(sums, 2);
  }
}

function lengths(x: v128, y: v128): v128 {
  return root(squared(x, y));
}

/** A sum of headings in parts, with the tank's own exact and not cut to whole parts. */
function withOwnExact(sum: v128, head: v128): v128 {
  const own = mul(splat(PARTS), head);
  return add(f32x4.convert_i32x4_s(i32x4.sub(sum, wholeParts(own))), own);
}

/** Leaves the sum of the three rules in `wantX` and `wantY`, or the tank's own heading where it is alone. */
function followFriends(battle: Battle, slot: i32, row: i32, flocking: Flocking): void {
  const types = battle.types;
  const type = battle.tanks.type.lanes(slot);
  const headX = battle.tanks.headX.lanes(slot);
  const headY = battle.tanks.headY.lanes(slot);
  const others = i32x4.sub(flocking.friends.lanes(row), splatInts(1));
  const meanX = withOwnExact(flocking.alongX.lanes(row), headX);
  const meanY = withOwnExact(flocking.alongY.lanes(row), headY);
  const pressX = f32x4.convert_i32x4_s(flocking.pressX.lanes(row));
  const pressY = f32x4.convert_i32x4_s(flocking.pressY.lanes(row));

  // Alignment always pulls with its full weight, and separation with no more than its own.
  const cohesion = div(types.flockCohesion.lookUp(type), mul(f32x4.convert_i32x4_s(others), splat(PARTS)));
  const alignment = div(types.flockAlignment.lookUp(type), add(lengths(meanX, meanY), splat(1)));
  const separation = div(types.flockSeparation.lookUp(type), add(lengths(pressX, pressY), splat(PARTS)));
  const pullX = dot(f32x4.convert_i32x4_s(flocking.towardX.lanes(row)), meanX, cohesion, alignment);
  const pullY = dot(f32x4.convert_i32x4_s(flocking.towardY.lanes(row)), meanY, cohesion, alignment);
  flocking.wantX.setLanes(row, choose(equalInts(others, 0), headX, sub(pullX, mul(pressX, separation))));
  flocking.wantY.setLanes(row, choose(equalInts(others, 0), headY, sub(pullY, mul(pressY, separation))));
}

/** Adds the way to the goal, the noise and the walls. */
function steer(battle: Battle, slot: i32, row: i32, flocking: Flocking, steering: Steering): void {
  const tanks = battle.tanks;
  const types = battle.types;
  const type = tanks.type.lanes(slot);
  const dx = sub(tanks.steerX.lanes(slot), tanks.x.lanes(slot));
  const dy = sub(tanks.steerY.lanes(slot), tanks.y.lanes(slot));
  const pull = div(types.flockGoal.lookUp(type), add(lengths(dx, dy), splat(1e-6)));
  const hasNoGoal = equalInts(tanks.plan.lanes(slot), Plan.none);
  const wantX = choose(hasNoGoal, flocking.wantX.lanes(row), add(flocking.wantX.lanes(row), mul(dx, pull)));
  const wantY = choose(hasNoGoal, flocking.wantY.lanes(row), add(flocking.wantY.lanes(row), mul(dy, pull)));

  // A hull turns too slowly to follow noise that changes every tick, so each tank keeps its own for a second.
  const noise = inline.always(whimLanes(battle, Purpose.flock, tanks.id.lanes(slot), 1));
  const error = mul(mul(types.flockNoise.lookUp(type), splat(HALF_TURN)), noise);
  const errorCos = inline.always(cosines(error));
  const errorSin = inline.always(sines(error));
  const turnedX = cross(wantX, wantY, errorSin, errorCos);
  const turnedY = dot(wantX, wantY, errorSin, errorCos);

  const around = tanks.around.lanes(slot);
  const isInTheOpen = equalInts(around, 0);
  const walls = countSides(around);
  const push = div(mul(splat(WALL_WEIGHT), lengths(turnedX, turnedY)), splat(3));
  const flocks = flocking.isFlocking.lanes(row);
  const steerX = choose(isInTheOpen, turnedX, add(turnedX, mul(awayBy(walls), push)));
  const steerY = choose(isInTheOpen, turnedY, add(turnedY, mul(awayBy(i32x4.shr_u(walls, 16)), push)));
  steering.wantX.setLanes(row, choose(flocks, steerX, steering.wantX.lanes(row)));
  steering.wantY.setLanes(row, choose(flocks, steerY, steering.wantY.lanes(row)));
  tanks.drive.setLanes(slot, choose(flocks, types.step.lookUp(type), tanks.drive.lanes(slot)));
}
