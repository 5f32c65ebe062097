// Between a battle's squads and an environment's arrays, which have a row for each battle and agent.
import { Battle, Environment, fitBatch, ObservationBatch } from "../generated/layout";
import { and, firstLanes, min, splatInts } from "../math/lanes";
import { observe } from "../policies/observe";
import { listSquad } from "../policies/squads";
import { decode, writeMasks } from "./actions";
import { encode } from "./features";
import { seatNewcomers, seatOf } from "./seats";
import { advise } from "./teacher";

function environmentOf(batch: ObservationBatch): Environment {
  return changetype<Environment>(<usize>batch.environment);
}

/** Lists a squad with each unit's agent. Gives its number of units. */
function listAgents(battle: Battle, batch: ObservationBatch, squad: i32): i32 {
  const environment = environmentOf(batch);
  listSquad(battle, batch, squad, false);
  fitBatch(batch);
  const count = batch.count;
  const ids = batch.id;
  const agents = batch.agent;
  const agentOf = battle.ledger.agentOf.at;
  if (batch.ofMissiles)
    for (let row = 0; row < count; row++) agents[row] = seatOf(environment, batch.episode, ids[row]);
  else for (let row = 0; row < count; row++) agents[row] = agentOf[ids[row]];
  return count;
}

/** Fills the batch's orders from the actions. Its units were observed at the end of the last step. Gives their number. */
export function takeActions(battle: Battle, batch: ObservationBatch, squad: i32): i32 {
  const environment = environmentOf(batch);
  const firstRow = splatInts(batch.episode * environment.agents.count);
  const units = listAgents(battle, batch, squad);
  if (environment.enemyIds.count > 0) inline.always(copyEnemyIds(batch, false));
  for (let row = 0; row < units; row += 4) {
    const agents = batch.agent.lanes(row);
    const acts = and(i32x4.ge_s(agents, splatInts(0)), firstLanes(units - row));
    const places = i32x4.mul(i32x4.add(firstRow, and(agents, acts)), splatInts(environment.actionSize));
    decode(battle, batch, row, environment.actions.at, places, acts);
  }
  return units;
}

/** Actions name enemies by their places in the lists, so the ids there are kept from one step to the next. */
function copyEnemyIds(batch: ObservationBatch, keeps: bool): void {
  const environment = environmentOf(batch);
  const firstRow = batch.episode * environment.agents.count;
  const size = batch.enemies.size;
  for (let row = 0, count = batch.count; row < count; row++) {
    if (batch.agent[row] < 0) continue;
    const listed = batch.enemies.id.address(row * size);
    const kept = environment.enemyIds.at.address((firstRow + batch.agent[row]) * size);
    if (size === 4) v128.store(keeps ? kept : listed, v128.load(keeps ? listed : kept));
    else copyWords(keeps ? kept : listed, keeps ? listed : kept, size);
  }
}

function copyWords(to: usize, from: usize, words: i32): void {
  for (let at: usize = 0; at < <usize>(4 * words); at += 4) store<i32>(to + at, load<i32>(from + at));
}

/** Writes the features and masks of a battle's agents, and notes which of them are there. Gives their number. */
export function observeAgents(battle: Battle, batch: ObservationBatch): i32 {
  const environment = environmentOf(batch);
  const firstRow = batch.episode * environment.agents.count;
  const endRow = firstRow + environment.agents.count;
  const isThere = environment.rows.isThere;
  let there = 0;
  for (let row = firstRow; row < endRow; row++) isThere[row] = 0;
  for (let index = 0; index < environment.squads.count; index++) {
    if (listAgents(battle, batch, environment.squads.at[index]) > 0) observe(battle, batch);
    if (batch.ofMissiles) seatNewcomers(environment, batch.episode, batch);
    if (batch.count > 0) there += publish(battle, batch, firstRow);
  }
  for (let row = firstRow; row < endRow; row++) if (!isThere[row]) publishAbsence(environment, row);
  return there;
}

/** Rows whose features are written together, so that they stay in the cache from one pass to the next. */
const ENCODED_ROWS = 32;

/** Gives the number of the batch's units that are agents. */
function publish(battle: Battle, batch: ObservationBatch, firstRow: i32): i32 {
  const environment = environmentOf(batch);
  const count = batch.count;
  const addresses = batch.frames.address;
  const nowhere = <u32>batch.discarded.at.address(0);
  let there = 0;
  for (let row = 0; row < count; row++) {
    addresses[row] = nowhere;
    if (batch.agent[row] < 0) continue;
    const agentRow = firstRow + batch.agent[row];
    addresses[row] = <u32>environment.observations.at.address(agentRow * environment.featureCount);
    environment.rows.isThere[agentRow] = 1;
    there++;
    if (environment.choiceCount > 0)
      inline.always(writeMasks(batch, row, environment.masks.at.address(agentRow * environment.choiceCount)));
  }
  addresses.setLanes(count, splatInts(nowhere));
  for (let first = 0; first < count; first += ENCODED_ROWS)
    encode(battle, batch, first, min(first + ENCODED_ROWS, count));
  if (environment.enemyIds.count > 0) inline.always(copyEnemyIds(batch, true));
  for (let row = 0; environment.advice.count > 0 && row < count; row++) {
    if (batch.agent[row] < 0) continue;
    const to = environment.advice.at.address((firstRow + batch.agent[row]) * environment.actionSize);
    advise(battle, batch, row, environment, to);
  }
  if (environment.speakers.count > 0) listSpeakers(battle, batch, firstRow);
  return there;
}

function listSpeakers(battle: Battle, batch: ObservationBatch, firstRow: i32): void {
  const size = batch.friends.size;
  for (let place = 0; place < batch.count * size; place++) {
    const listener = batch.agent[place / size];
    if (listener < 0) continue;
    const speaker = batch.heard.at[place] ? battle.ledger.agentOf.at[batch.friends.id[place]] : -1;
    environmentOf(batch).speakers.at[(firstRow + listener) * size + (place % size)] =
      speaker < 0 ? -1 : firstRow + speaker;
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
