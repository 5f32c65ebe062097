import { Battle } from "../generated/layout";

/** Notes something that a missile did, where it now is. Only the leading thread may call this. */
export function logEvent(battle: Battle, kind: u8, missile: i32, subject: i32): void {
  const missiles = battle.missiles;
  if (battle.events.wanted)
    logEventAt(battle, kind, missile, subject, missiles.x[missile], missiles.y[missile], missiles.z[missile]);
}

export function logEventAt(battle: Battle, kind: u8, missile: i32, subject: i32, x: f32, y: f32, z: f32): void {
  const events = battle.events;
  if (!events.wanted) return;
  const missiles = battle.missiles;
  const row = events.append();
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
