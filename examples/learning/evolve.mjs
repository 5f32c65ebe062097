// Teaches light tanks to drive against heavy ones, by evolution strategies: try many small changes to the weights,
// and move toward those that earned more. The guns stay with the built-in rules.
//   node examples/learning/evolve.mjs [generations]
import { createEnvironment } from "enfilade";

const GENERATIONS = Number(process.argv[2] ?? 30);
const PAIRS = 16;
const SEEDS_PER_TRY = 2;
const NOISE = 0.3;
const RATE = 0.3;
const UNSEEN_SEED = 1_000_000;

const scenario = {
  map: { size: [300, 300] },
  types: { light: { health: 40, speed: 7 }, heavy: { health: 100, speed: 5, attackRange: 14 } },
  teams: [
    { name: "red", groups: [{ type: "light", count: 4, area: [180, 140, 10, 20], heading: 0, behavior: "policy" }] },
    { name: "blue", groups: [{ type: "heavy", count: 4, area: [215, 140, 10, 20] }] },
  ],
  end: { ticks: 1500 },
};

const battles = 2 * PAIRS * SEEDS_PER_TRY;
const environment = await createEnvironment(scenario, {
  battles,
  observe: { enemies: 1 },
  every: 12,
  control: "driving",
});
const agents = environment.agents.length;
const inputs = environment.observationNames.length;
const outputs = environment.actionNames.length;
const actions = new Float32Array(battles * agents * outputs);

/** The whole policy: one layer of weights. */
function act(weights, observations, row) {
  for (let output = 0; output < outputs; output++) {
    let sum = 0;
    for (let input = 0; input < inputs; input++)
      sum += weights[output * inputs + input] * observations[row * inputs + input];
    actions[row * outputs + output] = Math.tanh(sum);
  }
}

/** Fights one episode in each battle, and gives each one's total reward and whether red won. */
async function play(weightsOf, seeds) {
  const results = Array.from({ length: battles }, () => ({ reward: 0, won: false, isOver: false }));
  let step = await environment.reset(seeds);
  while (results.some(({ isOver }) => !isOver)) {
    for (let row = 0; row < battles * agents; row++) act(weightsOf(Math.floor(row / agents)), step.observations, row);
    step = await environment.step(actions);
    for (const [battle, result] of results.entries()) {
      if (result.isOver) continue;
      for (let agent = 0; agent < agents; agent++) result.reward += step.rewards[battle * agents + agent];
      result.isOver = step.done[battle] === 1;
      result.won = step.outcomes[battle]?.winner === "red";
    }
  }
  return results;
}

// Seeded, so that every run prints the same curve.
let state = 1;
function uniform() {
  state = (state * 48_271) % 2_147_483_647;
  return state / 2_147_483_647;
}
const normal = () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
const randomWeights = (size) => Array.from({ length: inputs * outputs }, () => size * normal());
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

/** Each change is tried both ways on the same seeds, so that luck cancels out. */
async function improve(weights, generation) {
  const changes = Array.from({ length: PAIRS }, () => randomWeights(1));
  const tries = changes.flatMap((change) =>
    [NOISE, -NOISE].map((size) => weights.map((weight, i) => weight + size * change[i])),
  );
  const seeds = Array.from({ length: battles }, (_, battle) => generation * SEEDS_PER_TRY + (battle % SEEDS_PER_TRY));
  const rewards = (await play((battle) => tries[Math.floor(battle / SEEDS_PER_TRY)], seeds)).map(
    ({ reward }) => reward,
  );
  const score = (index) => mean(rewards.slice(index * SEEDS_PER_TRY, (index + 1) * SEEDS_PER_TRY));
  const gains = changes.map((_, pair) => score(2 * pair) - score(2 * pair + 1));
  const spread = Math.sqrt(mean(gains.map((gain) => gain * gain))) || 1;
  const slope = (i) => mean(changes.map((change, pair) => (gains[pair] / spread) * change[i]));
  return { weights: weights.map((weight, i) => weight + RATE * slope(i)), reward: mean(rewards) };
}

const untrained = randomWeights(0.1);
let trained = untrained;
console.log("generation  reward");
for (let generation = 1; generation <= GENERATIONS; generation++) {
  const { weights, reward } = await improve(trained, generation);
  trained = weights;
  const bar = "█".repeat(Math.max(0, Math.round(3 * (reward + 6))));
  console.log(`${String(generation).padStart(10)} ${reward.toFixed(2).padStart(7)}  ${bar}`);
}

console.log(`\nOn ${battles} seeds that it never saw:`);
for (const [name, weights] of Object.entries({ untrained, trained })) {
  const results = await play(() => weights, UNSEEN_SEED);
  const reward = mean(results.map((result) => result.reward)).toFixed(2);
  console.log(`${name.padStart(10)}: reward ${reward}, ${results.filter(({ won }) => won).length} wins`);
}
environment.dispose();
