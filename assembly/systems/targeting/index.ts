// Attack mode: keeps or takes a target, and sets the point that the barrel follows.

import { listLanes, padList } from "../../core/lists";
import { blockEnd } from "../../core/parallel";
import { Column } from "../../core/table";
import { VALIDATES } from "../../core/validation";
import { Aim, Battle, Behavior, BehaviorTraits, BLOCK, TankState, ThreadScratch } from "../../generated/layout";
import {
  and,
  andNot,
  any,
  atMost,
  choose,
  equalInts,
  magnitude,
  mul,
  or,
  splatInts,
  squared,
  sub,
} from "../../math/lanes";
import { attackRanges } from "../../rules/arms";
import { countFruitless, LOST_TARGET } from "../../rules/halting";
import { aimAhead } from "../../spatial/corners";
import { keepVisible, locateOthers } from "../../spatial/visibility";
import { chooseBuildings } from "./buildings";
import { reviewTargets } from "./review";
import { validateSureRanges } from "./validate";

export function chooseTargets(battle: Battle, block: i32, scratch: ThreadScratch): void {
  const tanks = battle.tanks;
  const first = block * BLOCK;
  const end = blockEnd(block, tanks.active);
  if (battle.orders.behaviors & BehaviorTraits.seeksEnemyBits && battle.tick % <i32>battle.tickRate === 0) {
    for (let slot = first; slot < end; slot++) countFruitless(battle, slot);
  }
  let adjusting = 0;
  if (isAnyEngaged(battle, first, end)) {
    locateOthers(battle, tanks.target, first, 0, end - first, scratch);
    keepInRange(battle, first, end, scratch);
    keepVisible(battle, tanks.target, tanks.targetRay, first, 0, end - first, scratch);
    adjusting = takeAim(battle, first, end, scratch);
  }
  if (VALIDATES) validateSureRanges(battle, first, end);
  if (battle.types.anyUnsure) reviewTargets(battle, first, end, scratch);
  if (adjusting > 0) adjustAims(battle, scratch.targeting.adjusting, adjusting);
  if (battle.buildings.count > 0) chooseBuildings(battle, first, end, scratch);
}

function isAnyEngaged(battle: Battle, first: i32, end: i32): bool {
  const targets = battle.tanks.target;
  const sees = battle.tanks.sees;
  let none = splatInts(-1);
  for (let slot = first; slot < end; slot += 4) none = and(none, and(targets.lanes(slot), sees.lanes(slot)));
  return any(v128.not(none));
}

/** Of the four tanks from `slot` on, those that may attack something at these points. */
function mayAttack(battle: Battle, slot: i32, x: v128, y: v128): v128 {
  const tanks = battle.tanks;
  const range = inline.always(attackRanges(battle, slot));
  const gapSquared = squared(sub(x, tanks.x.lanes(slot)), sub(y, tanks.y.lanes(slot)));
  const isIdle = or(
    equalInts(tanks.state.lanes(slot), TankState.dead),
    v128.not(BehaviorTraits.attacksLanes(tanks.behavior.lanes(slot))),
  );
  // An unarmed tank's range is negative.
  return andNot(atMost(gapSquared, mul(range, magnitude(range))), isIdle);
}

/** A target in range needs no ray if it is also the tank seen. `isTargetSeen` marks those. */
function keepInRange(battle: Battle, first: i32, end: i32, scratch: ThreadScratch): void {
  for (let slot = first; slot < end; slot += 4) {
    const lane = slot - first;
    const isNear = and(
      scratch.rays.isOpen.lanes(lane),
      inline.always(mayAttack(battle, slot, scratch.rays.toX.lanes(lane), scratch.rays.toY.lanes(lane))),
    );
    const isSeen = i32x4.eq(battle.tanks.target.lanes(slot), battle.tanks.sees.lanes(slot));
    scratch.targeting.isTargetSeen.setLanes(lane, and(isNear, isSeen));
    scratch.rays.isOpen.setLanes(lane, andNot(isNear, isSeen));
  }
}

/** Aims each attacker at its target's centre, and lists those that should aim elsewhere. */
function takeAim(battle: Battle, first: i32, end: i32, scratch: ThreadScratch): i32 {
  const tanks = battle.tanks;
  let adjusting = 0;
  for (let slot = first; slot < end; slot += 4) {
    const held = tanks.target.lanes(slot);
    const seen = tanks.sees.lanes(slot);
    const keeps = or(scratch.targeting.isTargetSeen.lanes(slot - first), scratch.rays.isOpen.lanes(slot - first));
    let aimX = scratch.rays.toX.lanes(slot - first);
    let aimY = scratch.rays.toY.lanes(slot - first);
    let attacks = keeps;
    if (any(andNot(v128.not(and(held, seen)), keeps))) {
      const next = i32x4.max_s(seen, splatInts(0));
      aimX = choose(keeps, aimX, tanks.x.gather(next));
      aimY = choose(keeps, aimY, tanks.y.gather(next));
      attacks = or(keeps, andNot(inline.always(mayAttack(battle, slot, aimX, aimY)), equalInts(seen, -1)));
      tanks.target.setLanes(slot, choose(keeps, held, choose(attacks, seen, splatInts(-1))));
      tanks.lean.setLanes(slot, and(tanks.lean.lanes(slot), keeps));
      noteLostTargets(battle, slot, andNot(v128.not(attacks), equalInts(held, -1)));
    }
    const aim = tanks.aim.lanes(slot);
    tanks.aim.setLanes(
      slot,
      choose(attacks, splatInts(Aim.tank), choose(equalInts(aim, Aim.tank), splatInts(Aim.hull), aim)),
    );
    tanks.aimX.setLanes(slot, choose(attacks, aimX, tanks.aimX.lanes(slot)));
    tanks.aimY.setLanes(slot, choose(attacks, aimY, tanks.aimY.lanes(slot)));
    const leadSpeed = battle.types.leadSpeed.lookUp(tanks.type.lanes(slot));
    const aimsOff = andNot(attacks, equalInts(or(tanks.lean.lanes(slot), leadSpeed), 0));
    if (any(aimsOff)) adjusting = inline.always(listLanes(scratch.targeting.adjusting, adjusting, slot, aimsOff));
  }
  return adjusting;
}

function noteLostTargets(battle: Battle, slot: i32, hasLost: v128): void {
  const tanks = battle.tanks;
  const isDead = equalInts(tanks.state.lanes(slot), TankState.dead);
  const counts = andNot(and(hasLost, BehaviorTraits.seeksEnemyLanes(tanks.behavior.lanes(slot))), isDead);
  tanks.fruitless.setLanes(slot, or(tanks.fruitless.lanes(slot), and(counts, splatInts(LOST_TARGET))));
}

/** A review may have left some of the listed tanks with no target, and `tactical` ones aim in their own way. */
function adjustAims(battle: Battle, list: Column<i32>, listed: i32): void {
  const tanks = battle.tanks;
  let count = 0;
  for (let index = 0; index < listed; index++) {
    list[count] = list[index];
    count += <i32>(tanks.target[list[index]] >= 0) & <i32>(tanks.behavior[list[index]] !== Behavior.tactical);
  }
  padList(list, count);
  for (let index = 0; index < count; index += 4) {
    const slots = list.lanes(index);
    const targets = tanks.target.gather(slots);
    const speed = battle.types.leadSpeed.lookUp(tanks.type.gather(slots));
    aimAhead(battle, slots, tanks.vx.gather(targets), tanks.vy.gather(targets), speed);
  }
}
