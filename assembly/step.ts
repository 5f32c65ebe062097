// The tick.

import { enter, scratchOf } from "./core/enter";
import { logEvents, setEvent } from "./core/events";
import { now } from "./core/host";
import { blockEnd, blocksOf, parallel } from "./core/parallel";
import { unlinkCasualties } from "./core/slots";
import { runPolicies } from "./decisions";
import { Battle, BLOCK, Ending, EventKind, Phase, ThreadScratch } from "./generated/layout";
import { planRoutes } from "./routes/planning";
import { countMissile } from "./rules/arms";
import { buildGrid } from "./spatial/binning";
import { beginSensing, endSensing, noteTanksDriven } from "./spatial/invalidation";
import { prefetchRound } from "./spatial/prefetch";
import { fireBatteries } from "./systems/batteries";
import { decide } from "./systems/behaviors";
import { findContacts } from "./systems/contacts";
import { applyDamage } from "./systems/damage";
import { fly } from "./systems/flight";
import { fireGuns } from "./systems/gunnery";
import { move } from "./systems/movement";
import { judge } from "./systems/outcome";
import { holdActions } from "./systems/piloting";
import { look } from "./systems/sight";
import { indexTanks, sortMissilesWhenDue, sortTanksWhenDue } from "./systems/storage";
import { chooseTargets } from "./systems/targeting";

/** It stops short at a tick in which the host has yet to decide for a squad. */
export function step(battle: Battle, ticks: i32, stopsAtOutcome: bool): void {
  enter(battle);
  for (; ticks > 0 && !(stopsAtOutcome && battle.ending !== Ending.none); ticks--) {
    if (battle.policies.anyDecider && runPolicies(battle, false) >= 0) return;
    battle.policies.progress = 0;
    inline.always(phase(battle, Phase.sense, sense));
    inline.always(phase(battle, Phase.route, planRoutes));
    inline.always(phase(battle, Phase.decide, decide));
    inline.always(phase(battle, Phase.move, moveAll));
    inline.always(phase(battle, Phase.index, index));
    inline.always(phase(battle, Phase.fire, fire));
    inline.always(phase(battle, Phase.fly, fly));
    inline.always(phase(battle, Phase.damage, applyDamage));
    battle.tick++;
    judge(battle);
  }
}

function phase(battle: Battle, name: u8, run: (battle: Battle) => void): void {
  const start = battle.threads.timed ? now() : 0;
  run(battle);
  if (battle.threads.timed) battle.timings.at[name] += now() - start;
}

function sense(battle: Battle): void {
  beginSensing(battle);
  battle.tanks.claimContact();
  parallel(battle, blocksOf(battle.tanks.active), (battle: Battle, block: i32, scratch: ThreadScratch): void => {
    scratch.prefetched = prefetchRound(battle.tankGrid, block);
    look(battle, block, scratch);
    chooseTargets(battle, block, scratch);
    findContacts(battle, block, scratch);
    if (battle.policies.pilots.count > 0) holdActions(battle, block, scratch);
  });
  endSensing(battle);
  unlinkCasualties(battle);
}

function moveAll(battle: Battle): void {
  parallel(battle, blocksOf(battle.tanks.active), move);
  battle.tanks.maxStep = 0;
  for (let thread = 0; thread < battle.threads.count; thread++) {
    const movement = scratchOf(battle, thread).movement;
    battle.tanks.maxStep = max<f32>(battle.tanks.maxStep, movement.maxStep);
    movement.maxStep = 0;
  }
  noteTanksDriven(battle, battle.tanks.maxStep);
}

function index(battle: Battle): void {
  indexTanks(battle);
  sortTanksWhenDue(battle);
  sortMissilesWhenDue(battle);
}

function fire(battle: Battle): void {
  const missiles = battle.missiles;
  const before = missiles.count;
  if (battle.buildings.hasAirDefense) buildGrid(battle, battle.threatGrid, missiles.base, before);
  fireGuns(battle);
  fireBatteries(battle);
  for (let row = before; row < missiles.count; row++) {
    battle.teams.shots[missiles.team[row]] += 1;
    countMissile(battle, row);
  }
  logEvents(battle, missiles.count - before, logLaunches);
}

/** The new missiles are the last. */
function logLaunches(battle: Battle, block: i32, _scratch: ThreadScratch): void {
  const count = battle.events.count - battle.events.first;
  for (let place = block * BLOCK, end = blockEnd(block, count); place < end; place++) {
    const row = battle.missiles.count - count + place;
    setEvent(battle, place, EventKind.launch, row, battle.missiles.owner[row]);
  }
}
