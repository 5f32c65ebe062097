// What each agent has done and suffered in a step, and the reward and flags that follow.

import { seatOf } from "../agents/seats";
import { Column } from "../core/table";
import { Battle, Ending, Environment } from "../generated/layout";
import { add, and, bitsOf, firstLanes, mul, splat, splatInts, sub } from "../math/lanes";

/** As `setLanes`, but for the rows from `end` on, which are another battle's and maybe another thread's. */
function setUpTo<T>(column: Column<T>, row: i32, end: i32, lanes: v128): void {
  if (row + 4 <= end) {
    column.setLanes(row, lanes);
    return;
  }
  for (; row < end; row++, lanes = v128.shuffle<i32>(lanes, lanes, 1, 2, 3, 3))
    column[row] = isFloat<T>() ? <T>f32x4.extract_lane(lanes, 0) : <T>i32x4.extract_lane(lanes, 0);
}

export function clearTallies(environment: Environment, episode: i32): void {
  const tallies = environment.tallies;
  const first = episode * environment.agents.count;
  const end = first + environment.agents.count;
  for (let index = 0; index < tallies.movedColumns; index++) {
    const column = changetype<Column<f32>>(tallies.column(index));
    for (let row = first; row < end; row += 4) inline.always(setUpTo(column, row, end, splat(0)));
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
    const sufferer = isTank ? ledger.agentOf.at[ledger.victim[hit]] : -1;
    if (sufferer >= 0) {
      tallies.hurt[firstRow + sufferer] += lost;
      tallies.death[firstRow + sufferer] += isFatal;
    }
    let doer = seatOf(environment, episode, ledger.missile[hit]);
    if (doer < 0 && ledger.shooter[hit] >= 0) doer = ledger.agentOf.at[ledger.shooter[hit]];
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

function ownRewards(environment: Environment, row: i32): v128 {
  const tallies = environment.tallies;
  const weights = environment.weights;
  const dealt = add(tallies.damage.lanes(row), tallies.buildingDamage.lanes(row));
  const damage = mul(splat(weights.damage), sub(dealt, tallies.friendlyDamage.lanes(row)));
  const kills = mul(splat(weights.kill), add(tallies.kills.lanes(row), tallies.razed.lanes(row)));
  const hurt = mul(splat(weights.hurt), tallies.hurt.lanes(row));
  return add(add(add(damage, kills), hurt), mul(splat(weights.death), tallies.death.lanes(row)));
}

/** For the agents that acted in this step. What a dead agent's last shots do still counts for its team. */
export function reward(environment: Environment, episode: i32, battle: Battle): void {
  const teams = environment.teams;
  const firstTeam = episode * battle.teams.count;
  for (let team = 0; team < battle.teams.count; team++) {
    teams.sum[firstTeam + team] = 0;
    teams.agents[firstTeam + team] = 0;
    teams.result[firstTeam + team] = inline.always(resultOf(battle, team));
  }
  sumByTeam(environment, episode, firstTeam);
  blend(environment, episode, firstTeam);
}

/** Leaves each agent's own reward in the results. */
function sumByTeam(environment: Environment, episode: i32, firstTeam: i32): void {
  const teamOf = environment.agents.team;
  const teams = environment.teams;
  const rewards = environment.results.rewards;
  const count = environment.agents.count;
  const firstRow = episode * count;
  for (let agent = 0; agent < count; agent += 4) {
    const own = inline.always(ownRewards(environment, firstRow + agent));
    inline.always(setUpTo(rewards, firstRow + agent, firstRow + count, own));
    // In most steps, most agents neither earn nor lose.
    for (let lanes = bitsOf(and(f32x4.ne(own, splat(0)), firstLanes(count - agent))); lanes !== 0; lanes &= lanes - 1)
      teams.sum[firstTeam + teamOf[agent + ctz(lanes)]] += rewards[firstRow + agent + ctz(lanes)];
  }
  const isActive = environment.rows.isActive;
  const acted = teams.agents;
  for (let agent = 0; agent < count; agent++) acted[firstTeam + teamOf[agent]] += isActive[firstRow + agent];
}

function blend(environment: Environment, episode: i32, firstTeam: i32): void {
  const teams = environment.teams;
  const weights = environment.weights;
  const rewards = environment.results.rewards;
  const firstRow = episode * environment.agents.count;
  for (let row = firstRow, end = row + environment.agents.count; row < end; row += 4) {
    const team = i32x4.add(environment.agents.team.lanes(row - firstRow), splatInts(firstTeam));
    const acted = i32x4.gt_s(environment.rows.isActive.lanes(row), splatInts(0));
    const mean = f32x4.div(teams.sum.gather(team), f32x4.convert_i32x4_s(teams.agents.gather(team)));
    const result = and(teams.result.gather(team), acted);
    const blended = add(mul(splat(1 - weights.teamSpirit), rewards.lanes(row)), mul(splat(weights.teamSpirit), mean));
    // Adding 0 turns -0 into 0.
    const total = add(add(blended, mul(splat(weights.win), result)), splat(0));
    inline.always(setUpTo(environment.tallies.win, row, end, result));
    inline.always(setUpTo(rewards, row, end, and(total, acted)));
  }
}

/** Compares who acted with who is still there. Gives whether any agent acts in the next step. */
export function flag(environment: Environment, episode: i32, battle: Battle): bool {
  const isActive = environment.rows.isActive;
  const isThere = environment.rows.isThere;
  const terminated = environment.results.terminated;
  const truncated = environment.results.truncated;
  const active = environment.results.active;
  const goesOn = <u8>(battle.ending === Ending.none);
  const isTimeUp = <u8>(battle.ending === Ending.time);
  let anyActive: u8 = 0;
  for (let row = episode * environment.agents.count, end = row + environment.agents.count; row < end; row++) {
    const acted = isActive[row];
    const acts = isThere[row] & goesOn;
    const isCutShort = acted & isThere[row] & isTimeUp;
    truncated[row] = isCutShort;
    terminated[row] = acted & ~acts & ~isCutShort;
    active[row] = acts;
    isActive[row] = acts;
    anyActive |= acts;
  }
  return anyActive !== 0;
}
