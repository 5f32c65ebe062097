// What a tank is told of the map: how far the walls are, and where its route leads.
import { blockEnd, blocksOf, parallelWith } from "../core/parallel";
import { Battle, BehaviorTraits, BLOCK, Ground, ObservationBatch, ThreadScratch } from "../generated/layout";
import { cosine, HALF_TURN, sine, TURN } from "../math/angles";
import { lengthOf } from "../math/geometry";
import { serveRoutes } from "../routes/distance-fields";
import { refreshWhenDue } from "../routes/planning";
import { planAside } from "../routes/steering";
import { columnAt, rowAt, stopsTanks } from "../spatial/cells";

/** A tank this near to the end of its route has no direction to go in. */
const ARRIVED: f32 = 0.1;

export function castRays(battle: Battle, batch: ObservationBatch, row: i32, slot: i32): void {
  const tanks = battle.tanks;
  const range = battle.types.sightRange[tanks.type[slot]];
  for (let ray = 0; ray < batch.rays.size; ray++) {
    let angle: f32 = tanks.heading[slot] + (TURN * <f32>ray) / <f32>batch.rays.size;
    if (angle > HALF_TURN) angle -= TURN;
    const distance = freeRun(battle.ground, tanks.x[slot], tanks.y[slot], cosine(angle), sine(angle), range);
    batch.rays.at[row * batch.rays.size + ray] = distance;
  }
}

/** Walks from cell to cell along a direction, up to the first that stops tanks. */
function freeRun(ground: Ground, x: f32, y: f32, alongX: f32, alongY: f32, range: f32): f32 {
  const size = <f32>ground.cellSize;
  const stepX = alongX < 0 ? -1 : 1;
  const stepY = alongY < 0 ? -1 : 1;
  const perX: f32 = 1 / max<f32>(abs<f32>(alongX), 1e-12);
  const perY: f32 = 1 / max<f32>(abs<f32>(alongY), 1e-12);
  let column = columnAt(ground, x);
  let row = rowAt(ground, y);
  while (true) {
    const toColumn = abs<f32>(<f32>(column + <i32>(stepX > 0)) * size - x) * perX;
    const toRow = abs<f32>(<f32>(row + <i32>(stepY > 0)) * size - y) * perY;
    const distance = min<f32>(toColumn, toRow);
    if (distance >= range) return range;
    if (toColumn < toRow) column += stepX;
    else row += stepY;
    const isOutside = <u32>column >= <u32>ground.columns || <u32>row >= <u32>ground.rows;
    if (isOutside || stopsTanks(ground, column, row)) return distance;
  }
}

/** As in a tick: routes that lack their field ask for it, and are planned again once it is there. */
export function findRoutes(battle: Battle, batch: ObservationBatch): void {
  // Looking must not change the battle, so it goes by the last refresh, unless there has been none.
  if (battle.routes.beacons.count === 0 && battle.orders.behaviors & BehaviorTraits.seeksEnemyBits)
    refreshWhenDue(battle);
  planAll(battle, batch);
  if (!battle.routes.anyWanted) return;
  serveRoutes(battle);
  planAll(battle, batch);
}

function planAll(battle: Battle, batch: ObservationBatch): void {
  parallelWith<ObservationBatch>(battle, blocksOf(batch.count), batch, planBlock);
}

function planBlock(battle: Battle, block: i32, scratch: ThreadScratch, batch: ObservationBatch): void {
  for (let row = block * BLOCK, end = blockEnd(block, batch.count); row < end; row++) {
    const slot = batch.slot[row];
    const point = planAside(battle, slot, scratch);
    const dx = f32x4.extract_lane(point, 0) - battle.tanks.x[slot];
    const dy = f32x4.extract_lane(point, 1) - battle.tanks.y[slot];
    const distance = lengthOf(dx, dy);
    batch.route.at[2 * row] = distance > ARRIVED ? dx / distance : 0;
    batch.route.at[2 * row + 1] = distance > ARRIVED ? dy / distance : 0;
  }
}
