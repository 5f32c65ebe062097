// What each pair of hulls does to the first of the two, four pairs at a time.
import { VALIDATES } from "../../core/validation";
import { Battle, Contacts, TankState } from "../../generated/layout";
import {
  add,
  and,
  andNot,
  any,
  atMost,
  below,
  choose,
  cross,
  div,
  dot,
  equalInts,
  max,
  mul,
  or,
  root,
  splat,
  splatInts,
  squared,
  sub,
  wholeParts,
} from "../../math/lanes";
import { onTeam, slotsOf } from "../../spatial/grid";
import { convoyLanes, impatientLanes, sidesOf, strangerLanes, yieldsInQueue } from "./passing";

/**
 * Between walls a goal's crowd can jam, and leave room farther in. So from this `berth`, in radii, a tank beside a wall
 * pushes the crowd and is not pushed back. Where there is no room it has arrived by then; see behaviors/arrival.ts.
 */
const SHOULDERING: f32 = 12;

/** An enemy stops a tank this many times as soon as a friend does, and so is hardly shoved along. */
const BLOCKING: f32 = 16;

/**
 * Pushes are summed as integers, which come to the same total in any order. They are in these parts of the largest
 * radius, which leaves room for thousands on one point.
 */
export const PARTS: f32 = 65536;

/** Hulls closer than this, squared, have no direction between them. */
export const SAME_POINT: f32 = 1e-12;

/** The bits of `kinds`: what a tank has met. */
export namespace Met {
  export const stack = 1;
  export const passer = 2;
  export const crowd = 4;
}

/** Adds that many listed pairs to the sums of their owners. */
export function weighPairs(battle: Battle, count: i32, contacts: Contacts): void {
  const pairs = contacts.pairs;
  pairs.owner.setLanes(count, pairs.owner.splat(0));
  pairs.entry.setLanes(count, pairs.entry.splat(0));
  for (let pair = 0; pair < count; pair += 4) inline.always(weigh(battle, pair, contacts));
  for (let pair = 0; pair < count; pair++) {
    const owner = pairs.owner[pair];
    if (VALIDATES) contacts.pairCount[owner] += 1;
    contacts.sumX[owner] += pairs.towardX[pair];
    contacts.sumY[owner] += pairs.towardY[pair];
    contacts.sides[owner] += pairs.side[pair];
    contacts.kinds[owner] |= pairs.kind[pair];
    contacts.deepest[owner] = max<i32>(contacts.deepest[owner], pairs.depth[pair]);
  }
}

function weigh(battle: Battle, pair: i32, contacts: Contacts): void {
  const tanks = battle.tanks;
  const grid = battle.tankGrid;
  const pairs = contacts.pairs;
  const slots = contacts.due.gather(pairs.owner.lanes(pair));
  const tags = grid.tag.gather(pairs.entry.lanes(pair));
  const others = slotsOf(tags);
  const dx = sub(grid.x.gather(pairs.entry.lanes(pair)), tanks.x.gather(slots));
  const dy = sub(grid.y.gather(pairs.entry.lanes(pair)), tanks.y.gather(slots));
  const gapSquared = squared(dx, dy);
  const radius = tanks.mixedRadii ? tanks.radius.gather(slots) : splat(tanks.maxRadius);
  const radii = add(tanks.mixedRadii ? tanks.radius.gather(others) : radius, radius);
  let touches = below(gapSquared, mul(radii, radii));
  const isFriend = and(onTeam(tags, tanks.team.gather(slots)), touches);

  const headX = tanks.headX.gather(slots);
  const headY = tanks.headY.gather(slots);
  const otherHeadX = tanks.headX.gather(others);
  const otherHeadY = tanks.headY.gather(others);
  const ahead = dot(dx, dy, headX, headY);
  const isAhead = below(splat(0), ahead);
  const aside = cross(headX, headY, dx, dy);
  const alignment = dot(headX, headY, otherHeadX, otherHeadY);
  const isBehind = atMost(splat(0), add(ahead, dot(dx, dy, otherHeadX, otherHeadY)));
  const berth = tanks.berth.gather(slots);
  const berths = tanks.berth.gather(others);
  let givesWay = or(yieldsInQueue(berth, berths, radii, isBehind), v128.not(isFriend));
  let side = splatInts(0);
  let kind = splatInts(0);

  // Where nobody is held up, a stranger differs only in being given way to.
  const mayDiffer = and(isFriend, or(below(splat(0), max(berths, berth)), andNot(isAhead, givesWay)));
  if (any(mayDiffer)) {
    const isStranger = inline.always(strangerLanes(battle, slots, others, mayDiffer, alignment));
    const passes = and(isStranger, impatientLanes(berth, berths, radii));
    side = and(sidesOf(aside, radii, alignment), or(passes, and(isStranger, isAhead)));
    kind = and(passes, splatInts(Met.passer));
    touches = andNot(touches, passes);
    givesWay = or(givesWay, isStranger);
  }

  // No enemy can shove a tank that stands fast out of the way.
  const state = tanks.state.gather(slots);
  const standsFast = or(equalInts(state, TankState.holding), equalInts(state, TankState.arrived));
  touches = andNot(touches, and(standsFast, andNot(below(splat(0), berths), isFriend)));

  const isBound = and(equalInts(state, TankState.travelling), and(isFriend, touches));
  const hasArrived = any(isBound) ? and(equalInts(tanks.state.gather(others), TankState.arrived), isBound) : isBound;
  if (any(hasArrived)) {
    const isCrowd = and(hasArrived, inline.always(convoyLanes(battle, slots, others)));
    // Stepping aside rolls it round the crowd, which would otherwise grow back along the way that it came.
    side = i32x4.add(side, and(sidesOf(aside, radii, splat(1)), and(isCrowd, isAhead)));
    kind = or(kind, and(and(isCrowd, isAhead), splatInts(Met.crowd)));
    givesWay = or(givesWay, isCrowd);
    const shoulders = andNot(atMost(mul(splat(SHOULDERING), radius), berth), equalInts(tanks.around.gather(slots), 0));
    touches = andNot(touches, and(isCrowd, shoulders));
  }

  const isStacked = and(below(gapSquared, splat(SAME_POINT)), touches);
  const overlap = and(max(sub(div(radii, root(gapSquared)), splat(1)), splat(0)), andNot(touches, isStacked));
  const parts = splat(PARTS / tanks.maxRadius);
  const depth = mul(mul(ahead, overlap), choose(isFriend, splat(1), splat(BLOCKING)));
  pairs.towardX.setLanes(pair, wholeParts(mul(mul(dx, overlap), parts)));
  pairs.towardY.setLanes(pair, wholeParts(mul(mul(dy, overlap), parts)));
  pairs.side.setLanes(pair, side);
  pairs.kind.setLanes(pair, or(kind, and(isStacked, splatInts(Met.stack))));
  pairs.depth.setLanes(pair, and(depth, givesWay));
}
