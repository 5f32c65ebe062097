import { describe, expect, onTestFinished, test } from "vitest";
import { readLayers } from "../../../src/engine/networks/install.js";
import { actionNamesOf, observationNamesOf, outputCountOf } from "../../../src/engine/policies/spec.js";
import { withNoise } from "../../../src/learning/training/first-network.js";
import { Learner } from "../../../src/learning/training/learner.js";
import { settingsSchema } from "../../../src/learning/training/settings.js";
import { modelOf, networkFor } from "../../support/networks.js";
import { seededRandom } from "../../support/random.js";

const settings = settingsSchema.parse({ entropyWeight: 0.3, valueWeight: 0.7, teamWeight: 2, gamma: 0.9, lambda: 0.8 });
const ADVICE_WEIGHT = 0.4;
const sum = (values) => values.reduce((total, value) => total + value, 0);

const blind = { version: 0, observe: {}, control: "driving" };

async function open({ options = blind, threads = 1, noise, ...shape } = {}) {
  const network = withNoise({ ...networkFor(options, { hidden: [4], ...shape }), noise });
  const inputMask = observationNamesOf(network).map(() => 1);
  const learner = await Learner.create(network, inputMask, settings, threads);
  onTestFinished(() => learner.dispose());
  return { learner, network };
}

/** A step in which all rows are active, unless `changes` says otherwise. */
function stepOf(network, rows, random, changes = {}) {
  const [names, actions, outputs] = [observationNamesOf(network), actionNamesOf(network), outputCountOf(network)];
  const signed = () => 2 * random() - 1;
  const eachRow = (make) => Float32Array.from(Array.from({ length: rows }, make).flat());
  const observed = () => {
    const present = { enemies: 4 * random() - 1, friends: 4 * random() - 1 };
    const isEmpty = ([list, place]) => Number(place) > present[list];
    return names.map((name) => (isEmpty(name.split(".")) ? 0 : name.endsWith("present") ? 1 : signed()));
  };
  const observations = eachRow(observed);
  const isOpen = (at) => at % outputs < 2 || (network.layers.at(-1).kind !== "scores" && random() < 0.7);
  const hasEnemy = (row, place) => observations[row * names.length + names.indexOf(`enemies.${place}.present`)] > 0;
  const advised = (name, row) =>
    name === "choice" ? 1 : name.startsWith("target") ? Number(hasEnemy(row, name.at(-1))) : signed();
  // With scores, as many ways to drive as there are, for each choice of the gun that has its enemy.
  const isNamed = (at) => {
    const place = (Math.floor((at % outputs) / 9) - 2) % network.observe.enemies;
    return network.layers.at(-1).kind === "scores" && (place < 0 || hasEnemy(Math.floor(at / outputs), place));
  };
  return {
    observations,
    advice: eachRow((_, row) => actions.map((name) => advised(name, row))),
    rewards: eachRow(signed),
    tallies: { win: eachRow(() => Math.round(signed())) },
    active: new Uint8Array(rows).fill(1),
    terminated: new Uint8Array(rows),
    truncated: new Uint8Array(rows),
    masks: Uint8Array.from({ length: rows * outputs }, (_, at) => isOpen(at) || isNamed(at)),
    ...changes,
  };
}

const rowOf = (values, row, width) => Array.from(values.subarray(row * width, (row + 1) * width));

function nudge(learner, random, size) {
  const { arrays, numbers } = learner.state;
  const { network, logDeviationsAt } = learner.trainer;
  const parameters = arrays.parameters.slice();
  for (const at of placesOf(learner).flatMap(({ weights, biases }) => [...weights, ...biases])) {
    parameters[at] += size * (2 * random() - 1);
  }
  for (const [action, deviation] of network.deviations.at.entries())
    parameters[logDeviationsAt + action] += deviation && size * random();
  learner.restore({ arrays: { ...arrays, parameters }, numbers });
  return Array.from(network.parameters.at);
}

/** The layers with the value heads, holding each parameter's index in place of its value. */
function placesOf({ trainer, network }) {
  const parameters = trainer.network.parameters.at;
  const kept = parameters.slice();
  const last = network.layers.at(-1);
  parameters.set(kept.map((_, at) => at));
  const layers = network.layers.with(-1, { ...last, outputs: last.outputs + 2 });
  const places = readLayers(trainer.network, { ...network, layers });
  parameters.set(kept);
  return places;
}

function layersAt(places, parameters) {
  const at = (indices) => Array.from(indices, (index) => parameters[index]);
  return places.map((layer) => ({ ...layer, weights: at(layer.weights), biases: at(layer.biases) }));
}

function categorical(odds, taken, advised) {
  const chances = odds.map((one) => one / sum(odds));
  const entropy = -sum(chances.map((chance) => chance && chance * Math.log(chance)));
  return { logProbability: Math.log(chances[taken]), entropy, distance: -Math.log(chances[advised]) - entropy / 4 };
}

/** The independent parts of a sample's policy. */
function distributionsOf({ samples, outputs, logDeviationsAt }, names, parameters, values, sample) {
  const [taken, advised] = [samples.actions, samples.advice].map(({ at }) => rowOf(at, sample, names.length));
  if (names[0] === "choice") {
    const odds = rowOf(samples.masks.at, sample, outputs).map((mask, action) => mask * Math.exp(values[action]));
    return [categorical(odds, taken[0], advised[0])];
  }
  const targets = [...names.keys()].filter((at) => names[at].startsWith("target"));
  const levers = [...names.keys()].filter((at) => !/^(target|radio)/.test(names[at]));
  const gaussian = (at, log = parameters[logDeviationsAt + at]) => ({
    logProbability: -(((taken[at] - values[at]) / Math.exp(log)) ** 2) / 2 - log,
    entropy: log + Math.log(2 * Math.PI * Math.E) / 2,
    distance: (values[at] - advised[at]) ** 2 / 2,
  });
  const optionIn = (actions) => [...targets.map((at) => actions[at]), 1].indexOf(1);
  const choice = categorical([...targets.map((at) => Math.exp(values[at])), 1], optionIn(taken), optionIn(advised));
  return [...levers.map((at) => gaussian(at)), choice];
}

/** The loss over the learner's batch, as a function of its parameters, in 64 bits. */
function lossOf(learner) {
  const { trainer, network } = learner;
  const { samples, own, team, order, inputs, inputMask, outputs } = trainer;
  const [places, model, names] = [placesOf(learner), modelOf(network), actionNamesOf(network)];
  return (parameters, adviceWeight = ADVICE_WEIGHT) => {
    const layers = layersAt(places, parameters);
    let memory;
    const terms = Array.from(order.at, (sample, place) => {
      // Within a tile, an agent's step takes its memory from the one before.
      if (place % 32 === 0 || own.next[order.at[place - 1]] !== sample)
        memory = rowOf(samples.memory.at, sample, trainer.network.memory);
      const values = model(rowOf(samples.observations.at, sample, inputMask.count).slice(0, inputs), layers, memory);
      const parts = distributionsOf(trainer, names, parameters, values, sample);
      const total = (name) => sum(parts.map((part) => part[name]));
      const ratio = Math.exp(total("logProbability") - samples.logProbability[sample]);
      const advantage = samples.advantage[sample];
      const gain = Math.min(ratio * advantage, Math.min(Math.max(ratio, 0.8), 1.2) * advantage);
      const squares = (values[outputs] - own.target[sample]) ** 2 + (values[outputs + 1] - team.target[sample]) ** 2;
      return -gain + (0.7 * squares) / 2 - 0.3 * total("entropy") + adviceWeight * total("distance");
    });
    return sum(terms) / terms.length;
  };
}

function playBatch(learner, network, rows, steps, random) {
  learner.beginBatch({ teamRows: new Int32Array(rows), winReward: 0.5 }, rows * steps, ADVICE_WEIGHT);
  for (let step = 0; step < steps; step++) learner.explore(stepOf(network, rows, random), 7);
  learner.endBatch(stepOf(network, rows, random));
  learner.estimateAdvantages();
  learner.shuffle(3);
}

describe("the gradient", () => {
  const seeing = { observe: { enemies: 3, friends: 2 } };
  test.each([
    ["dense layers with tanh", { hidden: [9, 5] }],
    ["a dense layer with relu, and a choice", { activation: "relu", options: { ...blind, actions: "discrete" } }],
    ["no hidden layer", { hidden: [], options: { ...blind, control: "all" } }],
    ["a memory", { hidden: [5, 3], memory: 3 }],
    ["sets", { sets: [5, 3], options: { ...seeing, control: "driving" } }],
    ["scores", { sets: [5, 3], last: "scores", options: { ...seeing, aim: "enemy", control: ["gun", "autoGun"] } }],
    [
      "discrete scores",
      { sets: [3], last: "scores", options: { observe: { enemies: 2 }, aim: "enemy", actions: "discrete" } },
    ],
  ])("of %s is that of finite differences", async (_, shape) => {
    const { learner, network } = await open(shape);
    const random = seededRandom(2);
    playBatch(learner, network, 23, 3, random);
    // Away from the policy that played, so that some ratios are clipped.
    const parameters = nudge(learner, random, 0.2);
    learner.computeGradient(0, learner.steps);
    const loss = lossOf(learner);
    const terms = { policyLoss: 0, valueLoss: 0, entropy: 0, divergence: 0, clipped: 0 };
    learner.addLosses(terms, 1 / learner.steps);
    expect(terms.policyLoss + 0.7 * terms.valueLoss - 0.3 * terms.entropy).toBeCloseTo(loss(parameters, 0), 5);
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

  test("of a listener's loss reaches the words that it heard, and from there their speaker's weights", async () => {
    const options = { observe: { friends: 2, radio: 2 }, control: "driving" };
    const { learner, network } = await open({ options, sets: [6] });
    const random = seededRandom(4);
    const [names, speakers] = [observationNamesOf(network), Int32Array.of(1, 2, 2, -1, 0, 1)];
    learner.beginBatch({ teamRows: new Int32Array(3), winReward: 0.5 }, 6, ADVICE_WEIGHT);
    const crowded = () => {
      const step = stepOf(network, 3, random, { speakers });
      const isPresence = (at) => names[at % names.length].endsWith("present");
      return { ...step, observations: step.observations.map((value, at) => (isPresence(at) ? 1 : value || random())) };
    };
    for (let turn = 0; turn < 2; turn++) learner.explore(crowded(), turn);
    learner.endBatch(crowded());
    learner.estimateAdvantages();
    const { samples, messages, inputMask, adam } = learner.trainer;
    const [loss, parameters] = [lossOf(learner), Array.from(learner.trainer.network.parameters.at)];
    const slopeBy = (speaker, word) => {
      const heard = [...speakers.keys()].filter((at) => speakers[at] === speaker);
      const places = heard.map(
        (at) => (3 + (at >> 1)) * inputMask.count + names.indexOf(`friends.${at & 1}.radio.${word}`),
      );
      const kept = samples.observations.at.slice();
      const lossAt = (shift) => {
        for (const at of places) samples.observations.at[at] = kept[at] + shift;
        return loss(parameters);
      };
      const slope = (lossAt(1e-3) - lossAt(-1e-3)) / 2e-3;
      lossAt(0);
      return slope;
    };
    learner.computeGradient(0, 6);
    const [before, said] = [adam.gradient.slice(), Array.from(messages.said.at.subarray(0, 6))];
    expect(said).toEqual(
      [0, 1, 2].flatMap((speaker) => [0, 1].map((word) => expect.closeTo(slopeBy(speaker, word), 4))),
    );
    expect(Math.max(...said.map(Math.abs))).toBeGreaterThan(0.003);

    learner.computeGradient(0, 6);
    const bias = placesOf(learner).at(-1).biases[2];
    expect([before[bias], adam.gradient[bias]]).toEqual([0, expect.closeTo(said[0] + said[2] + said[4], 6)]);
  });

  test("has the same bits on 1 and 3 threads", async () => {
    const gradients = [];
    for (const threads of [1, 3]) {
      const { learner, network } = await open({ options: { aim: "enemy" }, sets: [24, 16], last: "scores", threads });
      playBatch(learner, network, 301, 5, seededRandom(1));
      learner.computeGradient(0, learner.steps);
      gradients.push(Array.from(learner.trainer.adam.gradient));
    }
    expect(gradients[1]).toEqual(gradients[0]);
  });
});

test("Adam follows its formulas, on a gradient cut to its greatest length", async () => {
  const { learner, network } = await open();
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
  const { learner, network } = await open();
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
  const layers = layersAt(placesOf(learner), dense.parameters.at);
  const decay = 0.9 * 0.8;
  const advantagesOf = (head, rewardOf) => {
    const value = (time, row) => modelOf(network)(rowOf(steps[time].observations, row, 9), layers)[head];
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
  const ofTeam = advantagesOf(3, (step, row) => 2 * (meanDeeds(step, row) + Math.max(step.tallies.win[row], 0)));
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
  function alike(network) {
    const repeated = (row) => new row.constructor(ROWS * row.length).map((_, at) => row[at % row.length]);
    const { tallies, ...step } = stepOf(network, 1, () => 0.75);
    return { ...Object.fromEntries(Object.entries(step).map(([name, row]) => [name, repeated(row)])), tallies };
  }

  test("are normal about the outputs, and independent", async () => {
    const { learner, network } = await open({
      options: { ...blind, control: ["driving", "gun", "autoGun", "autoDrive"] },
    });
    const means = modelOf(network)(Array(9).fill(0.5));
    learner.beginBatch({ teamRows: new Int32Array(ROWS), winReward: 0.5 }, ROWS);
    const actions = learner.explore(alike(network), 5);
    const scores = means.map((mean, at) =>
      Array.from({ length: ROWS }, (_, row) => (actions[6 * row + at] - mean) / network.noise[at]),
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

  test("follow the softmax of those allowed", async () => {
    const { learner, network } = await open({ options: { ...blind, actions: "discrete" } });
    const logits = modelOf(network)(Array(9).fill(0.5));
    const best = logits.indexOf(Math.max(...logits));
    const step = { ...alike(network), masks: Uint8Array.from({ length: 9 * ROWS }, (_, at) => at % 9 !== best) };
    learner.beginBatch({ teamRows: new Int32Array(ROWS), winReward: 0.5 }, ROWS);
    const actions = learner.explore(step, 5);
    const odds = logits.map((logit, action) => (action === best ? 0 : Math.exp(logit)));
    for (const [action, one] of odds.entries()) {
      expect(Math.abs(actions.filter((taken) => taken === action).length / ROWS - one / sum(odds))).toBeLessThan(
        (one && 0.012) || 1e-9,
      );
    }
  });

  test("name one enemy that is there, or none, by the softmax of their scores and 0", async () => {
    const { learner, network } = await open({ options: { control: ["target"] }, sets: [5, 3], last: "scores" });
    const step = alike(network);
    const odds = modelOf(network)(rowOf(step.observations, 0, step.observations.length / ROWS)).map(Math.exp);
    learner.beginBatch({ teamRows: new Int32Array(ROWS), winReward: 0.5 }, ROWS);
    const actions = learner.explore(step, 5);
    expect(odds.map((one) => one > 0)).toEqual([true, true, true, false]);
    for (const [place, one] of odds.entries()) {
      const share = actions.filter((action, at) => at % 4 === place && action === 1).length / ROWS;
      expect(Math.abs(share - one / (1 + sum(odds)))).toBeLessThan((one && 0.012) || 1e-9);
    }
  });
});

test("the engine's tanh is within 3e-7 of the true one", async () => {
  const first = { inputs: 9, outputs: 1, weights: Float32Array.of(1, ...Array(8).fill(0)), biases: Float32Array.of(0) };
  const last = { inputs: 1, outputs: 2, weights: Float32Array.of(1, 0), biases: new Float32Array(2) };
  const network = { ...networkFor(blind), layers: [first, last], noise: [0, 0] };
  const learner = await Learner.create(network, Array(9).fill(1), settings, 1);
  onTestFinished(() => learner.dispose());
  const inputs = Float32Array.from({ length: 4001 }, (_, row) => 30 * (row / 2000 - 1) ** 3);
  const observations = Float32Array.from({ length: 9 * inputs.length }, (_, at) => inputs[at / 9] ?? 0);
  learner.beginBatch({ teamRows: new Int32Array(inputs.length), winReward: 0 }, inputs.length);
  const results = learner.explore(
    stepOf(network, inputs.length, () => 0, { observations }),
    1,
  );
  expect(Math.max(...inputs.map((x, row) => Math.abs(results[2 * row] - Math.tanh(x))))).toBeLessThan(3e-7);
  expect(results[4000]).toBe(0);
});
