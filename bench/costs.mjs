// What settings cost away from the melee, as ratios within one run on one thread: the tables under "What costs more" in
// docs/performance.md. It takes about two minutes; give a word to run only the rows that have it.
//   node bench/costs.mjs [WORD] [--tanks 20000]
import { parseArgs } from "node:util";
import { benchWorkloads, createBattle } from "enfilade";
import { seededRandom } from "../tests/support/random.js";
import { median, time } from "./timing.mjs";

const { values, positionals } = parseArgs({
  options: { tanks: { type: "string", default: "20000" } },
  allowPositionals: true,
});
const TANKS = Number(values.tanks);
const melee = benchWorkloads.melee.scenario;
const open = (scenario, options) => createBattle(scenario, { threads: 1, ...options });
const living = (battle) => battle.teams.reduce((sum, team) => sum + team.alive, 0);
const sideFor = (areaPerTank) => 2 * Math.ceil(Math.sqrt(TANKS * areaPerTank) / 2);

/** The `index`th of a sequence of points that covers a square evenly. */
const pointIn = (side, index) => [0.7548777, 0.5698403].map((step) => (((index + 1) * step) % 1) * side);

/** Two teams among scattered walls, mixed over the whole map. */
function mixed(behavior, type = {}, areaPerTank = 40) {
  const team = { groups: [{ count: TANKS / 2, behavior }] };
  const map = { generate: "scatter", size: [sideFor(areaPerTank), sideFor(areaPerTank)] };
  return { map, types: { default: { health: 3000, fireOnTheMove: true, ...type } }, teams: [team, team] };
}

/** Two armies that face each other, on open ground unless a map is generated. */
function fronts(behavior, type = {}, generate = undefined) {
  const side = sideFor(generate ? 60 : 14);
  const army = (x, heading) => ({ groups: [{ count: TANKS / 2, area: [x, 0, side / 2, side], heading, behavior }] });
  const map = { generate, size: [side + 20, side] };
  return { map, types: { default: { health: 3000, ...type } }, teams: [army(0, 0), army(side / 2 + 20, 180)] };
}

/** Two fronts that see all round, on ground where every tenth cell or so is a wall. */
function amongPillars() {
  const { map, ...rest } = fronts("advance", { sight: { range: 200, angle: 360 } }, "scatter");
  const [columns, height] = map.size.map((side) => side / 2);
  const random = seededRandom(1);
  const row = () => Array.from({ length: columns }, () => (random() < 0.1 ? "#" : ".")).join("");
  return { ...rest, map: { rows: Array.from({ length: height }, row) } };
}

function withGoals(goals) {
  const side = sideFor(60);
  const groupOf = (_, index) => ({ count: TANKS / goals, behavior: "goal", goal: pointIn(side, index) });
  return { map: { generate: "city", size: [side, side] }, teams: [{ groups: Array.from({ length: goals }, groupOf) }] };
}

function observing(scenario, observe) {
  const policy = { observe, decide: ({ orders }) => void orders.autoGun.fill(1) };
  return { scenario, options: { policies: { team1: policy, team2: policy } } };
}

function inFarCorners() {
  const side = Math.sqrt(20 * TANKS);
  const split = (group) =>
    [0, 8192 - side].map((corner) => ({ ...group, count: group.count / 2, area: [corner, corner, side, side] }));
  const { teams, ...rest } = melee(TANKS);
  return {
    ...rest,
    map: { size: [8192, 8192] },
    teams: teams.map((team) => ({ ...team, groups: team.groups.flatMap(split) })),
  };
}

function driveAll(battle) {
  for (let tank = 0; tank < TANKS; tank++) battle.command({ type: "drive", tank, throttle: 0.3, turn: (tank % 7) / 7 });
}

const sight = (range, blockedByTanks = false) => ({ sight: { range, blockedByTanks } });
const fullSight = { rules: { fullSight: true } };

function withOneFastTank() {
  const { types, teams, ...rest } = melee(TANKS);
  const racer = { type: "racer", count: 1, behavior: "wander" };
  const [red, blue] = teams;
  return {
    ...rest,
    types: { ...types, racer: { speed: 40 } },
    teams: [{ ...red, groups: [...red.groups, racer] }, blue],
  };
}

/** `each` runs before every tick. `warm` ticks go untimed. */
const settings = {
  "Advancing through a city": { scenario: fronts("advance", {}, "city") },
  "Advancing among scattered walls, at 10 ticks a second": {
    scenario: { ...fronts("advance", {}, "scatter"), tickRate: 10 },
  },
  "The melee at 10 ticks a second": { scenario: { ...melee(TANKS), tickRate: 10 } },
  "The melee with one tank of speed 40": { scenario: withOneFastTank() },
  "Sight of 300 between two fronts": { scenario: fronts("advance", sight(300)) },
  "Sight of 512 in a maze": { scenario: fronts("advance", sight(512), "maze") },
  "Sight of 512 in a city": { scenario: fronts("advance", sight(512), "city") },
  "Sight of 512 among scattered walls": { scenario: fronts("advance", sight(512), "scatter") },
  "Sight of 200 all round, among pillars": { scenario: amongPillars() },
  "Sight of 120, blocked by tanks": { scenario: fronts("advance", sight(120, true)) },
  "Chasing from 512": { scenario: fronts("chase", { chase: { distance: 512 } }) },
  "`tactical`, everyone in contact": { scenario: mixed("tactical", { fireOnTheMove: false }) },
  "`tactical`, with sight and attack range of 200": {
    scenario: fronts("tactical", { ...sight(200), attackRange: 200 }),
  },
  "A policy told of 4 enemies, with `fullSight`": observing({ ...fronts("policy"), ...fullSight }, { enemies: 4 }),
  "A policy told of 4 enemies, with sight of 512 in a city": observing(fronts("policy", sight(512), "city"), {
    enemies: 4,
  }),
  "Flocks with a radius of 40": { scenario: mixed("flock", { flock: { radius: 40 } }) },
  "Flocks with a radius of 150": { scenario: mixed("flock", { flock: { radius: 150 } }) },
  "Salvos in a crowd": { scenario: mixed("wander", { weapons: ["salvo"] }), warm: 2 },
  "Advancing, with 3,000 square units a tank": { scenario: mixed("advance", {}, 3000) },
  "400 goals in a city": { scenario: withGoals(400) },
  "A goal for each tank in a city, from the first tick": { scenario: withGoals(TANKS), warm: 0 },
  "A `drive` command for each tank and tick": { scenario: mixed("manual"), each: driveAll },
  "Two melees in far corners of the largest map": { scenario: inFarCorners() },
};

/** For each living tank, over a second. The two take turns. */
async function againstMelee({ scenario, options, each, warm = 20 }) {
  const [battle, yardstick] = [await open(scenario, options), await open(melee(TANKS))];
  const tick = () => {
    each?.(battle);
    battle.step();
  };
  while (battle.tick < warm) tick();
  yardstick.step(60);
  let [own, plain] = [0, 0];
  for (let round = 0; round < 60; round++) {
    own += time(tick) / Math.max(living(battle), 1);
    plain += time(() => yardstick.step()) / TANKS;
  }
  for (const done of [battle, yardstick]) done.dispose();
  return own / plain;
}

/** A city of a million cells. */
const city = (teams) => open({ map: { generate: "city", size: [2000, 2000] }, teams });
const army = (count, area, rest) => ({ groups: [{ count, area, ...rest }] });
const ticksOf = (battle, count) => Array.from({ length: count }, () => time(() => battle.step()));

const events = {
  async "One of 3,000 spawns in a tick, against one of 300"() {
    const cost = async (spawns) => {
      const battle = await city([{ name: "red" }]);
      const spawn = () => battle.command({ type: "spawn", team: "red", group: { count: 1, behavior: "hold" } });
      spawn();
      battle.step();
      return (time(() => Array.from({ length: spawns }, spawn)) + time(() => battle.step())) / spawns;
    };
    const least = async (spawns) => Math.min(await cost(spawns), await cost(spawns), await cost(spawns));
    return (await least(3000)) / (await least(300));
  },
  async "Endless waves with new goals: a tick after 50,000 deaths, against 5,000"() {
    const types = { default: { health: 10, sight: { angle: 360 }, weapons: ["seeker"] } };
    const battle = await open({ map: { size: [200, 200] }, types, teams: [{ name: "red" }, { name: "blue" }] });
    const tick = () => {
      const group = { count: 2, behavior: "goal", goal: pointIn(200, battle.tick) };
      battle.command({ type: "spawn", team: battle.tick % 2 ? "red" : "blue", group });
      battle.step();
    };
    const costAt = (ticks) => {
      while (battle.tick < ticks) tick();
      return median(Array.from({ length: 200 }, () => time(tick)));
    };
    const early = costAt(2500);
    return costAt(25_000) / early;
  },
  async "200 tanks that advance in a corner of a million cells, against 40,000 cells"() {
    const cost = async (side) => {
      const teams = [army(100, [0, 0, 100, 400]), army(100, [300, 0, 100, 400])];
      const battle = await open({ map: { generate: "city", size: [side, side] }, teams });
      battle.step(120);
      return time(() => battle.step(600));
    };
    return (await cost(2000)) / (await cost(400));
  },
  async "The worst tick of 10,000 that advance in a million cells, against the median"() {
    const battle = await city([army(5000, [0, 0, 600, 2000]), army(5000, [1400, 0, 600, 2000])]);
    battle.step(120);
    const worst = (ticks) => Math.max(...ticks) / median(ticks);
    return Math.min(...[0, 1, 2].map(() => worst(ticksOf(battle, 120))));
  },
  async "The same, with 20 goals, in the second in which routes learn of a ruin"() {
    const groups = Array.from({ length: 20 }, (_, goal) => ({
      count: 500,
      behavior: "goal",
      goal: pointIn(2000, goal),
    }));
    const silo = { type: "silo", at: [3, 3], manual: true };
    const bases = [0, 1, 2].map((index) => ({ type: "base", at: [30 + 30 * index, 3] }));
    const battle = await city([
      { groups, buildings: [silo] },
      { buildings: bases.map((base) => ({ ...base, health: 1e9 })) },
    ]);
    battle.step(120);
    const worsts = bases.map(({ at }, fallen) => {
      battle.command({ type: "strike", building: 0, at });
      for (const end = battle.tick + 3000; battle.teams[1].buildings >= bases.length - fallen; battle.step()) {
        if (battle.tick === end) throw new Error("The base still stands");
      }
      const ticks = ticksOf(battle, 120);
      return Math.max(...ticks) / median(ticks);
    });
    return Math.min(...worsts);
  },
  async "`pathLength` across a million cells, against a tick of a melee of 10,000"() {
    const [battle, yardstick] = [await city([army(400)]), await open(melee(10_000))];
    const { x, y } = battle.tanks;
    const ask = (id) => time(() => battle.pathLength([x[id], y[id]], [x[id + 200], y[id + 200]]));
    const total = Array.from({ length: 200 }, (_, id) => ask(id)).reduce((sum, ms) => sum + ms);
    yardstick.step(60);
    return total / 200 / median(ticksOf(yardstick, 60));
  },
};

async function table(heading, rows, measure) {
  const chosen = Object.entries(rows).filter(([name]) => name.includes(positionals[0] ?? ""));
  if (chosen.length > 0) console.log(`\n| ${heading} | Cost |\n| --- | --: |`);
  for (const [name, row] of chosen) console.log(`| ${name} | ${(await measure(row)).toFixed(1)}× |`);
}

await table(
  `A tank's tick against one in the melee, at ${TANKS.toLocaleString("en-US")} tanks`,
  settings,
  againstMelee,
);
await table("Commands and routes", events, (measure) => measure());
