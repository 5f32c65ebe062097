// Steers by the weighted sum of separation, alignment, cohesion and the way to a goal, turned by noise.
import { Battle, Plan, Steering } from "../../generated/layout";
import { cosines, HALF_TURN, sines } from "../../math/angles";
import { lengthOf } from "../../math/geometry";
import {
  addFixed,
  and,
  andNot,
  atMost,
  div,
  first,
  firstLanes,
  max,
  mul,
  reduceAddInts,
  root,
  splat,
  splatInts,
  squared,
  sub,
} from "../../math/lanes";
import { Purpose, randomSigned, stream } from "../../math/random";
import { awayX, awayY } from "../../spatial/cells";
import { binColumn, binRow, MARGIN, onTeam, runEnd, runStart, slotsOf } from "../../spatial/grid";

/** Each friend adds at most 1 to a sum, in these parts; that leaves room for half a million friends. */
const PARTS: f32 = 4096;

/** Friends repel within this many hull radii. */
const PERSONAL_SPACE: f32 = 4;

const WALL_WEIGHT: f32 = 2;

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
  const x = tanks.x[slot];
  const y = tanks.y[slot];
  const radius = types.flockRadius[type];
  const perRadius: f32 = 1 / max<f32>(radius, 1e-6);
  let friends = splatInts(0);
  let towardX = friends;
  let towardY = friends;
  let alongX = friends;
  let alongY = friends;
  let crowdX = friends;
  let crowdY = friends;

  const entryX = grid.x;
  const entryY = grid.y;
  const entryTags = grid.tag;
  const team = tanks.team.splat(slot);
  const perSpace = splat(radius / (PERSONAL_SPACE * tanks.radius[slot]));
  const left = binColumn(grid, x - radius - MARGIN);
  const right = binColumn(grid, x + radius + MARGIN);
  for (let row = binRow(grid, y - radius - MARGIN), last = binRow(grid, y + radius + MARGIN); row <= last; row++) {
    for (let entry = runStart(grid, row, left), end = runEnd(grid, row, right); entry < end; entry += 4) {
      const dx = mul(sub(entryX.lanes(entry), splat(x)), splat(perRadius));
      const dy = mul(sub(entryY.lanes(entry), splat(y)), splat(perRadius));
      const tags = entryTags.lanes(entry);
      const gapSquared = squared(dx, dy);
      const isNear = and(atMost(gapSquared, splat(1)), firstLanes(end - entry));
      const isFriend = andNot(and(isNear, onTeam(tags, team)), i32x4.eq(slotsOf(tags), splatInts(slot)));

      const parts = and(splat(PARTS), isFriend);
      const perGap = div(splat(1), root(max(gapSquared, splat(1e-12))));
      const repulsion = mul(max(sub(perGap, perSpace), splat(0)), parts);
      friends = i32x4.sub(friends, isFriend);
      towardX = addFixed(towardX, dx, parts);
      towardY = addFixed(towardY, dy, parts);
      alongX = addFixed(alongX, tanks.headX.gather(slotsOf(tags)), parts);
      alongY = addFixed(alongY, tanks.headY.gather(slotsOf(tags)), parts);
      crowdX = addFixed(crowdX, dx, repulsion);
      crowdY = addFixed(crowdY, dy, repulsion);
    }
  }

  const count = <f32>reduceAddInts(friends);
  if (count === 0) {
    steering.wantX[lane] = tanks.headX[slot];
    steering.wantY[lane] = tanks.headY[slot];
    return;
  }

  // Alignment always pulls with its full weight, and separation with no more than its own.
  const meanX = <f32>reduceAddInts(alongX) + PARTS * tanks.headX[slot];
  const meanY = <f32>reduceAddInts(alongY) + PARTS * tanks.headY[slot];
  const pressX = <f32>reduceAddInts(crowdX);
  const pressY = <f32>reduceAddInts(crowdY);
  const cohesion = types.flockCohesion[type] / (count * PARTS);
  const alignment = types.flockAlignment[type] / (lengthOf(meanX, meanY) + 1);
  const separation = types.flockSeparation[type] / (lengthOf(pressX, pressY) + PARTS);
  steering.wantX[lane] = <f32>reduceAddInts(towardX) * cohesion + meanX * alignment - pressX * separation;
  steering.wantY[lane] = <f32>reduceAddInts(towardY) * cohesion + meanY * alignment - pressY * separation;
}
