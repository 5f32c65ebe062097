// Who did what to whom, for the rewards of a learning environment.
import { Battle, HEALTH_PARTS, WeaponTraits } from "../generated/layout";

/** Before the damage is done. A victim is a tank's slot, or the complement of a building's id. Overkill counts for nothing. */
export function enterHit(battle: Battle, missile: i32, victim: i32, damage: f64): void {
  const health = victim >= 0 ? battle.tanks.health[victim] : battle.buildings.health[~victim];
  if (health <= 0) return;
  const ledger = battle.ledger;
  const missiles = battle.missiles;
  const row = ledger.append();
  ledger.missile[row] = missiles.id[missile];
  ledger.weapon[row] = missiles.weapon[missile];
  ledger.team[row] = missiles.team[missile];
  ledger.shooter[row] = WeaponTraits.isCarriedByTanks(missiles.kind[missile]) ? missiles.owner[missile] : -1;
  ledger.victim[row] = victim >= 0 ? battle.tanks.id[victim] : -1;
  ledger.victimTeam[row] = victim >= 0 ? battle.tanks.team[victim] : battle.buildings.team[~victim];
  ledger.lost[row] = <f32>(min<f64>(damage, health) / HEALTH_PARTS);
  ledger.isFatal[row] = <u8>(damage >= health);
}
