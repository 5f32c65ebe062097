// Experiments whose right answers are known from theory. The tests assert on them, and run as a script this prints
// the table of docs/validation.md.
import { pathToFileURL } from "node:url";
import { createBattle } from "enfilade";

const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const seedsUpTo = (count) => Array.from({ length: count }, (_, index) => index + 1);

async function measure(scenario, read) {
  const battle = await createBattle(scenario, { threads: 1 });
  try {
    return read(battle);
  } finally {
    battle.dispose();
  }
}

/** Seconds for a missile of speed `v` that turns at will to meet a target `d` away that crosses at speed `u`. */
export function interceptTime(guidance, { d, v, u }) {
  const tickRate = 240;
  const scenario = {
    tickRate,
    map: { size: [600, 1200] },
    weapons: { ideal: { base: "seeker", guidance, speed: v, steer: 1e5, fuel: 100, lockRange: 512 } },
    types: { launcher: { radius: 0.05, weapons: ["ideal"] }, runner: { radius: 0.05, speed: u, weapons: [] } },
    teams: [
      { name: "red", groups: [{ type: "launcher", at: [[20, 20]], heading: 0, behavior: "manual" }] },
      { name: "blue", groups: [{ type: "runner", at: [[20 + d, 20]], heading: 90, behavior: "manual" }] },
    ],
  };
  return measure(scenario, (battle) => {
    battle.command({ type: "fire", tank: 0, weapon: "ideal" });
    battle.command({ type: "drive", tank: 1, throttle: 1, turn: 0 });
    do battle.step();
    while (battle.missiles.count > 0);
    return battle.teams[0].hits === 1 ? battle.tick / tickRate : Number.NaN;
  });
}

export const pursuitTime = ({ d, v, u }) => (d * v) / (v * v - u * u);
export const leadTime = ({ d, v, u }) => d / Math.sqrt(v * v - u * u);

/**
 * Survivors of 1,000 against 600, all in range of each other, where one hit kills. Lanchester's law is about steady
 * fire, so each tank is given a random moment in its reload time to open fire; with `volleys` all open at once.
 */
export function lanchesterSurvivors(seed, { volleys = false } = {}) {
  const RELOAD = 2000;
  const army = (name, count) => ({ name, groups: [{ count, behavior: volleys ? "hold" : "manual" }] });
  const scenario = {
    seed,
    map: { size: [300, 300] },
    weapons: { shell: { damage: "lethal", speed: 1e5, reload: RELOAD / 60 } },
    types: {
      default: {
        turnRate: 0,
        sight: { range: 512, angle: 360 },
        attackRange: 512,
        barrel: { speed: 1e6, acceleration: 1e9 },
      },
    },
    teams: [army("red", 1000), army("blue", 600)],
  };
  // Multiples of the golden ratio spread each army's moments evenly over the reload time.
  const opening = Array.from({ length: RELOAD }, () => []);
  for (let id = 0; id < 1600; id++) opening[Math.floor(((id * 0.6180339887) % 1) * RELOAD)].push(id);
  return measure(scenario, (battle) => {
    while (!battle.outcome) {
      const tanks = opening[battle.tick];
      if (tanks?.length && !volleys) battle.command({ type: "order", tanks, behavior: "hold" });
      battle.step();
    }
    const [red, blue] = battle.teams;
    return { survivors: red.alive - blue.alive, killsPerShot: (red.kills + blue.kills) / (red.shots + blue.shots) };
  });
}

/** The length of the mean heading of 300 tanks that start in one another's reach facing every way, after 30 seconds. */
export function alignment(noise, seed) {
  const scenario = {
    seed,
    map: { size: [2000, 2000] },
    types: { default: { flock: { radius: 20, noise } } },
    teams: [{ name: "flock", groups: [{ count: 300, area: [970, 970, 60, 60], behavior: "flock" }] }],
  };
  return measure(scenario, (battle) => {
    battle.step(1800);
    const headings = [...battle.tanks.heading];
    return Math.hypot(mean(headings.map(Math.cos)), mean(headings.map(Math.sin)));
  });
}

/** The share of decided battles, 20 against 20, that the western army wins when it is listed first or second. */
export async function westernWins(seeds, isWestFirst) {
  const army = (name, x) => ({ name, groups: [{ count: 20, area: [x, 0, 30, 60] }] });
  const teams = [army("west", 0), army("east", 70)];
  const scenario = {
    map: { size: [100, 60] },
    types: { default: { health: 50 } },
    teams: isWestFirst ? teams : teams.toReversed(),
  };
  const winners = [];
  for (const seed of seedsUpTo(seeds)) {
    const outcome = await measure({ ...scenario, seed }, (battle) => {
      battle.run();
      return battle.outcome;
    });
    if (outcome.winner) winners.push(Number(outcome.winner === "west"));
  }
  return mean(winners);
}

export const crossings = [
  { d: 100, v: 24, u: 6 },
  { d: 100, v: 24, u: 12 },
  { d: 200, v: 30, u: 24 },
];

if (import.meta.url === pathToFileURL(process.argv[1]).href) {
  const row = (what, expected, measured, digits) =>
    console.log(`| ${what} | ${expected} | ${measured.toFixed(digits)} |`);
  const overSeeds = async (count, run) => mean(await Promise.all(seedsUpTo(count).map(run)));
  for (const [law, theory] of Object.entries({ pursuit: pursuitTime, lead: leadTime })) {
    for (const at of crossings) {
      row(
        `\`${law}\`, d ${at.d}, v ${at.v}, u ${at.u}: seconds`,
        theory(at).toFixed(3),
        await interceptTime(law, at),
        3,
      );
    }
  }
  for (const volleys of [false, true]) {
    const runs = await Promise.all(seedsUpTo(10).map((seed) => lanchesterSurvivors(seed, { volleys })));
    const what = volleys ? "in volleys" : "steady fire";
    row(`1,000 against 600, ${what}: survivors`, 800, mean(runs.map((run) => run.survivors)), 0);
    row(`1,000 against 600, ${what}: kills a shot`, 1, mean(runs.map((run) => run.killsPerShot)), 2);
  }
  for (const [noise, expected] of [
    [0, "1"],
    [0.05, "near 1"],
    [0.5, "between"],
    [1, "near 0"],
  ]) {
    row(`Alignment at noise ${noise}`, expected, await overSeeds(5, (seed) => alignment(noise, seed)), 3);
  }
  for (const isFirst of [true, false]) {
    row(
      `Wins of the western army, listed ${isFirst ? "first" : "second"}`,
      "0.5 ± 0.022",
      await westernWins(2000, isFirst),
      3,
    );
  }
}
