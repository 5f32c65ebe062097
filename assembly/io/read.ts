// Turns stored columns into what users read. Results go to the spare column.
import { enter } from "../core/enter";
import { addAtomically, parallel } from "../core/parallel";
import { AnyColumn, Column } from "../core/table";
import { Battle, HEALTH_PARTS, ThreadScratch, WeaponTraits } from "../generated/layout";
import { and, equalInts, firstLanes } from "../math/lanes";

function spareAs<T>(battle: Battle, rows: i32): Column<T> {
  battle.spare.resize(sizeof<T>() === 8 ? 2 * rows : rows);
  return changetype<Column<T>>(battle.spare.at);
}

function copyById<T>(battle: Battle, column: AnyColumn): void {
  const ids = battle.tanks.id;
  const out = spareAs<T>(battle, battle.tanks.count);
  for (let slot = 0; slot < battle.tanks.count; slot++) out[ids[slot]] = changetype<Column<T>>(column)[slot];
}

/** A column of the tanks, by id, with ids in place of slots. */
export function readTanks(battle: Battle, column: AnyColumn): void {
  enter(battle);
  if (column.width === 1) copyById<u8>(battle, column);
  else if (column.width === 2) copyById<u16>(battle, column);
  else if (column.width === 4) copyById<u32>(battle, column);
  else copyById<u64>(battle, column);
  if (!column.holdsSlots) return;
  const out = spareAs<i32>(battle, battle.tanks.count);
  for (let id = 0; id < battle.tanks.count; id++) {
    if (out[id] >= 0) out[id] = battle.tanks.id[out[id]];
  }
}

/** Health by id, in points. */
export function readHealth(battle: Battle): void {
  enter(battle);
  const tanks = battle.tanks;
  const out = spareAs<f64>(battle, tanks.count);
  for (let slot = 0; slot < tanks.count; slot++) out[tanks.id[slot]] = tanks.health[slot] / HEALTH_PARTS;
}

/** For each missile, the id of the tank or missile that it is after. */
export function readTargets(battle: Battle): void {
  enter(battle);
  const missiles = battle.missiles;
  const out = spareAs<i32>(battle, missiles.count);
  for (let row = 0; row < missiles.count; row++) {
    const target = missiles.target[row];
    const isInterceptor = WeaponTraits.intercepts(missiles.kind[row]);
    out[row] = isInterceptor ? missiles.quarry[row] : target < 0 ? -1 : battle.tanks.id[target];
  }
}

/** For each missile, its seconds of flight left. */
export function readFuel(battle: Battle): void {
  enter(battle);
  const out = spareAs<f32>(battle, battle.missiles.count);
  for (let row = 0; row < battle.missiles.count; row++) out[row] = <f32>battle.missiles.fuel[row] / battle.tickRate;
}

/** Tanks in one job: enough that the threads seldom meet at the teams' sums. */
const SUMMED_TANKS = 8192;

/** Sums each team's health. It is in whole parts, so any order gives one total, unless that is so huge that it rounds. */
export function sumHealth(battle: Battle): void {
  enter(battle);
  const sums = battle.teams.health;
  sums.fillBytes(0, 0, battle.teams.count);
  parallel(battle, (battle.tanks.active + SUMMED_TANKS - 1) / SUMMED_TANKS, addHealth);
  let isExact = true;
  for (let team = 0; team < battle.teams.count; team++) isExact = isExact && sums[team] <= f64.MAX_SAFE_INTEGER;
  if (isExact) return;
  const tanks = battle.tanks;
  sums.fillBytes(0, 0, battle.teams.count);
  for (let id = 0; id < tanks.count; id++) {
    const slot = battle.roster.slot[id];
    sums[tanks.team[slot]] += tanks.health[slot];
  }
}

/** The dead have none. */
function addHealth(battle: Battle, job: i32, _scratch: ThreadScratch): void {
  const tanks = battle.tanks;
  const first = job * SUMMED_TANKS;
  const end = min(first + SUMMED_TANKS, tanks.active);
  for (let team = 0; team < battle.teams.count; team++) {
    let low = f64x2.splat(0);
    let high = low;
    for (let slot = first; slot < end; slot += 4) {
      const isOwn = and(equalInts(tanks.team.lanes(slot), team), firstLanes(end - slot));
      low = f64x2.add(low, and(tanks.health.vector(slot), i64x2.extend_low_i32x4_s(isOwn)));
      high = f64x2.add(high, and(tanks.health.vector(slot + 2), i64x2.extend_high_i32x4_s(isOwn)));
    }
    const pair = f64x2.add(low, high);
    addAtomically(battle.teams.health.address(team), f64x2.extract_lane(pair, 0) + f64x2.extract_lane(pair, 1));
  }
}
