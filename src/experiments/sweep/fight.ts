/** The work that runs the user's code, and so belongs on a thread that can be ended. */
import type { Battle, TeamStats } from "../../engine/api.js";
import { createBattle } from "../../engine/index.js";
import { isNetwork, type Network } from "../../engine/networks/api.js";
import type { Policy } from "../../engine/policies/api.js";
import { limits, refuseIn, unknownName } from "../../input/index.js";
import { teamNamesOf } from "../../scenario/holders.js";
import { compilePolicy } from "../../user-code/compile.js";
import { type Design, pathsOf, type Run, runAt } from "./experiment.js";
import { compileMetrics, followMetric, type Metrics } from "./own-metrics.js";
import { type Fought, STOPPED, teamFigures } from "./rows.js";
import { policyPathOf, type Setting, settingOf } from "./setting.js";

export interface Brief {
  design: Design;
  /** The text of each policy and metrics file, read once, so that an edit cannot change a sweep half way. */
  sources: Map<string, string>;
}

/** Says that the work is not stuck, and how many ticks it has done. */
export type Beat = (tick: number) => void;

const BEAT_MILLISECONDS = 10;
/** Ticks can grow dearer all at once, and a long stride of those would pass for a hang. */
const LONGEST_STRIDE = 64;

/** Modules are compiled afresh for each run, so that nothing they keep can reach the next one. */
async function policiesOf({ policies }: Setting, { sources }: Brief): Promise<Record<string, Policy | Network>> {
  const entries: [string, Policy | Network][] = [];
  for (const [holder, { file, params }] of policies) {
    const policy = await compilePolicy(sources.get(file) ?? "", file);
    const known = Object.entries(params).filter(([name]) => Object.hasOwn(policy.params ?? {}, name));
    entries.push([
      holder,
      isNetwork(policy) ? policy : { ...policy, params: { ...policy.params, ...Object.fromEntries(known) } },
    ]);
  }
  return Object.fromEntries(entries);
}

function metricsOf({ design: { metrics }, sources }: Brief): Metrics {
  return metrics === null ? {} : compileMetrics(sources.get(metrics) ?? "", metrics);
}

function runOut(battle: Battle, lastTick: number, beat: Beat): void {
  for (let stride = 1; !battle.outcome && battle.tick < lastTick; ) {
    beat(battle.tick);
    const started = performance.now();
    battle.run(Math.min(stride, lastTick - battle.tick));
    stride = performance.now() - started < BEAT_MILLISECONDS ? Math.min(2 * stride, LONGEST_STRIDE) : 1;
  }
  beat(battle.tick);
}

export async function fight(brief: Brief, number: number, beat: Beat): Promise<Fought> {
  const { design } = brief;
  const setting = settingOf(design, runAt(design, number));
  const battle = await createBattle(setting.scenario, { threads: 1, policies: await policiesOf(setting, brief) });
  try {
    const readers = Object.entries(metricsOf(brief)).map(([name, metric]) => followMetric(battle, name, metric));
    runOut(battle, design.ticks ?? limits.ticks, beat);
    const { outcome, tick, teams } = battle;
    const ofTeams = teamNamesOf(design.scenario).flatMap((name) => {
      const team = teams.find((found) => found.name === name) as TeamStats;
      return teamFigures.map((figure) => team[figure]);
    });
    return {
      winner: outcome?.winner ?? null,
      reason: outcome?.reason ?? STOPPED,
      tick,
      hash: battle.hash(),
      figures: [...ofTeams, ...readers.map((read) => read())],
    };
  } finally {
    battle.dispose();
  }
}

/** Refuses code that no run could use, and gives the names of the user's own columns. */
export async function inspectCode(brief: Brief, samples: Omit<Run, "number">[], beat: Beat): Promise<string[]> {
  const paramsByHolder = new Map<string, Set<string>>();
  for (const sample of samples) {
    beat(0);
    const policies = await policiesOf(settingOf(brief.design, sample), brief);
    for (const [holder, { params = {} }] of Object.entries(policies)) {
      paramsByHolder.set(holder, new Set([...(paramsByHolder.get(holder) ?? []), ...Object.keys(params)]));
    }
  }
  for (const path of pathsOf(brief.design.axes)) {
    const { holder = "", param } = policyPathOf(path) ?? {};
    if (param === undefined) continue;
    const params = paramsByHolder.get(holder) ?? refuseIn(`--vary ${path}`, `add --policy ${holder}=FILE`);
    if (!params.has(param)) refuseIn(`--vary ${path}`, unknownName("parameter", param, [...params]));
  }
  return Object.keys(metricsOf(brief));
}
