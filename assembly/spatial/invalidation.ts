// What tanks remember from tick to tick, and the only code that decides when it no longer holds. Whatever changes the
// world says so here, at any point of a tick and in any order. The sense phase then settles all that has been noted.
//
//   What happens                 What it ends
//   Tanks drive                  As much of every slack (skin.ts) and lead of a quarry as two can have closed, and all sightings
//   Tanks are added or put down  Every slack, and all quarries (behaviors/quarry.ts) and sightings (sightings.ts)
//   Tanks are sorted             All quarries and sightings, as those do not move with their rows
//   A wall is opened             Slacks of sight, sightings, occluders, blocked neighbours, regions and measured lines
//
// The rest needs no note. A death only takes a rival away, and whoever saw that tank looks again. A cached ray
// (visibility.ts) is keyed by its ends, and no wall is ever closed.
import { blockEnd, blocksOf, parallel } from "../core/parallel";
import { Battle, BLOCK, Ground, ThreadScratch } from "../generated/layout";
import { aroundAt } from "./cells";
import { MOST_SLACK, SLACK_PARTS } from "./skin";

/** More than f32 rounding takes from a distance in a tick. */
const ROUNDING: f32 = 1e-4;

/** No tank has moved farther than `distance`. Whole parts are taken from the slacks, and the rest is carried over. */
export function noteTanksDriven(battle: Battle, distance: f32): void {
  const tanks = battle.tanks;
  const parts = tanks.closedCarry + 2 * distance * SLACK_PARTS;
  tanks.closed = <u8>min<f32>(<f32>tanks.closed + floor<f32>(parts), <f32>MOST_SLACK);
  tanks.closedCarry = parts - floor<f32>(parts);
  battle.quarries.closed += 2 * distance + ROUNDING;
}

export function noteTanksPlaced(battle: Battle): void {
  battle.tanks.closed = <u8>MOST_SLACK;
  noteTanksSorted(battle);
}

export function noteTanksSorted(battle: Battle): void {
  battle.quarries.count = 0;
  battle.sightings.count = 0;
}

export function noteWallsOpened(ground: Ground): void {
  ground.hasOpened = 1;
  ground.regions.count = 0;
  ground.measuredLines.count = 0;
}

export function beginSensing(battle: Battle): void {
  if (!battle.ground.hasOpened) return;
  parallel(battle, blocksOf(battle.tanks.active), forgetWalls);
  battle.sightings.count = 0;
  battle.ground.hasOpened = 0;
}

/** Every block has spent its slacks, and tanks are about to move. */
export function endSensing(battle: Battle): void {
  battle.tanks.closed = 0;
  battle.sightings.count = 0;
}

function forgetWalls(battle: Battle, block: i32, _scratch: ThreadScratch): void {
  const tanks = battle.tanks;
  for (let slot = block * BLOCK, end = blockEnd(block, tanks.active); slot < end; slot++) {
    tanks.occluder[slot] = 0;
    tanks.olderOccluder[slot] = 0;
    tanks.sightSlack[slot] = 0;
    if (tanks.around[slot] !== 0) tanks.around[slot] = aroundAt(battle.ground, tanks.x[slot], tanks.y[slot]);
  }
}
