// The part of damage that all threads share.

import { scratchOf } from "../../core/enter";
import { blockEnd, blocksOf, parallel } from "../../core/parallel";
import { Battle, BLOCK, Fate, ThreadScratch, WeaponTraits } from "../../generated/layout";
import { isFightingBack } from "../../rules/arms";
import { creditOwner, isCredited } from "../../rules/halting";
import { pastArmor } from "./armor";
import { explodes } from "./blast";
import { blameOf, isDestroyed } from "./hits";

/** In place of a victim. */
const NOBODY = i32.MAX_VALUE;

/**
 * Counts out the missiles in `rowList`, and does the damage of those that hit one tank, unless a ledger must have them
 * in order. It tells whether any damage is left to do.
 */
export function settleShots(battle: Battle): bool {
  battle.hits.resize(battle.rowList.count);
  battle.hits.anyLeft = 0;
  parallel(battle, blocksOf(battle.rowList.count), settleBlock);
  const teams = battle.teams;
  for (let thread = 0; thread < battle.threads.count; thread++) {
    const tally = scratchOf(battle, thread).tally;
    for (let team = 0; team < teams.count; team++) {
      teams.missiles[team] -= tally.missiles[team];
      teams.threats[team] -= tally.threats[team];
      teams.hits[team] += tally.hits[team];
      teams.friendlyHits[team] += tally.friendlyHits[team];
      tally.missiles[team] = 0;
      tally.threats[team] = 0;
      tally.hits[team] = 0;
      tally.friendlyHits[team] = 0;
    }
  }
  return battle.hits.anyLeft !== 0;
}

function settleBlock(battle: Battle, block: i32, scratch: ThreadScratch): void {
  const missiles = battle.missiles;
  const hits = battle.hits;
  const tally = scratch.tally;
  scratch.prefetched = prefetchVictims(battle, block);
  for (let place = block * BLOCK, end = blockEnd(block, hits.count); place < end; place++) {
    const row = battle.rowList.at[place];
    const team = missiles.team[row];
    const hitsTank = missiles.fate[row] === Fate.hitTank;
    tally.missiles[team] += 1;
    tally.threats[team] += <i32>WeaponTraits.keepsTeamAlive(missiles.kind[row]);
    hits.missile[place] = row;
    hits.victim[place] = NOBODY;
    if (explodes(battle, row) || missiles.fate[row] === Fate.hitBuilding || (hitsTank && battle.ledger.isKept))
      hits.anyLeft = 1;
    else if (hitsTank) {
      const slot = missiles.target[row];
      const isFriend = team === battle.tanks.team[slot];
      const damage = pastArmor(battle, row);
      hits.victim[place] = slot;
      (isFriend ? tally.friendlyHits : tally.hits)[team] += 1;
      subtract(battle.tanks.health.address(slot), damage);
      // Threads that credit one owner at once all write the same.
      if (!isFriend && damage > 0) creditOwner(battle, row);
    }
  }
}

/** No load gets ahead of an atomic step, so each would wait in turn; see spatial/prefetch.ts. */
function prefetchVictims(battle: Battle, block: i32): i32 {
  const missiles = battle.missiles;
  let bits = 0;
  for (let place = block * BLOCK, end = blockEnd(block, battle.hits.count); place < end; place++) {
    const row = battle.rowList.at[place];
    const slot = max(missiles.target[row], 0);
    bits |= <i32>missiles.team[row] | <i32>missiles.kind[row] | <i32>missiles.weapon[row] | missiles.owner[row];
    bits |= load<i32>(battle.tanks.health.address(slot)) | <i32>battle.tanks.team[slot];
    if (isCredited(battle, row)) bits |= battle.tanks.fruitless[battle.roster.slot[missiles.owner[row]]];
  }
  return bits;
}

/** From a number that other threads may change too. */
function subtract(address: usize, amount: f64): void {
  let before = load<u64>(address);
  while (true) {
    const found = atomic.cmpxchg<u64>(address, before, reinterpret<u64>(reinterpret<f64>(before) - amount));
    if (found === before) return;
    before = found;
  }
}

/** Once all damage is done: keeps the hits whose victim dies or may answer, and clears those victims' blame. */
export function keepTellingHits(battle: Battle): void {
  const hits = battle.hits;
  parallel(battle, blocksOf(hits.count), dropShruggedOff);
  let kept = 0;
  for (let hit = 0; hit < hits.count; hit++) {
    hits.victim[kept] = hits.victim[hit];
    hits.missile[kept] = hits.missile[hit];
    kept += <i32>(hits.victim[hit] !== NOBODY);
  }
  hits.count = kept;
}

function dropShruggedOff(battle: Battle, block: i32, _scratch: ThreadScratch): void {
  const hits = battle.hits;
  for (let hit = block * BLOCK, end = blockEnd(block, hits.count); hit < end; hit++) {
    const victim = hits.victim[hit];
    if (victim === NOBODY) continue;
    const fightsOn =
      victim < 0 || (isFightingBack(battle, victim) && !isDestroyed(battle, battle.tanks.target[victim]));
    if (fightsOn && !isDestroyed(battle, victim)) hits.victim[hit] = NOBODY;
    else store<i32>(blameOf(battle, victim), -1);
  }
}
