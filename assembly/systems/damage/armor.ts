import { Battle } from "../../generated/layout";
import { damageTo } from "../../rules/effect";

/** The damage that a missile does to the tank that it has hit. */
export function pastArmor(battle: Battle, row: i32): f64 {
  const missiles = battle.missiles;
  return damageTo(battle, missiles.weapon[row], missiles.target[row], missiles.vx[row], missiles.vy[row]);
}
