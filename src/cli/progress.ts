/** Runs a battle with a progress bar on standard error. */

import { setImmediate as nextTurn } from "node:timers/promises";
import type { Battle, BattleView } from "../engine/api.js";
import { runnerUp } from "../engine/reading.js";
import { counted } from "../input/index.js";

const BAR_WIDTH = 24;
const REDRAW_MILLISECONDS = 100;
const CLEAR_LINE = "\r\x1b[K";

/** Draws the bar, if standard error is a terminal. */
export function showProgress(share: number, text: string): void {
  if (!process.stderr.isTTY) return;
  const bar = "█".repeat(Math.floor(Math.max(0, share) * BAR_WIDTH)).padEnd(BAR_WIDTH, "░");
  // A line that wraps can't be drawn over.
  process.stderr.write(CLEAR_LINE + `${bar} ${text}`.slice(0, (process.stderr.columns || 80) - 1));
}

/** Gives what shows progress: as the bar on a terminal, and in a log as a line every so many milliseconds. */
export function progressLine(logMilliseconds: number): (share: number, text: string) => void {
  let shownAt = performance.now();
  return (share, text) => {
    const { isTTY } = process.stderr;
    if (performance.now() - shownAt < (isTTY ? REDRAW_MILLISECONDS : logMilliseconds)) return;
    shownAt = performance.now();
    if (isTTY) showProgress(share, text);
    else console.error(text);
  };
}

export function clearProgress(): void {
  if (process.stderr.isTTY) process.stderr.write(CLEAR_LINE);
}

/** How much of a battle is done: by its ticks or, if that is more, by the runner-up's losses. */
export function shareFought(battle: Battle, lastTick: number): () => number {
  const rivals = runnerUp(battle.teams);
  return () => Math.max(battle.tick / lastTick, rivals > 0 ? 1 - runnerUp(battle.teams) / rivals : 0);
}

interface Journey {
  isOver(): boolean;
  /** Runs at most that many ticks, and gives the battle after them. */
  advance(ticks: number): BattleView | Promise<BattleView>;
  /** From 0 to 1. */
  share(): number;
}

/** Goes in strides of about a tenth of a second. Between them the bar is drawn, and Ctrl-C is heard. */
export async function withProgress({ isOver, advance, share }: Journey): Promise<void> {
  try {
    for (let stride = 1; !isOver(); ) {
      const started = performance.now();
      const battle = await advance(stride);
      const elapsed = Math.max(0.01, performance.now() - started);
      const alive = battle.teams.reduce((sum, team) => sum + team.alive, 0);
      const speed = `${((1000 * stride) / elapsed).toFixed(0)} ticks/s`;
      showProgress(share(), `tick ${battle.tick}, ${counted(alive, "tank")}, ${speed}`);
      stride = Math.min(2 * stride, Math.ceil((stride * REDRAW_MILLISECONDS) / elapsed));
      await nextTurn();
    }
  } finally {
    clearProgress();
  }
}
