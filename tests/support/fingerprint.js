import { createHash } from "node:crypto";

/** Stands for a set of pinned hashes in src/engine/rules-versions.json. */
export function fingerprintOf(pins) {
  const lines = pins.map(({ scenario, tanks, ticks, hash }) => `${scenario} ${tanks} ${ticks} ${hash}`);
  return createHash("sha256").update(lines.join("\n")).digest("hex").slice(0, 16);
}
