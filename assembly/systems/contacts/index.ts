// Pushes overlapping hulls apart, and measures how hard each tank presses on those ahead of it.

import { listLanes } from "../../core/lists";
import { blockEnd } from "../../core/parallel";
import { Column } from "../../core/table";
import { Battle, BLOCK, Contact, TankState, ThreadScratch, Touch } from "../../generated/layout";
import { cosine, HALF_TURN, sine } from "../../math/angles";
import { lengthOf, lengthSquared } from "../../math/geometry";
import {
  add,
  addFixed,
  and,
  andNot,
  any,
  atMost,
  below,
  choose,
  clamp,
  cross,
  div,
  dot,
  equalInts,
  firstLanes,
  max,
  mul,
  or,
  reduceAddInts,
  reduceMax,
  root,
  splat,
  splatInts,
  squared,
  sub,
} from "../../math/lanes";
import { Purpose, randomSigned, stream } from "../../math/random";
import { awayX, awayY } from "../../spatial/cells";
import { nearBits } from "../../spatial/crowding";
import { binsOfBox, MARGIN, onTeam, runEnd, runStart, slotOf, slotsOf } from "../../spatial/grid";
import { convoyLanes, impatientLanes, sidesOf, strangerLanes, yieldsInQueue } from "./passing";

/** The share of an overlap that each of the two gives way in a tick. Half would set a packed crowd ringing. */
const YIELD: f32 = 0.3;

/**
 * Between walls a goal's crowd can jam, and leave room farther in. So from this `berth`, in radii, a tank beside a wall
 * pushes the crowd and is not pushed back. Where there is no room it has arrived by then; see behaviors/arrival.ts.
 */
const SHOULDERING: f32 = 12;

/** An enemy stops a tank this many times as soon as a friend does, and so is hardly shoved along. */
const BLOCKING: f32 = 16;

/** As a share of its speed. */
const SIDESTEP: f32 = 0.7;

/** Pushes are summed in these parts of the largest radius, which leaves room for thousands on one point. */
const PARTS: f32 = 65536;

/** Hulls closer than this, squared, have no direction between them. */
const SAME_POINT: f32 = 1e-12;

/** `touches` has a `Touch` for each tank of the block. */
export function findContacts(battle: Battle, block: i32, touches: Column<i32>, scratch: ThreadScratch): void {
  const tanks = battle.tanks;
  const first = block * BLOCK;
  const end = blockEnd(block, tanks.active);
  const reach = splat(2 * tanks.maxRadius);
  let touching = 0;
  for (let slot = first; slot < end; slot += 4) {
    const known = touches.lanes(slot - first);
    let mayTouch = equalInts(known, Touch.likely);
    if (i32x4.extract_lane(known, 0) === Touch.unknown) {
      const x = tanks.x.lanes(slot);
      const near = inline.always(nearBits(battle.tankGrid, x, tanks.y.lanes(slot), reach, 0, scratch.nearRuns));
      // One of the bits is its own.
      mayTouch = i32x4.ne(and(near, i32x4.sub(near, splatInts(1))), splatInts(0));
    }
    const isAlive = andNot(firstLanes(end - slot), equalInts(tanks.state.lanes(slot), TankState.dead));
    touching = inline.always(listLanes(scratch.contacts.touching, touching, slot, and(mayTouch, isAlive)));
    tanks.pushX.setLanes(slot, splat(0));
    tanks.pushY.setLanes(slot, splat(0));
    tanks.squeeze.setLanes(slot, splat(0));
    tanks.contact.setLanes(slot, splatInts(Contact.plain));
  }
  push(battle, touching, scratch);
}

/** Works out the push and the squeeze of each of the first `count` tanks in `touching`. */
function push(battle: Battle, count: i32, scratch: ThreadScratch): void {
  const tanks = battle.tanks;
  const grid = battle.tankGrid;
  const starts = grid.starts.at;
  const entryX = grid.x;
  const entryY = grid.y;
  const tags = grid.tag;
  const columns = grid.columns;
  const headXs = tanks.headX;
  const headYs = tanks.headY;
  const maxRadius = tanks.maxRadius;
  const mixedRadii = tanks.mixedRadii;
  const parts = PARTS / maxRadius;

  for (let index = 0; index < count; index++) {
    const slot = scratch.contacts.touching[index];
    const step = battle.types.step[tanks.type[slot]];
    if (step === 0) continue;
    const x = tanks.x.splat(slot);
    const y = tanks.y.splat(slot);
    const headX = headXs.splat(slot);
    const headY = headYs.splat(slot);
    const radius = mixedRadii ? tanks.radius[slot] : maxRadius;
    const farthest = splat(radius + maxRadius);
    const box = inline.always(binsOfBox(grid, tanks.x[slot], tanks.y[slot], splat(radius + maxRadius + MARGIN)));
    const left = i32x4.extract_lane(box, 0);
    const right = i32x4.extract_lane(box, 1) + 1;
    let sumX = splatInts(0);
    let sumY = sumX;
    let deepest = sumX;
    let stacked = sumX;
    let sides = sumX;
    let passing = sumX;
    let atCrowd = sumX;
    // No enemy can shove it out of the way.
    const standsFast = tanks.state[slot] === TankState.holding || tanks.state[slot] === TankState.arrived;
    const isBound = tanks.state[slot] === TankState.travelling;

    for (let row = i32x4.extract_lane(box, 2), last = i32x4.extract_lane(box, 3); row <= last; row++) {
      const end = starts[row * columns + right];
      for (let entry = starts[row * columns + left]; entry < end; entry += 4) {
        const dx = sub(entryX.lanes(entry), x);
        const dy = sub(entryY.lanes(entry), y);
        const gapSquared = squared(dx, dy);
        const others = slotsOf(tags.lanes(entry));
        const isOther = andNot(firstLanes(end - entry), equalInts(others, slot));
        const isNear = and(below(gapSquared, mul(farthest, farthest)), isOther);
        if (!any(isNear)) continue;
        const radii = mixedRadii ? add(tanks.radius.gather(others), splat(radius)) : farthest;
        let touches = and(below(gapSquared, mul(radii, radii)), isNear);
        const isFriend = and(onTeam(tags.lanes(entry), tanks.team.splat(slot)), touches);
        const otherHeadX = headXs.gather(others);
        const otherHeadY = headYs.gather(others);
        const ahead = dot(dx, dy, headX, headY);
        const isBehind = atMost(splat(0), add(ahead, dot(dx, dy, otherHeadX, otherHeadY)));
        const berths = tanks.berth.gather(others);
        let givesWay = or(yieldsInQueue(tanks.berth.splat(slot), berths, radii, isBehind), v128.not(isFriend));

        const alignment = dot(headX, headY, otherHeadX, otherHeadY);
        // Where nobody is held up, a stranger differs only in being given way to.
        const isHeldUp = below(splat(0), max(berths, tanks.berth.splat(slot)));
        const mayDiffer = and(isFriend, or(isHeldUp, andNot(below(splat(0), ahead), givesWay)));
        const isStranger = any(mayDiffer)
          ? inline.always(strangerLanes(battle, slot, others, isFriend, alignment))
          : mayDiffer;
        if (any(isStranger)) {
          const passes = and(isStranger, impatientLanes(tanks.berth.splat(slot), berths, radii));
          const isInTheWay = or(passes, and(isStranger, below(splat(0), ahead)));
          sides = i32x4.add(sides, and(sidesOf(cross(headX, headY, dx, dy), radii, alignment), isInTheWay));
          passing = or(passing, passes);
          touches = andNot(touches, passes);
          givesWay = or(givesWay, isStranger);
        }
        if (standsFast) touches = andNot(touches, andNot(below(splat(0), berths), isFriend));
        if (isBound) {
          const hasArrived = and(equalInts(tanks.state.gather(others), TankState.arrived), and(isFriend, touches));
          if (any(hasArrived)) {
            const isCrowd = and(hasArrived, convoyLanes(battle, slot, others));
            const isAhead = and(isCrowd, below(splat(0), ahead));
            // Stepping aside rolls it round the crowd, which would otherwise grow back along the way that it came.
            sides = i32x4.add(sides, and(sidesOf(cross(headX, headY, dx, dy), radii, splat(1)), isAhead));
            atCrowd = or(atCrowd, isAhead);
            givesWay = or(givesWay, isCrowd);
            if (tanks.around[slot] !== 0 && tanks.berth[slot] >= SHOULDERING * radius)
              touches = andNot(touches, isCrowd);
          }
        }

        const isStacked = and(below(gapSquared, splat(SAME_POINT)), touches);
        const overlap = and(max(sub(div(radii, root(gapSquared)), splat(1)), splat(0)), andNot(touches, isStacked));
        sumX = addFixed(sumX, mul(dx, overlap), splat(parts));
        sumY = addFixed(sumY, mul(dy, overlap), splat(parts));
        stacked = or(stacked, isStacked);
        const depth = mul(mul(ahead, overlap), choose(isFriend, splat(1), splat(BLOCKING)));
        deepest = max(deepest, and(depth, givesWay));
      }
    }

    let toward = i32x4(reduceAddInts(sumX), reduceAddInts(sumY), 0, 0);
    if (any(stacked)) toward = i32x4.add(toward, partFromStack(battle, slot, box));
    const towardX = <f32>i32x4.extract_lane(toward, 0) / parts;
    const towardY = <f32>i32x4.extract_lane(toward, 1) / parts;
    const pressure = lengthOf(towardX, towardY);
    const share = min<f32>(YIELD, (0.5 * radius) / (pressure + <f32>1e-9));
    tanks.pushX[slot] = -towardX * share;
    tanks.pushY[slot] = -towardY * share;
    tanks.squeeze[slot] = reduceMax(deepest) / radius;
    tanks.contact[slot] = any(atCrowd) ? Contact.crowd : any(passing) ? Contact.passing : Contact.plain;

    if (any(sides) && tanks.berth[slot] > 0) sidestep(battle, slot, <f32>clamp(reduceAddInts(sides), -1, 1) * step);
    inline.always(leaveWall(battle, slot, pressure));
  }
}

function sidestep(battle: Battle, slot: i32, stepToRight: f32): void {
  const tanks = battle.tanks;
  tanks.pushX[slot] -= SIDESTEP * stepToRight * tanks.headY[slot];
  tanks.pushY[slot] += SIDESTEP * stepToRight * tanks.headX[slot];
}

/** The sum, in its first two lanes, of the directions to the tanks that are on this one's very point. */
function partFromStack(battle: Battle, slot: i32, box: v128): v128 {
  const grid = battle.tankGrid;
  let sum = splatInts(0);
  for (let row = i32x4.extract_lane(box, 2); row <= i32x4.extract_lane(box, 3); row++) {
    const end = runEnd(grid, row, i32x4.extract_lane(box, 1));
    for (let entry = runStart(grid, row, i32x4.extract_lane(box, 0)); entry < end; entry++) {
      const other = slotOf(grid.tag[entry]);
      const gapSquared = lengthSquared(grid.x[entry] - battle.tanks.x[slot], grid.y[entry] - battle.tanks.y[slot]);
      if (other === slot || gapSquared >= SAME_POINT) continue;
      const angle = partingAngle(battle, slot, other);
      sum = i32x4.add(sum, i32x4(<i32>(cosine(angle) * PARTS), <i32>(sine(angle) * PARTS), 0, 0));
    }
  }
  return sum;
}

/** Hulls pressed to a wall stand in an exact line, and would only ever push along it. A slight nudge breaks the line. */
function leaveWall(battle: Battle, slot: i32, pressure: f32): void {
  const tanks = battle.tanks;
  const around = <u32>tanks.around[slot];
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
