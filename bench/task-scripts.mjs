// The best scripts that we have for the three open tasks, each also without what its task is meant to need.
//   node bench/task-scripts.mjs [SEEDS]
import { atan2, cos, createBattle, loadScenario, sin } from "enfilade";

const wrap = (angle) => atan2(sin(angle), cos(angle));
const length = (x, y) => Math.sqrt(x * x + y * y);

function headFor({ orders, obs: { self } }, unit, dx, dy) {
  const error = wrap(atan2(dy, dx) - self.heading[unit]);
  orders.turn[unit] = 2 * error;
  orders.throttle[unit] = Math.max(0, 2 * (1.3 - Math.abs(error)));
}

/** The places of a unit's list that are taken, each with where its tank stands. */
const listed = ({ self }, list, unit) =>
  Array.from({ length: list.size }, (_, index) => unit * list.size + index)
    .filter((place) => list.present[place])
    .map((place) => ({
      place,
      id: list.id[place],
      x: self.x[unit] + list.dx[place],
      y: self.y[unit] + list.dy[place],
    }));

/** In world units and seconds. Of four pairs that were tried, none did much better than another. */
const [BERTH, HORIZON] = [13, 3];

/** Takes the heading nearest to the flag's that stays clear of where it expects each guard to be. */
const recall = ({ remembers }) => ({
  every: 2,
  observe: { enemies: 4, flags: true },
  memory: 24,
  decide(step) {
    const { obs, memory, tickRate } = step;
    if (!remembers) memory.fill(0);
    // Each guard's place and velocity, by its id.
    const guards = [0, 1, 2, 3, 4, 5].map((index) => memory.subarray(4 * index, 4 * index + 4));
    for (const guard of guards) guard.set([guard[0] + (2 * guard[2]) / tickRate, guard[1] + (2 * guard[3]) / tickRate]);
    for (const { id, place, x, y } of listed(obs, obs.enemies, 0))
      guards[id - 1].set([x, y, obs.enemies.vx[place], obs.enemies.vy[place]]);
    const toFlag = atan2(obs.flagRoute[1], obs.flagRoute[0]);
    const costOf = (angle) => {
      let cost = Math.abs(wrap(angle - toFlag)) + 0.3 * Math.abs(wrap(angle - obs.self.heading[0]));
      for (let seconds = 0.2; seconds < HORIZON; seconds += 0.2) {
        const [x, y] = [obs.self.x[0] + 10 * seconds * cos(angle), obs.self.y[0] + 10 * seconds * sin(angle)];
        for (const [guardX, guardY, vx, vy] of guards.filter(([known]) => known !== 0))
          cost += 0.3 * Math.max(0, BERTH - length(guardX + vx * seconds - x, guardY + vy * seconds - y));
      }
      return cost;
    };
    const angles = Array.from({ length: 41 }, (_, index) => toFlag + (index - 20) / 10);
    const best = angles.reduce((one, other) => (costOf(other) < costOf(one) ? other : one));
    headFor(step, 0, cos(best), sin(best));
  },
});

/** The spotter says where the next tank is, by the shorter way to both. Without that the runner drives round the field. */
const signals = ({ talks }) => ({
  every: 2,
  observe: { enemies: 2, friends: 1, radio: 2 },
  memory: 2,
  decide(step) {
    const { obs, orders, memory, tick } = step;
    const [SPOTTER, RUNNER] = [0, 1];
    const wayTo = ({ x, y }) => length(x - obs.self.x[RUNNER], y - obs.self.y[RUNNER]);
    const [next] = listed(obs, obs.enemies, SPOTTER).sort((one, other) => wayTo(one) - wayTo(other));
    if (talks && next) orders.radio.set([next.x, next.y]);
    const told = memory.subarray(2 * RUNNER);
    if (talks && obs.heard[RUNNER]) told.set(obs.radio.subarray(2 * RUNNER));
    const [seen] = listed(obs, obs.enemies, RUNNER);
    const goal = told[0] > 0 ? { x: told[0], y: told[1] } : seen;
    if (goal) headFor(step, RUNNER, goal.x - obs.self.x[RUNNER], goal.y - obs.self.y[RUNNER]);
    else [orders.throttle[RUNNER], orders.turn[RUNNER]] = [1, tick > 24 && tick < 34 ? 0.4 : 0];
    orders.autoGun[RUNNER] = 1;
  },
});

/** Two go to each depot, and wait outside the fort's reach until all have come. */
const rendezvous = ({ splits, waits }) => ({
  every: 2,
  observe: { enemies: 3, friends: 3 },
  memory: 1,
  decide(step) {
    const { obs, orders, count, memory, tick } = step;
    for (let unit = 0; unit < count; unit++) {
      const enemies = listed(obs, obs.enemies, unit);
      if (tick === 0 && splits) {
        const { x, y } = enemies.find(({ id }) => id === 4);
        const gap = length(obs.self.x[unit] - x, obs.self.y[unit] - y);
        const nearer = listed(obs, obs.friends, unit).filter((friend) => length(friend.x - x, friend.y - y) < gap);
        memory[unit] = nearer.length >= 2;
      }
      const own = enemies.find(({ id }) => id === 4 + memory[unit]);
      const fort = enemies.find(({ id }) => id === 6);
      const goal = own ?? (splits ? fort : undefined) ?? enemies.find(({ id }) => id === 5) ?? fort ?? enemies[0];
      if (!goal) continue;
      const distance = obs.enemies.distance[goal.place];
      const isLate = ({ x, y }) => length(x - goal.x, y - goal.y) > 23;
      const isEarly = waits && goal === fort && listed(obs, obs.friends, unit).some(isLate);
      headFor(step, unit, obs.enemies.dx[goal.place], obs.enemies.dy[goal.place]);
      if (distance < (isEarly ? 20 : 13)) orders.throttle[unit] = 0;
      orders.autoGun[unit] = 1;
    }
  },
});

const scripts = {
  "recall-v1": { whole: recall({ remembers: true }), "with no memory": recall({ remembers: false }) },
  "signals-v1": { whole: signals({ talks: true }), "with no radio": signals({ talks: false }) },
  "rendezvous-v1": {
    whole: rendezvous({ splits: true, waits: true }),
    "kept together": rendezvous({ splits: false, waits: true }),
    "with no waiting": rendezvous({ splits: true, waits: false }),
  },
};

const seeds = Number(process.argv[2] ?? 500);
console.log("| Task | Script | Wins |\n|---|---|--:|");
for (const [task, variants] of Object.entries(scripts)) {
  const scenario = await loadScenario(task);
  for (const [name, red] of Object.entries(variants)) {
    let wins = 0;
    for (let seed = 1; seed <= seeds; seed++) {
      const battle = await createBattle({ ...scenario, seed }, { policies: { red }, threads: 1 });
      battle.run();
      wins += battle.outcome.winner === "red";
      battle.dispose();
    }
    console.log(`| \`${task}\` | ${name} | ${Math.round((100 * wins) / seeds)}% |`);
  }
}
