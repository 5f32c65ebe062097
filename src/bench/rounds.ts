/** One round of timing, on the kernel or on the script. */
import { type Battle, restoreBattle } from "../engine/index.js";
import type { BenchResult } from "./report.js";
import { ScriptMelee } from "./script/melee.js";

/** Untimed ticks after a restore, in which routes and caches fill again. */
const SETTLING = 30;

/** A whole reload and a route refresh fall within this many. */
export const TICKS = 64;

export interface Round extends Pick<BenchResult, "phaseMs" | "counters" | "bytes" | "hash"> {
  tickMs: number[];
  living: number;
  /** What shows that the script did the kernel's work. */
  work: { seeing: number; hits: number };
}

/** Lets a page draw, or a terminal take Ctrl-C, between rounds. */
export async function breathe(signal?: AbortSignal): Promise<void> {
  await new Promise((resolve) => setTimeout(resolve));
  signal?.throwIfAborted();
}

function timeTicks(step: () => void): number[] {
  return Array.from({ length: TICKS }, () => {
    const start = performance.now();
    step();
    return performance.now() - start;
  });
}

/** The growth of each running total, for each tick. */
function perTick<Totals extends Record<string, number>>(before: Totals, after: Totals): Totals {
  return Object.fromEntries(
    Object.entries(after).map(([name, total]) => [name, (total - (before[name] ?? 0)) / TICKS]),
  ) as Totals;
}

const total = (battle: Battle, what: "alive" | "hits" | "friendlyHits") =>
  battle.teams.reduce((sum, team) => sum + team[what], 0);
const allHits = (battle: Battle) => total(battle, "hits") + total(battle, "friendlyHits");

/** Times a battle that keeps a profile. */
export function timeBattle(battle: Battle): Round {
  battle.step(SETTLING);
  const [before, living, hitsBefore] = [battle.profile, total(battle, "alive"), allHits(battle)];
  const tickMs = timeTicks(() => battle.step());
  const after = battle.profile;
  return {
    tickMs,
    living: (living + total(battle, "alive")) / 2,
    phaseMs: perTick(before.phaseMs, after.phaseMs),
    counters: perTick(before.counters, after.counters),
    bytes: after.bytes.total,
    hash: battle.hash(),
    work: { seeing: battle.tanks.sees.filter((id) => id >= 0).length, hits: allHits(battle) - hitsBefore },
  };
}

export async function timeRound(
  snapshot: Uint8Array,
  implementation: BenchResult["implementation"],
  threads: number,
): Promise<Round> {
  const battle = await restoreBattle(snapshot, { threads, profile: true });
  try {
    return implementation === "wasm" ? timeBattle(battle) : timeScript(new ScriptMelee(battle));
  } finally {
    battle.dispose();
  }
}

function timeScript(script: ScriptMelee): Round {
  // It starts with no missiles in the air, so it settles for as long as one can fly.
  for (let tick = 0; tick < 100; tick++) script.step();
  const before = { ...script.totals };
  const tickMs = timeTicks(() => script.step());
  const { hits, ...counters } = perTick(before, script.totals);
  return {
    tickMs,
    living: script.count,
    phaseMs: {},
    counters,
    bytes: script.bytes,
    hash: null,
    work: { seeing: script.seeing, hits: hits * TICKS },
  };
}
