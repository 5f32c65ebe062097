// How ticks speed up with threads. Every count of threads restores one snapshot and times the same ticks, and it fails if
// their hashes differ. After a build: node bench/threads.mjs [--tanks 1000000] [--threads 1,4,16] [--battles melee,war]
import { availableParallelism } from "node:os";
import { parseArgs } from "node:util";
import { benchWorkloads, createBattle, loadScenario, restoreBattle, scaleScenario } from "enfilade";
import { time } from "./timing.mjs";

const cores = availableParallelism();
const text = (value) => ({ type: "string", default: value });
const { values } = parseArgs({
  options: {
    tanks: text("1000000"),
    threads: text(
      [1, 2, 4, 8, 16, 32, 64]
        .filter((count) => count < cores)
        .concat(cores)
        .join(),
    ),
    battles: text("melee,war,trained-army"),
  },
});
const tanks = Number(values.tanks);

/** In the battle's own time. Most armies are fighting by then; at a million, those of `trained-army` still march. */
const [WARM_SECONDS, SETTLING_SECONDS, TIMED_SECONDS] = [5, 0.2, 1];

const rows = [];
for (const name of values.battles.split(",")) {
  const scenario = benchWorkloads[name]?.scenario(tanks) ?? scaleScenario(await loadScenario(name), tanks);
  const ticksIn = (seconds) => Math.ceil(seconds * (scenario.tickRate ?? 60));
  const first = await createBattle(scenario);
  first.step(ticksIn(WARM_SECONDS));
  const snapshot = first.snapshot();
  first.dispose();

  let reference;
  for (const threads of values.threads.split(",").map(Number)) {
    const battle = await restoreBattle(snapshot, { threads });
    battle.step(ticksIn(SETTLING_SECONDS));
    const ms = time(() => battle.step(ticksIn(TIMED_SECONDS))) / ticksIn(TIMED_SECONDS);
    const hash = battle.hash();
    battle.dispose();
    reference ??= { ms, hash };
    if (hash !== reference.hash) process.exitCode = 1;
    rows.push({ name, threads, tickMs: Number(ms.toFixed(2)), gain: Number((reference.ms / ms).toFixed(1)), hash });
  }
}
console.table(rows);
if (process.exitCode) console.error("The hashes of one battle differ.");
