// Where each routed tank is bound for: its stop, or the enemy. steering.ts then finds the way.

import { Battle, Behavior, BehaviorTraits, Immunity, Plan, TankState, ThreadScratch } from "../generated/layout";
import { lengthOf, lengthSquared } from "../math/geometry";
import { clamp } from "../math/lanes";
import { defeatedBy, isShielded } from "../rules/effect";
import { isClosing } from "../rules/halting";
import { columnAt, middleOf, packedColumn, packedRow, rowAt } from "../spatial/cells";
import { nearestEnemy } from "../spatial/nearest";
import { nearestBeacon } from "./beacons";
import { advanceOf } from "./numbering";
import { CLOSE_QUARTERS, canDrive, May, planTo, steerFor } from "./steering";
import { stopOf } from "./travellers";

/** The enemy is mostly at most this much farther than its beacon. Looking there first takes 3% off a step of `army-v0`. */
const STRAY: f32 = 2;

/** How near a tank circles a target, in the sum of their radii. */
const FLANKING_ROOM: f32 = 3;

/** Here and below, the plan is there after `finishPlans`. */
export function plan(battle: Battle, slot: i32, scratch: ThreadScratch): void {
  const tanks = battle.tanks;
  // A chaser needs a route only to get round something.
  if (
    tanks.behavior[slot] === Behavior.chase &&
    (tanks.state[slot] !== TankState.chasing || !battle.ground.hasObstacles)
  ) {
    steerFor(battle, slot, tanks.x[slot], tanks.y[slot], Plan.final);
    return;
  }
  if (BehaviorTraits.seeksEnemy(battle.tanks.behavior[slot])) {
    if (!isClosing(battle, slot) || !planFlanking(battle, slot)) planAdvance(battle, slot, true, scratch);
    return;
  }
  const stop = stopOf(battle, slot);
  if (stop >= 0)
    planTo(slot, battle.stops.x[stop], battle.stops.y[stop], battle.stops.route[stop], May.keepPlan, scratch);
}

/** For a policy's tank, which goes for the enemy unless it has a stop. */
export function planAsAdvice(battle: Battle, slot: i32, scratch: ThreadScratch): void {
  if (stopOf(battle, slot) < 0) planAdvance(battle, slot, false, scratch);
  else plan(battle, slot, scratch);
}

function planAdvance(battle: Battle, slot: i32, mayKeepPlan: bool, scratch: ThreadScratch): void {
  const tanks = battle.tanks;
  const ground = battle.ground;
  const x = tanks.x[slot];
  const y = tanks.y[slot];
  const team = <i32>tanks.team[slot];
  const immunity = avoidedBy(battle, slot);
  const advance = advanceOf(battle, team, immunity);
  const beacon = nearestBeacon(battle, advance, columnAt(ground, x), rowAt(ground, y));
  if (beacon < 0) {
    steerFor(battle, slot, x, y, Plan.final);
    return;
  }
  let goalX = middleOf(ground, packedColumn(beacon));
  let goalY = middleOf(ground, packedRow(beacon));
  const beaconGap = lengthSquared(goalX - x, goalY - y);
  if (beaconGap < 4 * CLOSE_QUARTERS * CLOSE_QUARTERS) {
    const enemy = nearestEnemy(battle.tankGrid, x, y, team, CLOSE_QUARTERS, sqrt<f32>(beaconGap) + STRAY);
    const gap: f32 = enemy < 0 ? 0 : sqrt<f32>(lengthSquared(tanks.x[enemy] - x, tanks.y[enemy] - y));
    const isSought = enemy >= 0 && (immunity !== Immunity.shots || !battle.types.isShotProof[tanks.type[enemy]]);
    const seeksBuildings = battle.buildings.count > 0 && immunity !== Immunity.salvos;
    if (isSought && (!seeksBuildings || nearestEnemy(battle.buildingGrid, x, y, team, gap) < 0)) {
      goalX = tanks.x[enemy];
      goalY = tanks.y[enemy];
    }
  }

  // A distant enemy is as good as a goal that stays put. That takes a quarter off a tick of armies among walls.
  const isDistant = lengthSquared(goalX - x, goalY - y) > CLOSE_QUARTERS * CLOSE_QUARTERS;
  planTo(slot, goalX, goalY, advance, May.keepCourse | (mayKeepPlan && isDistant ? May.keepPlan : 0), scratch);
}

/** The `Immunity` of the enemies that a tank's advance leaves out. It leaves out none if it can hurt none, or chases. */
function avoidedBy(battle: Battle, slot: i32): i32 {
  if (battle.routes.immunities === 1 || battle.tanks.behavior[slot] === Behavior.chase) return Immunity.none;
  const immunity = <i32>defeatedBy(battle, slot);
  if (immunity >= battle.routes.immunities) return Immunity.none;
  return nearestBeacon(battle, advanceOf(battle, battle.tanks.team[slot], immunity), 0, 0) < 0
    ? Immunity.none
    : immunity;
}

/** Spirals in round a target whose armour stops all from here, toward a face that does not. False if it need not, or cannot. */
function planFlanking(battle: Battle, slot: i32): bool {
  const tanks = battle.tanks;
  const target = tanks.target[slot];
  if (target < 0 || !isShielded(battle, slot, target) || defeatedBy(battle, slot) !== Immunity.shots) return false;
  const dx = tanks.x[slot] - tanks.x[target];
  const dy = tanks.y[slot] - tanks.y[target];
  const type = <i32>tanks.type[target];
  const isInFront = dx * tanks.headX[target] + dy * tanks.headY[target] > 0;
  const goesAft = battle.types.armorSide[type] < 1 ? isInFront : battle.types.armorRear[type] < 1;
  const turn = copysign<f32>(1, tanks.headX[target] * dy - tanks.headY[target] * dx) * <f32>(goesAft ? 1 : -1);
  const least = FLANKING_ROOM * (tanks.radius[slot] + tanks.radius[target]);
  const scale = max<f32>(0.5, (<f32>0.7 * least) / (lengthOf(dx, dy) + <f32>1e-6));
  // An eighth of a turn on, and a little nearer.
  const x = clamp<f32>(
    tanks.x[target] + (dx - turn * dy) * scale,
    0,
    <f32>(battle.ground.columns * battle.ground.cellSize),
  );
  const y = clamp<f32>(
    tanks.y[target] + (dy + turn * dx) * scale,
    0,
    <f32>(battle.ground.rows * battle.ground.cellSize),
  );
  if (!canDrive(battle, slot, x, y)) return false;
  steerFor(battle, slot, x, y, Plan.passing);
  return true;
}
