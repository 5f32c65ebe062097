import { Battle } from "../generated/layout";
import { blocksOf, Job, parallel } from "./parallel";

/** Adds that many events, which all threads then write with `setEvent`, a block at a time. */
export function logEvents(battle: Battle, count: i32, job: Job): void {
  const events = battle.events;
  if (!events.wanted) return;
  events.first = events.count;
  events.resize(events.count + count);
  parallel(battle, blocksOf(count), job);
}

/** Notes something that a missile did, where it now is, as that one of the events being logged. */
export function setEvent(battle: Battle, place: i32, kind: u8, missile: i32, subject: i32): void {
  const missiles = battle.missiles;
  const row = battle.events.first + place;
  write(battle, row, kind, missile, subject, missiles.x[missile], missiles.y[missile], missiles.z[missile]);
}

/** Only the leading thread may call this. */
export function logEventAt(battle: Battle, kind: u8, missile: i32, subject: i32, x: f32, y: f32, z: f32): void {
  if (battle.events.wanted) write(battle, battle.events.append(), kind, missile, subject, x, y, z);
}

function write(battle: Battle, row: i32, kind: u8, missile: i32, subject: i32, x: f32, y: f32, z: f32): void {
  const events = battle.events;
  const missiles = battle.missiles;
  events.kind[row] = kind;
  events.tick[row] = battle.tick + 1;
  events.x[row] = x;
  events.y[row] = y;
  events.z[row] = z;
  events.team[row] = missiles.team[missile];
  events.weapon[row] = missiles.weapon[missile];
  events.missile[row] = missiles.id[missile];
  events.subject[row] = subject;
}
