// A far-sighted tank that sees nothing pays most, since its whole view must be found dark. So now and then it casts
// shadows with a skin (spatial/skin.ts): a wider cone and a longer range, past walls that are shrunk by as much as tanks
// may move. If even that shows no enemy, it has the whole skin for slack. Without this, sight of 512 in a maze takes 56%
// longer.
import { threadScratch } from "../../core/enter";
import { VALIDATES } from "../../core/validation";
import { Battle, Query } from "../../generated/layout";
import { directionOf, HALF_TURN } from "../../math/angles";
import { lengthSquared } from "../../math/geometry";
import { clamp, splat } from "../../math/lanes";
import { everyWay } from "../../spatial/cone";
import { MARGIN } from "../../spatial/grid";
import { nearestEnemy, nearestInCone } from "../../spatial/nearest";
import { querySeen } from "../../spatial/query";
import { shadowcast } from "../../spatial/shadowcasting";
import { toSlack } from "../../spatial/skin";
import { validateSlack } from "./validate";

/** Such a slack is spent by turning as if the tank saw this far. That bit of `slackAngle` marks it. */
export const BLIND_RADIUS: f32 = 10;
export const BLIND: u16 = 1;

/** A thicker skin than this, in cells and in units, would leave too little of a wall. */
const MOST_CELLS: f32 = 0.6;
const MOST_SKIN: f32 = 2;
/** Even tanks that stand get this much. */
const LEAST_SKIN: f32 = 0.1;

/**
 * Among lone pillars, of which shrinking leaves little, it is tried in vain, and such a battle took 63% longer. So once
 * a thread's failures are this far ahead of its successes, it tries only for one tank in so many.
 */
const MOST_FAILURES = 32;
const SELDOM = 32;

const MOST_TICKS = 8;
/** The skin is for tanks that are this much faster than the fastest was in the last tick. */
const HEADROOM: f32 = 1.2;

function skinFor(battle: Battle, ticks: i32): f32 {
  return battle.tanks.maxStep * 2 * HEADROOM * <f32>(ticks - 1) + LEAST_SKIN;
}

/**
 * Whether the tank surely sees nothing, now and for some ticks. It tries only when a skin from its last turn would be
 * spent, so trying in vain adds little.
 */
export function staysBlind(battle: Battle, slot: i32, view: v128): bool {
  const tanks = battle.tanks;
  const grid = battle.tankGrid;
  const thickest = min<f32>(MOST_CELLS * <f32>battle.ground.cellSize, MOST_SKIN);
  let ticks = MOST_TICKS;
  while (ticks > 1 && skinFor(battle, ticks) > thickest) ticks >>= 1;
  if (ticks === 1 || ((battle.tick + slot) & (ticks - 1)) !== 0) return false;
  if (battle.types.blockedByTanks[tanks.type[slot]]) return false;
  const sight = threadScratch().sight;
  if (sight.failures >= MOST_FAILURES && slot % SELDOM !== 0) return false;

  const skin = skinFor(battle, ticks);
  const x = tanks.x[slot];
  const y = tanks.y[slot];
  // Beyond this, moving shifts an enemy's bearing by less than turning does for the same slack.
  if (nearestEnemy(grid, x, y, tanks.team[slot], BLIND_RADIUS + skin) >= 0) return false;
  const half = battle.types.halfCone[tanks.type[slot]] + skin / BLIND_RADIUS;
  const cone = half < HALF_TURN ? v128.shuffle<i32>(view, directionOf(half), 0, 1, 4, 5) : everyWay();
  const range = battle.types.sightRange[tanks.type[slot]] + skin + MARGIN;
  const nearest = nearestInCone(grid, x, y, tanks.team[slot], cone, range * range);
  if (nearest >= 0) {
    const query = querySeen(battle, slot, cone, range * range);
    query.least = lengthSquared(tanks.x[nearest] - x, tanks.y[nearest] - y);
    query.drift = skin / 2;
    shadowcast(battle, query, (_battle: Battle, query: Query, _slot: i32, _gap: f32): void => {
      query.bound = -1;
    });
    sight.failures = clamp(sight.failures + (query.bound < 0 ? 1 : -4), 0, 2 * MOST_FAILURES);
    if (query.bound < 0) return false;
  }
  tanks.sightSlack[slot] = <u8>i32x4.extract_lane(toSlack(splat(skin)), 0);
  tanks.slackAngle[slot] |= BLIND;
  if (VALIDATES) validateSlack(battle, slot, -1, battle.types.sightRange[tanks.type[slot]], BLIND_RADIUS);
  return true;
}
