/** How a run ended, for programs and for people. */
import type { BattleView, Outcome, TeamStats } from "../engine/api.js";
import { counted, printable } from "../input/index.js";
import { table } from "./terminal.js";

export interface Summary {
  tick: number;
  hash: string;
  outcome: Outcome | null;
  teams: TeamStats[];
  threads: number;
  /** By the clock, without setting up. */
  seconds: number;
}

/** `started` is a reading of `performance.now()`. */
export function summarize(battle: BattleView, started: number): Summary {
  const seconds = Math.round(performance.now() - started) / 1000;
  const { tick, outcome, teams, threads } = battle;
  return { tick, hash: battle.hash(), outcome, teams, threads, seconds };
}

/** One line. `JSON.stringify` leaves some control characters as they are, and `printable` escapes them as JSON does. */
export function summaryJson(summary: Summary): string {
  return printable(JSON.stringify(summary));
}

function verdict(outcome: Outcome | null): string {
  if (!outcome) return "No outcome yet";
  // A team's name may be singular or plural.
  if (outcome.winner !== null) return `Victory for ${printable(outcome.winner)} by ${outcome.reason}`;
  return outcome.reason === "time" ? "A draw on time" : `A draw by mutual ${outcome.reason}`;
}

export function summaryText({ tick, hash, outcome, teams, threads, seconds }: Summary): string {
  const heads = ["team", "tanks", "buildings", "shots", "hits", "friendly hits", "kills"];
  const rows = teams.map((t) => [t.name, t.alive, t.buildings, t.shots, t.hits, t.friendlyHits, t.kills]);
  return [
    `${verdict(outcome)} at tick ${tick.toLocaleString("en-US")}.`,
    table([heads, ...rows], "right"),
    `Took ${seconds.toFixed(2)} s on ${counted(threads, "thread")}. Hash ${hash}`,
  ].join("\n\n");
}
