// Sight by brute force; see core/validation.ts.
import { isSampled } from "../../core/validation";
import { Battle, Ground, TankState } from "../../generated/layout";
import { cosine, HALF_TURN, sine } from "../../math/angles";
import { lengthOf, lengthSquared } from "../../math/geometry";
import { add, mul, splat } from "../../math/lanes";
import { aroundAt } from "../../spatial/cells";
import { RUN_LENGTH, RUN_PLACE, RUN_ROW } from "../../spatial/occluders";
import { SLACK_PARTS } from "../../spatial/skin";
import { isSet } from "../../spatial/strips";
import { anyHullBetween } from "../../spatial/validate-rays";
import { isClear, isInCone, isNearer } from "../../spatial/validate-searches";
import { coneOf } from "../../spatial/view";

/** What each tank of a block sees, and what it remembers of the walls round it. */
export function validateSight(battle: Battle, first: i32, end: i32): void {
  const tanks = battle.tanks;
  for (let slot = first; slot < end; slot++) {
    if (tanks.state[slot] === TankState.dead || !isSampled(tanks.active, tanks.x[slot])) continue;
    assert(tanks.sees[slot] === nearestSeen(battle, slot));
    assert(tanks.around[slot] === aroundAt(battle.ground, tanks.x[slot], tanks.y[slot]));
    validateOccluder(battle.ground, tanks.occluder[slot]);
    validateOccluder(battle.ground, tanks.olderOccluder[slot]);
  }
}

function isEnemy(battle: Battle, slot: i32, other: i32): bool {
  return battle.tanks.team[other] !== battle.tanks.team[slot] && battle.tanks.state[other] !== TankState.dead;
}

function nearestSeen(battle: Battle, slot: i32): i32 {
  const tanks = battle.tanks;
  const x = tanks.x[slot];
  const y = tanks.y[slot];
  const cone = coneOf(battle, slot);
  const range = battle.types.sightRange[tanks.type[slot]];
  let best = -1;
  let bound = range * range;
  for (let other = 0; other < tanks.active; other++) {
    const toX = tanks.x[other];
    const toY = tanks.y[other];
    const gap = lengthSquared(toX - x, toY - y);
    if (!isEnemy(battle, slot, other) || !isNearer(tanks.base, other, gap, best, bound)) continue;
    if (!isInCone(cone, toX - x, toY - y) || !isClear(battle, x, y, toX, toY)) continue;
    if (battle.types.blockedByTanks[tanks.type[slot]] && anyHullBetween(battle, slot, other, toX, toY)) continue;
    best = other;
    bound = gap;
  }
  return best;
}

function validateOccluder(ground: Ground, run: u32): void {
  const column = <i32>(run & RUN_PLACE) - 1;
  const row = <i32>((run >> RUN_ROW) & RUN_PLACE) - 1;
  const down = <i32>(run >> 31);
  for (let cell = <i32>((run >> RUN_LENGTH) & 31); cell >= 0; cell--) {
    assert(isSet(ground, ground.opaque.at, column + cell * (1 - down), row + cell * down));
  }
}

/**
 * A battle seldom makes the very move that would show a slack to be a little too great. So this spends a fresh one in the
 * worst ways, on each enemy but the one `seen`: all on turning, or on both tanks' driving along the line or across it.
 * None may then be in sight within `reach`, which grows as the one seen drives off. Turning is charged at `radius`.
 */
export function validateSlack(battle: Battle, slot: i32, seen: i32, reach: f32, radius: f32 = reach): void {
  const tanks = battle.tanks;
  const slack = <f32>tanks.sightSlack[slot] / SLACK_PARTS;
  if (slack === 0 || !isSampled(tanks.active, tanks.x[slot])) return;
  const cone = coneOf(battle, slot);
  const turn = min<f32>(slack / radius, HALF_TURN);
  const farthest: f32 = seen < 0 ? reach : reach + slack;
  for (let other = 0; other < tanks.active; other++) {
    const gap = lengthOf(tanks.x[other] - tanks.x[slot], tanks.y[other] - tanks.y[slot]);
    if (other === seen || !isEnemy(battle, slot, other) || gap > farthest + slack || gap === 0) continue;
    const x = ((tanks.x[other] - tanks.x[slot]) / gap) * (slack / 2);
    const y = ((tanks.y[other] - tanks.y[slot]) / gap) * (slack / 2);
    assert(!showsAfter(battle, slot, other, f32x4(x, y, -x, -y), cone, farthest));
    for (let way: f32 = -1; way <= 1; way += 2) {
      assert(!showsAfter(battle, slot, other, splat(0), turned(cone, way * turn), reach));
      assert(!showsAfter(battle, slot, other, mul(f32x4(-y, x, -y, x), splat(way)), cone, farthest));
      assert(!showsAfter(battle, slot, other, mul(f32x4(-y, x, y, -x), splat(way)), cone, farthest));
    }
  }
}

function turned(cone: v128, angle: f32): v128 {
  const across = mul(v128.shuffle<i32>(cone, cone, 1, 0, 0, 0), f32x4(-1, 1, 0, 0));
  return v128.shuffle<i32>(add(mul(cone, splat(cosine(angle))), mul(across, splat(sine(angle)))), cone, 0, 1, 6, 7);
}

/** `moves` has x and y of the first tank's, and then of the other's. Neither can go through a wall. */
function showsAfter(battle: Battle, slot: i32, other: i32, moves: v128, cone: v128, reach: f32): bool {
  const tanks = battle.tanks;
  const ax = tanks.x[slot] + f32x4.extract_lane(moves, 0);
  const ay = tanks.y[slot] + f32x4.extract_lane(moves, 1);
  const bx = tanks.x[other] + f32x4.extract_lane(moves, 2);
  const by = tanks.y[other] + f32x4.extract_lane(moves, 3);
  if (lengthOf(bx - ax, by - ay) > reach || !isInCone(cone, bx - ax, by - ay)) return false;
  const canMove =
    isClear(battle, tanks.x[slot], tanks.y[slot], ax, ay) && isClear(battle, tanks.x[other], tanks.y[other], bx, by);
  return canMove && isClear(battle, ax, ay, bx, by);
}
