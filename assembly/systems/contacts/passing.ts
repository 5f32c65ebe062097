// How friends get past one another. Tanks on one leg of one order are a convoy, and queue: they all follow one field, so
// no queue closes on itself. Any other friend in the way is a stranger. A tank first tries to sidestep a stranger,
// keeping right. Once either of the two has been held up for a while there is evidently no room, and their hulls overlap
// until they are past. Every test here gives the same answer for both tanks of a pair.
import { Battle, BehaviorTraits, Plan, TankState } from "../../generated/layout";
import {
  and,
  andNot,
  any,
  atMost,
  below,
  choose,
  equalInts,
  magnitude,
  max,
  mul,
  or,
  splat,
  splatInts,
  sub,
} from "../../math/lanes";

/** The `berth`, in radii, from which a tank squeezes past: it has then been held up for about half a second. */
const PATIENCE: f32 = 1.5;
/** In radii of `berth`: about ten seconds of waiting. */
const SENIORITY: f32 = 32;
/** The cosines of the angles between two hulls within which one only follows the other, and beyond which they meet. */
const FOLLOWING: f32 = 0.85;
const ONCOMING: f32 = -0.7;

function immobileLanes(battle: Battle, slots: v128): v128 {
  if (!battle.types.anyImmobile) return splatInts(0);
  return equalInts(battle.types.step.gather(battle.tanks.type.gather(slots)), 0);
}

/** Tanks that follow no route just now. */
function idleLanes(battle: Battle, slots: v128): v128 {
  const tanks = battle.tanks;
  return or(equalInts(tanks.plan.gather(slots), Plan.none), equalInts(tanks.state.gather(slots), TankState.arrived));
}

export function convoyLanes(battle: Battle, slots: v128, others: v128): v128 {
  const tanks = battle.tanks;
  const hasOrder = i32x4.eq(tanks.order.gather(others), tanks.order.gather(slots));
  return and(hasOrder, i32x4.eq(tanks.leg.gather(others), tanks.leg.gather(slots)));
}

/** Of the friends in the lanes of `isFriend`. `alignment` is the cosine of the angle between their hulls and their pairs'. */
export function strangerLanes(battle: Battle, slots: v128, others: v128, isFriend: v128, alignment: v128): v128 {
  const tanks = battle.tanks;
  // The other lanes read the first row, which is in the cache.
  slots = and(slots, isFriend);
  others = and(others, isFriend);
  const isFixed = immobileLanes(battle, others);
  const isConvoy = andNot(inline.always(convoyLanes(battle, slots, others)), isFixed);
  // Tanks that go by no route, such as a flock, have no field to keep them from meeting head on.
  const isOncoming = below(alignment, splat(ONCOMING));
  if (!any(andNot(isFriend, andNot(isConvoy, isOncoming)))) return splatInts(0);
  const bothTravel = and(
    BehaviorTraits.travelsLanes(tanks.behavior.gather(others)),
    BehaviorTraits.travelsLanes(tanks.behavior.gather(slots)),
  );
  const isIdle = or(isFixed, or(idleLanes(battle, others), idleLanes(battle, slots)));
  const isFollowing = andNot(below(splat(FOLLOWING), alignment), isIdle);
  return and(isFriend, choose(isConvoy, andNot(isOncoming, bothTravel), v128.not(isFollowing)));
}

export function impatientLanes(berth: v128, berths: v128, radii: v128): v128 {
  return atMost(mul(radii, splat(0.5 * PATIENCE)), max(berths, berth));
}

/**
 * Of two in a queue only one gives way, or both would stall in a doorway: the one behind, unless the other has waited far
 * less. Otherwise a patrol that keeps coming round again could keep some of its tanks in a corner for good.
 */
export function yieldsInQueue(berth: v128, berths: v128, radii: v128, isBehind: v128): v128 {
  const isUneven = below(mul(radii, splat(0.5 * SENIORITY)), magnitude(sub(berths, berth)));
  return choose(isUneven, below(berth, berths), isBehind);
}

/** 1 to step right of a stranger that is `aside` to the right, or -1 to step left. Oncoming traffic keeps right. */
export function sidesOf(aside: v128, radii: v128, alignment: v128): v128 {
  const bias = and(mul(radii, splat(0.85)), below(alignment, splat(ONCOMING)));
  return or(below(bias, aside), splatInts(1));
}
