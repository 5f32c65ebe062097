// The veteran's tables in docs/tasks.md, which are the same on any machine. They take about a quarter of an hour.
//   node bench/veteran.mjs [--network FILE] [--seeds 100] [tactical] [figures] [large] [tricks] [networks]
import { parseArgs } from "node:util";
import { createBattle, loadPolicy, loadScenario } from "enfilade";
import { hardTricks } from "./hard-tricks.mjs";
import { tricks } from "./tricks.mjs";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { network: { type: "string", default: "enfilade:veteran" }, seeds: { type: "string", default: "100" } },
});
const veteran = await loadPolicy(values.network);
const SEEDS = Number(values.seeds);
const GROUNDS = { Open: undefined, Scatter: "scatter", City: "city", Maze: "maze" };

/** Large battles differ little by the seed. */
const seedsFor = (size) => Math.max(1, Math.round(SEEDS / { 5: 1, 50: 5, 1000: 50, 10000: 100 }[size]));

/** Two armies of that size, with 40 square units for each tank. The seed picks the side that each starts from. */
function armies(size, generate, opponent, type = {}) {
  const depth = Math.ceil(Math.sqrt(20 * size)) + 6;
  const side = Math.max(90, 2 * depth + 70);
  const army = (x, behavior) => [{ count: size, area: [x, side / 2 - depth, depth, 2 * depth], behavior }];
  const teams = [
    { name: "red", groups: army(6, "policy") },
    { name: "blue", groups: army(side - 6 - depth, typeof opponent === "string" ? opponent : "policy") },
  ];
  return { anySide: true, map: { generate, size: [side, side] }, types: { default: type }, teams };
}

async function winRate(seeds, scenarioOf, policies, team = "red") {
  let wins = 0;
  for (let seed = 1; seed <= seeds; seed++) {
    const battle = await createBattle({ ...scenarioOf(seed), seed }, { policies, threads: 1 });
    battle.run();
    if (battle.outcome.winner === team) wins++;
    battle.dispose();
  }
  return `${Math.round((100 * wins) / seeds)}%`;
}

/** Each of four figures is drawn for the seed, up to a quarter off the default, for both teams. */
function figuresOf(seed) {
  const off = (step) => 0.75 + 0.5 * ((seed * step) % 1);
  const [speed, attackRange, range, health] = [6 * off(0.857), 30 * off(0.734), 30 * off(0.629), 300 * off(0.539)];
  return { speed, attackRange, sight: { range }, health };
}

const withBlue = (scenario, behavior) => ({
  ...scenario,
  teams: scenario.teams.map((team, index) =>
    index === 0 ? team : { ...team, groups: team.groups.map((group) => ({ ...group, behavior })) },
  ),
});

const print = (...cells) => console.log(`| ${cells.join(" | ")} |`);

function printHead(...names) {
  console.log();
  print(...names);
  print("---", ...names.slice(1).map(() => "--:"));
}

async function againstTactical(sizes, typeOf, grounds = GROUNDS) {
  printHead("A side", "Seeds", ...Object.keys(grounds));
  for (const size of sizes) {
    const cells = [];
    for (const generate of Object.values(grounds)) {
      const scenarioOf = (seed) => armies(size, generate, "tactical", typeOf?.(seed));
      cells.push(await winRate(seedsFor(size), scenarioOf, { red: veteran }));
    }
    print(size.toLocaleString("en"), seedsFor(size), ...cells);
  }
}

const tables = {
  tactical: () => againstTactical([5, 50, 1000]),
  figures: () => againstTactical([5, 50, 1000], figuresOf),
  large: () => againstTactical([10_000], undefined, { Open: undefined, City: "city" }),
  async tricks() {
    printHead("Against", "`even-v0`", "5, open", "5, city", "40, open");
    const even = withBlue(await loadScenario("even-v0"), "policy");
    for (const [name, trick] of Object.entries({ ...tricks, ...hardTricks })) {
      const policies = { red: veteran, blue: trick };
      print(
        `\`${name}\``,
        await winRate(SEEDS, () => even, policies),
        await winRate(SEEDS / 2, () => armies(5, undefined, trick), policies),
        await winRate(SEEDS / 2, () => armies(5, "city", trick), policies),
        await winRate(SEEDS / 10, () => armies(40, undefined, trick), policies),
      );
    }
  },
  /** Each has its own side of its own task. These are the tasks whose two sides are equal. */
  async networks() {
    printHead("Against the network of", "Seeds", "Wins");
    for (const task of ["even-v0", "streets-v0", "army-v0", "even-v1", "streets-v1", "army-v1"]) {
      const scenario = withBlue(await loadScenario(task), "policy");
      const policies = { red: await loadPolicy(`networks/${task}.safetensors`), blue: veteran };
      const seeds = task.startsWith("army") ? SEEDS / 5 : SEEDS;
      print(`\`${task}\``, seeds, await winRate(seeds, () => scenario, policies, "blue"));
    }
  },
};

for (const name of positionals.length > 0 ? positionals : Object.keys(tables)) await tables[name]();
