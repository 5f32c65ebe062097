// A step of the learning environment. Each battle is stepped whole by one thread, so no result depends on which.

import { observeAgents } from "../agents/rows";
import { emptySeats } from "../agents/seats";
import { enter } from "../core/enter";
import { grow } from "../core/host";
import { Battle, Decider, Ending, Environment, LINE_WORDS, ObservationBatch } from "../generated/layout";
import { any } from "../math/lanes";
import { step } from "../step";
import { prefetch } from "./prefetch";
import { clearTallies, flag, reward, tallyHits } from "./rewards";
import { writeState } from "./state";

function battleOf(environment: Environment, episode: i32): Battle {
  return changetype<Battle>(<usize>environment.episodes.battle[episode]);
}

function batchOf(environment: Environment, thread: i32): ObservationBatch {
  return changetype<ObservationBatch>(<usize>environment.batches.at[thread]);
}

/** The place of the first action that counts and is NaN or, if discrete, is no choice's number; or -1. */
export function findBadAction(environment: Environment): i32 {
  const actions = environment.actions.at;
  const choices = <f32>environment.choiceCount;
  for (let first = 0, count = environment.actions.count; first < count; first += 4) {
    const values = actions.lanes(first);
    const sound =
      choices > 0 ? f32x4.pmin(f32x4.pmax(f32x4.floor(values), f32x4.splat(0)), f32x4.splat(choices - 1)) : values;
    if (!any(f32x4.ne(values, sound))) continue;
    for (let place = first; place < min(first + 4, count); place++) {
      const value = actions[place];
      const isChoice = choices > 0 && place % environment.actionSize === 0;
      const isSound = isChoice ? value === floor<f32>(value) && value >= 0 && value < choices : !isNaN<f32>(value);
      if (!isSound && environment.rows.isActive[place / environment.actionSize]) return place;
    }
  }
  return -1;
}

/** For a battle that has just been set up. `beginStep` and `finishStep` then give its first observations. */
export function beginEpisode(environment: Environment, episode: i32): void {
  const agents = environment.agents.count;
  environment.rows.isActive.fillBytes(0, episode * agents, (episode + 1) * agents);
  emptySeats(environment, episode);
  battleOf(environment, episode).ledger.isKept = 1;
}

/** Lends the battle this thread's batch for all the squads of its agents. */
export function beginStep(environment: Environment, episode: i32, thread: i32): void {
  const deciders = battleOf(environment, episode).policies.deciders;
  batchOf(environment, thread).episode = episode;
  for (let index = 0; index < environment.squads.count; index++) {
    const squad = environment.squads.at[index];
    // A network that decides in the agents' place has a batch of its own.
    if (deciders.kind[squad] === Decider.agents) deciders.batch[squad] = environment.batches.at[thread];
  }
  clearTallies(environment, episode);
}

/**
 * Writes the results of the ticks that have run. If all agents are gone but missiles may yet take their seats, it gives
 * false, and wants to be called again after another step's ticks: a step never ends with nobody to act.
 */
export function finishStep(environment: Environment, episode: i32, thread: i32): bool {
  enter(battleOf(environment, episode));
  return report(environment, episode, thread);
}

function report(environment: Environment, episode: i32, thread: i32): bool {
  const battle = battleOf(environment, episode);
  tallyHits(environment, episode, battle);
  const there = observeAgents(battle, batchOf(environment, thread));
  if (there === 0 && battle.ending === Ending.none && maySeatMore(environment, battle)) return false;
  reward(environment, episode, battle);
  environment.episodes.isOver[episode] = <u8>!flag(environment, episode, battle);
  if (environment.stateSize > 0) writeState(environment, episode, battle);
  return true;
}

function maySeatMore(environment: Environment, battle: Battle): bool {
  for (let bench = 0; bench < environment.benches.count; bench++) {
    if (battle.teams.tanks[environment.benches.team[bench]] > 0) return true;
  }
  return false;
}

function stepEpisode(environment: Environment, episode: i32, thread: i32): void {
  batchOf(environment, thread).discarded.at[0] = <f32>prefetch(environment, battleOf(environment, episode));
  beginStep(environment, episode, thread);
  do step(battleOf(environment, episode), environment.every, true);
  while (!report(environment, episode, thread));
}

/**
 * Steps the battles that are not the host's, until none is left: first this thread's own share, which is still in its
 * cache, and then the others'. The leader leaves early, and gives false, when a helper needs it.
 */
export function stepEpisodes(environment: Environment, thread: i32): bool {
  const threads = environment.batches.count;
  const pool = environment.pool;
  for (let turn = 0; turn < threads; turn++) {
    const share = (thread + turn) % threads;
    const end = <i32>((<i64>(share + 1) * environment.episodes.count) / threads);
    const next = environment.claims.at.address(share * LINE_WORDS);
    let finished = 0;
    let isNeeded = false;
    while (!isNeeded && atomic.load<i32>(next) < end) {
      const episode = atomic.add<i32>(next, 1);
      if (episode >= end) break;
      // A thread sees that another has grown the memory only once it has been out of the kernel.
      if (thread > 0 && memory.size() < pool.pages) grow(0, 0);
      if (!environment.episodes.isHosted[episode]) stepEpisode(environment, episode, thread);
      finished++;
      isNeeded = thread === 0 && atomic.load<i32>(pool.crampedTableAddress) !== 0;
    }
    atomic.sub<i32>(pool.unfinishedAddress, finished);
    if (isNeeded) return false;
  }
  return true;
}
