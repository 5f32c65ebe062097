// A tank's `alarm`: the direction that a shot came from, packed so that 0 is none.
import { bearings, HALF_TURN, TURN } from "../math/angles";
import { first, splat } from "../math/lanes";

const STEPS: f32 = 65534;

export function alarmToward(x: f32, y: f32): u16 {
  return <u16>(1 + <i32>nearest<f32>((first(bearings(splat(x), splat(y))) + HALF_TURN) * (STEPS / TURN)));
}

export function angleOfAlarm(alarm: u16): f32 {
  return <f32>(alarm - 1) * (TURN / STEPS) - HALF_TURN;
}
