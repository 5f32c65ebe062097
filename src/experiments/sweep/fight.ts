/** The work that runs the user's code, and so belongs on a thread that can be ended. */
import type { Battle } from "../../engine/api.js";
import { createBattle } from "../../engine/index.js";
import { isNetwork, type Network } from "../../engine/networks/api.js";
import type { Policy } from "../../engine/policies/api.js";
import { limits, messageOf, refuseIn, unknownName } from "../../input/index.js";
import { compilePolicy } from "../../user-code/compile.js";
import { type Announce, watchedPolicy } from "../../user-code/watchdog.js";
import { type Design, pathsOf, type Run, runAt } from "./experiment.js";
import { followMeasures } from "./measures.js";
import { compileMetrics, type Metrics } from "./own-metrics.js";
import { type Fought, failureOf, STOPPED } from "./rows.js";
import { type PolicyChoice, policyPathOf, type Setting, settingOf } from "./setting.js";

export interface Brief {
  design: Design;
  /** The text of each policy and metrics file, read once, so that an edit cannot change a sweep half way. */
  sources: Map<string, string>;
}

/**
 * Says that the work is not stuck, and how many ticks it has done. While a policy's code runs, `policy` is its place
 * among those of the run's setting.
 */
export type Beat = (tick: number, policy?: number) => void;

const BEAT_MILLISECONDS = 10;
/** Ticks can grow dearer all at once, and a long stride of those would pass for a hang. */
const LONGEST_STRIDE = 64;

/** By file. A network is only data, so one reading serves all runs. */
const networks = new WeakMap<Brief, Map<string, Network>>();

/** Modules are compiled afresh for each run, so that nothing they keep can reach the next one. */
async function policyOf({ file, params }: PolicyChoice, brief: Brief): Promise<Policy | Network> {
  const read = networks.get(brief) ?? new Map<string, Network>();
  const policy = read.get(file) ?? (await compilePolicy(brief.sources.get(file) ?? "", file));
  if (isNetwork(policy)) {
    networks.set(brief, read.set(file, policy));
    return policy;
  }
  const known = Object.entries(params).filter(([name]) => Object.hasOwn(policy.params ?? {}, name));
  return { ...policy, params: { ...policy.params, ...Object.fromEntries(known) } };
}

/** However one of them fails, the run's error names it, so that a tournament can tell whose loss that is. */
async function watchedPolicies({ policies }: Setting, brief: Brief, beat: Beat) {
  const entries: [string, Policy | Network][] = [];
  let tick = 0;
  for (const [place, [holder, choice]] of [...policies].entries()) {
    const announce: Announce = (call) => {
      tick = call?.tick ?? tick;
      beat(tick, call ? place : undefined);
    };
    const policy = await watchedPolicy(holder, () => policyOf(choice, brief), announce).catch((cause) => {
      throw new Error(`${failureOf(holder)} while loading: ${messageOf(cause)}`, { cause });
    });
    entries.push([holder, policy]);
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
  const policies = await watchedPolicies(setting, brief, beat);
  const battle = await createBattle(setting.scenario, { threads: 1, policies });
  try {
    const readFigures = followMeasures(battle, design, metricsOf(brief));
    runOut(battle, design.ticks ?? limits.ticks, beat);
    const { outcome, tick } = battle;
    return {
      winner: outcome?.winner ?? null,
      reason: outcome?.reason ?? STOPPED,
      tick,
      hash: battle.hash(),
      figures: readFigures(),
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
    for (const [holder, choice] of settingOf(brief.design, sample).policies) {
      const { params = {} } = await policyOf(choice, brief);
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
