// Settles the missiles that ended in this tick. All damage is summed before anyone dies, in whole numbers, so the
// order of the missiles makes no difference. Nearly all just hit a tank that lives and fights on, or hit nothing, and
// those are dealt with on all threads (shots.ts).

import { closeHoles } from "../../core/compact";
import { logEventAt, logEvents, setEvent } from "../../core/events";
import { blockEnd } from "../../core/parallel";
import { noteCasualty } from "../../core/slots";
import { Battle, BLOCK, EventKind, Fate, TankState, ThreadScratch } from "../../generated/layout";
import { Purpose, randomBits, stream } from "../../math/random";
import { removeFromGrid } from "../../spatial/grid";
import { openCells } from "../../spatial/ground";
import { pastArmor } from "./armor";
import { explode, explodes } from "./blast";
import { blameOf, hurtBuilding, hurtTank, isDestroyed } from "./hits";
import { returnFire } from "./return-fire";
import { keepTellingHits, settleShots } from "./shots";

export function applyDamage(battle: Battle): void {
  const ended = battle.rowList;
  listEnded(battle);
  if (ended.count === 0) return;
  const hasMore = settleShots(battle);
  for (let place = 0; hasMore && place < ended.count; place++) settle(battle, ended.at[place]);
  logEvents(battle, ended.count, logEnds);
  battle.tanks.claimBlame();
  keepTellingHits(battle);
  assignBlame(battle);
  removeCasualties(battle);
  returnFire(battle);
  closeHoles(battle, battle.missiles);
}

function listEnded(battle: Battle): void {
  const ended = battle.rowList;
  const count = battle.missiles.count;
  ended.count = 0;
  for (let first = 0; first < count; first += 16) {
    let bits = i8x16.bitmask(i8x16.ne(battle.missiles.fate.vector(first), i8x16.splat(Fate.flying)));
    for (bits &= (1 << min(count - first, 16)) - 1; bits !== 0; bits &= bits - 1) {
      const place = ended.append();
      ended.at[place] = first + ctz(bits);
    }
  }
}

/** Does the damage that `settleShots` has left. */
function settle(battle: Battle, row: i32): void {
  const missiles = battle.missiles;
  const fate = missiles.fate[row];
  if (explodes(battle, row)) explode(battle, row);
  else if (fate === Fate.hitBuilding) {
    hurtBuilding(battle, row, missiles.quarry[row], battle.weapons.damage[missiles.weapon[row]]);
  } else if (fate === Fate.hitTank && battle.ledger.isKept) {
    hurtTank(battle, row, missiles.target[row], pastArmor(battle, row));
  }
}

function logEnds(battle: Battle, block: i32, _scratch: ThreadScratch): void {
  const missiles = battle.missiles;
  for (let place = block * BLOCK, end = blockEnd(block, battle.rowList.count); place < end; place++) {
    const row = battle.rowList.at[place];
    const fate = missiles.fate[row];
    if (explodes(battle, row)) setEvent(battle, place, EventKind.blast, row, -1);
    else if (fate === Fate.hitTank) setEvent(battle, place, EventKind.hit, row, battle.tanks.id[missiles.target[row]]);
    else if (fate === Fate.hitBuilding) setEvent(battle, place, EventKind.hit, row, -1);
    else if (fate === Fate.intercepted) setEvent(battle, place, EventKind.intercept, row, missiles.quarry[row]);
    else setEvent(battle, place, EventKind.burst, row, -1);
  }
}

/** Of the missiles that hit a casualty in its last tick, one drawn by lot gets the kill. */
function assignBlame(battle: Battle): void {
  const hits = battle.hits;
  const ids = battle.missiles.id;
  const draws = stream(battle.seed, Purpose.blame, battle.tick);
  for (let hit = 0; hit < hits.count; hit++) {
    const victim = hits.victim[hit];
    if (!isDestroyed(battle, victim)) continue;
    const blamed = load<i32>(blameOf(battle, victim));
    const row = hits.missile[hit];
    if (blamed < 0 || randomBits(draws, ids[row]) < randomBits(draws, ids[blamed]))
      store<i32>(blameOf(battle, victim), row);
  }
}

function removeCasualties(battle: Battle): void {
  const hits = battle.hits;
  for (let hit = 0; hit < hits.count; hit++) {
    const victim = hits.victim[hit];
    if (load<i32>(blameOf(battle, victim)) !== hits.missile[hit]) continue;
    if (victim >= 0) kill(battle, victim, hits.missile[hit]);
    else raze(battle, ~victim, hits.missile[hit]);
  }
}

function kill(battle: Battle, slot: i32, missile: i32): void {
  const tanks = battle.tanks;
  const killers = battle.missiles.team[missile];
  if (killers !== tanks.team[slot]) battle.teams.kills[killers] += 1;
  battle.teams.tanks[tanks.team[slot]] -= 1;
  battle.teams.shotProof[tanks.team[slot]] -= battle.types.isShotProof[tanks.type[slot]];
  tanks.living--;
  noteCasualty(battle, tanks.id[slot]);
  tanks.state[slot] = TankState.dead;
  tanks.health[slot] = 0;
  tanks.vx[slot] = 0;
  tanks.vy[slot] = 0;
  tanks.carryX[slot] = 0;
  tanks.carryY[slot] = 0;
  tanks.turn[slot] = 0;
  tanks.drive[slot] = 0;
  tanks.spin[slot] = 0;
  tanks.alarm[slot] = 0;
  tanks.fruitless[slot] = 0;
  removeFromGrid(battle.tankGrid, slot);
  logEventAt(battle, EventKind.death, missile, tanks.id[slot], tanks.x[slot], tanks.y[slot], 0);
}

function raze(battle: Battle, id: i32, missile: i32): void {
  const buildings = battle.buildings;
  battle.teams.buildings[buildings.team[id]] -= 1;
  buildings.state[id] = 0;
  buildings.hasStrike[id] = 0;
  // However seldom routes are refreshed, they learn of the gap within a second.
  battle.routes.refreshAt = min(battle.routes.refreshAt, battle.tick + <i32>battle.tickRate);
  buildings.health[id] = 0;
  removeFromGrid(battle.buildingGrid, id);
  openCells(battle.ground, buildings.left[id], buildings.right[id], buildings.top[id], buildings.bottom[id]);
  logEventAt(battle, EventKind.ruin, missile, id, buildings.x[id], buildings.y[id], 0);
}
