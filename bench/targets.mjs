// How the cost of a tick scales, as ratios within one run. It takes about five minutes; name some to run only those.
//   node bench/targets.mjs size density
import { benchWorkloads, createBattle, loadScenario, scaleScenario } from "enfilade";
import { median, time } from "./timing.mjs";

const melee = benchWorkloads.melee.scenario;
const clash = benchWorkloads.clash.scenario;
const MILLION = 1_000_000;
const living = (battle) => battle.teams.reduce((sum, team) => sum + team.alive, 0);
const report = (what, value, goal) => console.log(`| ${what} | ${value} | ${goal} |`);

async function warm(scenario, ticks = 90, threads = 1) {
  const battle = await createBattle(scenario, { threads, profile: true });
  battle.step(ticks);
  return battle;
}

/** The cost for each living tank of the first battle against the second. They take turns, and are then disposed. */
function against(...battles) {
  const totals = [0, 0];
  for (let round = 0; round < 8; round++) {
    for (const [side, battle] of battles.entries()) totals[side] += time(() => battle.step(8)) / living(battle);
  }
  for (const battle of battles) battle.dispose();
  return `${(totals[0] / totals[1]).toFixed(2)}×`;
}

/** The greatest ratio of a tick to the median of the twenty round it. Each tick's time is the less of two runs. */
async function worstTick(scenario, ticks) {
  const runs = [];
  for (let run = 0; run < 2; run++) {
    const battle = await warm(scenario, 5);
    runs.push(Array.from({ length: ticks }, () => time(() => battle.step())));
    battle.dispose();
  }
  const times = runs[0].map((first, tick) => Math.min(first, runs[1][tick]));
  return Math.max(...times.map((own, tick) => own / median(times.slice(Math.max(tick - 10, 0), tick + 11))));
}

/** Armies that advance through a city, so that routes are part of the work. */
const streets = (tanks) => ({ ...clash(tanks), map: { generate: "city", size: clash(tanks).map.size } });

const measures = {
  async size() {
    report(
      "Cost at 100,000 tanks against 10,000",
      against(await warm(melee(100_000)), await warm(melee(10_000))),
      "1.4×",
    );
    report(
      "Cost at a million against 100,000",
      against(await warm(melee(MILLION)), await warm(melee(100_000))),
      "1.4×",
    );
  },
  async density() {
    const at = (areaPerTank) => warm(melee(100_000, { areaPerTank, damage: 0 }));
    report("Cost at eight times the density", against(await at(5), await at(40)), "3×");
  },
  async mixing() {
    const harmless = melee(50_000, { damage: 0 });
    report(
      "Cost after 4,000 harmless ticks against a fresh melee",
      against(await warm(harmless, 4000), await warm(harmless)),
      "1.25×",
    );
  },
  async fronts() {
    report(
      "Cost of `clash` in contact against `melee`, at a million",
      against(await warm(clash(MILLION)), await warm(melee(MILLION))),
      "0.5×",
    );
  },
  async serial() {
    for (const [name, scenario] of Object.entries({ melee, clash, "`clash` in a city": streets })) {
      const [alone, shared] = [await warm(scenario(MILLION), 70), await warm(scenario(MILLION), 70, 2)];
      const before = shared.profile;
      const serialMs = time(() => shared.step(64)) - (shared.profile.sharedMs - before.sharedMs);
      const gained = (figure) => shared.profile[figure] - before[figure];
      const aloneMs = time(() => alone.step(64));
      const share = (ms) => `${((100 * ms) / aloneMs).toFixed(1)}%`;
      report(`Share of a tick on one thread only, at a million: ${name}`, share(serialMs), "3%");
      report(`Share in the longest block of each job: ${name}`, share(gained("indivisibleMs")), "");
      report(`Barriers a tick: ${name}`, (gained("barriers") / 64).toFixed(0), "");
      for (const battle of [alone, shared]) battle.dispose();
    }
  },
  async spikes() {
    for (const [name, tanks, ticks] of [
      ["clash", 100_000, 200],
      ["melee", 100_000, 200],
      ["siege", 100_000, 200],
      ["island-war", 20_000, 3000],
      ["island-war", 100_000, 200],
    ]) {
      const ratio = await worstTick(scaleScenario(await loadScenario(name), tanks), ticks);
      report(
        `Worst tick against its neighbours: built-in \`${name}\` at ${tanks.toLocaleString("en-US")}`,
        `${ratio.toFixed(1)}×`,
        "3×",
      );
    }
  },
  async startUp() {
    const began = performance.now();
    const battle = await warm(scaleScenario(await loadScenario("clash"), MILLION), 1);
    const startUpMs = performance.now() - began;
    battle.dispose();
    const yardstick = await warm(melee(MILLION), 70);
    report(
      "Start-up and first tick of `clash` at a million, in `melee` ticks",
      (startUpMs / (time(() => yardstick.step(8)) / 8)).toFixed(1),
      "15",
    );
    yardstick.dispose();
  },
  async bytes() {
    const battle = await warm(melee(MILLION), 0);
    let fullest = 0;
    while (battle.tick < 130) {
      const flown = battle.profile.counters.missiles;
      battle.step();
      fullest = Math.max(fullest, battle.profile.counters.missiles - flown);
    }
    const { bytes } = battle.profile;
    report("Bytes a tank, at a million", (bytes.tanks / MILLION).toFixed(1), "208");
    // WebAssembly memory cannot shrink, so the pool is held to the most missiles that were ever in flight.
    report("Bytes a missile, when most are in flight", (bytes.missiles / fullest).toFixed(1), "64");
    battle.dispose();
  },
  async flatness() {
    const battle = await warm(melee(2000, { damage: 0 }), 1000);
    const before = battle.profile.bytes.total;
    battle.step(100_000);
    report("Memory after 100,000 more ticks", `${(battle.profile.bytes.total / before).toFixed(2)}×`, "flat");
    battle.dispose();
  },
};

const named = process.argv.slice(2);
for (const name of named.length > 0 ? named : Object.keys(measures)) await measures[name]();
