/** A benchmark's report, for a terminal. */

import { figureText, machineText, rangeText, SCORE_UNIT, scoreText } from "../bench/wording.js";
import type { BenchChange, BenchReport, BenchResult, BenchScore } from "../index.js";
import { counted } from "../input/index.js";
import { table } from "./terminal.js";

const BAR_WIDTH = 30;

const caseOf = ({ workload, implementation, tanks, threads }: BenchResult) => [
  implementation === "script" ? `${workload} (JavaScript)` : workload,
  tanks,
  threads,
];
const ms = (value: number) => value.toFixed(2);

function describeScore({ version, oneThread, allThreads, threads, scaling }: BenchScore): string[] {
  const best = Math.max(...scaling.map(({ value }) => value));
  const rows = scaling.map((point) => [
    ...[point.threads, figureText(point.value), rangeText(point), (point.value / oneThread.value).toFixed(2)],
    "█".repeat(Math.round((BAR_WIDTH * point.value) / best)).padEnd(BAR_WIDTH),
  ]);
  const curve = table([["threads", "score", "95% interval", "speed-up", ""], ...rows], "right");
  const onAll = threads > 1 ? `, and ${scoreText(allThreads)} on ${threads}` : "";
  return [`In ${SCORE_UNIT}\n${curve}`, `Score ${scoreText(oneThread)} on one thread${onAll}; version ${version}.`];
}

export function describe({ machine, results, limit, score }: BenchReport): string {
  const times = results.map((result) => {
    const { tickMs, nanosPerTank, bytes, hash, check } = result;
    const proof = [hash, check === "wrong" ? "WRONG" : check].join(" ").trim();
    return [
      ...caseOf(result),
      ...[tickMs.median, tickMs.p95, tickMs.worst].map(ms),
      nanosPerTank.toFixed(0),
      (bytes / 2 ** 20).toFixed(1),
      proof,
    ];
  });
  const phases = Object.keys(results[0]?.phaseMs ?? {});
  const work = results.map((result) => [
    ...caseOf(result),
    ...phases.map((phase) => result.phaseMs[phase]?.toFixed(2) ?? ""),
    ...Object.values(result.counters).map(Math.round),
  ]);
  const head = ["workload", "tanks", "threads"];
  return [
    machineText(machine),
    `Milliseconds a tick\n${table([[...head, "median", "p95", "worst", "ns a tank", "MB", "hash"], ...times], "right")}`,
    `Milliseconds and work a tick\n${table([[...head, ...phases, "rays", "candidates", "missiles"], ...work], "right")}`,
    ...(limit
      ? [
          `The largest melee that holds 60 ticks a second: ${counted(limit.tanks, "tank")} on ${counted(limit.threads, "thread")}.`,
        ]
      : []),
    ...(score ? describeScore(score) : []),
  ].join("\n\n");
}

export function describeChanges(changes: BenchChange[], old: BenchReport): string {
  const rows = changes.map(({ before, after, ratio, verdict }) => [
    ...caseOf(after),
    ms(before.tickMs.mean),
    ms(after.tickMs.mean),
    ratio.toFixed(2),
    verdict,
  ]);
  const head = ["workload", "tanks", "threads", "old ms", "new ms", "ratio", "verdict"];
  return `Against the run on ${table([[old.machine.engine, old.machine.processor]], "left").trim()}\n${table([head, ...rows], "right")}`;
}
