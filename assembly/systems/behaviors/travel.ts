// Drives to the steering point that route planning chose: the work of `advance`, `goal` and `patrol`.

import { Battle, Contact, Plan, Steering, TankState } from "../../generated/layout";
import {
  and,
  andNot,
  any,
  below,
  bitsOf,
  choose,
  cross,
  div,
  dot,
  equalInts,
  magnitude,
  min,
  mul,
  or,
  root,
  splat,
  squared,
  sub,
} from "../../math/lanes";
import { haltedLanes, travellingLanes } from "../../routes/travellers";
import { checkArrival, ON_THE_SPOT } from "./arrival";

export function travel(battle: Battle, first: i32, end: i32, steering: Steering): void {
  const tanks = battle.tanks;
  for (let slot = first; slot < end; slot += 4) {
    const isTravelling = travellingLanes(battle, slot);
    if (!any(isTravelling)) continue;
    const lane = slot - first;
    const type = tanks.type.lanes(slot);
    const step = battle.types.step.lookUp(type);
    const travels = andNot(isTravelling, inline.always(haltedLanes(battle, slot)));
    const dx = sub(tanks.steerX.lanes(slot), tanks.x.lanes(slot));
    const dy = sub(tanks.steerY.lanes(slot), tanks.y.lanes(slot));
    const distance = root(squared(dx, dy));

    // A stop is reached at the end of a route, or of the queue for it.
    const state = tanks.state.lanes(slot);
    const isAtEnd = andNot(equalInts(tanks.plan.lanes(slot), Plan.final), equalInts(state, TankState.advancing));
    const isInCrowd = or(equalInts(state, TankState.arrived), equalInts(tanks.contact.lanes(slot), Contact.crowd));
    for (let lanes = bitsOf(and(or(isAtEnd, isInCrowd), travels)); lanes !== 0; lanes &= lanes - 1) {
      checkArrival(battle, slot + ctz(lanes));
    }
    const steers = andNot(
      and(travels, below(splat(ON_THE_SPOT), distance)),
      equalInts(tanks.state.lanes(slot), TankState.arrived),
    );
    steering.wantX.setLanes(lane, choose(steers, dx, steering.wantX.lanes(lane)));
    steering.wantY.setLanes(lane, choose(steers, dy, steering.wantY.lanes(lane)));

    // It slows for a sharp turn, and to what keeps the point outside its turning circle.
    const headX = tanks.headX.lanes(slot);
    const headY = tanks.headY.lanes(slot);
    const ahead = dot(dx, dy, headX, headY);
    const straightness = div(ahead, distance);
    const cruising = mul(mul(mul(step, straightness), straightness), straightness);
    const tightest = mul(mul(mul(splat(0.5), battle.types.turnStep.lookUp(type)), distance), distance);
    const aside = magnitude(cross(dx, dy, headX, headY));
    const isTight = and(below(tightest, mul(cruising, aside)), below(splat(0), tightest));
    const drive = min(ahead, choose(isTight, div(tightest, aside), cruising));
    tanks.drive.setLanes(slot, choose(and(steers, below(splat(0), ahead)), drive, tanks.drive.lanes(slot)));
  }
}
