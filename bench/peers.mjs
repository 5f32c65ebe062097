// The product beside the libraries that a JavaScript developer would pick instead, on one melee, taking turns.
//   npm run bench -- --tanks 10000 --rounds 5
import { parseArgs } from "node:util";
import { benchWorkloads, createBattle } from "enfilade";
import { flatbushMelee } from "./peers/flatbush.mjs";
import { yukaMelee } from "./peers/yuka.mjs";
import { median, time } from "./timing.mjs";

const { values } = parseArgs({
  options: { tanks: { type: "string", default: "10000" }, rounds: { type: "string", default: "5" } },
});
const [tanks, rounds] = [values.tanks, values.rounds].map(Number);
const TICKS = 10;

const battle = await createBattle(benchWorkloads.melee.scenario(tanks), { threads: 1 });
const sides = {
  Enfilade: {
    work: "sight, targets, barrels, wandering, pushing apart, walls, shells, seekers and damage",
    step: () => battle.step(),
    seeing: () => battle.tanks.sees.filter((id) => id >= 0).length,
  },
  Flatbush: flatbushMelee(battle),
  Yuka: yukaMelee(battle),
};

const run = (side, ticks) =>
  time(() => {
    for (let tick = 0; tick < ticks; tick++) side.step();
  });
// Long enough for the kernel to have a full sky of missiles, and for the others to be compiled.
for (const [name, side] of Object.entries(sides)) run(side, name === "Enfilade" ? 120 : TICKS);
const times = Array.from({ length: rounds }, () => Object.values(sides).map((side) => run(side, TICKS)));

console.log(`${tanks} tanks, one thread, Node ${process.versions.node}\n`);
console.log("| | ns a tank-tick | Against Enfilade | See an enemy | Work |\n|---|--:|--:|--:|---|");
for (const [index, [name, side]] of Object.entries(sides).entries()) {
  const nanos = (1e6 * median(times.map((round) => round[index]))) / TICKS / tanks;
  const ratio = median(times.map((round) => round[index] / round[0]));
  console.log(
    `| ${name} | ${nanos.toFixed(0)} | ${ratio.toFixed(1)}× | ${((100 * side.seeing()) / tanks).toFixed(0)}% | ${side.work} |`,
  );
}
battle.dispose();
