// The teacher's tactic `skirmish`, for even fights between ordinary tanks, of any size. Among few it fights close and
// side on to the next shot, and shoots along an enemy's tracks, where driving is no escape. In a crowd it gives ground.
import { Battle, Neighbours, ObservationBatch } from "../generated/layout";
import { HALF_TURN } from "../math/angles";
import { attackRangeOf } from "../rules/arms";
import { FULL, isWallAhead, offHeading } from "./advice";
import { fullnessOf } from "./features";

/** As shares of its reach: where a whole tank stands, how much farther back one with no health, and how far it strays. */
const NEAREST: f32 = 0.42;
const CAUTION: f32 = 0.55;
const LEEWAY: f32 = 0.12;
/** How far off the threat it stands: at its distance, closing, and giving ground. */
const SLANT: f32 = 0.48 * HALF_TURN;
const CLOSING_SLANT: f32 = 0.35 * HALF_TURN;
const RETREATING_SLANT: f32 = 0.19 * HALF_TURN;
/** In world units: it dodges what will cross its tracks nearer than this. */
const NEAR_MISS: f32 = 2.5;

/** The place in the row's list of the enemy to shoot, or -1 to keep to its target. */
export function pickInSkirmish(battle: Battle, batch: ObservationBatch, row: i32): i32 {
  const KEPT: f32 = 0.8;
  const enemies = batch.enemies;
  const reach = attackRangeOf(battle, batch.slot[row]);
  const held = battle.tanks.target[batch.slot[row]];
  let best = -1;
  let least: f32 = hasTarget(batch, row) ? KEPT * costOf(battle, batch.target, row) : Infinity;
  for (let index = 0, place = row * enemies.size; index < enemies.size; index++, place++) {
    if (!enemies.present[place] || enemies.distance[place] > reach) break;
    const cost = costOf(battle, enemies, place) * (enemies.slot[place] === held ? KEPT : 1);
    if (cost > least) continue;
    best = index;
    least = cost;
  }
  return best;
}

function hasTarget(batch: ObservationBatch, row: i32): bool {
  return batch.target.size > 0 && batch.target.present[row] !== 0;
}

/** Lower for the weak, the near, and those that point toward the tank or away from it. */
function costOf(battle: Battle, list: Neighbours, place: i32): f32 {
  const slot = list.slot[place];
  const distance = list.distance[place];
  const across = abs<f32>(list.dx[place] * battle.tanks.headY[slot] - list.dy[place] * battle.tanks.headX[slot]);
  return sqrt<f32>(list.health[place]) * (distance + 20) * (<f32>0.25 + across / (distance + <f32>1e-6));
}

/** Whether it knows of an enemy, which `skirmish` needs. */
export function isEngaged(batch: ObservationBatch, row: i32): bool {
  return hasTarget(batch, row) || fullnessOf(batch.enemies, row) > 0;
}

/** Sets the throttle, and gives the angle to turn by. */
export function skirmish(battle: Battle, batch: ObservationBatch, row: i32): f32 {
  const tanks = battle.tanks;
  const slot = batch.slot[row];
  const nearest = row * batch.enemies.size;
  const seesNearer =
    fullnessOf(batch.enemies, row) > 0 &&
    (!hasTarget(batch, row) || batch.enemies.distance[nearest] < batch.target.distance[row]);
  const list = seesNearer ? batch.enemies : batch.target;
  const place = seesNearer ? nearest : row;
  let bearing = offHeading(batch, row, list.dx[place], list.dy[place]);

  // Where both lists are full, a shell that is dodged only hits a friend.
  if (fullnessOf(batch.enemies, row) === 1 && fullnessOf(batch.friends, row) === 1) {
    batch.advice.throttle = -FULL;
    return bearing - copysign<f32>(RETREATING_SLANT, bearing);
  }

  const reach = attackRangeOf(battle, slot);
  const wounds = <f32>(1 - tanks.health[slot] / battle.types.health[tanks.type[slot]]);
  const excess = list.distance[place] - reach * (NEAREST + CAUTION * wounds);
  const speed = tanks.vx[slot] * tanks.headX[slot] + tanks.vy[slot] * tanks.headY[slot];
  let drive = abs<f32>(excess) > LEEWAY * reach || abs<f32>(speed) < 1 ? excess : speed;
  const missile = batch.missile;
  if (missile.size > 0 && missile.present[row]) {
    const vx = missile.vx[row];
    const vy = missile.vy[row];
    const crossing = (missile.dy[row] * vx - missile.dx[row] * vy) / (vx * tanks.headY[slot] - vy * tanks.headX[slot]);
    if (abs<f32>(crossing) < NEAR_MISS) drive = -crossing;
    bearing = offHeading(batch, row, -vx, -vy);
  }
  batch.advice.throttle = copysign<f32>(FULL, isWallAhead(batch, row, drive) ? -drive : drive);
  return bearing - copysign<f32>(excess > LEEWAY * reach ? CLOSING_SLANT : SLANT, bearing);
}
