// Between a battle's squads and an environment's arrays, which have a row for each battle and agent.
import { Battle, Environment, fitBatch, ObservationBatch } from "../generated/layout";
import { observe } from "../policies/observe";
import { listSquad } from "../policies/squads";
import { decode, decodeChoice, handBack, writeMasks } from "./actions";
import { encode } from "./features";
import { seatNewcomers, seatOf } from "./seats";

function environmentOf(batch: ObservationBatch): Environment {
  return changetype<Environment>(<usize>batch.environment);
}

/** Lists a squad with each unit's agent. Gives its number of units. */
function listAgents(battle: Battle, batch: ObservationBatch, squad: i32): i32 {
  const environment = environmentOf(batch);
  listSquad(battle, batch, squad);
  fitBatch(batch);
  for (let row = 0; row < batch.count; row++) {
    const id = batch.id[row];
    batch.agent[row] = batch.ofMissiles ? seatOf(environment, batch.episode, id) : environment.agentOf.at[id];
  }
  return batch.count;
}

/** Fills the batch's orders from the actions. Its units were observed at the end of the last step. Gives their number. */
export function takeActions(battle: Battle, batch: ObservationBatch, squad: i32): i32 {
  const environment = environmentOf(batch);
  const firstRow = batch.episode * environment.agents.count;
  const named = environment.enemyIds.count > 0 ? batch.enemies.size : 0;
  const units = listAgents(battle, batch, squad);
  for (let row = 0; row < units; row++) {
    if (batch.agent[row] < 0) {
      handBack(batch, row);
      continue;
    }
    const agentRow = firstRow + batch.agent[row];
    for (let place = 0; place < named; place++) {
      batch.enemies.id[row * named + place] = environment.enemyIds.at[agentRow * named + place];
    }
    if (batch.controls.isDiscrete) decodeChoice(battle, batch, row, <i32>environment.actions.at[agentRow]);
    else inline.always(decode(battle, batch, row, environment.actions.at.address(agentRow * environment.actionSize)));
  }
  return units;
}

/** Writes the features and masks of a battle's agents, and notes which of them are there. Gives their number. */
export function observeAgents(battle: Battle, batch: ObservationBatch): i32 {
  const environment = environmentOf(batch);
  const firstRow = batch.episode * environment.agents.count;
  const endRow = firstRow + environment.agents.count;
  let there = 0;
  for (let row = firstRow; row < endRow; row++) environment.rows.isThere[row] = 0;
  for (let index = 0; index < environment.squads.count; index++) {
    if (listAgents(battle, batch, environment.squads.at[index]) > 0) observe(battle, batch);
    if (batch.ofMissiles) seatNewcomers(environment, batch.episode, batch);
    for (let row = 0; row < batch.count; row++) {
      if (batch.agent[row] < 0) continue;
      inline.always(publish(battle, batch, row, firstRow + batch.agent[row]));
      there++;
    }
  }
  for (let row = firstRow; row < endRow; row++) if (!environment.rows.isThere[row]) publishAbsence(environment, row);
  return there;
}

function publish(battle: Battle, batch: ObservationBatch, row: i32, agentRow: i32): void {
  const environment = environmentOf(batch);
  const named = environment.enemyIds.count > 0 ? batch.enemies.size : 0;
  environment.rows.isThere[agentRow] = 1;
  encode(battle, batch, row, environment.observations.at.address(agentRow * environment.featureCount));
  if (environment.choiceCount > 0)
    writeMasks(batch, row, environment.masks.at.address(agentRow * environment.choiceCount));
  for (let place = 0; place < named; place++) {
    environment.enemyIds.at[agentRow * named + place] = batch.enemies.id[row * named + place];
  }
}

/** One action stays open, so that a softmax over the masks is still a number. */
function publishAbsence(environment: Environment, agentRow: i32): void {
  const features = environment.featureCount;
  const choices = environment.choiceCount;
  const observations = environment.observations.at;
  // `memory.fill` is a call out of the kernel, which costs more than a row. Every row has at least four features.
  for (let at = agentRow * features, last = at + features - 4; at < last + 4; at += 4)
    observations.setLanes(min(at, last), f32x4.splat(0));
  for (let choice = 0; choice < choices; choice++)
    environment.masks.at[agentRow * choices + choice] = <u8>(choice === 0);
}
