// A tank that stands still turns to where a shot came from.

import { Battle, BehaviorTraits, Steering } from "../../generated/layout";
import { cosine, sine } from "../../math/angles";
import { any, bitsOf } from "../../math/lanes";
import { haltedLanes } from "../../routes/travellers";
import { angleOfAlarm } from "../../rules/alarm";
import { attackRangeOf } from "../../rules/arms";

/** It faces the shot once the sine of the angle left is below this. */
const FACING: f32 = 1e-3;

/** After the behaviours have decided. */
export function heedAlarms(battle: Battle, first: i32, end: i32, steering: Steering): void {
  const alarms = battle.tanks.alarm;
  for (let eight = first; eight < end; eight += 8) {
    if (!any(alarms.vector(eight))) continue;
    for (let slot = eight; slot < min(eight + 8, end); slot++) {
      if (alarms[slot] !== 0 && !turnsToAlarm(battle, slot, slot - first, steering)) alarms[slot] = 0;
    }
  }
}

function turnsToAlarm(battle: Battle, slot: i32, lane: i32, steering: Steering): bool {
  const tanks = battle.tanks;
  const target = tanks.target[slot];
  if (BehaviorTraits.obeys(tanks.behavior[slot]) || (target >= 0 && attackRangeOf(battle, target) >= 0)) return false;
  const isSteering = steering.wantX[lane] !== 0 || steering.wantY[lane] !== 0;
  const isHalted = (bitsOf(haltedLanes(battle, slot)) & 1) !== 0;
  if (tanks.drive[slot] !== 0 || (isSteering && !isHalted)) return false;
  const x = cosine(angleOfAlarm(tanks.alarm[slot]));
  const y = sine(angleOfAlarm(tanks.alarm[slot]));
  steering.wantX[lane] = x;
  steering.wantY[lane] = y;
  const ahead = x * tanks.headX[slot] + y * tanks.headY[slot];
  return ahead < 0 || abs<f32>(x * tanks.headY[slot] - y * tanks.headX[slot]) > FACING;
}
