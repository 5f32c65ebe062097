// A tank with no tank to attack takes the nearest enemy building that it can shoot.

import {
  Aim,
  Battle,
  BehaviorTraits,
  TankState,
  ThreadScratch,
  WEAPON_MOUNTS,
  WeaponTraits,
} from "../../generated/layout";
import { lengthOf } from "../../math/geometry";
import { and, choose, equalInts, firstLanes, max, reduceMax, splat, splatInts, squared, sub } from "../../math/lanes";
import { mountRange, weaponLeftOn } from "../../rules/arms";
import { isHarmless } from "../../rules/effect";
import { buildingReach, covers } from "../../spatial/buildings";
import { MARGIN } from "../../spatial/grid";
import { hullBetween } from "../../spatial/hulls";
import { Among, beginQuery, insertAt, nearestOf, placeFor } from "../../spatial/query";
import { CLEAR, entryTime, findBlocker } from "../../spatial/rays";
import { teamsWithin } from "../../spatial/teams";
import { mayHaveEnemy, teamsRound } from "../../spatial/tiles";
import { firstUnit, lastGap, nextUnit } from "../../spatial/within";

/** Tanks that are asked together whether any building is near. That takes a fifth off a tick of `war`. */
const RUN = 16;

export function chooseBuildings(battle: Battle, first: i32, end: i32, scratch: ThreadScratch): void {
  const tanks = battle.tanks;
  for (let slot = first; slot < end; slot += 4) {
    const aim = tanks.aim.lanes(slot);
    tanks.aim.setLanes(slot, choose(equalInts(aim, Aim.building), splatInts(Aim.hull), aim));
  }
  const farthest: f32 = battle.types.maxAttackRange + 1.5 * buildingReach(battle);
  if (teamsRound(battle.buildingGrid, tanks.base, first, end, farthest) === 0) return;
  for (let from = first; from < end; from += RUN) {
    const to = min(from + RUN, end);
    const teamsNear = teamsWithin(
      battle.buildingGrid,
      tanks.x[from],
      tanks.y[from],
      spreadOf(battle, from, to) + farthest,
      -1,
    );
    for (let slot = from; teamsNear !== 0 && slot < to; slot++) {
      if (!(teamsNear & ~(1 << (<u32>tanks.team[slot])))) continue;
      const canAttack = tanks.state[slot] !== TankState.dead && BehaviorTraits.attacks(tanks.behavior[slot]);
      if (canAttack && tanks.target[slot] < 0) aimAtBuilding(battle, slot, scratch);
    }
  }
}

/** No tank of a run is farther than this from its first. */
function spreadOf(battle: Battle, from: i32, to: i32): f32 {
  const tanks = battle.tanks;
  let most = splat(0);
  for (let slot = from; slot < to; slot += 4) {
    const gaps = squared(sub(tanks.x.lanes(slot), tanks.x.splat(from)), sub(tanks.y.lanes(slot), tanks.y.splat(from)));
    most = max(most, and(gaps, firstLanes(to - slot)));
  }
  return sqrt<f32>(reduceMax(most)) + MARGIN;
}

/** Aims at the nearest enemy building whose wall a shot at its centre would reach, if there is one. */
function aimAtBuilding(battle: Battle, slot: i32, scratch: ThreadScratch): void {
  const tanks = battle.tanks;
  const grid = battle.buildingGrid;
  const x = tanks.x[slot];
  const y = tanks.y[slot];
  const team = <i32>tanks.team[slot];
  const range = rangeAgainstWalls(battle, slot);
  const reach = range + 1.5 * buildingReach(battle);
  if (range < 0 || !mayHaveEnemy(grid, x, y, reach, team)) return;

  const query = beginQuery(grid, x, y, team, Among.enemies, reach * reach);
  for (let id = firstUnit(query); id >= 0; id = nextUnit(query, id)) {
    const gap = lastGap(query);
    if (placeFor(query, id, gap) === 0 && canShootBuilding(battle, slot, id, range, scratch))
      insertAt(query, 0, id, gap);
  }
  const best = nearestOf(query);
  if (best < 0) return;
  tanks.aim[slot] = Aim.building;
  tanks.aimX[slot] = battle.buildings.x[best];
  tanks.aimY[slot] = battle.buildings.y[best];
}

/** Only what flies low can hit a building. It is negative for a tank that has no such shot left that is worth firing. */
function rangeAgainstWalls(battle: Battle, slot: i32): f32 {
  let range: f32 = -1;
  for (let mount = 0; mount < WEAPON_MOUNTS; mount++) {
    const weapon = weaponLeftOn(battle, slot, mount);
    if (weapon < 0 || !WeaponTraits.fliesLow(battle.weapons.kind[weapon])) continue;
    if (battle.weapons.damage[weapon] === 0 && !isHarmless(battle, slot)) continue;
    range = max<f32>(range, mountRange(battle.types, mount)[battle.tanks.type[slot]]);
  }
  return range;
}

function canShootBuilding(battle: Battle, slot: i32, id: i32, range: f32, scratch: ThreadScratch): bool {
  const tanks = battle.tanks;
  const x = tanks.x[slot];
  const y = tanks.y[slot];
  const toX = battle.buildings.x[id];
  const toY = battle.buildings.y[id];
  scratch.counters.rays++;
  const cell = findBlocker(battle.ground, x, y, toX, toY, true);
  if (cell === CLEAR || !covers(battle.buildings, id, cell)) return false;
  const share = <f32>entryTime(battle.ground.cellSize, cell, x, y, toX, toY);
  if (share * lengthOf(toX - x, toY - y) >= range) return false;
  if (!battle.types.blockedByTanks[tanks.type[slot]]) return true;
  return !hullBetween(battle, scratch, slot, -1, x + (toX - x) * share, y + (toY - y) * share);
}
