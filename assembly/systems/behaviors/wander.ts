import { Battle, TankState } from "../../generated/layout";
import {
  add,
  andNot,
  any,
  below,
  choose,
  cross,
  dot,
  equalInts,
  mul,
  or,
  signOf,
  splat,
  splatInts,
} from "../../math/lanes";
import { Purpose, randomLanes, stream } from "../../math/random";
import { haltedLanes } from "../../routes/travellers";
import { awayBy, countSides } from "../../spatial/cells";

const PACE: f32 = 0.25;

/** The rate of turn fades by this share a second, and noise keeps it at about RESTLESSNESS radians a second. */
const FADE: f32 = 3;
const RESTLESSNESS: f32 = 0.8;

/** Drives the tanks whose state is `wander`, whatever their behaviour, unless they have halted. */
export function wander(battle: Battle, first: i32, end: i32): void {
  const tanks = battle.tanks;
  const types = battle.types;
  const states = tanks.state;
  const drifts = tanks.drift;
  const turns = tanks.turn;
  const drives = tanks.drive;
  let anyWanders = splatInts(0);
  for (let slot = first; slot < end; slot += 16)
    anyWanders = or(anyWanders, i8x16.eq(states.vector(slot), i8x16.splat(TankState.wander)));
  if (!any(anyWanders)) return;
  const random = stream(battle.seed, Purpose.wander, battle.tick);
  const fade = min<f32>(FADE * battle.tickLength, 1);
  const kick = RESTLESSNESS * battle.tickLength * sqrt<f32>(3 * fade * (2 - fade));
  for (let slot = first; slot < end; slot += 4) {
    const isWandering = equalInts(states.lanes(slot), TankState.wander);
    const type = tanks.type.lanes(slot);
    const wanders = andNot(isWandering, inline.always(haltedLanes(battle, slot)));
    const noise = inline.always(randomLanes(random, tanks.id.lanes(slot)));
    const drifted = add(mul(drifts.lanes(slot), splat(1 - fade)), mul(splat(kick), noise));

    // It turns away from a wall, or else from a tank that it has run into.
    const around = tanks.around.lanes(slot);
    const isInTheOpen = equalInts(around, 0);
    const walls = countSides(around);
    const outX = choose(isInTheOpen, tanks.pushX.lanes(slot), awayBy(walls));
    const outY = choose(isInTheOpen, tanks.pushY.lanes(slot), awayBy(i32x4.shr_u(walls, 16)));
    const headX = tanks.headX.lanes(slot);
    const headY = tanks.headY.lanes(slot);
    const turnAway = v128.or(types.turnStep.lookUp(type), signOf(cross(headX, headY, outX, outY)));
    const drift = choose(below(dot(headX, headY, outX, outY), splat(0)), turnAway, drifted);
    drifts.setLanes(slot, choose(wanders, drift, drifts.lanes(slot)));
    turns.setLanes(slot, choose(wanders, drift, turns.lanes(slot)));
    drives.setLanes(slot, choose(wanders, mul(splat(PACE), types.step.lookUp(type)), drives.lanes(slot)));
  }
}
