import { Battle } from "../generated/layout";

/** The share that a tank absorbs of a shot that flies along (x, y). Front and rear are a quarter of a turn each. */
export function armorAgainst(battle: Battle, slot: i32, x: f32, y: f32): f64 {
  const tanks = battle.tanks;
  const types = battle.types;
  const along = x * tanks.headX[slot] + y * tanks.headY[slot];
  const across = abs<f32>(x * tanks.headY[slot] - y * tanks.headX[slot]);
  const plates = across > abs<f32>(along) ? types.armorSide : along < 0 ? types.armorFront : types.armorRear;
  return plates[tanks.type[slot]];
}

/** What that armour leaves of a shot's damage. Lethal damage is infinite, and nothing times that is not a number. */
export function leftOf(damage: f64, armor: f64): f64 {
  return armor === 1 ? 0 : nearest<f64>(damage * (1 - armor));
}
