// The phase before each tick in which squads decide, one after another. A decision lists a squad's units, observes for
// them and recalls their memory; its decider then writes orders, which are checked and given. The phase can be left
// before any squad and taken up again, which is how JavaScript gets to decide, and how a battle outlives its faults.

import { takeActions } from "./agents/rows";
import { enter } from "./core/enter";
import { Battle, Decider, fitBatch, ObservationBatch } from "./generated/layout";
import { decideByNetwork } from "./networks/decide";
import { showGoals } from "./policies/goals";
import { instruct } from "./policies/instruct";
import { recall, remember } from "./policies/memories";
import { lookRound, observe } from "./policies/observe";
import { listSquad } from "./policies/squads";

/** As `runPolicies`, for a host that may want a transcript of whatever comes from outside the battle. */
export function askPolicies(battle: Battle): i32 {
  enter(battle);
  return runPolicies(battle, true);
}

/** Runs the squads that are due and have yet to decide. It stops at one that the host must end, and gives it, or -1. */
export function runPolicies(battle: Battle, isHostAsking: bool): i32 {
  const deciders = battle.policies.deciders;
  for (let squad = max(battle.policies.progress - 1, 0); squad < deciders.count; squad++) {
    if (deciders.isDictated[squad]) return squad;
    const decider = deciders.kind[squad];
    if (decider === Decider.none || battle.tick % deciders.every[squad] !== 0) continue;
    const batch = changetype<ObservationBatch>(<usize>deciders.batch[squad]);
    const units = decider === Decider.agents ? takeActions(battle, batch, squad) : beginDecision(battle, batch, squad);
    if (units === 0) continue;
    if (decider === Decider.host || (decider === Decider.agents && isHostAsking)) {
      showGoals(battle, batch);
      return squad;
    }
    if (decider === Decider.network) decideByNetwork(battle, batch);
    // What the kernel has decoded itself is sound.
    giveOrders(battle, batch);
  }
  return -1;
}

/**
 * Fills the batch with what the squad observes and remembers, and with fresh orders; a network finishes that as it decides.
 * Gives its number of units.
 */
function beginDecision(battle: Battle, batch: ObservationBatch, squad: i32): i32 {
  // Only the host sees the order of the rows, and only memories depend on it.
  const deciders = battle.policies.deciders;
  const isKernels = deciders.kind[squad] === Decider.network && !deciders.isDictated[squad];
  listSquad(battle, batch, squad, isKernels && batch.memory.size === 0);
  if (batch.count === 0) return 0;
  fitBatch(batch);
  if (isKernels) lookRound(battle, batch);
  else observe(battle, batch);
  recall(battle, batch, batch.memory.at, 0);
  return batch.count;
}

/** As `beginDecision`, for a decision that the host takes from a recording. */
export function beginDictation(battle: Battle, batch: ObservationBatch, squad: i32): i32 {
  enter(battle);
  const units = beginDecision(battle, batch, squad);
  if (units > 0) showGoals(battle, batch);
  return units;
}

/** Gives the batch's orders to its units, once `findUnsound` has passed them. */
export function endDecision(battle: Battle, batch: ObservationBatch): void {
  enter(battle);
  giveOrders(battle, batch);
}

function giveOrders(battle: Battle, batch: ObservationBatch): void {
  instruct(battle, batch);
  remember(battle, batch);
  skipDecision(battle, batch.squad);
}

/** The squad keeps the orders that it has. */
export function skipDecision(battle: Battle, squad: i32): void {
  battle.policies.deciders.isDictated[squad] = 0;
  battle.policies.progress = squad + 2;
}
