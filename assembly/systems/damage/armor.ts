import { Battle, WeaponTraits } from "../../generated/layout";
import { armorAgainst } from "../../rules/armor";

/** The damage that a missile does to the tank that it has hit. */
export function pastArmor(battle: Battle, row: i32, damage: f64): f64 {
  const missiles = battle.missiles;
  if (!battle.types.anyArmor || !WeaponTraits.fliesLow(missiles.kind[row])) return damage;
  const armor = armorAgainst(battle, missiles.target[row], missiles.vx[row], missiles.vy[row]);
  // Lethal damage is infinite, and nothing times that is not a number.
  return armor === 1 ? 0 : nearest<f64>(damage * (1 - armor));
}
