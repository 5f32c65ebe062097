// Whether the battle is over. An outcome stands however long it is stepped afterwards, unless reinforcements undo it.

import { Battle, Ending } from "../generated/layout";
import { teamsWithin } from "../spatial/teams";

const CAPTURE_RADIUS: f32 = 3;

export function judge(battle: Battle): void {
  if (battle.ending !== Ending.none) return;
  const teams = battle.teams;
  let captors: u32 = 0;
  let standing: u32 = 0;
  for (let team = 0; team < teams.count; team++) {
    if (teams.tanks[team] + teams.buildings[team] + teams.threats[team] > 0) standing |= 1 << team;
    if (battle.capture && teams.hasFlag[team])
      captors |= teamsWithin(battle.tankGrid, teams.flagX[team], teams.flagY[team], CAPTURE_RADIUS, ~(1 << team));
  }
  if (captors !== 0) end(battle, Ending.capture, captors);
  else if (teams.count > 1 && popcnt(standing) <= 1) end(battle, Ending.elimination, standing);
  else if (battle.tick >= battle.lastTick) end(battle, Ending.time, 0);
}

/** A team has been given tanks. If it had been wiped out, the last team left is no longer that. */
export function noteReinforcements(battle: Battle, team: i32): void {
  if (battle.ending !== Ending.elimination || battle.winner === team) return;
  battle.ending = Ending.none;
  battle.endedAt = 0;
  battle.winner = 0;
}

/** `claimants` has a bit a team; anything but exactly one is a draw. */
function end(battle: Battle, ending: u8, claimants: u32): void {
  battle.ending = ending;
  battle.endedAt = battle.tick;
  battle.winner = popcnt(claimants) === 1 ? <i32>ctz(claimants) : -1;
}
