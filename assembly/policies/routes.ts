// Tells each tank where its route leads.
import { blockEnd, blocksOf, parallelWith } from "../core/parallel";
import { Column } from "../core/table";
import { Battle, BehaviorTraits, BLOCK, ObservationBatch, Plan, ThreadScratch, Values_f32 } from "../generated/layout";
import { lengthOf, lengthSquared } from "../math/geometry";
import { serveRoutes } from "../routes/distance-fields";
import { planAsAdvice } from "../routes/goals";
import { refreshWhenDue } from "../routes/planning";
import { finishPlans, planTo, steerFor } from "../routes/steering";

/** A tank this near to the end of its route has no direction to go in. */
const ARRIVED: f32 = 0.1;

/** In place of a direction, which is at most 1, while its route's field is being made. */
const WAITING: f32 = 2;

/** As in a tick: routes that lack their field ask for it, and are planned again once it is there. */
export function findRoutes(battle: Battle, batch: ObservationBatch): void {
  // Looking must not change the battle, so it goes by the last refresh, unless there has been none.
  if (battle.routes.beacons.count === 0 && battle.orders.behaviors & BehaviorTraits.seeksEnemyBits)
    refreshWhenDue(battle);
  parallelWith<ObservationBatch>(battle, blocksOf(battle.tanks.active), batch, planBlock);
  while (battle.routes.anyWanted) {
    serveRoutes(battle);
    parallelWith<ObservationBatch>(battle, blocksOf(batch.count), batch, planWaiting);
  }
}

/** In map order, so that neighbours share the flow fields and the walls that are in the cache. */
function planBlock(battle: Battle, block: i32, scratch: ThreadScratch, batch: ObservationBatch): void {
  let count = 0;
  for (let slot = block * BLOCK, end = blockEnd(block, battle.tanks.active); slot < end; slot++) {
    if (battle.tanks.batchRow[slot] >= 0) scratch.routes.due[count++] = slot;
  }
  planListed(battle, batch, count, scratch);
}

function planWaiting(battle: Battle, block: i32, scratch: ThreadScratch, batch: ObservationBatch): void {
  let count = 0;
  for (let row = block * BLOCK, end = blockEnd(block, batch.count); row < end; row++) {
    if (isWaiting(batch.route, row) || isWaiting(batch.flagRoute, row)) scratch.routes.due[count++] = batch.slot[row];
  }
  planListed(battle, batch, count, scratch);
}

function isWaiting(directions: Values_f32, row: i32): bool {
  return directions.size > 0 && directions.at[2 * row] === WAITING;
}

/** For that many tanks in `due`. */
function planListed(battle: Battle, batch: ObservationBatch, count: i32, scratch: ThreadScratch): void {
  if (batch.route.size > 0) planAside(battle, batch.route.at, count, planAsAdvice, scratch);
  if (batch.flagRoute.size > 0) planAside(battle, batch.flagRoute.at, count, planToFlag, scratch);
}

/** Writes the direction that each tank would steer in by that planner, and leaves its own plan as it was. */
function planAside(
  battle: Battle,
  directions: Column<f32>,
  count: i32,
  planner: (battle: Battle, slot: i32, scratch: ThreadScratch) => void,
  scratch: ThreadScratch,
): void {
  const tanks = battle.tanks;
  const own = scratch.routes.ownPlans;
  for (let index = 0; index < count; index++) {
    const slot = scratch.routes.due[index];
    own.x[index] = tanks.steerX[slot];
    own.y[index] = tanks.steerY[slot];
    own.plan[index] = tanks.plan[slot];
    planner(battle, slot, scratch);
  }
  finishPlans(battle, scratch);
  for (let index = 0; index < count; index++) {
    const slot = scratch.routes.due[index];
    putDirection(battle, directions, tanks.batchRow[slot], slot);
    steerFor(battle, slot, own.x[index], own.y[index], <u8>own.plan[index]);
  }
}

function planToFlag(battle: Battle, slot: i32, scratch: ThreadScratch): void {
  const tanks = battle.tanks;
  const teams = battle.teams;
  const flag = battle.capture ? nearestEnemyFlag(battle, tanks.team[slot], tanks.x[slot], tanks.y[slot]) : -1;
  if (flag < 0) steerFor(battle, slot, tanks.x[slot], tanks.y[slot], Plan.final);
  else planTo(slot, teams.flagX[flag], teams.flagY[flag], teams.flagRoute[flag], 0, scratch);
}

function putDirection(battle: Battle, directions: Column<f32>, row: i32, slot: i32): void {
  const tanks = battle.tanks;
  const dx = tanks.steerX[slot] - tanks.x[slot];
  const dy = tanks.steerY[slot] - tanks.y[slot];
  const distance = lengthOf(dx, dy);
  directions[2 * row] = distance > ARRIVED ? dx / distance : 0;
  directions[2 * row + 1] = distance > ARRIVED ? dy / distance : 0;
  if (tanks.plan[slot] === Plan.waiting) directions[2 * row] = WAITING;
}

/** The team whose flag that is, or -1. */
export function nearestEnemyFlag(battle: Battle, own: i32, x: f32, y: f32): i32 {
  const teams = battle.teams;
  let nearest = -1;
  let bound: f32 = Infinity;
  for (let team = 0; team < teams.count; team++) {
    const gap = lengthSquared(teams.flagX[team] - x, teams.flagY[team] - y);
    if (!teams.hasFlag[team] || team === own || gap >= bound) continue;
    nearest = team;
    bound = gap;
  }
  return nearest;
}
