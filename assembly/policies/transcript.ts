// Packs a decision for a recording, and unpacks it; the format is in docs/formats.md. The orders and the memory become
// a run of words, from which is taken what the battle's state already suggests. Most differences are then 0 or small.

import { enter } from "../core/enter";
import { Column } from "../core/table";
import {
  Battle,
  Behavior,
  DECISION_WORDS,
  ObservationBatch,
  RADIO_WIDTH,
  WEAPON_MOUNTS,
  WORD_GROUP,
} from "../generated/layout";
import { any, clamp } from "../math/lanes";
import { stopOf } from "../routes/travellers";
import { SELF_STEERED } from "../rules/arms";
import { recall } from "./memories";

/** The columns of words that come before the messages and the memory. For missiles, the first two are `ax` and `ay`. */
enum Word {
  throttle,
  turn,
  aim,
  target,
  flags,
  goalX,
  goalY,
}

if (DECISION_WORDS !== 7 || WORD_GROUP !== 32)
  ERROR("There is a Word for each column, and a byte has a bit for each four of a group");

/** Bits of the flags, below those of `fire`. */
const AUTO_GUN = 1;
const AUTO_DRIVE = 2;
const HAS_GOAL = 4;
const FIRE_SHIFT = 3;
const MOUNT_BITS = (1 << WEAPON_MOUNTS) - 1;
/** Above those of `fire`, beside AUTO_GUN. The aim is then a share of the full lead. */
const LEADS = 1 << (FIRE_SHIFT + WEAPON_MOUNTS);

function bitsOfFloat(value: f32): i32 {
  return reinterpret<i32>(value);
}

function put(batch: ObservationBatch, words: Column<i32>, column: Word, row: i32, value: i32): void {
  words[column * batch.count + row] = value;
}

function wordAt(batch: ObservationBatch, column: Word, row: i32): i32 {
  return batch.words.actual[column * batch.count + row];
}

function firstMessageWord(batch: ObservationBatch): i32 {
  return DECISION_WORDS * batch.count;
}

function firstMemoryWord(batch: ObservationBatch): i32 {
  return firstMessageWord(batch) + batch.messages.count;
}

/** Sizes the words to whole groups, and expects each unit to carry on as it is. */
function predict(battle: Battle, batch: ObservationBatch): void {
  const used = firstMemoryWord(batch) + batch.memory.count;
  batch.words.resize((used + WORD_GROUP - 1) & -WORD_GROUP);
  const expected = batch.words.expected;
  expected.fillBytes(0, 0, batch.words.count);
  batch.words.actual.fillBytes(0, used, batch.words.count);
  if (batch.ofMissiles) {
    for (let row = 0; row < batch.count; row++) {
      put(batch, expected, Word.throttle, row, bitsOfFloat(battle.missiles.aimX[batch.slot[row]]));
      put(batch, expected, Word.turn, row, bitsOfFloat(battle.missiles.aimY[batch.slot[row]]));
      put(batch, expected, Word.flags, row, battle.missiles.quarry[batch.slot[row]] === SELF_STEERED ? 0 : AUTO_DRIVE);
    }
  } else predictTanks(battle, batch);
  recall(battle, batch, changetype<Column<f32>>(expected), firstMemoryWord(batch));
}

function predictTanks(battle: Battle, batch: ObservationBatch): void {
  const pilots = battle.policies.pilots;
  const expected = batch.words.expected;
  const width = batch.messages.size;
  for (let row = 0, count = batch.count; row < count; row++) {
    const id = batch.id[row];
    const slot = batch.slot[row];
    const stop = battle.stops.count > 0 ? stopOf(battle, slot) : -1;
    const gun = pilots.ownsGun[id] ? (<i32>pilots.fire[id]) << FIRE_SHIFT : AUTO_GUN;
    const driving = battle.tanks.behavior[slot] === Behavior.policy ? 0 : AUTO_DRIVE;
    put(batch, expected, Word.throttle, row, bitsOfFloat(pilots.throttle[id]));
    put(batch, expected, Word.turn, row, bitsOfFloat(pilots.turn[id]));
    put(batch, expected, Word.aim, row, bitsOfFloat(battle.tanks.barrel[slot]));
    put(batch, expected, Word.flags, row, gun | driving | (stop >= 0 ? HAS_GOAL : 0));
    if (stop >= 0) {
      put(batch, expected, Word.goalX, row, bitsOfFloat(battle.stops.x[stop]));
      put(batch, expected, Word.goalY, row, bitsOfFloat(battle.stops.y[stop]));
    }
    for (let word = 0, said = min<i32>(pilots.said[id], width); word < said; word++) {
      expected[firstMessageWord(batch) + row * width + word] = bitsOfFloat(
        battle.policies.messages.at[id * RADIO_WIDTH + word],
      );
    }
  }
}

/** An order that has no effect is written as the one expected, so that it takes no room. */
function flatten(battle: Battle, batch: ObservationBatch): void {
  const orders = batch.orders;
  const words = batch.words.actual;
  const ofMissiles = batch.ofMissiles;
  memory.copy(words.address(0), batch.words.expected.address(0), 4 * <usize>firstMessageWord(batch));
  for (let row = 0, count = batch.count; row < count; row++) {
    const autoGun = ofMissiles || orders.autoGun[row];
    const hasGoal = !ofMissiles && orders.hasGoal[row];
    const leads = !ofMissiles && orders.leads[row];
    const fire = (<i32>orders.fire[row] & MOUNT_BITS) << FIRE_SHIFT;
    const gun = ofMissiles ? 0 : leads ? AUTO_GUN | LEADS | fire : autoGun ? AUTO_GUN : fire;
    put(
      batch,
      words,
      Word.throttle,
      row,
      bitsOfFloat(ofMissiles ? orders.ax[row] : clamp<f32>(orders.throttle[row], -1, 1)),
    );
    put(batch, words, Word.turn, row, bitsOfFloat(ofMissiles ? orders.ay[row] : clamp<f32>(orders.turn[row], -1, 1)));
    put(batch, words, Word.flags, row, gun | (orders.autoDrive[row] ? AUTO_DRIVE : 0) | (hasGoal ? HAS_GOAL : 0));
    if (!autoGun || leads) put(batch, words, Word.aim, row, bitsOfFloat(orders.aim[row]));
    if (autoGun && orders.target[row] >= 0 && isNewTarget(battle, batch, row))
      put(batch, words, Word.target, row, orders.target[row] + 1);
    if (!hasGoal) continue;
    put(batch, words, Word.goalX, row, bitsOfFloat(orders.goalX[row]));
    put(batch, words, Word.goalY, row, bitsOfFloat(orders.goalY[row]));
  }
  memory.copy(words.address(firstMessageWord(batch)), batch.messages.at.address(0), 4 * <usize>batch.messages.count);
  memory.copy(words.address(firstMemoryWord(batch)), batch.memory.at.address(0), 4 * <usize>batch.memory.count);
}

function isNewTarget(battle: Battle, batch: ObservationBatch, row: i32): bool {
  const slot = batch.slot[row];
  const present = batch.ofMissiles ? battle.missiles.target[slot] : battle.tanks.target[slot];
  return present < 0 || battle.tanks.id[present] !== batch.orders.target[row];
}

function unflatten(batch: ObservationBatch): void {
  const orders = batch.orders;
  const words = batch.words.actual;
  for (let row = 0; row < batch.count; row++) {
    const flags = wordAt(batch, Word.flags, row);
    (batch.ofMissiles ? orders.ax : orders.throttle)[row] = reinterpret<f32>(wordAt(batch, Word.throttle, row));
    (batch.ofMissiles ? orders.ay : orders.turn)[row] = reinterpret<f32>(wordAt(batch, Word.turn, row));
    orders.aim[row] = reinterpret<f32>(wordAt(batch, Word.aim, row));
    orders.target[row] = wordAt(batch, Word.target, row) - 1;
    orders.autoGun[row] = <u8>((flags & AUTO_GUN) !== 0);
    orders.autoDrive[row] = <u8>((flags & AUTO_DRIVE) !== 0);
    orders.hasGoal[row] = <u8>((flags & HAS_GOAL) !== 0);
    orders.fire[row] = <u8>((flags >> FIRE_SHIFT) & MOUNT_BITS);
    orders.leads[row] = <u8>((flags & (LEADS | AUTO_GUN)) === (LEADS | AUTO_GUN));
    orders.goalX[row] = reinterpret<f32>(wordAt(batch, Word.goalX, row));
    orders.goalY[row] = reinterpret<f32>(wordAt(batch, Word.goalY, row));
  }
  memory.copy(batch.messages.at.address(0), words.address(firstMessageWord(batch)), 4 * <usize>batch.messages.count);
  memory.copy(batch.memory.at.address(0), words.address(firstMemoryWord(batch)), 4 * <usize>batch.memory.count);
}

/** The bytes that follow each code of two bits: 0, 2, 3 and 4. */
function bytesOfCode(code: i32): i32 {
  return code + <i32>(code > 0);
}

/** Writes the batch's orders and memory to `packed`, before they are given. */
export function packDecision(battle: Battle, batch: ObservationBatch): void {
  enter(battle);
  predict(battle, batch);
  flatten(battle, batch);
  batch.packed.reserve(5 * batch.words.count);
  const actual = batch.words.actual;
  const expected = batch.words.expected;
  const bytes = batch.packed.at;
  let at = 0;
  for (let group = 0, end = batch.words.count; group < end; group += WORD_GROUP) {
    const head = at++;
    let changed = 0;
    for (let first = group; first < group + WORD_GROUP; first += 4) {
      if (!any(v128.xor(actual.lanes(first), expected.lanes(first)))) continue;
      changed |= 1 << ((first - group) >> 2);
      const codesAt = at++;
      let codes = 0;
      for (let lane = 0; lane < 4; lane++) {
        const difference = actual[first + lane] - expected[first + lane];
        const zigzag = <u32>((difference << 1) ^ (difference >> 31));
        const code = <i32>(zigzag > 0) + <i32>(zigzag > 0xffff) + <i32>(zigzag > 0xffffff);
        store<u32>(bytes.address(at), zigzag);
        at += bytesOfCode(code);
        codes |= code << (2 * lane);
      }
      bytes[codesAt] = <u8>codes;
    }
    bytes[head] = <u8>changed;
  }
  batch.packed.count = at;
}

/** Fills the batch's orders and memory from `packed`, whose length the host has checked. */
export function unpackDecision(battle: Battle, batch: ObservationBatch): void {
  enter(battle);
  predict(battle, batch);
  const actual = batch.words.actual;
  const bytes = batch.packed.at;
  memory.copy(actual.address(0), batch.words.expected.address(0), 4 * <usize>batch.words.count);
  for (let group = 0, at = 0; group < batch.words.count; group += WORD_GROUP) {
    for (let changed = <i32>bytes[at++]; changed !== 0; changed &= changed - 1) {
      const codes = <i32>bytes[at++];
      for (let lane = 0; lane < 4; lane++) {
        const length = bytesOfCode((codes >> (2 * lane)) & 3);
        const zigzag = <u32>(<u64>load<u32>(bytes.address(at)) & (((<u64>1) << (<u64>(8 * length))) - 1));
        actual[group + 4 * ctz(changed) + lane] += <i32>(zigzag >>> 1) ^ -(<i32>(zigzag & 1));
        at += length;
      }
    }
  }
  unflatten(batch);
}
