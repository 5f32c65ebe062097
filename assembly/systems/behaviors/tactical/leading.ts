// Where a `tactical` tank aims. A plain lead always misses a target that zigzags, so it expects the target to go on
// reversing as often as it last did.
import { Battle } from "../../../generated/layout";
import { lengthOf } from "../../../math/geometry";
import { aimAhead } from "../../../spatial/corners";

/** Slower than this share of its top speed across the line of sight, a target counts as going to neither side. */
const CREEPING: f32 = 0.2;

export function leadTarget(battle: Battle, slot: i32): void {
  const tanks = battle.tanks;
  const tracks = battle.tracks;
  const id = tanks.id[slot];
  const target = tanks.target[slot];
  const dx = tanks.x[target] - tanks.x[slot];
  const dy = tanks.y[target] - tanks.y[slot];
  const distance = lengthOf(dx, dy);
  const across = (dx * tanks.vy[target] - dy * tanks.vx[target]) * battle.tickLength;
  const least = CREEPING * battle.types.step[tanks.type[target]] * distance;
  track(battle, id, target, across > least ? 1 : across < -least ? -1 : 0);

  const shellSpeed = battle.types.shellSpeed[tanks.type[slot]];
  const flight = (distance * battle.tickRate) / (shellSpeed + <f32>1e-6) + <f32>1e-6;
  const stroke = <f32>tracks.stroke[id];
  const age = <f32>(battle.tick - tracks.since[id]);
  const share: f32 = age < stroke ? (zigzag(age + flight, stroke) - age) / flight : 1;
  aimAhead(battle, slot, tanks.vx[target] * share, tanks.vy[target] * share, shellSpeed);
}

function track(battle: Battle, id: i32, target: i32, side: i8): void {
  const tracks = battle.tracks;
  if (tracks.target[id] !== target) {
    tracks.clearRow(id);
    tracks.target[id] = target;
  }
  if (side === 0 || side === tracks.side[id]) return;
  // The start of the first stroke was not seen, so it has no length.
  tracks.stroke[id] = tracks.since[id] > 0 ? max(battle.tick - tracks.since[id], 0) : 0;
  tracks.since[id] = tracks.side[id] !== 0 ? battle.tick : 0;
  tracks.side[id] = side;
}

/** How far from its start, in ticks of driving, a tank is after that many ticks of reversing at every `stroke`. */
function zigzag(ticks: f32, stroke: f32): f32 {
  const phase: f32 = ticks - 2 * stroke * floor<f32>(ticks / (2 * stroke));
  return stroke - abs<f32>(phase - stroke);
}
