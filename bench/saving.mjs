// What saving costs, as ratios within one run: node bench/saving.mjs [--tanks N] [--ticks N]
// It exits with 1 if a ratio is over its limit.
import { closeSync, mkdtempSync, openSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { createBattle, loadScenario, recordBattle, restoreBattle, scaleScenario } from "enfilade";

const MOST_TICKS = 60;
const MOST_SLOWDOWN = 0.1;
const ROUNDS = 5;
const STRIDE = 20;

const options = { tanks: { type: "string", default: "100000" }, ticks: { type: "string", default: "1200" } };
const { values } = parseArgs({ options });
const scenario = scaleScenario(await loadScenario("melee"), Number(values.tanks));
const oneThread = { threads: 1 };

async function timed(work) {
  const start = performance.now();
  const result = await work();
  return [performance.now() - start, result];
}

const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];
const megabytes = (bytes) => `${(bytes / 1e6).toFixed(1)} MB`;

function report(line, isWithinLimit) {
  console.log(`${line}: ${isWithinLimit ? "ok" : "OVER"}`);
  if (!isWithinLimit) process.exitCode = 1;
}

async function measureSnapshots() {
  const battle = await createBattle(scenario, oneThread);
  // Until the air is full of missiles.
  battle.step(90);
  const times = { tick: [], snapshot: [], restore: [] };
  let size = 0;
  for (let round = 0; round < ROUNDS; round++) {
    const [stepping] = await timed(() => battle.step(STRIDE));
    const [saving, snapshot] = await timed(() => battle.snapshot());
    const [restoring, restored] = await timed(() => restoreBattle(snapshot, oneThread));
    if (restored.hash() !== battle.hash()) throw new Error("The restored battle is another");
    restored.dispose();
    times.tick.push(stepping / STRIDE);
    times.snapshot.push(saving);
    times.restore.push(restoring);
    size = snapshot.length;
  }
  const tick = median(times.tick);
  console.log(`melee, ${battle.tanks.count} tanks, one thread: ${tick.toFixed(1)} ms a tick; ${megabytes(size)} saved`);
  for (const name of ["snapshot", "restore"]) {
    const cost = median(times[name]);
    const line = `${name}: ${cost.toFixed(0)} ms, ${(cost / tick).toFixed(1)} ticks, limit ${MOST_TICKS}`;
    report(line, cost / tick <= MOST_TICKS);
  }
  battle.dispose();
}

/** The two battles take turns, so that a change in the machine's speed falls on both. */
async function measureRecording(path) {
  const [plain, recorded] = [await createBattle(scenario, oneThread), await createBattle(scenario, oneThread)];
  const file = openSync(path, "w");
  let [withRecording, recorder] = await timed(() => recordBattle(recorded, (bytes) => writeFileSync(file, bytes)));
  let without = 0;
  while (plain.tick < Number(values.ticks)) {
    without += (await timed(() => plain.step(STRIDE)))[0];
    withRecording += (await timed(() => recorded.step(STRIDE)))[0];
  }
  withRecording += (await timed(() => recorder.finish()))[0];
  closeSync(file);
  if (plain.hash() !== recorded.hash()) throw new Error("Recording changed the battle");
  const slowdown = withRecording / without - 1;
  const subject = `recording ${plain.tick} ticks (${megabytes(statSync(path).size)}, hash ${plain.hash()})`;
  report(
    `${subject}: ${(100 * slowdown).toFixed(1)}% slower, limit ${100 * MOST_SLOWDOWN}%`,
    slowdown <= MOST_SLOWDOWN,
  );
  for (const battle of [plain, recorded]) battle.dispose();
}

await measureSnapshots();
const folder = mkdtempSync(join(tmpdir(), "enfilade-bench-"));
await measureRecording(join(folder, "melee.recording")).finally(() => rmSync(folder, { recursive: true }));
