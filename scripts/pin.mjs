// Rewrites the pinned hashes, and raises the versions of the rules and the score if theirs have changed.
// With --same-version it keeps the version: for one not yet released, or when only scenarios or pins were edited.
// With --million it also pins the benchmark at a million tanks, which takes a minute more.
import { readFileSync, writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import * as enfilade from "enfilade";
import { fingerprintOf, scoreFingerprintOf } from "../tests/support/fingerprint.js";
import { hashPinned, trainPinned } from "../tests/support/pinned.js";

const { values: options } = parseArgs({
  options: { "same-version": { type: "boolean" }, million: { type: "boolean" } },
});
const pinsFile = new URL("../tests/fixtures/hashes.json", import.meta.url);
const trainingFile = new URL("../tests/fixtures/training.json", import.meta.url);
const versionsFile = new URL("../src/engine/rules-versions.json", import.meta.url);
const benchFile = new URL("../src/bench/pins.json", import.meta.url);
const scoreFile = new URL("../src/bench/score-versions.json", import.meta.url);
const read = (file) => JSON.parse(readFileSync(file, "utf8"));

const before = read(pinsFile);
const pins = [];
for (const scenario of Object.keys(enfilade.builtInScenarios)) {
  const pin = before.find((old) => old.scenario === scenario) ?? { scenario, tanks: 600, ticks: 600 };
  const hash = await hashPinned(enfilade, pin, 1);
  if (hash !== pin.hash) console.log(`${scenario}: ${pin.hash ?? "new"} -> ${hash}`);
  pins.push({ ...pin, hash });
}
writeFileSync(pinsFile, `${JSON.stringify(pins, null, 2)}\n`);
writeFileSync(trainingFile, `${JSON.stringify(await trainPinned(enfilade, 1), null, 2)}\n`);

const benchPins = {};
for (const [workload, { sizes }] of Object.entries(enfilade.benchWorkloads)) {
  const tanks = [1000, ...sizes, ...(options.million && sizes.length > 1 ? [1_000_000] : [])];
  const { results } = await enfilade.runBench({
    workloads: [workload],
    tanks,
    threads: [2],
    rounds: 1,
    script: false,
    limit: false,
  });
  for (const result of results) benchPins[`${workload} ${result.tanks}`] = result.hash;
}
writeFileSync(benchFile, `${JSON.stringify(benchPins, null, 2)}\n`);

/** A version is the length of its list of fingerprints. */
function noteVersion(what, file, fingerprint) {
  const versions = read(file);
  if (versions.at(-1) === fingerprint) return console.log(`The ${what} version is still ${versions.length}.`);
  if (options["same-version"]) versions.pop();
  versions.push(fingerprint);
  writeFileSync(file, `${JSON.stringify(versions, null, 2)}\n`);
  console.log(`The ${what} version is ${versions.length}. Build again, so that files carry it.`);
}

noteVersion("rules", versionsFile, fingerprintOf(pins));
noteVersion("score", scoreFile, scoreFingerprintOf(enfilade.benchWorkloads, benchPins));
