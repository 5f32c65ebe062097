// The table of win rates in docs/tasks.md. It takes a few minutes, and gives the same table on any machine.
//   node bench/tasks.mjs [--seeds 200] [--opponent NAME] [WORD, by default v1]
import { parseArgs } from "node:util";
import { atan2, cos, createBattle, createEnvironment, loadTask, sin, tasks } from "enfilade";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { seeds: { type: "string", default: "200" }, opponent: { type: "string" } },
});

/** Blind players are chosen on other seeds than they are scored on. */
const [FIRST_SEED, TRIAL_SEED] = [1_000_000, 2_000_000];

/** The share of episodes won by `act(turn, place, advised)`, which gives one of an agent's actions. */
async function playAsAgents(task, seeds, firstSeed, act) {
  const environment = await createEnvironment(task.scenario, { ...task.options, battles: seeds, autoreset: false });
  const size = environment.actionNames.length;
  const actions = new Float32Array(seeds * environment.agents.length * size);
  let step = await environment.reset(firstSeed);
  for (let turn = 0; step.done.includes(0); turn++) {
    for (let at = 0; at < actions.length; at++) actions[at] = act(turn, at % size, step.advice[at]);
    step = await environment.step(actions);
  }
  environment.dispose();
  return step.outcomes.filter((outcome) => outcome?.winner === "red").length;
}

function randomActions() {
  let state = 1;
  return () => {
    state = (state * 48271) % 2147483647;
    return state / 2 ** 30 - 1;
  };
}

/** Players that observe nothing: each keeps up one action, or reverses it every so many steps. */
function blindPlayers({ control }) {
  if (control !== "driving") return [-1, 0, 1, 4, 9].map((chosen) => (_, place) => (place === chosen ? 1 : -1));
  const steady = [-1, 0, 1].flatMap((throttle) => [0, 0.2, 1].map((turn) => (_, place) => (place ? turn : throttle)));
  const weaving = [2, 5].flatMap((stroke) =>
    [0, 0.3].map((turn) => (step, place) => (place ? turn : 1 - 2 * (Math.floor(step / stroke) % 2))),
  );
  return [...steady, ...weaving];
}

async function playBlind({ scenario, options }, seeds) {
  const task = { scenario, options: options.control === "all" ? { ...options, control: "driving" } : options };
  let best = { wins: -1 };
  for (const act of blindPlayers(task.options)) {
    const wins = await playAsAgents(task, Math.ceil(seeds / 4), TRIAL_SEED, act);
    if (wins > best.wins) best = { wins, act };
  }
  return playAsAgents(task, seeds, FIRST_SEED, best.act);
}

async function playBattles(scenario, seeds, policies) {
  let wins = 0;
  for (let seed = FIRST_SEED; seed < FIRST_SEED + seeds; seed++) {
    const battle = await createBattle({ ...scenario, seed }, { policies, threads: 1 });
    battle.run();
    if (battle.outcome.winner === "red") wins++;
    battle.dispose();
  }
  return wins;
}

/** The agents' tanks take a built-in behaviour, and their missiles the built-in guidance. */
function playBuiltIn({ scenario }, seeds, behavior) {
  const changed = structuredClone(scenario);
  for (const weapon of Object.values(changed.weapons ?? {}))
    if (weapon.guidance === "policy") weapon.guidance = "pursuit";
  changed.teams[0].groups = changed.teams[0].groups.map(({ goal: _, ...group }) => ({ ...group, behavior }));
  return playBattles(changed, seeds);
}

/** Rules of one line, which a task must not fall to. Each gives a throttle and the way to head, as x and y. */
const tricks = {
  charge: (_, routeX, routeY) => [1, routeX, routeY],
  circle: ({ present, dx, dy }, routeX, routeY) => (present ? [1, 0.2 * dx - dy, dx + 0.2 * dy] : [1, routeX, routeY]),
};

function policyOf(trick, every) {
  const decide = ({ count, obs: { self, target, route }, orders }) => {
    for (let i = 0; i < count; i++) {
      const attacked = { present: target.present[i], dx: target.dx[i], dy: target.dy[i] };
      const [throttle, x, y] = trick(attacked, route[2 * i], route[2 * i + 1]);
      const error = atan2(y, x) - self.heading[i];
      orders.throttle[i] = throttle;
      orders.turn[i] = 3 * atan2(sin(error), cos(error));
      orders.autoGun[i] = 1;
    }
  };
  return { every, observe: { route: true }, decide };
}

/** Wilson's 95% interval. */
function rateText(wins, seeds) {
  const z = 1.96;
  const middle = (wins + (z * z) / 2) / (seeds + z * z);
  const half = (z * Math.sqrt((wins * (seeds - wins)) / seeds + (z * z) / 4)) / (seeds + z * z);
  const percent = (share) => Math.abs(Math.round(100 * share));
  return `${percent(wins / seeds)} (${percent(middle - half)}–${percent(middle + half)})`;
}

const players = {
  Random: (task, seeds) => playAsAgents(task, seeds, FIRST_SEED, randomActions()),
  Blind: playBlind,
  "`advance`": (task, seeds) => playBuiltIn(task, seeds, "advance"),
  "`tactical`": (task, seeds) => playBuiltIn(task, seeds, "tactical"),
  Charge: ({ scenario, options }, seeds) =>
    scenario.teams[0].groups[0].behavior === "policy" &&
    playBattles(scenario, seeds, { red: policyOf(tricks.charge, options.every) }),
  Circle: ({ scenario, options }, seeds) =>
    scenario.teams[0].groups[0].behavior === "policy" &&
    playBattles(scenario, seeds, { red: policyOf(tricks.circle, options.every) }),
  Teacher: ({ scenario, options }, seeds) =>
    playAsAgents(
      { scenario, options: { ...options, advice: "fight" } },
      seeds,
      FIRST_SEED,
      (_, __, advised) => advised,
    ),
};

console.log(
  `| Task | Seeds | ${Object.keys(players).join(" | ")} |\n|---|${"--:|".repeat(1 + Object.keys(players).length)}`,
);
for (const { name } of tasks.filter((task) => new RegExp(positionals[0] ?? "v1").test(task.name))) {
  const task = await loadTask(name, { opponent: values.opponent });
  const tanks = task.scenario.teams[0].groups.reduce((sum, { count }) => sum + count, 0);
  const seeds = Math.ceil(Number(values.seeds) / (tanks > 100 ? 10 : 1));
  const cells = [];
  for (const play of Object.values(players)) {
    const wins = await play(task, seeds);
    cells.push(wins === false ? "" : rateText(wins, seeds));
  }
  console.log(`| \`${name}\` | ${seeds} | ${cells.join(" | ")} |`);
}
