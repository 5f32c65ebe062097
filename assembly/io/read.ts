// Turns stored columns into what users read. Results go to the spare column.
import { enter } from "../core/enter";
import { AnyColumn, Column } from "../core/table";
import { Battle, HEALTH_PARTS, TankState, WeaponTraits } from "../generated/layout";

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

/** Sums each team's health, in the order of ids, since huge totals round. */
export function sumHealth(battle: Battle): void {
  enter(battle);
  const tanks = battle.tanks;
  battle.teams.health.fillBytes(0, 0, battle.teams.count);
  for (let id = 0; id < tanks.count; id++) {
    const slot = battle.roster.slot[id];
    if (tanks.state[slot] !== TankState.dead) battle.teams.health[tanks.team[slot]] += tanks.health[slot];
  }
}
