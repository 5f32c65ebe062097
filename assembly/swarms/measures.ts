// Each team's polarization, milling, radius and spacing. Every term is rounded to a whole number of small parts before it
// is summed, so the measures depend neither on the threads nor on the order of the tanks in storage.
import { enter } from "../core/enter";
import { addAtomically, parallel } from "../core/parallel";
import { Column } from "../core/table";
import { VALIDATES } from "../core/validation";
import { Battle, SwarmSums, TankState, ThreadScratch } from "../generated/layout";
import { and, bitsOf } from "../math/lanes";
import { runEnd, runStart, slotOf, teamOf } from "../spatial/grid";
import { findNearest, guessFor } from "../spatial/k-nearest";
import { nearFriendGaps, presentEntries } from "../spatial/near-friends";
import { Among, queryRound } from "../spatial/query";

/** Tanks in one job: enough that the threads seldom meet at the teams' sums. */
const JOB_TANKS = 2048;

/** No two points of any map are farther apart. */
export const LONGEST: f32 = 16384;

export function measureSwarms(battle: Battle): void {
  enter(battle);
  const swarms = battle.swarms;
  const teams = battle.teams.count;
  const jobs = (battle.tanks.active + JOB_TANKS - 1) / JOB_TANKS;
  swarms.resize(teams);
  for (let team = 0; team < teams; team++) {
    swarms.x[team] = swarms.y[team] = swarms.headX[team] = swarms.headY[team] = 0;
    swarms.turning[team] = swarms.spread[team] = swarms.gaps[team] = 0;
  }
  parallel(battle, jobs, sumPoses);
  for (let team = 0; team < teams; team++) {
    swarms.x[team] = meanOf(battle, team, swarms.x[team], LONGEST);
    swarms.y[team] = meanOf(battle, team, swarms.y[team], LONGEST);
  }
  parallel(battle, jobs, sumRoundCentres);
  parallel(battle, battle.tankGrid.rows, sumGaps);

  for (let team = 0; team < teams; team++) {
    const headX = meanOf(battle, team, swarms.headX[team], 1);
    const headY = meanOf(battle, team, swarms.headY[team], 1);
    swarms.polarization[team] = min<f64>(sqrt<f64>(headX * headX + headY * headY), 1);
    swarms.milling[team] = min<f64>(abs<f64>(meanOf(battle, team, swarms.turning[team], 1)), 1);
    swarms.radius[team] = sqrt<f64>(meanOf(battle, team, swarms.spread[team], LONGEST * LONGEST));
    swarms.spacing[team] = battle.teams.tanks[team] > 1 ? meanOf(battle, team, swarms.gaps[team], LONGEST) : NaN;
  }
}

/** The parts to a unit: as many as keep a team's sum of terms up to `most` exact. Both are powers of two. */
function partsOf(battle: Battle, team: i32, most: f64): f64 {
  return <f64>((<i64>1) << (20 + clz<i32>(battle.teams.tanks[team]))) * (1 / most);
}

/** NaN for a team with no tanks. */
function meanOf(battle: Battle, team: i32, sum: f64, most: f64): f64 {
  return sum / partsOf(battle, team, most) / <f64>battle.teams.tanks[team];
}

function addTerm(sums: Column<f64>, team: i32, term: f64, parts: f64): void {
  sums[team] += nearest<f64>(term * parts);
}

/** Adds a job's sums to the teams'. */
function handIn(battle: Battle, own: Column<f64>, totals: Column<f64>): void {
  for (let team = 0; team < battle.teams.count; team++) {
    if (own[team] !== 0) addAtomically(totals.address(team), own[team]);
  }
}

function clearedSums(battle: Battle, scratch: ThreadScratch): SwarmSums {
  const sums = scratch.swarmSums;
  for (let team = 0; team < battle.teams.count; team++) {
    sums.first[team] = sums.second[team] = sums.third[team] = sums.fourth[team] = 0;
  }
  return sums;
}

function sumPoses(battle: Battle, job: i32, scratch: ThreadScratch): void {
  const tanks = battle.tanks;
  const sums = clearedSums(battle, scratch);
  for (let slot = job * JOB_TANKS, end = min(slot + JOB_TANKS, tanks.active); slot < end; slot++) {
    if (tanks.state[slot] === TankState.dead) continue;
    const team = <i32>tanks.team[slot];
    const parts = partsOf(battle, team, 1);
    addTerm(sums.first, team, tanks.x[slot], parts * (1 / LONGEST));
    addTerm(sums.second, team, tanks.y[slot], parts * (1 / LONGEST));
    addTerm(sums.third, team, tanks.headX[slot], parts);
    addTerm(sums.fourth, team, tanks.headY[slot], parts);
  }
  handIn(battle, sums.first, battle.swarms.x);
  handIn(battle, sums.second, battle.swarms.y);
  handIn(battle, sums.third, battle.swarms.headX);
  handIn(battle, sums.fourth, battle.swarms.headY);
}

function sumRoundCentres(battle: Battle, job: i32, scratch: ThreadScratch): void {
  const tanks = battle.tanks;
  const sums = clearedSums(battle, scratch);
  for (let slot = job * JOB_TANKS, end = min(slot + JOB_TANKS, tanks.active); slot < end; slot++) {
    if (tanks.state[slot] === TankState.dead) continue;
    const team = <i32>tanks.team[slot];
    const parts = partsOf(battle, team, 1);
    const dx = <f64>tanks.x[slot] - battle.swarms.x[team];
    const dy = <f64>tanks.y[slot] - battle.swarms.y[team];
    const squared = dx * dx + dy * dy;
    // A tank at the very centre turns neither way.
    if (squared < 1e-12) continue;
    addTerm(sums.first, team, (dx * tanks.headY[slot] - dy * tanks.headX[slot]) / sqrt<f64>(squared), parts);
    addTerm(sums.second, team, squared, parts * (1 / (LONGEST * LONGEST)));
  }
  handIn(battle, sums.first, battle.swarms.turning);
  handIn(battle, sums.second, battle.swarms.spread);
}

function sumGaps(battle: Battle, row: i32, scratch: ThreadScratch): void {
  const grid = battle.tankGrid;
  const sums = clearedSums(battle, scratch);
  for (let first = runStart(grid, row, 0), end = runEnd(grid, row, grid.columns - 1); first < end; first += 4) {
    const isPresent = presentEntries(grid, first, end);
    const gaps = inline.always(nearFriendGaps(grid, row, first, isPresent, 1));
    // With 16 teams mixed, a wider pass makes the measures 40% cheaper than a query each does.
    const isSparse = popcnt(bitsOf(and(gaps, isPresent))) > 1;
    sums.gap.setLanes(0, isSparse ? nearFriendGaps(grid, row, first, isPresent, 3) : gaps);
    for (let lanes = bitsOf(isPresent); lanes !== 0; lanes &= lanes - 1) {
      const tag = grid.tag[first + ctz(lanes)];
      const gap = sums.gap[ctz(lanes)] >= 0 ? sums.gap[ctz(lanes)] : farFriendGap(battle, slotOf(tag));
      if (VALIDATES) assert(gap === farFriendGap(battle, slotOf(tag)));
      addTerm(sums.first, teamOf(tag), sqrt<f32>(gap), partsOf(battle, teamOf(tag), LONGEST));
    }
  }
  handIn(battle, sums.first, battle.swarms.gaps);
}

/** Squared, and 0 for a tank with no friend. */
function farFriendGap(battle: Battle, slot: i32): f32 {
  if (battle.teams.tanks[battle.tanks.team[slot]] < 2) return 0;
  const query = queryRound(battle, slot, Among.friends, LONGEST * LONGEST);
  const ring = guessFor(battle.tankGrid, 1);
  return findNearest(battle, query, 1, ring);
}
