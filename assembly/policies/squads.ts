// A squad is the living tanks under one policy, or the missiles of one weapon that a policy guides.
import { enter } from "../core/enter";
import { Battle, Behavior, Briefing, TankState } from "../generated/layout";

export function slotAt(briefing: Briefing, row: i32): i32 {
  return load<i32>(briefing.key.address(row));
}

export function idAt(briefing: Briefing, row: i32): i32 {
  return load<i32>(briefing.key.address(row), 4);
}

/** The briefing that the job at hand works on. */
export function jobBriefing(battle: Battle): Briefing {
  return changetype<Briefing>(<usize>battle.jobTable);
}

function enrol(briefing: Briefing, id: i32, slot: i32): void {
  const address = briefing.key.address(briefing.count++);
  store<i32>(address, slot);
  store<i32>(address, id, 4);
}

/** By rising id. */
export function listTanks(battle: Battle, briefing: Briefing, policy: i32): void {
  enter(battle);
  const tanks = battle.tanks;
  const policies = battle.policies;
  briefing.count = 0;
  briefing.ofMissiles = 0;
  if (policies.pilots.count === 0) return;
  briefing.reserve(tanks.living);
  for (let id = 0; id < policies.pilots.count; id++) {
    const slot = battle.roster.slot[id];
    const order = tanks.order[slot];
    if (tanks.state[slot] === TankState.dead || battle.orders.behavior[order] !== Behavior.policy) continue;
    if (policies.orders.policy[order] === policy) enrol(briefing, id, slot);
  }
}

/** In the order of their storage, for the host to sort. */
export function listMissiles(battle: Battle, briefing: Briefing, weapon: i32): void {
  enter(battle);
  const missiles = battle.missiles;
  briefing.count = 0;
  briefing.ofMissiles = 1;
  briefing.reserve(missiles.count);
  for (let row = 0; row < missiles.count; row++) {
    if (<i32>missiles.weapon[row] === weapon) enrol(briefing, missiles.id[row], row);
  }
}
