// Steers by the weighted sum of separation, alignment, cohesion and the way to a goal, turned by noise.
import { blockEnd, blocksOf, parallel } from "../../core/parallel";
import { Battle, BLOCK, Plan, Steering, ThreadScratch } from "../../generated/layout";
import { cosines, HALF_TURN, sines } from "../../math/angles";
import { lengthOf } from "../../math/geometry";
import {
  and,
  atMost,
  div,
  first,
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
import { Purpose, randomSigned, stream } from "../../math/random";
import { awayX, awayY } from "../../spatial/cells";
import { binsOfBox, MARGIN, onTeam, runEnd, runStart, slotsOf } from "../../spatial/grid";

/** Each friend adds at most 1 to a sum, in these parts; that leaves room for half a million friends. */
const PARTS: f32 = 4096;

/** Friends repel within this many hull radii. */
const PERSONAL_SPACE: f32 = 4;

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

export function flock(battle: Battle, slot: i32, lane: i32, steering: Steering): void {
  const tanks = battle.tanks;
  const types = battle.types;
  const type = <i32>tanks.type[slot];
  const x = tanks.x[slot];
  const y = tanks.y[slot];
  followFriends(battle, slot, lane, steering);
  let wantX = steering.wantX[lane];
  let wantY = steering.wantY[lane];

  if (tanks.plan[slot] !== Plan.none) {
    const dx = tanks.steerX[slot] - x;
    const dy = tanks.steerY[slot] - y;
    const weight = types.flockGoal[type] / (lengthOf(dx, dy) + <f32>1e-6);
    wantX += dx * weight;
    wantY += dy * weight;
  }

  // A hull turns too slowly to follow noise that changes every tick, so each tank keeps its error for a second.
  const id = tanks.id[slot];
  const second = (battle.tick + id) / max(<i32>battle.tickRate, 1);
  const error = types.flockNoise[type] * HALF_TURN * randomSigned(stream(battle.seed, Purpose.flock, second), id);
  const errorCos = first(inline.always(cosines(splat(error))));
  const errorSin = first(inline.always(sines(splat(error))));
  let turnedX = wantX * errorCos - wantY * errorSin;
  let turnedY = wantX * errorSin + wantY * errorCos;

  const around = <u32>tanks.around[slot];
  if (around !== 0) {
    const weight = (WALL_WEIGHT * lengthOf(turnedX, turnedY)) / 3;
    turnedX += awayX(around) * weight;
    turnedY += awayY(around) * weight;
  }
  steering.wantX[lane] = turnedX;
  steering.wantY[lane] = turnedY;
  tanks.drive[slot] = types.step[type];
}

/** Leaves the sum of the three rules in `steering`, or the tank's own heading where it is alone. */
function followFriends(battle: Battle, slot: i32, lane: i32, steering: Steering): void {
  const tanks = battle.tanks;
  const types = battle.types;
  const grid = battle.tankGrid;
  const type = <i32>tanks.type[slot];
  const radius = types.flockRadius[type];
  const box = inline.always(binsOfBox(grid, tanks.x[slot], tanks.y[slot], splat(radius + MARGIN)));
  const starts = grid.starts.at;
  const entryX = grid.x;
  const entryY = grid.y;
  const entryTags = grid.tag;
  const headings = battle.headings.at;
  const x = tanks.x.splat(slot);
  const y = tanks.y.splat(slot);
  const team = tanks.team.splat(slot);
  const partsPerUnit = splat(PARTS * perRadius(radius));
  let friends = splatInts(0);
  let towardX = friends;
  let towardY = friends;
  let along = friends;
  let alongY = friends;
  for (let row = i32x4.extract_lane(box, 2); row <= i32x4.extract_lane(box, 3); row++) {
    const end = starts[row * grid.columns + i32x4.extract_lane(box, 1) + 1];
    let entry = starts[row * grid.columns + i32x4.extract_lane(box, 0)];
    do {
      const dx = mul(sub(entryX.lanes(entry), x), partsPerUnit);
      const dy = mul(sub(entryY.lanes(entry), y), partsPerUnit);
      const isNear = and(atMost(squared(dx, dy), splat(PARTS * PARTS)), firstLanes(end - entry));
      const isFriend = and(isNear, onTeam(entryTags.lanes(entry), team));
      const heading = and(headings.lanes(entry), isFriend);
      friends = i32x4.sub(friends, isFriend);
      towardX = i32x4.add(towardX, wholeParts(and(dx, isFriend)));
      towardY = i32x4.add(towardY, wholeParts(and(dy, isFriend)));
      along = i32x4.add(along, heading);
      alongY = i32x4.add(alongY, i32x4.shr_s(heading, 16));
      entry += 4;
    } while (entry < end);
  }

  // The tank is among those counted.
  const counted = reduceAddInts(friends);
  const headX = tanks.headX[slot];
  const headY = tanks.headY[slot];
  if (counted === 1) {
    steering.wantX[lane] = headX;
    steering.wantY[lane] = headY;
    return;
  }

  // Alignment always pulls with its full weight, and separation with no more than its own.
  const sumY = reduceAddInts(alongY);
  const sumX = reduceAddInts(along) - (sumY << 16) - counted * <i32>PARTS;
  const meanX = <f32>(sumX - <i32>(PARTS * headX)) + PARTS * headX;
  const meanY = <f32>(sumY - <i32>(PARTS * headY)) + PARTS * headY;
  const press = f32x4.convert_i32x4_s(inline.always(sumPressure(battle, slot, radius)));
  const pressX = f32x4.extract_lane(press, 0);
  const pressY = f32x4.extract_lane(press, 2);
  const cohesion = types.flockCohesion[type] / (<f32>(counted - 1) * PARTS);
  const alignment = types.flockAlignment[type] / (lengthOf(meanX, meanY) + 1);
  const separation = types.flockSeparation[type] / (lengthOf(pressX, pressY) + PARTS);
  steering.wantX[lane] = <f32>reduceAddInts(towardX) * cohesion + meanX * alignment - pressX * separation;
  steering.wantY[lane] = <f32>reduceAddInts(towardY) * cohesion + meanY * alignment - pressY * separation;
}

function perRadius(radius: f32): f32 {
  return 1 / max<f32>(radius, 1e-6);
}

/** Toward the friends that are in the tank's personal space, as `sumsOfTwo` gives x and y. */
function sumPressure(battle: Battle, slot: i32, radius: f32): v128 {
  const tanks = battle.tanks;
  const grid = battle.tankGrid;
  const space = PERSONAL_SPACE * tanks.radius[slot];
  const box = inline.always(binsOfBox(grid, tanks.x[slot], tanks.y[slot], splat(min<f32>(space, radius) + MARGIN)));
  const scale = splat(perRadius(radius));
  const perSpace = splat(radius / space);
  let sumX = splatInts(0);
  let sumY = sumX;
  for (let row = i32x4.extract_lane(box, 2); row <= i32x4.extract_lane(box, 3); row++) {
    const end = runEnd(grid, row, i32x4.extract_lane(box, 1));
    let entry = runStart(grid, row, i32x4.extract_lane(box, 0));
    do {
      const dx = mul(sub(grid.x.lanes(entry), tanks.x.splat(slot)), scale);
      const dy = mul(sub(grid.y.lanes(entry), tanks.y.splat(slot)), scale);
      const gapSquared = squared(dx, dy);
      const isNear = and(atMost(gapSquared, splat(1)), firstLanes(end - entry));
      const parts = and(splat(PARTS), and(isNear, onTeam(grid.tag.lanes(entry), tanks.team.splat(slot))));
      const perGap = div(splat(1), root(max(gapSquared, splat(1e-12))));
      const repulsion = mul(max(sub(perGap, perSpace), splat(0)), parts);
      sumX = i32x4.add(sumX, wholeParts(mul(dx, repulsion)));
      sumY = i32x4.add(sumY, wholeParts(mul(dy, repulsion)));
      entry += 4;
    } while (entry < end);
  }
  return sumsOfTwo(sumX, sumY);
}
