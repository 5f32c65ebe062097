// Tells each tank where its route leads.
import { blockEnd, blocksOf, parallelWith } from "../core/parallel";
import { Column } from "../core/table";
import { Battle, BehaviorTraits, BLOCK, ObservationBatch, ThreadScratch, Values_f32 } from "../generated/layout";
import { lengthOf, lengthSquared } from "../math/geometry";
import { serveRoutes } from "../routes/distance-fields";
import { refreshWhenDue } from "../routes/planning";
import { planAside } from "../routes/steering";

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
  for (let slot = block * BLOCK, end = blockEnd(block, battle.tanks.active); slot < end; slot++) {
    if (battle.tanks.batchRow[slot] >= 0) planRow(battle, batch, battle.tanks.batchRow[slot], scratch);
  }
}

function planWaiting(battle: Battle, block: i32, scratch: ThreadScratch, batch: ObservationBatch): void {
  for (let row = block * BLOCK, end = blockEnd(block, batch.count); row < end; row++) {
    if (isWaiting(batch.route, row) || isWaiting(batch.flagRoute, row)) planRow(battle, batch, row, scratch);
  }
}

function isWaiting(directions: Values_f32, row: i32): bool {
  return directions.size > 0 && directions.at[2 * row] === WAITING;
}

function planRow(battle: Battle, batch: ObservationBatch, row: i32, scratch: ThreadScratch): void {
  const tanks = battle.tanks;
  const slot = batch.slot[row];
  if (batch.route.size > 0) putDirection(battle, batch.route.at, row, slot, planAside(battle, slot, -1, scratch));
  if (batch.flagRoute.size === 0) return;
  const flag = battle.capture ? nearestEnemyFlag(battle, tanks.team[slot], tanks.x[slot], tanks.y[slot]) : -1;
  const point = flag < 0 ? f32x4(tanks.x[slot], tanks.y[slot], 0, 0) : planAside(battle, slot, flag, scratch);
  putDirection(battle, batch.flagRoute.at, row, slot, point);
}

function putDirection(battle: Battle, directions: Column<f32>, row: i32, slot: i32, point: v128): void {
  const dx = f32x4.extract_lane(point, 0) - battle.tanks.x[slot];
  const dy = f32x4.extract_lane(point, 1) - battle.tanks.y[slot];
  const distance = lengthOf(dx, dy);
  directions[2 * row] = distance > ARRIVED ? dx / distance : 0;
  directions[2 * row + 1] = distance > ARRIVED ? dy / distance : 0;
  if (f32x4.extract_lane(point, 2) !== 0) directions[2 * row] = WAITING;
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
