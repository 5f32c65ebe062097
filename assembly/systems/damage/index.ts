// Settles the missiles that ended in this tick. All damage is summed before anyone dies, in whole numbers, so the
// order of the missiles makes no difference. Nearly all just hit a tank that lives and fights on, or hit nothing, and
// those are dealt with on all threads (shots.ts).

import { closeHoles } from "../../core/compact";
import { logEvent, logEventAt } from "../../core/events";
import { noteCasualty } from "../../core/slots";
import { Battle, EventKind, Fate, TankState } from "../../generated/layout";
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
  const hasMore = settleShots(battle) || battle.events.wanted !== 0;
  for (let place = 0; hasMore && place < ended.count; place++) settle(battle, ended.at[place]);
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

/** Logs a missile's end, and does the damage that `settleShots` has left. */
function settle(battle: Battle, row: i32): void {
  const missiles = battle.missiles;
  const fate = missiles.fate[row];
  const damage = battle.weapons.damage[missiles.weapon[row]];
  if (explodes(battle, row)) {
    explode(battle, row);
    logEvent(battle, EventKind.blast, row, -1);
  } else if (fate === Fate.hitTank) {
    if (battle.ledger.isKept) hurtTank(battle, row, missiles.target[row], pastArmor(battle, row));
    logEvent(battle, EventKind.hit, row, battle.tanks.id[missiles.target[row]]);
  } else if (fate === Fate.hitBuilding) {
    hurtBuilding(battle, row, missiles.quarry[row], damage);
    logEvent(battle, EventKind.hit, row, -1);
  } else if (fate === Fate.intercepted) {
    logEvent(battle, EventKind.intercept, row, missiles.quarry[row]);
  } else {
    logEvent(battle, EventKind.burst, row, -1);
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
