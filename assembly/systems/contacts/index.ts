// Pushes overlapping hulls apart, and measures how hard each tank presses on those ahead of it.

import { blockEnd } from "../../core/parallel";
import { Battle, BLOCK, Contact, Contacts, ThreadScratch } from "../../generated/layout";
import { cosine, HALF_TURN, sine } from "../../math/angles";
import { lengthOf } from "../../math/geometry";
import { clamp, lesser, splat, splatInts } from "../../math/lanes";
import { Purpose, randomSigned, stream } from "../../math/random";
import { awayX, awayY } from "../../spatial/cells";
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
  for (let slot = first; slot < end; slot += 4) {
    tanks.pushX.setLanes(slot, splat(0));
    tanks.pushY.setLanes(slot, splat(0));
    tanks.squeeze.setLanes(slot, splat(0));
    tanks.contact.setLanes(slot, splatInts(Contact.plain));
  }
  const touching = findPairs(battle, first, end, scratch.contacts);
  for (let index = 0; index < touching; index++)
    inline.always(push(battle, scratch.contacts.touching[index], scratch.contacts));
}

/** Works out the push and the squeeze of one of the tanks that were due, from the sums over its pairs. */
function push(battle: Battle, index: i32, contacts: Contacts): void {
  const tanks = battle.tanks;
  const slot = contacts.due[index];
  const radius = tanks.mixedRadii ? tanks.radius[slot] : tanks.maxRadius;
  const parts = PARTS / tanks.maxRadius;
  const kinds = contacts.kinds[index];
  if (kinds & Met.stack) partFromStack(battle, index, contacts);
  const towardX = <f32>contacts.sumX[index] / parts;
  const towardY = <f32>contacts.sumY[index] / parts;
  const pressure = lengthOf(towardX, towardY);
  const share = lesser(YIELD, (0.5 * radius) / (pressure + <f32>1e-9));
  tanks.pushX[slot] = -towardX * share;
  tanks.pushY[slot] = -towardY * share;
  tanks.squeeze[slot] = reinterpret<f32>(contacts.deepest[index]) / radius;
  tanks.contact[slot] = kinds & Met.crowd ? Contact.crowd : kinds & Met.passer ? Contact.passing : Contact.plain;

  if (tanks.berth[slot] > 0 && contacts.sides[index] !== 0)
    sidestep(battle, slot, <f32>clamp(contacts.sides[index], -1, 1) * battle.types.step[tanks.type[slot]]);
  inline.always(leaveWall(battle, slot, pressure));
}

function sidestep(battle: Battle, slot: i32, stepToRight: f32): void {
  const tanks = battle.tanks;
  tanks.pushX[slot] -= SIDESTEP * stepToRight * tanks.headY[slot];
  tanks.pushY[slot] += SIDESTEP * stepToRight * tanks.headX[slot];
}

/** Adds to its sums the directions to the tanks that are on this one's very point. */
function partFromStack(battle: Battle, index: i32, contacts: Contacts): void {
  const slot = contacts.due[index];
  const query = queryRound(battle, slot, Among.all, SAME_POINT);
  for (let other = firstUnit(query); other >= 0; other = nextUnit(query, other)) {
    if (lastGap(query) === SAME_POINT) continue;
    const angle = partingAngle(battle, slot, other);
    contacts.sumX[index] += <i32>(cosine(angle) * PARTS);
    contacts.sumY[index] += <i32>(sine(angle) * PARTS);
  }
}

/** Hulls pressed to a wall stand in an exact line, and would only ever push along it. A slight nudge breaks the line. */
function leaveWall(battle: Battle, slot: i32, pressure: f32): void {
  const tanks = battle.tanks;
  const around = <u32>tanks.around[slot];
  if (around === 0) return;
  const nudge =
    abs<f32>(randomSigned(stream(battle.seed, Purpose.nudge, battle.tick), tanks.id[slot])) * min<f32>(pressure, 0.01);
  tanks.pushX[slot] += awayX(around) * nudge;
  tanks.pushY[slot] += awayY(around) * nudge;
}

/** For two tanks on one point: a random direction from the first to the second, and its opposite the other way. */
function partingAngle(battle: Battle, slot: i32, other: i32): f32 {
  const id = battle.tanks.id[slot];
  const otherId = battle.tanks.id[other];
  const pair = stream(battle.seed, Purpose.unstack, min(id, otherId));
  return (randomSigned(pair, max(id, otherId)) + <f32>(id < otherId)) * HALF_TURN;
}
