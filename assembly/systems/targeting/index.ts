// Attack mode: keeps or takes a target, and sets the point that the barrel follows.

import { listLanes } from "../../core/lists";
import { blockEnd } from "../../core/parallel";
import { Aim, Battle, BLOCK, Desk, TankState } from "../../generated/layout";
import { leadTime, lengthOf, lengthSquared } from "../../math/geometry";
import {
  allInts,
  any,
  atMost,
  both,
  choose,
  either,
  equalInts,
  magnitude,
  mul,
  squared,
  sub,
  unless,
} from "../../math/lanes";
import { LEAN } from "../../spatial/corners";
import { keepVisible, locateOthers } from "../../spatial/visibility";
import { chooseBuildings } from "./buildings";

export function chooseTargets(battle: Battle, block: i32, desk: Desk): void {
  const tanks = battle.tanks;
  const first = block * BLOCK;
  const end = blockEnd(block, tanks.active);
  if (isAnyEngaged(battle, first, end)) {
    locateOthers(battle, tanks.target, first, 0, end - first, desk);
    keepInRange(battle, first, end, desk);
    keepVisible(battle, tanks.target, tanks.targetMemo, first, 0, end - first, desk);
    const adjusting = takeAim(battle, first, end, desk);
    for (let index = 0; index < adjusting; index++) adjustAim(battle, desk.list[index]);
  }
  if (battle.buildings.count > 0) chooseBuildings(battle, first, end, desk);
}

function isAnyEngaged(battle: Battle, first: i32, end: i32): bool {
  const targets = battle.tanks.target;
  const sees = battle.tanks.sees;
  let none = allInts(-1);
  for (let slot = first; slot < end; slot += 4) none = both(none, both(targets.lanes(slot), sees.lanes(slot)));
  return any(v128.not(none));
}

/** Of the four tanks from `slot` on, those that may attack something at these points. */
function mayAttack(battle: Battle, slot: i32, x: v128, y: v128): v128 {
  const tanks = battle.tanks;
  const range = battle.types.attackRange.lookUp(tanks.type.lanes(slot));
  const gapSquared = squared(sub(x, tanks.x.lanes(slot)), sub(y, tanks.y.lanes(slot)));
  const isIdle = either(
    equalInts(tanks.state.lanes(slot), TankState.dead),
    equalInts(tanks.state.lanes(slot), TankState.manual),
  );
  // An unarmed tank's range is negative.
  return unless(atMost(gapSquared, mul(range, magnitude(range))), isIdle);
}

/** A target in range needs no ray if it is also the tank seen. The desk's `best` marks those. */
function keepInRange(battle: Battle, first: i32, end: i32, desk: Desk): void {
  for (let slot = first; slot < end; slot += 4) {
    const lane = slot - first;
    const isNear = both(
      desk.asked.lanes(lane),
      inline.always(mayAttack(battle, slot, desk.toX.lanes(lane), desk.toY.lanes(lane))),
    );
    const isSeen = i32x4.eq(battle.tanks.target.lanes(slot), battle.tanks.sees.lanes(slot));
    desk.best.setLanes(lane, both(isNear, isSeen));
    desk.asked.setLanes(lane, unless(isNear, isSeen));
  }
}

/** Aims each attacker at its target's centre, and lists those that should aim elsewhere. */
function takeAim(battle: Battle, first: i32, end: i32, desk: Desk): i32 {
  const tanks = battle.tanks;
  let adjusting = 0;
  for (let slot = first; slot < end; slot += 4) {
    const held = tanks.target.lanes(slot);
    const seen = tanks.sees.lanes(slot);
    const keeps = either(desk.best.lanes(slot - first), desk.asked.lanes(slot - first));
    let aimX = desk.toX.lanes(slot - first);
    let aimY = desk.toY.lanes(slot - first);
    let attacks = keeps;
    if (any(unless(v128.not(both(held, seen)), keeps))) {
      const next = i32x4.max_s(seen, allInts(0));
      aimX = choose(keeps, aimX, tanks.x.gather(next));
      aimY = choose(keeps, aimY, tanks.y.gather(next));
      attacks = either(keeps, unless(inline.always(mayAttack(battle, slot, aimX, aimY)), equalInts(seen, -1)));
      tanks.target.setLanes(slot, choose(keeps, held, choose(attacks, seen, allInts(-1))));
      tanks.lean.setLanes(slot, both(tanks.lean.lanes(slot), keeps));
    }
    const aim = tanks.aim.lanes(slot);
    tanks.aim.setLanes(
      slot,
      choose(attacks, allInts(Aim.tank), choose(equalInts(aim, Aim.tank), allInts(Aim.hull), aim)),
    );
    tanks.aimX.setLanes(slot, choose(attacks, aimX, tanks.aimX.lanes(slot)));
    tanks.aimY.setLanes(slot, choose(attacks, aimY, tanks.aimY.lanes(slot)));
    const leadSpeed = battle.types.leadSpeed.lookUp(tanks.type.lanes(slot));
    const aimsOff = unless(attacks, equalInts(either(tanks.lean.lanes(slot), leadSpeed), 0));
    if (any(aimsOff)) adjusting = inline.always(listLanes(desk.list, adjusting, slot, aimsOff));
  }
  return adjusting;
}

/** Leads a moving target, and leans away from a corner. */
function adjustAim(battle: Battle, slot: i32): void {
  const tanks = battle.tanks;
  const target = tanks.target[slot];
  const dx = tanks.aimX[slot] - tanks.x[slot];
  const dy = tanks.aimY[slot] - tanks.y[slot];
  const shotSpeed = battle.types.leadSpeed[tanks.type[slot]];
  if (shotSpeed > 0) {
    const vx = tanks.vx[target];
    const vy = tanks.vy[target];
    const ahead = leadTime(lengthSquared(dx, dy), dx * vx + dy * vy, lengthSquared(vx, vy), shotSpeed);
    tanks.aimX[slot] += vx * ahead;
    tanks.aimY[slot] += vy * ahead;
  }
  const lean = tanks.lean[slot];
  if (lean !== 0) {
    const shift = (<f32>lean * LEAN * tanks.radius[target]) / (lengthOf(dx, dy) + <f32>1e-6);
    tanks.aimX[slot] -= dy * shift;
    tanks.aimY[slot] += dx * shift;
  }
}
