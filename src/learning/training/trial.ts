/** One battle under the built-in rules, which tells how long an episode needs, and what may be wrong with it. */
import { sum } from "d3-array";
import { createBattle } from "../../engine/battle.js";
import { handToBuiltInRules, holdersOf } from "../../scenario/holders.js";
import type { Scenario } from "../../scenario/index.js";

export interface Trial {
  /** How long it was fought, and whether somebody had then won or all had lost. */
  ticks: number;
  isDecided: boolean;
  /** The first tick by which an enemy had been hit. */
  firstHit: number | undefined;
  separated: [string, string][];
}

/** A tick costs about as much beside its tanks as this many of them do. */
export const TICK_IN_TANKS = 30;
/** In tanks × ticks: a second or two. Work is counted and not timed, so that one seed gives one result. */
const BUDGET = 12_000_000;
const STRIDE = 20;

export async function trialOf(given: Scenario): Promise<Trial> {
  const scenario = { ...structuredClone(given), seed: 1 };
  for (const holder of holdersOf(scenario)) handToBuiltInRules(scenario, holder);
  const battle = await createBattle(scenario, { threads: 1 });
  try {
    const separated = battle.separatedTeams();
    let firstHit: number | undefined;
    for (let work = 0; !battle.outcome && work < BUDGET; ) {
      battle.run(STRIDE);
      const { teams } = battle;
      if (teams.some(({ hits }) => hits > 0)) firstHit ??= battle.tick;
      work += STRIDE * (TICK_IN_TANKS + sum(teams, ({ alive }) => alive));
    }
    return { ticks: battle.tick, isDecided: (battle.outcome?.reason ?? "time") !== "time", firstHit, separated };
  } finally {
    battle.dispose();
  }
}
