// What each pair of hulls does to the first of the two, four pairs at a time.
import { VALIDATES } from "../../core/validation";
import { Battle, Contacts, MOST_TANKS, TankState } from "../../generated/layout";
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
  highHalves,
  highPairs,
  lowHalves,
  lowPairs,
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

const OWNER_SHIFT = 22;
if (MOST_TANKS + 4 >= 1 << OWNER_SHIFT) ERROR("A pair has no room for every entry");

/** A row of `due`, and the grid's entry of a hull that it may touch. */
export function pairOf(row: i32, entry: i32): i32 {
  return (row << OWNER_SHIFT) | entry;
}

/** Adds that many listed pairs to the totals of their owners. The spare lanes go to the row after the last. */
export function weighPairs(battle: Battle, count: i32, due: i32, contacts: Contacts): void {
  const pairs = contacts.pairs.at;
  pairs.setLanes(count, splatInts(pairOf(due, 0)));
  for (let pair = 0; pair < count; pair += 4) inline.always(weigh(battle, pairs.lanes(pair), contacts));
  for (let pair = 0; VALIDATES && pair < count; pair++) contacts.pairCount[pairs[pair] >> OWNER_SHIFT] += 1;
}

function weigh(battle: Battle, pairs: v128, contacts: Contacts): void {
  const tanks = battle.tanks;
  const grid = battle.tankGrid;
  const owners = i32x4.shr_u(pairs, OWNER_SHIFT);
  const entries = and(pairs, splatInts((1 << OWNER_SHIFT) - 1));
  const slots = contacts.due.gather(owners);
  const tags = grid.tag.gather(entries);
  const others = slotsOf(tags);
  const dx = sub(grid.x.gather(entries), tanks.x.gather(slots));
  const dy = sub(grid.y.gather(entries), tanks.y.gather(slots));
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
  const towardX = wholeParts(mul(mul(dx, overlap), parts));
  const towardY = wholeParts(mul(mul(dy, overlap), parts));
  inline.always(addToTotals(contacts, owners, towardX, towardY, side, and(depth, givesWay)));
  kind = or(kind, and(isStacked, splatInts(Met.stack)));
  if (!any(kind)) return;
  contacts.kinds[i32x4.extract_lane(owners, 0)] |= i32x4.extract_lane(kind, 0);
  contacts.kinds[i32x4.extract_lane(owners, 1)] |= i32x4.extract_lane(kind, 1);
  contacts.kinds[i32x4.extract_lane(owners, 2)] |= i32x4.extract_lane(kind, 2);
  contacts.kinds[i32x4.extract_lane(owners, 3)] |= i32x4.extract_lane(kind, 3);
}

/** Transposed, a pair's four figures are added in one step, which takes 2% off `war`. */
function addToTotals(contacts: Contacts, owners: v128, x: v128, y: v128, side: v128, depth: v128): void {
  const rows = i32x4.shl(owners, 2);
  addToTotal(contacts, i32x4.extract_lane(rows, 0), lowHalves(lowPairs(x, y), lowPairs(side, depth)));
  addToTotal(contacts, i32x4.extract_lane(rows, 1), highHalves(lowPairs(x, y), lowPairs(side, depth)));
  addToTotal(contacts, i32x4.extract_lane(rows, 2), lowHalves(highPairs(x, y), highPairs(side, depth)));
  addToTotal(contacts, i32x4.extract_lane(rows, 3), highHalves(highPairs(x, y), highPairs(side, depth)));
}

function addToTotal(contacts: Contacts, row: i32, figures: v128): void {
  const total = contacts.totals.at.lanes(row);
  contacts.totals.at.setLanes(
    row,
    v128.shuffle<i32>(i32x4.add(total, figures), i32x4.max_s(total, figures), 0, 1, 2, 7),
  );
}
