// What policies, recording them and small battles cost, on one thread. It fails if a ratio is over its limit.
//   node bench/policies.mjs [--tanks 100000] [--battles 1000] [--rounds 5]
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { benchWorkloads, createBattle, loadPolicy, recordBattle } from "enfilade";
import { median, time } from "./timing.mjs";

const TICKS = 60;
const SMALL = 40;

const numberOr = (value) => ({ type: "string", default: String(value) });
const { values } = parseArgs({ options: { tanks: numberOr(100_000), battles: numberOr(1000), rounds: numberOr(5) } });
const [tanks, battles, rounds] = [values.tanks, values.battles, values.rounds].map(Number);

const { scenario: melee, warmUp } = benchWorkloads.melee;
const kite = await loadPolicy(fileURLToPath(new URL("../examples/policies/kite.ts", import.meta.url)));

const open = (scenario, policies) => createBattle(scenario, { threads: 1, policies });
const living = (all) => all.flatMap((battle) => battle.teams).reduce((sum, team) => sum + team.alive, 0);

/** Nanoseconds a living tank and tick. Battles take turns of six ticks, as they do in an environment. */
function cost(all) {
  const before = living(all);
  const milliseconds = time(() => {
    for (let tick = 0; tick < TICKS; tick += 6) for (const battle of all) battle.step(6);
  });
  return (1e6 * milliseconds) / (TICKS * ((before + living(all)) / 2));
}

/** The two sides take turns, so that a busy spell of the machine falls on both. */
function compare(title, limit, ours, baseline) {
  for (const battle of [...ours, ...baseline]) battle.step(warmUp);
  const costs = Array.from({ length: rounds }, () => [cost(ours), cost(baseline)]);
  const [own, base] = [0, 1].map((side) => median(costs.map((pair) => pair[side])));
  const verdict = own / base <= limit ? "within" : "OVER";
  console.log(`${title}\n  ${own.toFixed(0)} against ${base.toFixed(0)} ns a tank-tick`);
  console.log(`  ${(own / base).toFixed(2)} times, ${verdict} the limit of ${limit}; hash ${ours[0].hash()}`);
  if (own / base > limit) process.exitCode = 1;
  for (const battle of [...ours, ...baseline]) battle.dispose();
}

const plain = melee(tanks);
const obeying = (team) => ({ ...team, groups: team.groups.map((group) => ({ ...group, behavior: "policy" })) });
const kiting = await open({ ...plain, teams: plain.teams.map(obeying) }, { red: kite, blue: kite });
compare(`${tanks} kiting tanks, against melee`, 1.6, [kiting], [await open(plain)]);

const twins = [];
const fewer = melee(2000);
for (let twin = 0; twin < 2; twin++)
  twins.push(await open({ ...fewer, teams: fewer.teams.map(obeying) }, { red: kite, blue: kite }));
let bytes = 0;
recordBattle(twins[0], (piece) => {
  bytes += piece.length;
});
compare("2000 kiting tanks with a recorder, against none", 1.25, [twins[0]], [twins[1]]);
console.log(`  ${((bytes * 36_000) / (warmUp + rounds * TICKS) / 1e6).toFixed(0)} MB for ten minutes`);

const small = [];
for (let seed = 1; seed <= battles; seed++) small.push(await open({ ...melee(SMALL), seed }));
compare(`${battles} melees of 20 a side, against one of ${battles * SMALL}`, 2, small, [
  await open(melee(battles * SMALL)),
]);
