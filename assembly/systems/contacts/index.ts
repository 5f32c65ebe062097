// Pushes overlapping hulls apart, and measures how hard each tank presses on those ahead of it.

import { padList } from "../../core/lists";
import { blockEnd } from "../../core/parallel";
import { Battle, BLOCK, Contact, Contacts, ThreadScratch } from "../../generated/layout";
import { cosine, HALF_TURN, sine } from "../../math/angles";
import {
  add,
  and,
  andNot,
  any,
  below,
  choose,
  div,
  equalInts,
  highHalves,
  highPairs,
  lowHalves,
  lowPairs,
  magnitude,
  max,
  min,
  mul,
  negate,
  root,
  splat,
  splatInts,
  squared,
  sub,
  withSign,
} from "../../math/lanes";
import { Purpose, randomLanes, randomSigned, stream } from "../../math/random";
import { awayBy, countSides } from "../../spatial/cells";
import { prefetchBlock } from "../../spatial/prefetch";
import { Among, queryRound } from "../../spatial/query";
import { firstUnit, lastGap, nextUnit } from "../../spatial/within";
import { findPairs } from "./broad-phase";
import { Met, PARTS, SAME_POINT } from "./narrow-phase";

/** The share of an overlap that each of the two gives way in a tick. Half would set a packed crowd ringing. */
const YIELD: f32 = 0.3;

/** As a share of its speed. */
const SIDESTEP: f32 = 0.7;

export function findContacts(battle: Battle, block: i32, scratch: ThreadScratch): void {
  const tanks = battle.tanks;
  const first = block * BLOCK;
  const end = blockEnd(block, tanks.active);
  scratch.prefetched = prefetchHulls(battle, block);
  const touching = findPairs(battle, first, end, scratch.contacts);
  for (let slot = first; slot < end; slot += 4) {
    tanks.pushX.setLanes(slot, splat(0));
    tanks.pushY.setLanes(slot, splat(0));
    tanks.squeeze.setLanes(slot, splat(0));
    tanks.contact.setLanes(slot, splatInts(Contact.plain));
  }
  const contacts = scratch.contacts;
  for (let index = 0; index < touching; index++) {
    if (contacts.kinds[contacts.touching[index]] & Met.stack) partFromStack(battle, contacts.touching[index], contacts);
  }
  padList(contacts.touching, touching);
  const nudges = stream(battle.seed, Purpose.nudge, battle.tick);
  for (let index = 0; index < touching; index += 4)
    inline.always(push(battle, contacts.touching.lanes(index), nudges, contacts));
}

/** What pairs gather, most of which are of the block's own tanks; see spatial/prefetch.ts. */
function prefetchHulls(battle: Battle, block: i32): i32 {
  const tanks = battle.tanks;
  let bits = prefetchBlock(battle, tanks.headX, block) | prefetchBlock(battle, tanks.headY, block);
  bits |= prefetchBlock(battle, tanks.berth, block) | prefetchBlock(battle, tanks.around, block);
  bits |= prefetchBlock(battle, tanks.order, block) | prefetchBlock(battle, tanks.leg, block);
  return bits | prefetchBlock(battle, tanks.id, block);
}

/** Works out the push and the squeeze of four of the tanks that were due, from the sums over their pairs. */
function push(battle: Battle, rows: v128, nudges: u32, contacts: Contacts): void {
  const tanks = battle.tanks;
  const slots = contacts.due.gather(rows);
  const radius = tanks.mixedRadii ? tanks.radius.gather(slots) : splat(tanks.maxRadius);
  const parts = splat(PARTS / tanks.maxRadius);
  const totals = contacts.totals.at;
  const first = totals.lanes(4 * i32x4.extract_lane(rows, 0));
  const second = totals.lanes(4 * i32x4.extract_lane(rows, 1));
  const third = totals.lanes(4 * i32x4.extract_lane(rows, 2));
  const fourth = totals.lanes(4 * i32x4.extract_lane(rows, 3));
  const towardX = div(f32x4.convert_i32x4_s(lowHalves(lowPairs(first, second), lowPairs(third, fourth))), parts);
  const towardY = div(f32x4.convert_i32x4_s(highHalves(lowPairs(first, second), lowPairs(third, fourth))), parts);
  const sides = lowHalves(highPairs(first, second), highPairs(third, fourth));
  const deepest = highHalves(highPairs(first, second), highPairs(third, fourth));
  const pressure = root(squared(towardX, towardY));
  const share = min(splat(YIELD), div(mul(splat(0.5), radius), add(pressure, splat(1e-9))));
  let pushX = mul(negate(towardX), share);
  let pushY = mul(negate(towardY), share);

  const sidesteps = any(sides) ? andNot(below(splat(0), tanks.berth.gather(slots)), equalInts(sides, 0)) : sides;
  if (any(sidesteps)) {
    const toRight = mul(splat(SIDESTEP), withSign(battle.types.step.lookUp(tanks.type.gather(slots)), sides));
    pushX = choose(sidesteps, sub(pushX, mul(toRight, tanks.headY.gather(slots))), pushX);
    pushY = choose(sidesteps, add(pushY, mul(toRight, tanks.headX.gather(slots))), pushY);
  }

  // Hulls pressed to a wall stand in an exact line, and would only ever push along it. A slight nudge breaks the line.
  const around = tanks.around.gather(slots);
  const walls = countSides(around);
  const nudge = mul(magnitude(inline.always(randomLanes(nudges, tanks.id.gather(slots)))), min(pressure, splat(0.01)));
  tanks.pushX.scatter(slots, choose(equalInts(around, 0), pushX, add(pushX, mul(awayBy(walls), nudge))));
  tanks.pushY.scatter(
    slots,
    choose(equalInts(around, 0), pushY, add(pushY, mul(awayBy(i32x4.shr_u(walls, 16)), nudge))),
  );
  tanks.squeeze.scatter(slots, div(deepest, radius));
  tanks.contact.scatter(slots, inline.always(contactOf(contacts.kinds.gather(rows))));
}

function contactOf(kinds: v128): v128 {
  const other = choose(
    equalInts(and(kinds, splatInts(Met.passer)), 0),
    splatInts(Contact.plain),
    splatInts(Contact.passing),
  );
  return choose(equalInts(and(kinds, splatInts(Met.crowd)), 0), other, splatInts(Contact.crowd));
}

/** Adds to its sums the directions to the tanks that are on this one's very point. */
function partFromStack(battle: Battle, index: i32, contacts: Contacts): void {
  const slot = contacts.due[index];
  const query = queryRound(battle, slot, Among.all, SAME_POINT);
  for (let other = firstUnit(query); other >= 0; other = nextUnit(query, other)) {
    if (lastGap(query) === SAME_POINT) continue;
    const angle = partingAngle(battle, slot, other);
    contacts.totals.at[4 * index] += <i32>(cosine(angle) * PARTS);
    contacts.totals.at[4 * index + 1] += <i32>(sine(angle) * PARTS);
  }
}

/** For two tanks on one point: a random direction from the first to the second, and its opposite the other way. */
function partingAngle(battle: Battle, slot: i32, other: i32): f32 {
  const id = battle.tanks.id[slot];
  const otherId = battle.tanks.id[other];
  const pair = stream(battle.seed, Purpose.unstack, min(id, otherId));
  return (randomSigned(pair, max(id, otherId)) + <f32>(id < otherId)) * HALF_TURN;
}
