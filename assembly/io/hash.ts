// A digest of the whole state. Rows are hashed one by one and summed, so their order in storage makes no difference.
import { enter } from "../core/enter";
import { Table } from "../core/table";
import { Battle } from "../generated/layout";

function fold(hash: u64, value: u64): u64 {
  hash = (hash ^ value) * 0xbf58476d1ce4e5b9;
  hash = (hash ^ (hash >> 29)) * 0x94d049bb133111eb;
  return (hash ^ (hash >> 32)) + 0x9e3779b97f4a7c15;
}

/** With `isOrdered`, a row's position is part of it. */
function hashRows(battle: Battle, table: Table, isOrdered: bool): u64 {
  const tanks = battle.tanks;
  let sum = <u64>table.count;
  for (let row = 0; row < table.count; row++) {
    let hash: u64 = isOrdered ? row : 0;
    for (let index = 0; index < table.stateColumns; index++) {
      const column = table.column(index);
      const bits = column.bits(row);
      hash = fold(hash, column.holdsSlots && <i32>bits >= 0 ? <u64>tanks.id[<i32>bits] : bits);
    }
    sum += hash;
  }
  return sum;
}

/** Of a table with one column. */
function hashList(list: Table): u64 {
  const column = list.column(0);
  const end = column.address(list.count);
  let hash = <u64>list.count;
  let address = column.address(0);
  for (; address + 8 <= end; address += 8) hash = fold(hash, load<u64>(address));
  for (; address < end; address++) hash = fold(hash, load<u8>(address));
  return hash;
}

/** An empty table adds nothing, so a battle without policies hashes as if there were no such thing. */
function foldPolicies(battle: Battle, hash: u64): u64 {
  const policies = battle.policies;
  if (policies.orders.count > 0) hash = fold(hash, hashRows(battle, policies.orders, true));
  if (policies.pilots.count > 0) hash = fold(hash, hashRows(battle, policies.pilots, true));
  if (policies.messages.count > 0) hash = fold(hash, hashList(policies.messages));
  if (policies.squads.count === 0) return hash;
  hash = fold(hash, hashRows(battle, policies.squads, true));
  return fold(fold(hash, hashList(policies.members)), hashList(policies.memories));
}

export function hash(battle: Battle): u64 {
  enter(battle);
  let hash = fold(battle.seed, battle.tick);
  hash = fold(fold(fold(hash, battle.ending), battle.winner), battle.endedAt);
  hash = fold(fold(hash, battle.missiles.nextId), battle.routes.refreshAt);
  hash = fold(hash, hashRows(battle, battle.tanks, false));
  hash = fold(hash, hashRows(battle, battle.missiles, false));
  hash = fold(hash, hashRows(battle, battle.buildings, false));
  hash = fold(hash, hashRows(battle, battle.routes.beacons, false));
  hash = fold(hash, hashRows(battle, battle.roster, true));
  hash = fold(hash, hashRows(battle, battle.teams, true));
  hash = fold(hash, hashRows(battle, battle.orders, true));
  hash = fold(hash, hashRows(battle, battle.stops, true));
  hash = foldPolicies(battle, hash);
  hash = fold(hash, hashList(battle.ground.cells));
  hash = fold(hash, hashList(battle.ground.layers));
  return fold(hash, hashList(battle.ground.heights));
}
