/** Runs a battle with a progress bar on standard error. */

import type { Battle, BattleView } from "../engine/api.js";
import { counted } from "../scenario/index.js";

const BAR_WIDTH = 24;
const REDRAW_MILLISECONDS = 100;
const CLEAR_LINE = "\r\x1b[K";

/** A battle ends when all teams but one are gone, so the runner-up's strength tells how much is left of it. */
function runnerUp(battle: Battle): number {
  return battle.teams.map(({ alive }) => alive).sort((a, b) => b - a)[1] ?? 0;
}

/** Draws the bar, if standard error is a terminal. */
export function showProgress(share: number, text: string): void {
  if (!process.stderr.isTTY) return;
  const bar = "█".repeat(Math.floor(Math.max(0, share) * BAR_WIDTH)).padEnd(BAR_WIDTH, "░");
  // A line that wraps can't be drawn over.
  process.stderr.write(CLEAR_LINE + `${bar} ${text}`.slice(0, (process.stderr.columns || 80) - 1));
}

export function clearProgress(): void {
  if (process.stderr.isTTY) process.stderr.write(CLEAR_LINE);
}

function draw(battle: BattleView, share: number, ticksPerSecond: number): void {
  const alive = battle.teams.reduce((sum, team) => sum + team.alive, 0);
  showProgress(share, `tick ${battle.tick}, ${counted(alive, "tank")}, ${ticksPerSecond.toFixed(0)} ticks/s`);
}

/** Runs to the outcome or to `lastTick`, whichever is first. The bar shows only on a terminal. */
export function runWithProgress(battle: Battle, lastTick: number): void {
  if (!process.stderr.isTTY) {
    battle.run(lastTick - battle.tick);
    return;
  }
  const rivals = runnerUp(battle);
  try {
    for (let stride = 1; !battle.outcome && battle.tick < lastTick; ) {
      const started = performance.now();
      battle.run(Math.min(stride, lastTick - battle.tick));
      const elapsed = Math.max(0.01, performance.now() - started);
      const share = Math.max(battle.tick / lastTick, rivals > 0 ? 1 - runnerUp(battle) / rivals : 0);
      draw(battle, share, (1000 * stride) / elapsed);
      stride = Math.min(2 * stride, Math.ceil((stride * REDRAW_MILLISECONDS) / elapsed));
    }
  } finally {
    clearProgress();
  }
}

/** For work that runs the ticks between two known ones, and calls `show` as often as it likes. */
export async function withProgress(
  firstTick: number,
  lastTick: number,
  work: (show: (battle: BattleView) => void) => Promise<void>,
): Promise<void> {
  let drawn = { at: performance.now(), tick: firstTick };
  const show = (battle: BattleView) => {
    const { tick } = battle;
    const elapsed = performance.now() - drawn.at;
    if (elapsed < REDRAW_MILLISECONDS) return;
    draw(battle, (tick - firstTick) / (lastTick - firstTick), (1000 * (tick - drawn.tick)) / elapsed);
    drawn = { at: performance.now(), tick };
  };
  await work(show).finally(clearProgress);
}
