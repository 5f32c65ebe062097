import { Battle, WeaponTraits } from "../../generated/layout";

/** The damage that a missile does to the tank that it has hit. Front and rear are a quarter of a turn each. */
export function pastArmor(battle: Battle, row: i32, damage: f64): f64 {
  const missiles = battle.missiles;
  const tanks = battle.tanks;
  const types = battle.types;
  if (!types.anyArmor || !WeaponTraits.fliesLow(missiles.kind[row])) return damage;
  const slot = missiles.target[row];
  const along = missiles.vx[row] * tanks.headX[slot] + missiles.vy[row] * tanks.headY[slot];
  const across = abs<f32>(missiles.vx[row] * tanks.headY[slot] - missiles.vy[row] * tanks.headX[slot]);
  const plates = across > abs<f32>(along) ? types.armorSide : along < 0 ? types.armorFront : types.armorRear;
  const armor = plates[tanks.type[slot]];
  // Lethal damage is infinite, and nothing times that is not a number.
  return armor === 1 ? 0 : nearest<f64>(damage * (1 - armor));
}
