// Tanks answer the enemy tanks that have hit them. Hits come in no fixed order, so each victim first settles on one.

import { scratchOf } from "../../core/enter";
import { Battle, BehaviorTraits, TankState, WeaponTraits } from "../../generated/layout";
import { lengthSquared } from "../../math/geometry";
import { alarmToward } from "../../rules/alarm";
import { attackRangeOf, isFightingBack, takeTarget } from "../../rules/arms";
import { passesOver } from "../../rules/effect";
import { isVisible } from "../../spatial/visibility";

/** After the casualties have been removed. The `blame` of every tank that was hit and lives is still -1. */
export function returnFire(battle: Battle): void {
  const hits = battle.hits;
  const answered = battle.tanks.blame;
  let anyAnswer = false;
  for (let hit = 0; hit < hits.count; hit++) {
    const victim = hits.victim[hit];
    const row = hits.missile[hit];
    if (victim < 0 || !mayAnswer(battle, victim, row)) continue;
    anyAnswer = true;
    if (answered[victim] < 0 || rank(battle, victim, row) < rank(battle, victim, answered[victim]))
      answered[victim] = row;
  }
  for (let hit = 0; anyAnswer && hit < hits.count; hit++) {
    const victim = hits.victim[hit];
    if (victim >= 0 && battle.tanks.state[victim] !== TankState.dead && answered[victim] === hits.missile[hit]) {
      answer(battle, victim, hits.missile[hit]);
    }
  }
}

function mayAnswer(battle: Battle, slot: i32, row: i32): bool {
  const tanks = battle.tanks;
  const missiles = battle.missiles;
  if (isFightingBack(battle, slot) || tanks.state[slot] === TankState.dead) return false;
  const isByEnemyTank = missiles.team[row] !== tanks.team[slot] && WeaponTraits.isCarriedByTanks(missiles.kind[row]);
  return isByEnemyTank && battle.types.returnsFire[tanks.type[slot]] !== 0;
}

/** A shooter that can be attacked comes first, and then the oldest missile. */
function rank(battle: Battle, slot: i32, row: i32): u32 {
  return ((<u32>!canAttack(battle, slot, shooterOf(battle, row))) << 31) | <u32>battle.missiles.id[row];
}

function shooterOf(battle: Battle, row: i32): i32 {
  return battle.roster.slot[battle.missiles.owner[row]];
}

function canAttack(battle: Battle, slot: i32, shooter: i32): bool {
  const tanks = battle.tanks;
  // A gun that a command or a policy points is not the tank's to point.
  if (!BehaviorTraits.attacks(tanks.behavior[slot]) || isGunTaken(battle, slot)) return false;
  const range = attackRangeOf(battle, slot);
  const gapSquared = lengthSquared(tanks.x[shooter] - tanks.x[slot], tanks.y[shooter] - tanks.y[slot]);
  if (tanks.state[shooter] === TankState.dead || gapSquared > range * abs<f32>(range)) return false;
  return !passesOver(battle, slot, shooter) && isVisible(battle, slot, shooter, scratchOf(battle, 0));
}

function isGunTaken(battle: Battle, slot: i32): bool {
  const pilots = battle.policies.pilots;
  const id = battle.tanks.id[slot];
  return id < pilots.count && pilots.ownsGun[id] !== 0;
}

function answer(battle: Battle, slot: i32, row: i32): void {
  const shooter = shooterOf(battle, row);
  if (canAttack(battle, slot, shooter)) takeTarget(battle, slot, shooter);
  else if (battle.tanks.drive[slot] === 0) {
    battle.tanks.alarm[slot] = alarmToward(-battle.missiles.vx[row], -battle.missiles.vy[row]);
  }
}
