// A scripted player, whose advice training copies at first, so that it needs no lucky first reward. It follows the route,
// fights side on, dodges, and picks the enemy that is soonest killed. It knows only the enemies that are observed.
import { Aim, Battle, Behavior, BehaviorTraits, Environment, ObservationBatch, Tactic } from "../generated/layout";
import { HALF_TURN } from "../math/angles";
import { lengthOf, lengthSquared } from "../math/geometry";
import { clamp } from "../math/lanes";
import { isLiving } from "../policies/neighbours";
import { armorAgainst } from "../rules/armor";
import { attackRangeOf } from "../rules/arms";
import { encodeActions } from "./actions";
import { FULL, isWallAhead, offHeading } from "./advice";
import { nearerClaims } from "./neighbour-features";
import { isEngaged, pickInSkirmish, skirmish } from "./skirmish";

/** How far off its target it stands, with even armour and with more in front. */
const SLANT: f32 = 0.44 * HALF_TURN;
const ARMORED_SLANT: f32 = 0.18 * HALF_TURN;
/** In world units: it dodges what will pass nearer, and keeps so far out of a reach. */
const NEAR_MISS: f32 = 3;
const BERTH: f32 = 8;

/** Writes a row's actions from the address `to` on. */
export function advise(battle: Battle, batch: ObservationBatch, row: i32, environment: Environment, to: usize): void {
  const advice = batch.advice;
  const slot = batch.slot[row];
  const tactic = environment.tactic;
  const skirmishes = tactic === Tactic.skirmish && !batch.ofMissiles && isEngaged(batch, row);
  const picked = skirmishes ? pickInSkirmish(battle, batch, row) : pickEnemy(battle, batch, row);
  let foe = batch.ofMissiles ? battle.missiles.target[slot] : battle.tanks.target[slot];
  if (!isLiving(battle, foe)) foe = picked < 0 ? -1 : batch.enemies.slot[row * batch.enemies.size + picked];
  const x = foe < 0 ? <f32>0 : battle.tanks.x[foe] - batch.self.x[row];
  const y = foe < 0 ? <f32>0 : battle.tanks.y[foe] - batch.self.y[row];
  advice.enemy = picked;
  advice.aim = foe < 0 ? 0 : offHeading(batch, row, x, y) / HALF_TURN;
  advice.lead = foe >= 0 && weaves(battle, foe) ? 0.2 : 1;
  advice.fire = foe >= 0 || batch.controls.leads ? FULL : -FULL;
  advice.throttle = 0;
  let turn = advice.aim * HALF_TURN;
  const travels = foe < 0 || seeksFlag(tactic);
  if (tactic === Tactic.retreat && foe >= 0) advice.throttle = -FULL;
  else if (skirmishes) turn = skirmish(battle, batch, row);
  else if (!batch.ofMissiles)
    turn = travels ? travel(battle, batch, row, tactic) : fight(battle, batch, row, foe, turn);
  const most: f32 = batch.ofMissiles ? 0.3 : battle.types.turnStep[batch.self.type[row]] * <f32>environment.every;
  advice.turn = clamp<f32>(turn / max<f32>(most, 0.3), -FULL, FULL);
  encodeActions(batch, to);
}

function seeksFlag(tactic: u8): bool {
  return tactic === Tactic.rush || tactic === Tactic.sneak;
}

function weaves(battle: Battle, slot: i32): bool {
  return battle.tanks.behavior[slot] === Behavior.tactical || BehaviorTraits.obeys(battle.tanks.behavior[slot]);
}

/** Its place in the row's list, or -1. A missile takes the nearest that friends nearer to it will not kill. */
function pickEnemy(battle: Battle, batch: ObservationBatch, row: i32): i32 {
  const enemies = batch.enemies;
  const slot = batch.slot[row];
  const held = batch.ofMissiles ? battle.missiles.target[slot] : battle.tanks.target[slot];
  const reach: f32 = batch.ofMissiles ? Infinity : attackRangeOf(battle, slot);
  const damage = batch.ofMissiles ? batch.self.health[row] : battle.types.firepower[batch.self.type[row]];
  let best = -1;
  let least: f32 = Infinity;
  for (let index = 0, place = row * enemies.size; index < enemies.size; index++, place++) {
    if (!enemies.present[place] || enemies.distance[place] > reach) break;
    const health = enemies.health[place];
    const armor = <f32>armorAgainst(battle, enemies.slot[place], enemies.dx[place], enemies.dy[place]);
    let cost = (health * (enemies.distance[place] + 20)) / (1 - armor);
    if (enemies.slot[place] === held) cost *= 0.7;
    if (batch.claims.size > 0 && <f32>nearerClaims(batch, row, place) * damage >= health) cost *= 4;
    if (cost >= least) continue;
    best = index;
    least = cost;
  }
  return best;
}

/** Sets the throttle, and gives the angle to turn by. To sneak is to go round the reach of the enemies that it sees. */
function travel(battle: Battle, batch: ObservationBatch, row: i32, tactic: u8): f32 {
  const enemies = batch.enemies;
  const slot = batch.slot[row];
  const nearest = row * enemies.size;
  let wayX = battle.tanks.headX[slot];
  let wayY = battle.tanks.headY[slot];
  const route = seeksFlag(tactic) && batch.flagRoute.size > 0 ? batch.flagRoute : batch.route;
  if (route.size > 0) {
    wayX = route.at[2 * row];
    wayY = route.at[2 * row + 1];
  } else if (enemies.size > 0 && enemies.present[nearest]) {
    wayX = enemies.dx[nearest];
    wayY = enemies.dy[nearest];
  }
  if (lengthSquared(wayX, wayY) === 0 || (!seeksFlag(tactic) && battle.tanks.aim[slot] === Aim.building)) return 0;

  let x = wayX;
  let y = wayY;
  const sneaks = tactic === Tactic.sneak || (!seeksFlag(tactic) && attackRangeOf(battle, slot) < 0);
  for (let place = nearest; sneaks && place < nearest + enemies.size; place++) {
    if (!enemies.present[place] || attackRangeOf(battle, enemies.slot[place]) < 0) continue;
    const gap = enemies.distance[place] - attackRangeOf(battle, enemies.slot[place]);
    const push = clamp<f32>(1 - gap / BERTH, 0, 1) * (2 / (enemies.distance[place] + <f32>1e-6));
    const side = copysign<f32>(1, enemies.dx[place] * wayY - enemies.dy[place] * wayX);
    x -= push * (enemies.dx[place] + side * enemies.dy[place]);
    y -= push * (enemies.dy[place] - side * enemies.dx[place]);
  }
  const angle = offHeading(batch, row, x, y);
  batch.advice.throttle = clamp<f32>(FULL * (<f32>1.3 - abs<f32>(angle)), 0, FULL);
  return angle;
}

/** As `travel`, against a foe at that bearing. It drives to and fro across the line of fire, about its best distance. */
function fight(battle: Battle, batch: ObservationBatch, row: i32, foe: i32, bearing: f32): f32 {
  const tanks = battle.tanks;
  const types = battle.types;
  const slot = batch.slot[row];
  const type = <i32>tanks.type[slot];
  const range = attackRangeOf(battle, slot);
  const threat = attackRangeOf(battle, foe);
  const outranges = threat >= 0 && threat < 0.9 * range;
  const wanted: f32 = outranges ? 0.7 * range + 0.3 * threat : 0.78 * range;
  const leeway: f32 = outranges ? 0.25 * (range - threat) : 0.15 * range;
  const excess = (lengthOf(tanks.x[foe] - tanks.x[slot], tanks.y[foe] - tanks.y[slot]) - wanted) / (leeway + <f32>1e-6);

  const speed = tanks.vx[slot] * tanks.headX[slot] + tanks.vy[slot] * tanks.headY[slot];
  let drive: f32 = abs<f32>(excess) > 1 || abs<f32>(speed) < 1 ? excess : speed;
  const pass = passOfMissile(battle, batch, row);
  if (abs<f32>(pass) < NEAR_MISS && !(outranges && excess < -1)) drive = -pass;
  if (isWallAhead(batch, row, drive)) drive = -drive;
  batch.advice.throttle = copysign<f32>(FULL, drive);

  let slant = types.armorFront[type] > types.armorSide[type] ? ARMORED_SLANT : SLANT;
  if (!types.looksAlongBarrel[type] && !batch.target.size) slant = min<f32>(slant, 0.9 * types.halfCone[type]);
  if (types.barrelStep[type] === 0 || (outranges && excess < -1)) slant = 0;
  return bearing - copysign<f32>(slant, bearing);
}

/** How far ahead of the tank the missile that it observes will pass. */
function passOfMissile(battle: Battle, batch: ObservationBatch, row: i32): f32 {
  const list = batch.missile;
  if (list.size === 0 || !list.present[row]) return Infinity;
  const vx = list.vx[row];
  const vy = list.vy[row];
  const past = (list.dx[row] * vx + list.dy[row] * vy) / (lengthSquared(vx, vy) + <f32>1e-6);
  const slot = batch.slot[row];
  return (list.dx[row] - vx * past) * battle.tanks.headX[slot] + (list.dy[row] - vy * past) * battle.tanks.headY[slot];
}
