// A squad is the living tanks under one policy, or the missiles of one weapon that a policy guides.
import { enter } from "../core/enter";
import { Battle, Behavior, ObservationBatch, TankState } from "../generated/layout";

export function slotAt(batch: ObservationBatch, row: i32): i32 {
  return load<i32>(batch.key.address(row));
}

export function idAt(batch: ObservationBatch, row: i32): i32 {
  return load<i32>(batch.key.address(row), 4);
}

function enrol(batch: ObservationBatch, id: i32, slot: i32): void {
  const address = batch.key.address(batch.count++);
  store<i32>(address, slot);
  store<i32>(address, id, 4);
}

/** By rising id. */
export function listTanks(battle: Battle, batch: ObservationBatch, policy: i32): void {
  enter(battle);
  const tanks = battle.tanks;
  const policies = battle.policies;
  batch.count = 0;
  batch.ofMissiles = 0;
  if (policies.pilots.count === 0) return;
  batch.reserve(tanks.living);
  for (let id = 0; id < policies.pilots.count; id++) {
    const slot = battle.roster.slot[id];
    const order = tanks.order[slot];
    if (tanks.state[slot] === TankState.dead || battle.orders.behavior[order] !== Behavior.policy) continue;
    if (policies.orders.policy[order] === policy) enrol(batch, id, slot);
  }
}

/** In the order of their storage, for the host to sort. */
export function listMissiles(battle: Battle, batch: ObservationBatch, weapon: i32): void {
  enter(battle);
  const missiles = battle.missiles;
  batch.count = 0;
  batch.ofMissiles = 1;
  batch.reserve(missiles.count);
  for (let row = 0; row < missiles.count; row++) {
    if (<i32>missiles.weapon[row] === weapon) enrol(batch, missiles.id[row], row);
  }
}
