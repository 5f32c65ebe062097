// What the measures of a swarm cost, in ticks of the same battle: node bench/swarms.mjs [tanks] [threads] [scenarios…]
import { createBattle, loadScenario, scaleScenario } from "enfilade";

const [tanks = "1000000", threads = "1", ...names] = process.argv.slice(2);
const DISTANCES = [2, 4, 8, 30, 200];
const [WARM_TICKS, ROUNDS] = [20, 5];

function millisecondsOf(work) {
  const started = performance.now();
  work();
  return performance.now() - started;
}

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

console.log(`| Scenario | Tick, ms | The four | ${DISTANCES.map((one) => `\`clusters(${one})\``).join(" | ")} |`);
for (const name of names.length > 0 ? names : ["clash", "melee", "flocks"]) {
  const battle = await createBattle(scaleScenario(await loadScenario(name), Number(tanks)), {
    threads: Number(threads),
  });
  battle.step(WARM_TICKS);
  const jobs = [
    () => battle.step(),
    () => battle.swarms,
    ...DISTANCES.map((one) => () => battle.swarms[0].clusters(one)),
  ];
  const rounds = Array.from({ length: ROUNDS }, () => jobs.map(millisecondsOf));
  const [tick, ...costs] = jobs.map((_, job) => median(rounds.map((round) => round[job])));
  console.log(`| \`${name}\` | ${tick.toFixed(0)} | ${costs.map((cost) => (cost / tick).toFixed(2)).join(" | ")} |`);
  battle.dispose();
}
