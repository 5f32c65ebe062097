// The behaviour `tactical`. It finds the enemy as `advance` does, but does not halt to fight. It stands at an angle to
// its target and drives back and forth, which spoils the aim of whoever shoots at it and also keeps its distance.

import { listLanes, padList } from "../../../core/lists";
import { Aim, Battle, Behavior, BLOCK, Steering, ThreadScratch, Types } from "../../../generated/layout";
import { cosines, HALF_TURN, sines } from "../../../math/angles";
import {
  add,
  and,
  andNot,
  atMost,
  below,
  choose,
  cross,
  div,
  dot,
  equalInts,
  firstLanes,
  fromDoubles,
  min,
  mul,
  or,
  root,
  splat,
  splatInts,
  squared,
  sub,
  withSign,
} from "../../../math/lanes";
import { Purpose } from "../../../math/random";
import { attackRangesOf } from "../../../rules/arms";
import { isClosing, isImpatient } from "../../../rules/halting";
import { whimLanes } from "../../../rules/turns";
import { hullBetween } from "../../../spatial/hulls";
import { blockAhead, prefetchBlock, prefetchRound, prefetchWalls, staysInCache } from "../../../spatial/prefetch";
import { leadTargets } from "./leading";
import { pickTargets, prefetchAttackers } from "./picking";

export { listAttackers } from "./picking";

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
  const fighters = scratch.steering.fighters;
  let count = 0;
  for (let slot = first; slot < end; slot += 4) {
    const fights = and(
      equalInts(tanks.behavior.lanes(slot), Behavior.tactical),
      equalInts(tanks.aim.lanes(slot), Aim.tank),
    );
    count = inline.always(listLanes(fighters, count, slot, and(fights, firstLanes(end - slot))));
  }
  padList(fighters, count);
  if (count > BLOCK / 4) scratch.prefetched = prefetchFight(battle, first / BLOCK, count, scratch.steering);
  pickTargets(battle, count, scratch);
  for (let index = 0; index < count; index += 4) leadTargets(battle, fighters.lanes(index));
  let weaving = 0;
  for (let index = 0; index < count; index++) {
    const slot = fighters[index];
    if (battle.friendlyFire) holdFireForHulls(battle, slot, scratch);
    fighters[weaving] = slot;
    weaving += <i32>(!isImpatient(battle, slot) && !isClosing(battle, slot));
  }
  padList(fighters, weaving);
  for (let index = 0; index < weaving; index += 4)
    inline.always(weave(battle, first, fighters.lanes(index), scratch.steering));
}

/** What picking and leading gather; see spatial/prefetch.ts. It takes 5% off a tick of 100,000 in contact. */
function prefetchFight(battle: Battle, block: i32, count: i32, steering: Steering): i32 {
  const tanks = battle.tanks;
  const tracks = battle.tracks;
  if (staysInCache(battle.tankGrid)) return 0;
  const ahead = blockAhead(battle.tankGrid, block);
  let bits = prefetchRound(battle.tankGrid, block) | prefetchWalls(battle, block);
  bits |= prefetchBlock(battle, tanks.x, ahead) | prefetchBlock(battle, tanks.y, ahead);
  bits |= prefetchBlock(battle, tanks.vx, ahead) | prefetchBlock(battle, tanks.vy, ahead);
  bits |= prefetchBlock(battle, tanks.health, ahead) | prefetchBlock(battle, tanks.id, ahead);
  bits |= prefetchBlock(battle, tanks.readyAt0, block) | prefetchBlock(battle, tanks.readyAt1, block);
  bits |= prefetchBlock(battle, tanks.readyAt2, block) | prefetchAttackers(battle, ahead);
  for (let index = 0; index < count; index++) {
    const id = tanks.id[steering.fighters[index]];
    bits |= tracks.target[id] | tracks.since[id] | tracks.stroke[id] | <i32>tracks.side[id];
  }
  return bits;
}

/** The barrel follows a mere point without firing. The next sensing finds the target again. */
function holdFireForHulls(battle: Battle, slot: i32, scratch: ThreadScratch): void {
  const tanks = battle.tanks;
  if (hullBetween(battle, scratch, slot, tanks.target[slot], tanks.aimX[slot], tanks.aimY[slot]))
    tanks.aim[slot] = Aim.point;
}

function weave(battle: Battle, first: i32, slots: v128, steering: Steering): void {
  const tanks = battle.tanks;
  const types = battle.types;
  const type = tanks.type.gather(slots);
  const targets = tanks.target.gather(slots);
  const x = tanks.x.gather(slots);
  const y = tanks.y.gather(slots);
  const distance = root(squared(sub(tanks.x.gather(targets), x), sub(tanks.y.gather(targets), y)));
  const range = inline.always(attackRangesOf(battle, slots));
  const threat = inline.always(attackRangesOf(battle, targets));
  // It stays between the two ranges if it has the longer. Otherwise the healthy go nearer, and so draw the fire.
  const outranges = and(atMost(splat(0), threat), below(threat, mul(splat(OUTRANGED), range)));
  const health = fromDoubles(
    f64x2.div(tanks.health.gatherLow(slots), types.health.gatherLow(type)),
    f64x2.div(tanks.health.gatherHigh(slots), types.health.gatherHigh(type)),
  );
  const between = dot(splat(0.7), splat(0.3), range, threat);
  const wanted = choose(outranges, between, mul(range, sub(splat(1), mul(splat(BOLDNESS), health))));
  const leeway = mul(splat(LEEWAY), choose(outranges, sub(range, threat), range));
  const excess = div(sub(distance, wanted), add(leeway, splat(1e-6)));

  // It backs straight away from a tank that is about to reach it, which is faster.
  const angle = andNot(inline.always(slantsOf(types, type)), and(outranges, below(excess, splat(-1))));
  const dx = sub(tanks.aimX.gather(slots), x);
  const dy = sub(tanks.aimY.gather(slots), y);
  const ahead = inline.always(cosines(angle));
  const aside = withSign(
    inline.always(sines(angle)),
    cross(dx, dy, tanks.headX.gather(slots), tanks.headY.gather(slots)),
  );
  const lanes = i32x4.sub(slots, splatInts(first));
  steering.wantX.scatter(lanes, cross(dx, dy, aside, ahead));
  steering.wantY.scatter(lanes, dot(dy, dx, ahead, aside));

  const whim = whimLanes(battle, Purpose.weave, tanks.id.gather(slots), STROKE_SECONDS);
  tanks.drive.scatter(slots, withSign(types.step.lookUp(type), add(whim, excess)));
}

/** As far off its target as it can turn and still keep that in view, on its front armour, and under its gun. */
function slantsOf(types: Types, type: v128): v128 {
  const isFixed = or(f32x4.eq(types.barrelStep.lookUp(type), splat(0)), f32x4.eq(types.step.lookUp(type), splat(0)));
  let widest = splat(WIDEST_SLANT);
  if (types.anyArmor) {
    const low = f64x2.gt(types.armorFront.gatherLow(type), types.armorSide.gatherLow(type));
    const high = f64x2.gt(types.armorFront.gatherHigh(type), types.armorSide.gatherHigh(type));
    widest = choose(v128.shuffle<i32>(low, high, 0, 2, 4, 6), splat(ARMORED_SLANT), widest);
  }
  const inView = min(widest, mul(splat(0.92), types.halfCone.lookUp(type)));
  return andNot(choose(equalInts(types.looksAlongBarrel.lookUp(type), 0), inView, widest), isFixed);
}
