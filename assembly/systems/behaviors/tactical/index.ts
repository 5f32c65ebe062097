// The behaviour `tactical`. It finds the enemy as `advance` does, but does not halt to fight. It stands at an angle to
// its target and drives back and forth, which spoils the aim of whoever shoots at it and also keeps its distance.

import { Aim, Battle, Behavior, Steering, ThreadScratch, Types } from "../../../generated/layout";
import { cosine, HALF_TURN, sine } from "../../../math/angles";
import { lengthOf } from "../../../math/geometry";
import { Purpose, randomSigned, stream } from "../../../math/random";
import { attackRangeOf, takeTarget } from "../../../rules/arms";
import { isClosing, isImpatient } from "../../../rules/halting";
import { hullBetween } from "../../../spatial/hulls";
import { leadTarget } from "./leading";

export { pickTargets } from "./picking";

/** It may reverse this often: about twice in a shell's flight, so that leading it is a guess. */
const STROKE_SECONDS: f32 = 0.25;
/** As shares of its range: how far inside that a whole tank stands, and how far it strays from where it would stand. */
const BOLDNESS: f32 = 0.35;
const LEEWAY: f32 = 0.25;
const OUTRANGED: f32 = 0.9;
const WIDEST_SLANT: f32 = 0.4 * HALF_TURN;
const ARMORED_SLANT: f32 = 0.18 * HALF_TURN;

/** Overrides what `travel` has decided, for the tanks that attack a tank. */
export function fightTactically(battle: Battle, first: i32, end: i32, scratch: ThreadScratch): void {
  const tanks = battle.tanks;
  for (let slot = first; slot < end; slot++) {
    if (tanks.behavior[slot] !== Behavior.tactical || tanks.aim[slot] !== Aim.tank) continue;
    if (tanks.pick[slot] >= 0 && tanks.pick[slot] !== tanks.target[slot]) takeTarget(battle, slot, tanks.pick[slot]);
    leadTarget(battle, slot);
    if (!isImpatient(battle, slot) && !isClosing(battle, slot)) weave(battle, slot, slot - first, scratch.steering);
    if (battle.friendlyFire) holdFireForHulls(battle, slot, scratch);
  }
}

/** The barrel follows a mere point without firing. The next sensing finds the target again. */
function holdFireForHulls(battle: Battle, slot: i32, scratch: ThreadScratch): void {
  const tanks = battle.tanks;
  if (hullBetween(battle, scratch, slot, tanks.target[slot], tanks.aimX[slot], tanks.aimY[slot]))
    tanks.aim[slot] = Aim.point;
}

function weave(battle: Battle, slot: i32, lane: i32, steering: Steering): void {
  const tanks = battle.tanks;
  const types = battle.types;
  const type = <i32>tanks.type[slot];
  const target = tanks.target[slot];
  const distance = lengthOf(tanks.x[target] - tanks.x[slot], tanks.y[target] - tanks.y[slot]);
  const range = attackRangeOf(battle, slot);
  const threat = attackRangeOf(battle, target);
  // It stays between the two ranges if it has the longer. Otherwise the healthy go nearer, and so draw the fire.
  const outranges = threat >= 0 && threat < OUTRANGED * range;
  const health = <f32>(tanks.health[slot] / types.health[type]);
  const wanted: f32 = outranges ? 0.7 * range + 0.3 * threat : range * (1 - BOLDNESS * health);
  const leeway: f32 = LEEWAY * (outranges ? range - threat : range);
  const excess = (distance - wanted) / (leeway + <f32>1e-6);

  // It backs straight away from a tank that is about to reach it, which is faster.
  const angle: f32 = outranges && excess < -1 ? 0 : slantOf(types, type);
  const dx = tanks.aimX[slot] - tanks.x[slot];
  const dy = tanks.aimY[slot] - tanks.y[slot];
  const ahead = cosine(angle);
  const aside = copysign<f32>(sine(angle), dx * tanks.headY[slot] - dy * tanks.headX[slot]);
  steering.wantX[lane] = dx * ahead - dy * aside;
  steering.wantY[lane] = dy * ahead + dx * aside;

  const id = tanks.id[slot];
  const stroke = (battle.tick + id) / max(<i32>(STROKE_SECONDS * battle.tickRate), 1);
  const whim = randomSigned(stream(battle.seed, Purpose.weave, stroke), id);
  tanks.drive[slot] = copysign<f32>(types.step[type], whim + excess);
}

/** As far off its target as it can turn and still keep that in view, on its front armour, and under its gun. */
function slantOf(types: Types, type: i32): f32 {
  if (types.barrelStep[type] === 0 || types.step[type] === 0) return 0;
  const widest = types.armorFront[type] > types.armorSide[type] ? ARMORED_SLANT : WIDEST_SLANT;
  return types.looksAlongBarrel[type] ? widest : min<f32>(widest, 0.92 * types.halfCone[type]);
}
