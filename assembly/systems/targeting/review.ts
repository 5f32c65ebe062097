// A target that the tank cannot hurt from where it stands gives way to one that it can. Failing that, the tank closes
// in, or lets go of a target that it could hurt from nowhere.
import { Aim, Battle, BehaviorTraits, ThreadScratch } from "../../generated/layout";
import { lengthSquared, rankOf } from "../../math/geometry";
import { and, below, bitsOf, equalInts, firstLanes, magnitude, mul, splatInts, squared, sub } from "../../math/lanes";
import { attackRangeOf, takeTarget } from "../../rules/arms";
import { canHurtFromHere, isHarmless, isImmune, passesOver } from "../../rules/effect";
import { CLOSING } from "../../rules/halting";
import { isTurnOf } from "../../rules/turns";
import { queryView } from "../../spatial/query";
import { isVisible } from "../../spatial/visibility";
import { firstUnit, nextUnit } from "../../spatial/within";

/** How often such a tank looks for a better target. */
const LOOK_SECONDS: f32 = 0.2;

/** While each attacker's aim point is its target's centre. */
export function reviewTargets(battle: Battle, first: i32, end: i32, scratch: ThreadScratch): void {
  const tanks = battle.tanks;
  for (let slot = first; slot < end; slot += 4) {
    tanks.fireOnTheMove.setLanes(slot, and(tanks.fireOnTheMove.lanes(slot), splatInts(~CLOSING)));
    const sure = battle.types.sureRange.lookUp(tanks.type.lanes(slot));
    const dx = sub(tanks.aimX.lanes(slot), tanks.x.lanes(slot));
    const dy = sub(tanks.aimY.lanes(slot), tanks.y.lanes(slot));
    const attacks = and(equalInts(tanks.aim.lanes(slot), Aim.tank), firstLanes(end - slot));
    const isUnsure = and(attacks, below(mul(sure, magnitude(sure)), squared(dx, dy)));
    for (let lanes = bitsOf(isUnsure); lanes !== 0; lanes &= lanes - 1) review(battle, slot + ctz(lanes), scratch);
  }
}

function review(battle: Battle, slot: i32, scratch: ThreadScratch): void {
  const tanks = battle.tanks;
  const looks = isTurnOf(battle, slot, LOOK_SECONDS);
  const travels = BehaviorTraits.travels(tanks.behavior[slot]);
  if (!looks && !travels && !battle.types.anyFullArmor) return;
  const held = tanks.target[slot];
  if (canHurtFromHere(battle, slot, held) || isHarmless(battle, slot)) return;

  let target = passesOver(battle, slot, held) ? -1 : held;
  if (looks) target = bestInView(battle, slot, target, scratch);
  if (target < 0) {
    tanks.target[slot] = -1;
    tanks.aim[slot] = Aim.hull;
    return;
  }
  if (target !== held) takeTarget(battle, slot, target);
  if (travels && !isImmune(battle, slot, target) && !canHurtFromHere(battle, slot, target))
    tanks.fireOnTheMove[slot] |= CLOSING;
}

function bestInView(battle: Battle, slot: i32, best: i32, scratch: ThreadScratch): i32 {
  const query = queryView(battle, slot, attackRangeOf(battle, slot));
  for (let other = firstUnit(query); other >= 0; other = nextUnit(query, other)) {
    if (other === best || isImmune(battle, slot, other)) continue;
    const isBetter = best < 0 || rank(battle, slot, other) < rank(battle, slot, best);
    if (isBetter && isVisible(battle, slot, other, scratch)) best = other;
  }
  return best;
}

/** Those that it can hurt from here come first. */
function rank(battle: Battle, slot: i32, other: i32): u64 {
  const tanks = battle.tanks;
  const gapSquared = lengthSquared(tanks.x[other] - tanks.x[slot], tanks.y[other] - tanks.y[slot]);
  return rankOf(!canHurtFromHere(battle, slot, other), gapSquared, tanks.id[other]);
}
