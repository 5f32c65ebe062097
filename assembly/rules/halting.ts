// Whether a tank halts to attack. Its order says, or else its type. But one that goes for the enemy and has attacked for a
// long while without hurting anything will not do better from where it stands, so it drives on, firing, until it does.
import { Aim, Battle, BehaviorTraits, Override, TankState, WeaponTraits } from "../generated/layout";

/** A bit of `fireOnTheMove`, set for one tick at a time: it drives on because it cannot hurt its target from here. */
export const CLOSING: u8 = 2;

/** A bit of `fruitless`, above any patience: it has lost a target in this second, which therefore counts. */
export const LOST_TARGET: u8 = 0x80;

export function isImpatient(battle: Battle, slot: i32): bool {
  return (battle.tanks.fruitless[slot] & ~LOST_TARGET) >= battle.types.patience[battle.tanks.type[slot]];
}

export function isClosing(battle: Battle, slot: i32): bool {
  return (battle.tanks.fireOnTheMove[slot] & CLOSING) !== 0;
}

/** Works out a tank's `fireOnTheMove` from its state. */
export function noteHalting(battle: Battle, slot: i32): void {
  const tanks = battle.tanks;
  const ordered = battle.orders.fireOnTheMove[tanks.order[slot]];
  const isTold =
    ordered === Override.none ? battle.types.fireOnTheMove[tanks.type[slot]] !== 0 : ordered === Override.on;
  tanks.fireOnTheMove[slot] = <u8>(isTold || isImpatient(battle, slot));
}

/** Once a second. It counts if the tank has attacked at any time in it. */
export function countFruitless(battle: Battle, slot: i32): void {
  // One that has just died still has its aim.
  if (battle.tanks.state[slot] === TankState.dead) return;
  if (battle.tanks.aim[slot] < Aim.tank && !(battle.tanks.fruitless[slot] & LOST_TARGET)) return;
  battle.tanks.fruitless[slot] &= ~LOST_TARGET;
  if (!BehaviorTraits.seeksEnemy(battle.tanks.behavior[slot]) || isImpatient(battle, slot)) return;
  battle.tanks.fruitless[slot] += 1;
  noteHalting(battle, slot);
}

/** Whether a missile's hit matters to the patience of its owner. */
export function isCredited(battle: Battle, missile: i32): bool {
  const anySeek = (battle.orders.behaviors & BehaviorTraits.seeksEnemyBits) !== 0;
  return anySeek && WeaponTraits.isCarriedByTanks(battle.missiles.kind[missile]);
}

/** A missile has hurt an enemy. */
export function creditOwner(battle: Battle, missile: i32): void {
  if (!isCredited(battle, missile)) return;
  const slot = battle.roster.slot[battle.missiles.owner[missile]];
  // Most owners hit often, and then the store would only take the cache line from another thread.
  if (battle.tanks.fruitless[slot] === 0) return;
  const wasImpatient = isImpatient(battle, slot);
  battle.tanks.fruitless[slot] = 0;
  if (wasImpatient) noteHalting(battle, slot);
}
