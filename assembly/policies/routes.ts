// Tells each tank where its route leads.
import { blockEnd, blocksOf, parallelWith } from "../core/parallel";
import { Column } from "../core/table";
import { Battle, BehaviorTraits, BLOCK, ObservationBatch, ThreadScratch } from "../generated/layout";
import { lengthOf, lengthSquared } from "../math/geometry";
import { serveRoutes } from "../routes/distance-fields";
import { refreshWhenDue } from "../routes/planning";
import { planAside } from "../routes/steering";

/** A tank this near to the end of its route has no direction to go in. */
const ARRIVED: f32 = 0.1;

/** As in a tick: routes that lack their field ask for it, and are planned again once it is there. */
export function findRoutes(battle: Battle, batch: ObservationBatch): void {
  // Looking must not change the battle, so it goes by the last refresh, unless there has been none.
  if (battle.routes.beacons.count === 0 && battle.orders.behaviors & BehaviorTraits.seeksEnemyBits)
    refreshWhenDue(battle);
  planAll(battle, batch);
  while (battle.routes.anyWanted) {
    serveRoutes(battle);
    planAll(battle, batch);
  }
}

function planAll(battle: Battle, batch: ObservationBatch): void {
  parallelWith<ObservationBatch>(battle, blocksOf(batch.count), batch, planBlock);
}

function planBlock(battle: Battle, block: i32, scratch: ThreadScratch, batch: ObservationBatch): void {
  const tanks = battle.tanks;
  for (let row = block * BLOCK, end = blockEnd(block, batch.count); row < end; row++) {
    const slot = batch.slot[row];
    if (batch.route.size > 0) putDirection(battle, batch.route.at, row, slot, planAside(battle, slot, -1, scratch));
    if (batch.flagRoute.size === 0) continue;
    const flag = battle.capture ? nearestEnemyFlag(battle, tanks.team[slot], tanks.x[slot], tanks.y[slot]) : -1;
    const point = flag < 0 ? f32x4(tanks.x[slot], tanks.y[slot], 0, 0) : planAside(battle, slot, flag, scratch);
    putDirection(battle, batch.flagRoute.at, row, slot, point);
  }
}

function putDirection(battle: Battle, directions: Column<f32>, row: i32, slot: i32, point: v128): void {
  const dx = f32x4.extract_lane(point, 0) - battle.tanks.x[slot];
  const dy = f32x4.extract_lane(point, 1) - battle.tanks.y[slot];
  const distance = lengthOf(dx, dy);
  directions[2 * row] = distance > ARRIVED ? dx / distance : 0;
  directions[2 * row + 1] = distance > ARRIVED ? dy / distance : 0;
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
