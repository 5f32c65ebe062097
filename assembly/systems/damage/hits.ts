// The list of this tick's hits. A victim is a tank's slot, or the complement of a building's id.

import { Battle } from "../../generated/layout";
import { creditOwner } from "../../rules/halting";
import { enterHit } from "../../rules/ledger";

export function hurtTank(battle: Battle, missile: i32, slot: i32, damage: f64): void {
  if (battle.ledger.isKept) enterHit(battle, missile, slot, damage);
  battle.tanks.health[slot] -= damage;
  noteHit(battle, missile, slot, battle.tanks.team[slot], damage);
}

export function hurtBuilding(battle: Battle, missile: i32, id: i32, damage: f64): void {
  if (battle.ledger.isKept) enterHit(battle, missile, ~id, damage);
  battle.buildings.health[id] -= damage;
  noteHit(battle, missile, ~id, battle.buildings.team[id], damage);
}

function noteHit(battle: Battle, missile: i32, victim: i32, victimTeam: u8, damage: f64): void {
  const team = battle.missiles.team[missile];
  if (team === victimTeam) battle.teams.friendlyHits[team] += 1;
  else battle.teams.hits[team] += 1;
  if (team !== victimTeam && damage > 0) creditOwner(battle, missile);
  const hit = battle.hits.append();
  battle.hits.victim[hit] = victim;
  battle.hits.missile[hit] = missile;
}

export function isDestroyed(battle: Battle, victim: i32): bool {
  return (victim >= 0 ? battle.tanks.health[victim] : battle.buildings.health[~victim]) <= 0;
}

/** Where the row of the missile that gets the kill is kept; it holds -1 until one is chosen. */
export function blameOf(battle: Battle, victim: i32): usize {
  return victim >= 0 ? battle.tanks.blame.address(victim) : battle.buildings.blame.address(~victim);
}
