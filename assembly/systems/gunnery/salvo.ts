// A salvo: one missile for each enemy in range, fanned out in the order of their ids. The built-in gun is choosy: it leaves
// out those that it cannot reach, and those that a friend's lethal missile is already after. So tanks fire in id order.

import { takeLowestId } from "../../core/id-set";
import { blockEnd, blocksOf, parallel } from "../../core/parallel";
import { Battle, BLOCK, ThreadScratch, WEAPON_MOUNTS, WeaponTraits } from "../../generated/layout";
import { cosine, sine, TURN } from "../../math/angles";
import {
  and,
  andNot,
  any,
  atMost,
  bitsOf,
  equalInts,
  firstLanes,
  splat,
  splatInts,
  squared,
  sub,
} from "../../math/lanes";
import { idAfter, mounted, readyAt, spendShot, startMissile } from "../../rules/arms";
import { reaches } from "../../rules/effect";
import { binColumn, binRow, MARGIN, onTeam, runEnd, runStart, slotOf, slotsOf } from "../../spatial/grid";
import { isOnTarget } from "./aiming";

/** For the tanks in `salvoing`, which it empties. */
export function fireSalvos(battle: Battle): void {
  const tanks = battle.tanks;
  const listed = battle.rowList;
  listed.count = 0;
  for (let id = takeLowestId(battle.salvoing, 0); id >= 0; id = takeLowestId(battle.salvoing, id)) {
    const place = listed.append();
    listed.at[place] = battle.roster.slot[id];
  }
  if (listed.count === 0) return;
  tanks.claimDoomedBy();
  tanks.doomedBy.fillBytes(0, 0, tanks.active);
  for (let row = 0; row < battle.missiles.count; row++) {
    if (WeaponTraits.fansOut(battle.missiles.kind[row])) noteDoom(battle, row);
  }
  // In a crowd most find every enemy doomed already, which other threads can help to find out.
  if (battle.threads.pool !== 0) parallel(battle, blocksOf(listed.count), dropIdle);
  for (let place = 0; place < listed.count; place++) {
    if (listed.at[place] >= 0) fireFrom(battle, listed.at[place]);
  }
}

function dropIdle(battle: Battle, block: i32, _scratch: ThreadScratch): void {
  const listed = battle.rowList;
  for (let place = block * BLOCK, end = blockEnd(block, listed.count); place < end; place++) {
    const slot = listed.at[place];
    let isIdle = battle.tanks.trigger[slot] === 0;
    for (let mount = 0; isIdle && mount < WEAPON_MOUNTS; mount++) {
      const weapon = loadedSalvo(battle, slot, mount);
      isIdle = weapon < 0 || !findTargets(battle, slot, weapon, true, false);
    }
    if (isIdle) listed.at[place] = -1;
  }
}

/** The weapon on a mount if that is a salvo and loaded, or -1. */
function loadedSalvo(battle: Battle, slot: i32, mount: i32): i32 {
  if (readyAt(battle.tanks, mount)[slot] > battle.tick) return -1;
  const weapon = mounted(battle.types, mount)[battle.tanks.type[slot]];
  return WeaponTraits.fansOut(battle.weapons.kind[weapon]) ? weapon : -1;
}

function noteDoom(battle: Battle, row: i32): void {
  const missiles = battle.missiles;
  const target = missiles.target[row];
  if (battle.weapons.damage[missiles.weapon[row]] < battle.tanks.health[target]) return;
  battle.tanks.doomedBy[target] |= 1 << (<i32>missiles.team[row]);
}

function fireFrom(battle: Battle, slot: i32): void {
  const tanks = battle.tanks;
  const commanded = <i32>tanks.trigger[slot];
  const pulled = commanded === 0 || isOnTarget(battle, slot) ? 0xff : commanded;
  tanks.trigger[slot] = 0;
  for (let mount = 0; mount < WEAPON_MOUNTS; mount++) {
    const weapon = loadedSalvo(battle, slot, mount);
    if (weapon < 0 || !((pulled >> mount) & 1)) continue;
    const firstRow = battle.missiles.count;
    if (!findTargets(battle, slot, weapon, !((commanded >> mount) & 1), true)) continue;
    launch(battle, slot, weapon, firstRow);
    spendShot(battle, slot, mount, weapon);
  }
}

/** Whether any enemy is in range. With `adds`, it adds a missile for each, with only its target set. */
function findTargets(battle: Battle, slot: i32, weapon: i32, isChoosy: bool, adds: bool): bool {
  const before = battle.missiles.count;
  const tanks = battle.tanks;
  const grid = battle.tankGrid;
  const x = tanks.x[slot];
  const y = tanks.y[slot];
  const team = tanks.team.splat(slot);
  const spared = splatInts((<i32>isChoosy) << (<i32>tanks.team[slot]));
  const range = isChoosy ? battle.weapons.reach[weapon] : battle.weapons.lockRange[weapon];
  const reach = range + MARGIN;
  for (let row = binRow(grid, y - reach), last = binRow(grid, y + reach); row <= last; row++) {
    const end = runEnd(grid, row, binColumn(grid, x + reach));
    for (let entry = runStart(grid, row, binColumn(grid, x - reach)); entry < end; entry += 4) {
      const tags = grid.tag.lanes(entry);
      const gapSquared = squared(sub(grid.x.lanes(entry), splat(x)), sub(grid.y.lanes(entry), splat(y)));
      const isEnemy = andNot(
        and(atMost(gapSquared, splat(range * range)), firstLanes(end - entry)),
        onTeam(tags, team),
      );
      if (!any(isEnemy)) continue;
      const isOpen = and(isEnemy, equalInts(and(tanks.doomedBy.gather(slotsOf(tags)), spared), 0));
      for (let lanes = bitsOf(isOpen); lanes !== 0; lanes &= lanes - 1) {
        const target = slotOf(grid.tag[entry + ctz(lanes)]);
        if (isChoosy && !reaches(battle, weapon, slot, target, 0)) continue;
        if (!adds) return true;
        const missile = battle.missiles.append();
        battle.missiles.target[missile] = target;
      }
    }
  }
  return battle.missiles.count > before;
}

function launch(battle: Battle, slot: i32, weapon: i32, firstRow: i32): void {
  const tanks = battle.tanks;
  const missiles = battle.missiles;
  const count = missiles.count - firstRow;
  sortTargetsById(battle, firstRow, count);
  for (let index = 0; index < count; index++) {
    const row = firstRow + index;
    const target = missiles.target[row];
    const angle = tanks.barrel[slot] + (TURN * <f32>index) / <f32>count;
    const id = idAfter(missiles.nextMissile, index);
    startMissile(battle, row, id, weapon, tanks.team[slot], tanks.id[slot], tanks.x[slot], tanks.y[slot]);
    missiles.target[row] = target;
    missiles.vx[row] = cosine(angle) * battle.weapons.speed[weapon];
    missiles.vy[row] = sine(angle) * battle.weapons.speed[weapon];
    noteDoom(battle, row);
  }
  missiles.nextMissile = idAfter(missiles.nextMissile, count);
}

/** Shell's sort, as it needs no room. */
function sortTargetsById(battle: Battle, firstRow: i32, count: i32): void {
  const targets = battle.missiles.target;
  const ids = battle.tanks.id;
  for (let gap = count; gap > 1; ) {
    gap = gap < 5 ? 1 : <i32>(<f32>gap * 0.45);
    for (let row = firstRow + gap; row < firstRow + count; row++) {
      const target = targets[row];
      let to = row;
      for (; to - gap >= firstRow && ids[targets[to - gap]] > ids[target]; to -= gap) targets[to] = targets[to - gap];
      targets[to] = target;
    }
  }
}
