// The nearest enemy in line of sight, at any range. Mostly that is the nearest of all, and one ray shows it. If that one
// is hidden, shadows are cast outward from the viewer until one is seen or the whole cone is dark.
import { threadScratch } from "../core/enter";
import { Battle, Gaze, ThreadScratch } from "../generated/layout";
import { lengthSquared } from "../math/geometry";
import { everyWay } from "./cone";
import { slotOf } from "./grid";
import { hullBetween } from "./hulls";
import { nearestEnemy, nearestInCone } from "./nearest";
import { CLEAR, findBlocker } from "./rays";
import { shadowcast } from "./shadowcasting";

/** Starts a search within a squared distance. `amongHulls` is the slot of a viewer whose sight hulls block, or -1. */
export function beginGaze(gaze: Gaze, x: f32, y: f32, team: i32, cone: v128, bound: f32, amongHulls: i32): void {
  gaze.x = x;
  gaze.y = y;
  gaze.team = team;
  gaze.cone.setLanes(0, cone);
  gaze.amongHulls = amongHulls;
  gaze.nearest = -1;
  gaze.least = 0;
  gaze.drift = 0;
  gaze.bound = bound;
}

/** What a seeker locks on: the slot of the nearest enemy tank within `range` that no wall hides, the lower id on a tie; or -1. */
export function nearestEnemyInSight(battle: Battle, x: f32, y: f32, team: i32, range: f32): i32 {
  const nearest = nearestEnemy(battle.tankGrid, x, y, team, range);
  if (nearest < 0) return -1;
  const scratch = threadScratch();
  beginGaze(scratch.gaze, x, y, team, everyWay(), range * range, -1);
  weigh(battle, nearest, scratch);
  lookBeyond(battle, nearest, scratch);
  return scratch.gaze.nearest;
}

/**
 * Improves the gaze's `nearest` to the nearest enemy that is seen. The tanks' grid must have its tree. `expectsCover`
 * spares the ray at the nearest of all.
 */
export function lookFar(battle: Battle, expectsCover: bool, scratch: ThreadScratch): void {
  const gaze = scratch.gaze;
  const nearest = nearestInCone(battle.tankGrid, gaze.x, gaze.y, gaze.team, gaze.cone.lanes(0), gaze.bound);
  if (nearest < 0 || nearest === gaze.nearest) return;
  if (!expectsCover) weigh(battle, nearest, scratch);
  lookBeyond(battle, nearest, scratch);
}

/** The same, where enemies are known to be hidden. It needs no tree. */
export function lookPastCover(battle: Battle, scratch: ThreadScratch): void {
  shadowcast(battle, scratch, (battle: Battle, entry: i32, scratch: ThreadScratch): void => {
    weigh(battle, slotOf(battle.tankGrid.tag[entry]), scratch);
  });
}

/** Unless the nearest of all has been seen. */
function lookBeyond(battle: Battle, nearest: i32, scratch: ThreadScratch): void {
  const gaze = scratch.gaze;
  if (gaze.nearest === nearest) return;
  gaze.least = lengthSquared(battle.tanks.x[nearest] - gaze.x, battle.tanks.y[nearest] - gaze.y);
  lookPastCover(battle, scratch);
}

function weigh(battle: Battle, other: i32, scratch: ThreadScratch): void {
  const tanks = battle.tanks;
  const gaze = scratch.gaze;
  const toX = tanks.x[other];
  const toY = tanks.y[other];
  const distance = lengthSquared(toX - gaze.x, toY - gaze.y);
  scratch.counters.candidates++;
  if (distance > gaze.bound) return;
  if (distance === gaze.bound && gaze.nearest >= 0 && tanks.id[other] >= tanks.id[gaze.nearest]) return;
  scratch.counters.rays++;
  if (gaze.amongHulls >= 0 && hullBetween(battle, scratch, gaze.amongHulls, other, toX, toY)) return;
  if (findBlocker(battle.ground, gaze.x, gaze.y, toX, toY, false) !== CLEAR) return;
  gaze.nearest = other;
  gaze.bound = distance;
}
