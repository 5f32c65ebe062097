import { Battle } from "../../generated/layout";
import { randomSigned } from "../../math/random";
import { awayX, awayY, cellAt } from "../../spatial/cells";

const PACE: f32 = 0.25;

/** The rate of turn fades by this share a second, and noise keeps it at about RESTLESSNESS radians a second. */
const FADE: f32 = 3;
const RESTLESSNESS: f32 = 0.8;

export function wander(battle: Battle, slot: i32, random: u32): void {
  const tanks = battle.tanks;
  const type = <i32>tanks.type[slot];
  const fade = select<f32>(FADE * battle.tickLength, 1, FADE * battle.tickLength < 1);
  const kick = RESTLESSNESS * battle.tickLength * sqrt<f32>(3 * fade * (2 - fade));
  let drift = tanks.drift[slot] * (1 - fade) + kick * randomSigned(random, tanks.id[slot]);

  const around = <u32>battle.ground.around.at[cellAt(battle.ground, tanks.x[slot], tanks.y[slot])];
  if (around !== 0) {
    const outX = awayX(around);
    const outY = awayY(around);
    const headX = tanks.headX[slot];
    const headY = tanks.headY[slot];
    if (headX * outX + headY * outY < 0)
      drift = copysign<f32>(battle.types.turnStep[type], headX * outY - headY * outX);
  }
  tanks.drift[slot] = drift;
  tanks.turn[slot] = drift;
  tanks.drive[slot] = PACE * battle.types.step[type];
}
