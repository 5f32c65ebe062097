// Searches among cruise missiles and nukes, as they stood before this tick's flight.
import { Battle, Flight, WeaponKind } from "../generated/layout";
import { lengthOf, meetingTime, rankOf, squared3 } from "../math/geometry";
import { heightAt } from "./cells";
import { Among, beginQuery } from "./query";
import { mayHaveEnemy } from "./tiles";
import { firstUnit, lastGap, nextUnit } from "./within";

/**
 * The row of the nearest enemy missile that an interceptor of this weapon, with that many ticks of fuel, can meet from
 * that point; or -1. Those that another is going to meet come last.
 */
export function nearestThreat(battle: Battle, x: f32, y: f32, z: f32, team: i32, weapon: i32, fuel: i32): i32 {
  const grid = battle.threatGrid;
  const missiles = battle.missiles;
  const range = battle.weapons.lockRange[weapon];
  if (!mayHaveEnemy(grid, x, y, range, team)) return -1;
  const query = beginQuery(grid, x, y, team, Among.enemies, range * range);
  let best = -1;
  let least = u64.MAX_VALUE;
  for (let threat = firstUnit(query); threat >= 0; threat = nextUnit(query, threat)) {
    if (missiles.z[threat] >= battle.weapons.altitude[weapon]) continue;
    const rank = rankOf(battle.engaged.at[threat] !== 0, lastGap(query), missiles.id[threat]);
    if (rank > least || !canMeet(battle, x, y, z, weapon, fuel, threat)) continue;
    best = threat;
    least = rank;
  }
  return best;
}

/** Whether an interceptor gets to a missile that flies straight on, before its own fuel ends and before that lands. */
export function canMeet(battle: Battle, x: f32, y: f32, z: f32, weapon: i32, fuel: i32, threat: i32): bool {
  const time = timeToMeet(battle, x, y, z, weapon, threat);
  return time <= min<f32>(<f32>fuel * battle.tickLength, timeToLand(battle, threat));
}

function timeToMeet(battle: Battle, x: f32, y: f32, z: f32, weapon: i32, threat: i32): f32 {
  const missiles = battle.missiles;
  const dx = missiles.x[threat] - x;
  const dy = missiles.y[threat] - y;
  const dz = missiles.z[threat] - z;
  const away = dx * missiles.vx[threat] + dy * missiles.vy[threat] + dz * missiles.vz[threat];
  const paceSquared = squared3(missiles.vx[threat], missiles.vy[threat], missiles.vz[threat]);
  return meetingTime(squared3(dx, dy, dz), away, paceSquared, battle.weapons.speed[weapon]);
}

function timeToLand(battle: Battle, row: i32): f32 {
  const missiles = battle.missiles;
  const weapon = <i32>missiles.weapon[row];
  const x = missiles.x[row];
  const y = missiles.y[row];
  const climbs = missiles.state[row] === Flight.climbing;
  const path = pathToGround(battle, weapon, x, y, missiles.z[row], climbs, missiles.aimX[row], missiles.aimY[row]);
  return path / battle.weapons.speed[weapon];
}

/** The distance that a cruise missile or nuke has yet to cover at its `speed`, which for a cruise missile is over the ground. */
export function pathToGround(
  battle: Battle,
  weapon: i32,
  x: f32,
  y: f32,
  z: f32,
  climbs: bool,
  toX: f32,
  toY: f32,
): f32 {
  const across = lengthOf(toX - x, toY - y);
  if (battle.weapons.kind[weapon] !== WeaponKind.nuke) return across;
  const top: f32 = climbs ? max<f32>(battle.weapons.altitude[weapon], z) : z;
  return top - z + across + max<f32>(top - heightAt(battle.ground, toX, toY), 0);
}

/** The row of the missile that an interceptor is after, or -1 if that is gone. */
export function quarryOf(battle: Battle, row: i32): i32 {
  const missiles = battle.missiles;
  const lastSeenWithin = battle.weapons.fastestBomber * battle.tickLength + 1;
  return findThreat(battle, missiles.quarry[row], missiles.aimX[row], missiles.aimY[row], lastSeenWithin);
}

/** The row of the missile with that id, which is within `reach` of the point if it still flies; or -1. */
export function findThreat(battle: Battle, id: i32, x: f32, y: f32, reach: f32): i32 {
  const query = beginQuery(battle.threatGrid, x, y, 0, Among.all, reach * reach);
  for (let threat = firstUnit(query); threat >= 0; threat = nextUnit(query, threat)) {
    if (battle.missiles.id[threat] === id) return threat;
  }
  return -1;
}
