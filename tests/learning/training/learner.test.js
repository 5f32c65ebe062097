import { describe, expect, onTestFinished, test } from "vitest";
import { readLayers } from "../../../src/engine/networks/dense.js";
import { Learner } from "../../../src/learning/training/learner.js";
import { settingsSchema } from "../../../src/learning/training/settings.js";
import { outputsOf, randomLayers } from "../../support/networks.js";
import { seededRandom } from "../../support/random.js";

const settings = settingsSchema.parse({ entropyWeight: 0.3, valueWeight: 0.7, teamWeight: 2, gamma: 0.9, lambda: 0.8 });
const sum = (values) => values.reduce((total, value) => total + value, 0);

async function open({ widths, activation = "tanh", actions = "continuous", threads = 1, size }) {
  const network = { activation, actions, layers: randomLayers(widths, 1, size) };
  const learner = await Learner.create(network, Array(widths[0]).fill(1), settings, threads);
  onTestFinished(() => learner.dispose());
  return { learner, network };
}

/** A step in which all rows are active, unless `changes` says otherwise. */
function stepOf({ layers, actions }, rows, random, changes = {}) {
  const outputs = layers.at(-1).outputs;
  const masks = Uint8Array.from({ length: rows * outputs }, (_, at) => at % outputs === 1 || random() < 0.7);
  return {
    observations: Float32Array.from({ length: rows * layers[0].inputs }, () => 2 * random() - 1),
    rewards: Float32Array.from({ length: rows }, () => 2 * random() - 1),
    tallies: { win: Float32Array.from({ length: rows }, () => Math.round(2 * random() - 1)) },
    active: new Uint8Array(rows).fill(1),
    terminated: new Uint8Array(rows),
    truncated: new Uint8Array(rows),
    masks: actions === "discrete" ? masks : undefined,
    ...changes,
  };
}

const rowOf = (values, row, width) => Array.from(values.subarray(row * width, (row + 1) * width));

function nudge(learner, random, size) {
  const { arrays, numbers } = learner.state;
  const { network, logDeviationsAt, outputs, isDiscrete } = learner.trainer;
  const parameters = arrays.parameters.slice();
  for (const at of placesOf(learner).flatMap(({ weights, biases }) => [...weights, ...biases])) {
    parameters[at] += size * (2 * random() - 1);
  }
  for (let action = 0; !isDiscrete && action < outputs; action++)
    parameters[logDeviationsAt + action] += size * random();
  learner.restore({ arrays: { ...arrays, parameters }, numbers });
  return Array.from(network.parameters.at);
}

/** The layers with the value head, holding each parameter's index in place of its value. */
function placesOf({ trainer: { network }, network: { layers } }) {
  const parameters = network.parameters.at;
  const kept = parameters.slice();
  parameters.set(kept.map((_, at) => at));
  const places = readLayers(network, layers.with(-1, { ...layers.at(-1), outputs: layers.at(-1).outputs + 2 }));
  parameters.set(kept);
  return places;
}

/** PPO's loss over the learner's batch, as a function of its parameters, in 64 bits. */
function lossOf(learner, activation) {
  const { samples, own, team, order, inputs, inputMask, outputs, isDiscrete, logDeviationsAt } = learner.trainer;
  const places = placesOf(learner);
  const policyOf = (parameters, values, sample) => {
    if (isDiscrete) {
      const odds = rowOf(samples.masks.at, sample, outputs).map((mask, action) => mask * Math.exp(values[action]));
      const chances = odds.map((one) => one / sum(odds));
      const entropy = -sum(chances.map((chance) => chance && chance * Math.log(chance)));
      return { logProbability: Math.log(chances[samples.actions.at[sample]]), entropy };
    }
    const logs = parameters.slice(logDeviationsAt, logDeviationsAt + outputs);
    const scores = rowOf(samples.actions.at, sample, outputs).map(
      (taken, at) => (taken - values[at]) / Math.exp(logs[at]),
    );
    const entropy = sum(logs.map((log) => log + Math.log(2 * Math.PI * Math.E) / 2));
    return { logProbability: -sum(scores.map((z) => (z * z) / 2)) - sum(logs), entropy };
  };
  return (parameters) => {
    const at = (indices) => Array.from(indices, (index) => parameters[index]);
    const layers = places.map((layer) => ({ ...layer, weights: at(layer.weights), biases: at(layer.biases) }));
    const terms = Array.from(order.at, (sample) => {
      const values = outputsOf(
        { layers, activation },
        rowOf(samples.observations.at, sample, inputMask.count).slice(0, inputs),
      );
      const { logProbability, entropy } = policyOf(parameters, values, sample);
      const ratio = Math.exp(logProbability - samples.logProbability[sample]);
      const advantage = samples.advantage[sample];
      const gain = Math.min(ratio * advantage, Math.min(Math.max(ratio, 0.8), 1.2) * advantage);
      const squares = (values[outputs] - own.target[sample]) ** 2 + (values[outputs + 1] - team.target[sample]) ** 2;
      return -gain + (0.7 * squares) / 2 - 0.3 * entropy;
    });
    return sum(terms) / terms.length;
  };
}

function playBatch(learner, network, rows, steps, random) {
  learner.beginBatch({ teamRows: new Int32Array(rows), winReward: 0.5 }, rows * steps);
  for (let step = 0; step < steps; step++) learner.explore(stepOf(network, rows, random), 7);
  learner.endBatch(stepOf(network, rows, random));
  learner.estimateAdvantages();
  learner.shuffle(3);
}

describe("the gradient", () => {
  test.each([
    { widths: [7, 9, 5, 3], activation: "tanh", actions: "continuous" },
    { widths: [6, 5, 8], activation: "relu", actions: "continuous" },
    { widths: [5, 6, 9], activation: "tanh", actions: "discrete" },
    { widths: [4, 9, 3, 4], activation: "relu", actions: "discrete" },
    { widths: [3, 2], activation: "tanh", actions: "continuous" },
  ])("of $widths, $activation and $actions is that of finite differences", async (shape) => {
    const { learner, network } = await open(shape);
    const random = seededRandom(2);
    playBatch(learner, network, 25, 3, random);
    // Away from the policy that played, so that some ratios are clipped.
    const parameters = nudge(learner, random, 0.2);
    learner.computeGradient(0, learner.steps);
    const loss = lossOf(learner, shape.activation);
    const terms = { policyLoss: 0, valueLoss: 0, entropy: 0, divergence: 0, clipped: 0 };
    learner.addLosses(terms, 1 / learner.steps);
    expect(terms.policyLoss + 0.7 * terms.valueLoss - 0.3 * terms.entropy).toBeCloseTo(loss(parameters), 5);
    expect(terms.clipped).toBeGreaterThan(0);
    expect(terms.clipped).toBeLessThan(0.7);

    const { gradient } = learner.trainer.adam;
    const real = new Set(placesOf(learner).flatMap(({ weights, biases }) => [...weights, ...biases]));
    for (const [at, value] of parameters.entries()) {
      const isPadding = !real.has(at) && at < learner.trainer.logDeviationsAt;
      const slope = isPadding
        ? 0
        : (loss(parameters.with(at, value + 1e-7)) - loss(parameters.with(at, value - 1e-7))) / 2e-7;
      expect(gradient[at], `parameter ${at}`).toBeCloseTo(slope, 5);
    }
    expect(Math.max(...gradient.map(Math.abs))).toBeGreaterThan(0.05);
  });

  test("has the same bits on 1 and 3 threads", async () => {
    const gradients = [];
    for (const threads of [1, 3]) {
      const { learner, network } = await open({ widths: [30, 64, 64, 4], threads });
      playBatch(learner, network, 301, 5, seededRandom(1));
      learner.computeGradient(0, learner.steps);
      gradients.push(Array.from(learner.trainer.adam.gradient));
    }
    expect(gradients[1]).toEqual(gradients[0]);
  });
});

test("Adam follows its formulas, on a gradient cut to its greatest length", async () => {
  const { learner, network } = await open({ widths: [5, 6, 2] });
  playBatch(learner, network, 40, 2, seededRandom(1));
  const { adam, network: dense } = learner.trainer;
  const expected = Array.from(dense.parameters.at);
  const [momentum, variance] = [expected.map(() => 0), expected.map(() => 0)];
  for (let step = 1; step <= 4; step++) {
    learner.computeGradient(20 * (step - 1), 20 * step);
    const length = Math.hypot(...adam.gradient);
    expect(length).toBeGreaterThan(0.5);
    for (const [at, raw] of adam.gradient.entries()) {
      const slope = (raw * 0.5) / length;
      momentum[at] = 0.9 * momentum[at] + 0.1 * slope;
      variance[at] = 0.999 * variance[at] + 0.001 * slope ** 2;
      expected[at] -=
        (0.01 * momentum[at]) / (1 - 0.9 ** step) / (Math.sqrt(variance[at] / (1 - 0.999 ** step)) + 1e-5);
    }
    learner.adamStep(0.01);
  }
  for (const [at, value] of dense.parameters.at.entries()) expect(value).toBeCloseTo(expected[at], 5);
  adam.gradient[0] = Number.POSITIVE_INFINITY;
  expect(() => learner.adamStep(0.01)).toThrow("diverged");
});

test("a death ends an agent's own return but not its team's, and both go on by the value when time or the batch runs out", async () => {
  const { learner, network } = await open({ widths: [3, 4, 2] });
  const random = seededRandom(1);
  nudge(learner, random, 0.5);
  const flags = (...values) => Uint8Array.from(values);
  // Row 0 lives on, its mate in row 1 dies and starts anew, and row 2, of another battle, runs out of time.
  const steps = [
    {},
    { active: flags(1, 0, 1), terminated: flags(0, 1, 0) },
    { active: flags(1, 1, 0), truncated: flags(0, 0, 1) },
    { active: flags(1, 1, 0) },
  ].map((changes) => stepOf(network, 3, random, changes));
  learner.beginBatch({ teamRows: Int32Array.of(0, 0, 2), winReward: 0.5 }, 7);
  for (const step of steps.slice(0, 3)) learner.explore(step, 1);
  learner.endBatch(steps[3]);
  const { samples, own, team, order, network: dense } = learner.trainer;
  const layers = placesOf(learner).map((layer) => ({
    ...layer,
    weights: layer.weights.map((at) => dense.parameters.at[at]),
    biases: layer.biases.map((at) => dense.parameters.at[at]),
  }));
  const decay = 0.9 * 0.8;
  const advantagesOf = (head, rewardOf) => {
    const value = (time, row) =>
      outputsOf({ layers, activation: "tanh" }, rowOf(steps[time].observations, row, 3))[head];
    const surprise = (time, row, ahead = value(time + 1, row)) =>
      rewardOf(steps[time + 1], row) + 0.9 * ahead - value(time, row);
    const ofSurvivor = surprise(1, 0) + decay * surprise(2, 0);
    return [
      surprise(0, 0) + decay * ofSurvivor,
      head === 2 ? surprise(0, 1, 0) : surprise(0, 1, value(1, 0)) + decay * ofSurvivor,
      surprise(0, 2) + decay * surprise(1, 2),
      ofSurvivor,
      surprise(1, 2),
      surprise(2, 0),
      surprise(2, 1),
    ];
  };
  const deeds = (step, row) => step.rewards[row] - 0.5 * step.tallies.win[row];
  const meanDeeds = (step, row) => (row === 2 ? deeds(step, 2) : (deeds(step, 0) + deeds(step, 1)) / 2);
  const ofOwn = advantagesOf(2, deeds);
  const ofTeam = advantagesOf(3, (step, row) => 2 * (meanDeeds(step, row) + 0.5 * step.tallies.win[row]));
  const advantages = ofOwn.map((one, place) => one + ofTeam[place]);
  learner.estimateAdvantages();
  expect(learner.steps).toBe(7);
  const mean = sum(advantages) / 7;
  const deviation = Math.sqrt(sum(advantages.map((one) => (one - mean) ** 2)) / 7);
  for (const [place, sample] of order.at.entries()) {
    expect(samples.advantage[sample]).toBeCloseTo((advantages[place] - mean) / deviation, 4);
    for (const [{ target, value }, expected] of [
      [own, ofOwn],
      [team, ofTeam],
    ]) {
      expect(target[sample] * learner.trainer.valueScale).toBeCloseTo(expected[place] + value[sample], 4);
    }
  }
});

describe("actions", () => {
  const ROWS = 20_000;
  const alike = (network) => stepOf(network, ROWS, () => 0.75);

  test("are normal about the outputs, and independent", async () => {
    const { learner, network } = await open({ widths: [2, 6] });
    const means = outputsOf(network, [0.5, 0.5]);
    learner.beginBatch({ teamRows: new Int32Array(ROWS), winReward: 0.5 }, ROWS);
    const actions = learner.explore(alike(network), 5);
    const scores = means.map((mean, at) =>
      Array.from({ length: ROWS }, (_, row) => (actions[6 * row + at] - mean) / Math.exp(-0.5)),
    );
    const meanOf = (values, term) => sum(values.map(term)) / ROWS;
    for (const [at, z] of scores.entries()) {
      expect(Math.abs(meanOf(z, (one) => one))).toBeLessThan(0.03);
      expect(Math.abs(meanOf(z, (one) => one ** 2) - 1)).toBeLessThan(0.04);
      expect(Math.abs(meanOf(z, (one) => Number(Math.abs(one) > 1.96)) - 0.05)).toBeLessThan(0.006);
      for (const other of scores.slice(0, at))
        expect(Math.abs(meanOf(z, (one, row) => one * other[row]))).toBeLessThan(0.03);
    }
  });

  test("follow the softmax of those allowed, and at their best are the highest of those", async () => {
    const { learner, network } = await open({ widths: [2, 6], actions: "discrete" });
    const logits = outputsOf(network, [0.5, 0.5]);
    const [best, second] = [...logits.keys()].sort((a, b) => logits[b] - logits[a]);
    const step = { ...alike(network), masks: Uint8Array.from({ length: 6 * ROWS }, (_, at) => at % 6 !== best) };
    learner.beginBatch({ teamRows: new Int32Array(ROWS), winReward: 0.5 }, ROWS);
    const actions = learner.explore(step, 5);
    const odds = logits.map((logit, action) => (action === best ? 0 : Math.exp(logit)));
    for (const [action, one] of odds.entries()) {
      expect(Math.abs(actions.filter((taken) => taken === action).length / ROWS - one / sum(odds))).toBeLessThan(
        (one && 0.012) || 1e-9,
      );
    }
    expect(new Set(learner.bestActions(step))).toEqual(new Set([second]));
  });

  test.each(["tanh", "relu"])(
    "at their best are the outputs of the layers, with %s, whatever rows are beside them",
    async (activation) => {
      const { learner, network } = await open({ widths: [73, 50, 64, 4], activation, size: 2 });
      const step = stepOf(network, 67, seededRandom(1));
      const actions = learner.bestActions(step).slice();
      for (let row = 0; row < 67; row++) {
        const expected = outputsOf(network, rowOf(step.observations, row, 73));
        for (const [at, value] of rowOf(actions, row, 4).entries()) expect(value).toBeCloseTo(expected[at], 4);
      }
      const fewer = learner.bestActions({ ...step, active: step.active.map((_, row) => row % 3 === 2) });
      for (let row = 2; row < 67; row += 3) expect(rowOf(fewer, row, 4)).toEqual(rowOf(actions, row, 4));
    },
  );
});

test("the engine's tanh is within 3e-7 of the true one", async () => {
  const same = { inputs: 1, outputs: 1, weights: Float32Array.of(1), biases: Float32Array.of(0) };
  const network = { activation: "tanh", actions: "continuous", layers: [same, same] };
  const learner = await Learner.create(network, [1], settings, 1);
  onTestFinished(() => learner.dispose());
  const observations = Float32Array.from({ length: 20_001 }, (_, row) => 30 * (row / 10_000 - 1) ** 3);
  const results = learner.bestActions(stepOf(network, observations.length, () => 0, { observations }));
  expect(Math.max(...observations.map((x, row) => Math.abs(results[row] - Math.tanh(x))))).toBeLessThan(3e-7);
  expect(results[10_000]).toBe(0);
});
