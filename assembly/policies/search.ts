// Finds each unit's neighbours, and leaves their slots in the `id` column of each list, with -1 after the last.
import { blockEnd, blocksOf, parallel } from "../core/parallel";
import { Battle, BLOCK, Briefing, Desk, Grid, Neighbours, WeaponKind } from "../generated/layout";
import { cosine, sine } from "../math/angles";
import { buildGrid } from "../spatial/binning";
import { CLEAR, findBlocker } from "../spatial/rays";
import { isVisible } from "../spatial/visibility";
import { allRound, findNearest, isInLineOfSight, Test } from "./nearest";
import { jobBriefing, slotAt } from "./squads";
import { castRays } from "./surroundings";

/** Farther than across the largest map. */
const EVERYWHERE: f32 = 16384;

export function searchRound(battle: Battle, briefing: Briefing): void {
  if (briefing.ofMissiles ? briefing.friends.size > 0 : briefing.missile.size > 0) indexMissiles(battle, briefing);
  battle.jobTable = <u32>changetype<usize>(briefing);
  if (briefing.ofMissiles) {
    parallel(battle, blocksOf(briefing.count), searchAsMissiles);
    return;
  }
  if (briefing.enemies.size + briefing.friends.size + briefing.missile.size + briefing.rayCount === 0) return;
  // Tanks search in map order and not by id, so that each finds in the cache what the last has read.
  const rows = battle.tanks.scratch;
  rows.fillBytes(0xff, 0, battle.tanks.active);
  for (let row = 0; row < briefing.count; row++) rows[slotAt(briefing, row)] = row;
  parallel(battle, blocksOf(battle.tanks.active), searchAsTanks);
}

/** Missiles look for seekers, and tanks for whatever can hurt them. */
function indexMissiles(battle: Battle, briefing: Briefing): void {
  const missiles = battle.missiles;
  const flyers = briefing.flyers;
  flyers.resize(missiles.count);
  for (let row = 0; row < missiles.count; row++) {
    const kind = missiles.kind[row];
    flyers.id[row] = missiles.id[row];
    flyers.x[row] = missiles.x[row];
    flyers.y[row] = missiles.y[row];
    flyers.team[row] = missiles.team[row];
    flyers.state[row] = <u8>(briefing.ofMissiles ? kind === WeaponKind.seeker : kind !== WeaponKind.interceptor);
  }
  buildGrid(battle, briefing.flyerGrid, flyers.base, flyers.count);
}

function isAnyone(_battle: Battle, _observer: i32, _other: i32, _desk: Desk): bool {
  return true;
}

function isAnother(_battle: Battle, observer: i32, other: i32, _desk: Desk): bool {
  return other !== observer;
}

/** Walls hide only the missiles that they would stop. */
function isIncoming(battle: Battle, slot: i32, row: i32, _desk: Desk): bool {
  const missiles = battle.missiles;
  const x = battle.tanks.x[slot];
  const y = battle.tanks.y[slot];
  if ((x - missiles.x[row]) * missiles.vx[row] + (y - missiles.y[row]) * missiles.vy[row] <= 0) return false;
  if (battle.policies.fullSight || missiles.kind[row] > WeaponKind.seeker) return true;
  return findBlocker(battle.ground, x, y, missiles.x[row], missiles.y[row], false) === CLEAR;
}

function coneOf(battle: Battle, slot: i32): v128 {
  const tanks = battle.tanks;
  const types = battle.types;
  const type = <i32>tanks.type[slot];
  const lookX = types.looksAlongBarrel[type] ? cosine(tanks.barrel[slot]) : tanks.headX[slot];
  const lookY = types.looksAlongBarrel[type] ? sine(tanks.barrel[slot]) : tanks.headY[slot];
  return f32x4(lookX, lookY, types.coneCos[type], types.coneSin[type]);
}

function fillList(
  battle: Battle,
  list: Neighbours,
  grid: Grid,
  row: i32,
  slot: i32,
  range: f32,
  cone: v128,
  passes: Test,
  desk: Desk,
): void {
  if (list.size === 0) return;
  const briefing = jobBriefing(battle);
  const units = briefing.ofMissiles ? battle.missiles.base : battle.tanks.base;
  const x = units.x[slot];
  const y = units.y[slot];
  const team = <i32>units.team[slot];
  const ofFriends = list === briefing.friends;
  const reach = battle.policies.fullSight ? EVERYWHERE : range;
  findNearest(battle, grid, slot, x, y, team, ofFriends, reach, cone, list.size, passes, desk);
  for (let index = 0; index < list.size; index++) list.id[row * list.size + index] = desk.best[index];
}

function searchAsTanks(battle: Battle, block: i32, desk: Desk): void {
  const briefing = jobBriefing(battle);
  const tanks = battle.tanks;
  const seesAll = battle.policies.fullSight;
  for (let slot = block * BLOCK, end = blockEnd(block, tanks.active); slot < end; slot++) {
    const row = tanks.scratch[slot];
    if (row < 0) continue;
    const range = battle.types.sightRange[tanks.type[slot]];
    const earshot = max<f32>(range, battle.types.radioRange[tanks.type[slot]]);
    const cone = seesAll ? allRound() : coneOf(battle, slot);
    const isSeen = seesAll ? isAnyone : battle.types.blockedByTanks[tanks.type[slot]] ? isVisible : isInLineOfSight;
    fillList(battle, briefing.enemies, battle.tankGrid, row, slot, range, cone, isSeen, desk);
    fillList(battle, briefing.friends, battle.tankGrid, row, slot, earshot, allRound(), isAnother, desk);
    fillList(battle, briefing.missile, briefing.flyerGrid, row, slot, range, allRound(), isIncoming, desk);
    if (briefing.rayCount > 0) castRays(battle, briefing, row, slot);
  }
}

function searchAsMissiles(battle: Battle, block: i32, desk: Desk): void {
  const briefing = jobBriefing(battle);
  for (let row = block * BLOCK, end = blockEnd(block, briefing.count); row < end; row++) {
    const slot = slotAt(briefing, row);
    const range = battle.weapons.lockRange[battle.missiles.weapon[slot]];
    fillList(battle, briefing.enemies, battle.tankGrid, row, slot, range, allRound(), isAnyone, desk);
    fillList(battle, briefing.friends, briefing.flyerGrid, row, slot, range, allRound(), isAnother, desk);
  }
}
