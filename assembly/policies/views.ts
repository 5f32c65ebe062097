// What a tank may be told of: friends all round within earshot, and the enemies that it sees.
import { Battle } from "../generated/layout";
import { cosine, sine } from "../math/angles";
import { greater } from "../math/lanes";
import { everyWay } from "../spatial/cone";
import { isVisible } from "../spatial/visibility";
import { isAnyone, isInLineOfSight, Test } from "./nearest";

/** Farther than across the largest map. */
const EVERYWHERE: f32 = 16384;

export function unlessFullSight(battle: Battle, range: f32): f32 {
  return battle.policies.fullSight ? EVERYWHERE : range;
}

export function rangeOf(battle: Battle, slot: i32, ofFriends: bool): f32 {
  const type = battle.tanks.type[slot];
  const range = battle.types.sightRange[type];
  return unlessFullSight(battle, ofFriends ? greater(range, battle.types.radioRange[type]) : range);
}

export function coneOf(battle: Battle, slot: i32, ofFriends: bool): v128 {
  if (ofFriends || battle.policies.fullSight) return everyWay();
  const tanks = battle.tanks;
  const types = battle.types;
  const type = <i32>tanks.type[slot];
  const lookX = types.looksAlongBarrel[type] ? cosine(tanks.barrel[slot]) : tanks.headX[slot];
  const lookY = types.looksAlongBarrel[type] ? sine(tanks.barrel[slot]) : tanks.headY[slot];
  return f32x4(lookX, lookY, types.coneCos[type], types.coneSin[type]);
}

export function testOf(battle: Battle, slot: i32, ofFriends: bool): Test {
  if (ofFriends || battle.policies.fullSight) return isAnyone;
  if (battle.types.blockedByTanks[battle.tanks.type[slot]]) return isVisible;
  return battle.ground.hasObstacles ? isInLineOfSight : isAnyone;
}
