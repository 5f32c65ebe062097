import { createHash } from "node:crypto";

/** Stands for a set of pinned hashes in src/engine/rules-versions.json. */
export function fingerprintOf(pins) {
  const lines = pins.map(({ scenario, tanks, ticks, hash }) => `${scenario} ${tanks} ${ticks} ${hash}`);
  return createHash("sha256").update(lines.join("\n")).digest("hex").slice(0, 16);
}

/** Stands for the score's work in src/bench/score-versions.json. */
export function scoreFingerprintOf(workloads, pins) {
  const cases = Object.entries(workloads).map(([scenario, { sizes, warmUp }]) => {
    const tanks = Math.max(...sizes);
    return { scenario, tanks, ticks: warmUp, hash: pins[`${scenario} ${tanks}`] };
  });
  return fingerprintOf(cases);
}
