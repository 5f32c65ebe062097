import { fileURLToPath } from "node:url";
import { benchWorkloads, createBattle } from "enfilade";
import { build } from "vite";

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Milliseconds. */
export function time(work) {
  const start = performance.now();
  work();
  return performance.now() - start;
}

const TANKS = 20_000;
/** The script slows down as its tanks leave the order that they are stored in, so only `runBench`'s own ticks are timed. */
const [FIRST_TICK, LAST_TICK, TIMED_TICKS] = [100, 164, 32];

/** The library keeps the script to itself, so it is bundled here as it is there. */
async function importScript() {
  const entry = fileURLToPath(new URL("../src/bench/script/melee.ts", import.meta.url));
  const options = { lib: { entry, formats: ["es"] }, write: false, minify: false };
  const [{ output }] = await build({ configFile: false, logLevel: "warn", build: options });
  return import(`data:text/javascript,${encodeURIComponent(output[0].code)}`);
}

/** Gives a script at each stretch of ticks that is to be timed. */
async function* scripts() {
  const { ScriptMelee } = await importScript();
  const battle = await createBattle(benchWorkloads.melee.scenario(TANKS), { threads: 1 });
  battle.step(benchWorkloads.melee.warmUp);
  for (;;) {
    const script = new ScriptMelee(battle);
    for (let tick = 0; tick < FIRST_TICK; tick++) script.step();
    for (let tick = FIRST_TICK; tick < LAST_TICK; tick += TIMED_TICKS) yield script;
  }
}

const stretches = scripts();

/** Nanoseconds for one tank's tick in the melee that is written in JavaScript, now. */
export async function baseline() {
  const { value: script } = await stretches.next();
  const milliseconds = time(() => {
    for (let tick = 0; tick < TIMED_TICKS; tick++) script.step();
  });
  return (1e6 * milliseconds) / TIMED_TICKS / script.count;
}
