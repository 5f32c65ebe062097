// Tanks fire in three steps: all count their shots, the table of missiles grows, and all write their missiles. Salvos
// depend on one another, so they are only listed in the first step, and fired one by one after the last.

import { addId, addIdAtomically, makeRoomForIds, takeLowestId } from "../../core/id-set";
import { blockEnd, blocksOf, parallel } from "../../core/parallel";
import { Aim, Battle, BLOCK, TankState, ThreadScratch, WEAPON_MOUNTS, WeaponTraits } from "../../generated/layout";
import { and, andNot, any, bitsOf, equalInts, firstLanes, or, splatInts } from "../../math/lanes";
import { idAfter, mounted, readyAt, spendShot } from "../../rules/arms";
import { chooseLeans } from "../../spatial/corners";
import { isOnTarget, isWorthFiring } from "./aiming";
import { launchAlongBarrel } from "./barrel";
import { fireSalvos } from "./salvo";

export function fireGuns(battle: Battle): void {
  const blocks = battle.blocks;
  const count = blocksOf(battle.tanks.active);
  blocks.resize(count);
  if (battle.types.anySalvo) makeRoomForIds(battle.salvoing, battle.tanks.count);
  battle.tanks.claimShooters();
  battle.tanks.claimShotsById();
  parallel(battle, count, pullTriggers);
  launchAll(battle, count);
  if (battle.types.anySalvo) fireSalvos(battle);
}

function launchAll(battle: Battle, count: i32): void {
  const blocks = battle.blocks;

  let total = <i64>battle.missiles.count;
  for (let block = 0; block < count; block++) {
    const shots = blocks.shots[block];
    blocks.shots[block] = <i32>total;
    total += shots;
  }
  if (total === battle.missiles.count) return;
  battle.missiles.resize(<i32>min<i64>(total, i32.MAX_VALUE));
  numberMissiles(battle, count);
  parallel(battle, count, launch);
}

function pullTriggers(battle: Battle, block: i32, _scratch: ThreadScratch): void {
  const tanks = battle.tanks;
  const first = block * BLOCK;
  const end = blockEnd(block, tanks.active);
  let listed = 0;
  let total: i64 = 0;
  for (let slot = first; slot < end; slot += 4) {
    const soonest = i32x4.min_s(
      i32x4.min_s(tanks.readyAt0.lanes(slot), tanks.readyAt1.lanes(slot)),
      tanks.readyAt2.lanes(slot),
    );
    const isAttacking = i32x4.ge_s(tanks.aim.lanes(slot), splatInts(Aim.tank));
    const isKeen = or(
      and(isAttacking, i32x4.le_s(soonest, splatInts(battle.tick))),
      i32x4.ne(tanks.trigger.lanes(slot), splatInts(0)),
    );
    if (!any(isKeen)) continue;
    const mayFire = andNot(and(isKeen, firstLanes(end - slot)), equalInts(tanks.state.lanes(slot), TankState.dead));
    for (let lanes = bitsOf(mayFire); lanes !== 0; lanes &= lanes - 1) {
      const shooter = slot + ctz(lanes);
      const shots = countShots(battle, shooter);
      if (shots === 0) continue;
      tanks.shotsById[tanks.id[shooter]] = shots;
      tanks.shooters[first + listed++] = <u8>(shooter - first);
      total += shots;
    }
  }
  battle.blocks.listed[block] = listed;
  battle.blocks.shots[block] = <i32>min<i64>(total, i32.MAX_VALUE);
}

/** Leaves in `trigger` the weapons that do fire, and the salvos that were commanded. */
function countShots(battle: Battle, slot: i32): i32 {
  const tanks = battle.tanks;
  const commanded = <i32>tanks.trigger[slot];
  const pulled = isOnTarget(battle, slot) ? 0xff : commanded;
  let firing = 0;
  let total = 0;
  for (let mount = 0; mount < WEAPON_MOUNTS; mount++) {
    if (!((pulled >> mount) & 1) || readyAt(tanks, mount)[slot] > battle.tick) continue;
    const weapon = mounted(battle.types, mount)[tanks.type[slot]];
    if (WeaponTraits.fansOut(battle.weapons.kind[weapon])) {
      addIdAtomically(battle.salvoing, tanks.id[slot]);
      firing |= commanded & (1 << mount);
    } else if ((commanded >> mount) & 1 || isWorthFiring(battle, slot, weapon)) {
      firing |= 1 << mount;
      total++;
    }
  }
  tanks.trigger[slot] = <u8>firing;
  return total;
}

/** Missile ids go out in the order of their tanks' ids, so that they do not depend on how tanks are stored. */
function numberMissiles(battle: Battle, blocks: i32): void {
  const tanks = battle.tanks;
  const firing = battle.firing;
  makeRoomForIds(firing, tanks.count);
  for (let block = 0; block < blocks; block++) {
    for (let index = 0; index < battle.blocks.listed[block]; index++) {
      addId(firing, tanks.id[block * BLOCK + tanks.shooters[block * BLOCK + index]]);
    }
  }
  const shots = tanks.shotsById;
  let next = battle.missiles.nextMissile;
  for (let id = takeLowestId(firing, 0); id >= 0; id = takeLowestId(firing, id)) {
    const count = shots[id];
    shots[id] = next;
    next = idAfter(next, count);
  }
  battle.missiles.nextMissile = next;
}

function launch(battle: Battle, block: i32, scratch: ThreadScratch): void {
  const tanks = battle.tanks;
  const aiming = scratch.targeting.adjusting;
  let count = 0;
  let row = battle.blocks.shots[block];
  for (let index = 0; index < battle.blocks.listed[block]; index++) {
    const slot = block * BLOCK + tanks.shooters[block * BLOCK + index];
    const firstRow = row;
    const firstId = tanks.shotsById[tanks.id[slot]];
    for (let mount = 0; mount < WEAPON_MOUNTS; mount++) {
      if (!((tanks.trigger[slot] >> <u8>mount) & 1)) continue;
      const weapon = mounted(battle.types, mount)[tanks.type[slot]];
      if (WeaponTraits.fansOut(battle.weapons.kind[weapon])) continue;
      launchAlongBarrel(battle, slot, mount, weapon, row, idAfter(firstId, row - firstRow));
      spendShot(battle, slot, mount, weapon);
      tanks.trigger[slot] ^= (<u8>1) << (<u8>mount);
      row++;
    }
    aiming[count] = slot;
    count += <i32>(tanks.target[slot] >= 0);
  }
  chooseLeans(battle, aiming, count);
}
