// What each agent has done and suffered in a step, and the reward and flags that follow.
import { Column } from "../core/table";
import { Battle, Ending, Environment } from "../generated/layout";
import { splat } from "../math/lanes";
import { seatOf } from "./seats";

export function clearTallies(environment: Environment, episode: i32): void {
  const tallies = environment.tallies;
  const first = episode * environment.agents.count;
  const end = first + environment.agents.count;
  for (let index = 0; index < tallies.movedColumns; index++) {
    const column = changetype<Column<f32>>(tallies.column(index));
    let row = first;
    for (; row + 4 <= end; row += 4) column.setLanes(row, splat(0));
    for (; row < end; row++) column[row] = 0;
  }
}

/** Empties the battle's ledger into the tallies. A hit is its missile's if that is an agent, and otherwise its tank's. */
export function tallyHits(environment: Environment, episode: i32, battle: Battle): void {
  const ledger = battle.ledger;
  const tallies = environment.tallies;
  const firstRow = episode * environment.agents.count;
  for (let hit = 0; hit < ledger.count; hit++) {
    const lost = ledger.lost[hit];
    const isFatal = <f32>ledger.isFatal[hit];
    const isTank = ledger.victim[hit] >= 0;
    const sufferer = isTank ? environment.agentOf.at[ledger.victim[hit]] : -1;
    if (sufferer >= 0) {
      tallies.hurt[firstRow + sufferer] += lost;
      tallies.death[firstRow + sufferer] += isFatal;
    }
    let doer = seatOf(environment, episode, ledger.missile[hit]);
    if (doer < 0 && ledger.shooter[hit] >= 0) doer = environment.agentOf.at[ledger.shooter[hit]];
    if (doer < 0) continue;
    const row = firstRow + doer;
    if (ledger.team[hit] === ledger.victimTeam[hit]) tallies.friendlyDamage[row] += lost;
    else {
      (isTank ? tallies.damage : tallies.buildingDamage)[row] += lost;
      (isTank ? tallies.kills : tallies.razed)[row] += isFatal;
    }
  }
  ledger.count = 0;
}

/** 1 for a team that has won, and -1 for one that has lost or is out of a battle that others go on with. */
function resultOf(battle: Battle, team: i32): f32 {
  if (battle.ending !== Ending.none) return battle.winner < 0 ? 0 : battle.winner === team ? 1 : -1;
  const teams = battle.teams;
  return teams.tanks[team] + teams.buildings[team] + teams.threats[team] === 0 ? -1 : 0;
}

function ownReward(environment: Environment, row: i32): f32 {
  const tallies = environment.tallies;
  const weights = environment.weights;
  const damage = tallies.damage[row] + tallies.buildingDamage[row] - tallies.friendlyDamage[row];
  const deeds = weights.damage * damage + weights.kill * (tallies.kills[row] + tallies.razed[row]);
  return deeds + weights.hurt * tallies.hurt[row] + weights.death * tallies.death[row];
}

/** For the agents that acted in this step. What a dead agent's last shots do still counts for its team. */
export function reward(environment: Environment, episode: i32, battle: Battle): void {
  const agents = environment.agents;
  const teams = environment.teams;
  const rewards = environment.results.rewards;
  const isActive = environment.rows.isActive;
  const firstRow = episode * agents.count;
  const firstTeam = episode * battle.teams.count;
  for (let team = firstTeam; team < firstTeam + battle.teams.count; team++) {
    teams.sum[team] = 0;
    teams.agents[team] = 0;
  }
  for (let agent = 0; agent < agents.count; agent++) {
    const team = firstTeam + agents.team[agent];
    rewards[firstRow + agent] = inline.always(ownReward(environment, firstRow + agent));
    teams.sum[team] += rewards[firstRow + agent];
    teams.agents[team] += isActive[firstRow + agent];
  }
  const spirit = environment.weights.teamSpirit;
  for (let agent = 0; agent < agents.count; agent++) {
    const row = firstRow + agent;
    const team = firstTeam + agents.team[agent];
    if (!isActive[row]) {
      rewards[row] = 0;
      continue;
    }
    const result = inline.always(resultOf(battle, agents.team[agent]));
    const shared = teams.sum[team] / <f32>teams.agents[team];
    environment.tallies.win[row] = result;
    // Adding 0 turns -0 into 0.
    rewards[row] = (1 - spirit) * rewards[row] + spirit * shared + environment.weights.win * result + 0;
  }
}

/** Compares who acted with who is still there. Gives whether any agent acts in the next step. */
export function flag(environment: Environment, episode: i32, battle: Battle): bool {
  const rows = environment.rows;
  const results = environment.results;
  const goesOn = <u8>(battle.ending === Ending.none);
  const isTimeUp = <u8>(battle.ending === Ending.time);
  let anyActive: u8 = 0;
  for (let row = episode * environment.agents.count, end = row + environment.agents.count; row < end; row++) {
    const acted = rows.isActive[row];
    const acts = rows.isThere[row] & goesOn;
    results.truncated[row] = acted & rows.isThere[row] & isTimeUp;
    results.terminated[row] = acted & ~acts & ~results.truncated[row];
    results.active[row] = acts;
    rows.isActive[row] = acts;
    anyActive |= acts;
  }
  return anyActive !== 0;
}
