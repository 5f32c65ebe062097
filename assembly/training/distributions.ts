// The two kinds of policy: independent Gaussians about the outputs, and a softmax over the allowed actions.
// `outputs` is where a row's outputs start in the tile. Log-probabilities leave out constants.
import { NetworkScratch, Trainer } from "../generated/layout";
import { cosines, HALF_TURN } from "../math/angles";
import { exponentials, logarithm, logarithms } from "../math/exponential";
import {
  add,
  and,
  andNot,
  choose,
  counting,
  equalInts,
  firstLanes,
  max,
  mul,
  reduceAdd,
  reduceMax,
  root,
  splat,
  sub,
} from "../math/lanes";
import { randomBitLanes, randomLanes, randomSigned } from "../math/random";

/** Four draws from the standard normal distribution, by Box and Muller's method. */
function normals(random: u32, firstDraw: i32): v128 {
  const bits = i32x4.shr_u(randomBitLanes(random, counting(2 * firstDraw)), 9);
  const fractions = mul(add(f32x4.convert_i32x4_s(bits), splat(0.5)), splat(1.0 / 8388608));
  const angles = mul(randomLanes(random, counting(2 * firstDraw + 4)), splat(HALF_TURN));
  return mul(root(mul(splat(-2), logarithms(fractions))), cosines(angles));
}

export function drawGaussian(trainer: Trainer, tile: NetworkScratch, outputs: i32, sample: i32, random: u32): void {
  const actions = trainer.samples.actions.at;
  for (let action = 0; action < trainer.outputs; action += 4) {
    const noise = mul(normals(random, action), trainer.deviations.at.vector(action));
    // By way of the deltas, as a whole vector would run into the next sample's actions.
    tile.deltas.setVector(outputs + action, add(tile.activations.vector(outputs + action), noise));
  }
  for (let action = 0; action < trainer.outputs; action++) {
    actions[sample * trainer.outputs + action] = tile.deltas[outputs + action];
  }
}

/** How many standard deviations a sample's action is from the mean. */
function zScore(trainer: Trainer, tile: NetworkScratch, outputs: i32, sample: i32, action: i32): f32 {
  const taken = trainer.samples.actions.at[sample * trainer.outputs + action];
  return (taken - tile.activations[outputs + action]) / trainer.deviations.at[action];
}

export function gaussianLogProbability(trainer: Trainer, tile: NetworkScratch, outputs: i32, sample: i32): f32 {
  let sum: f32 = 0;
  for (let action = 0; action < trainer.outputs; action++) {
    const z = zScore(trainer, tile, outputs, sample, action);
    sum -= <f32>0.5 * z * z + trainer.network.parameters.at[trainer.logDeviationsAt + action];
  }
  return sum;
}

/** Differentiates `byLogProbability × log-probability + byEntropy × entropy`, and gives the entropy. */
export function differentiateGaussian(
  trainer: Trainer,
  tile: NetworkScratch,
  outputs: i32,
  sample: i32,
  byLogProbability: f32,
  byEntropy: f32,
  gradientAt: i32,
): f32 {
  const ENTROPY_OF_STANDARD_NORMAL: f32 = 1.4189385;
  let entropy: f32 = 0;
  for (let action = 0; action < trainer.outputs; action++) {
    const z = zScore(trainer, tile, outputs, sample, action);
    const logDeviation = trainer.logDeviationsAt + action;
    tile.deltas[outputs + action] = (byLogProbability * z) / trainer.deviations.at[action];
    trainer.shards.gradients.at[gradientAt + logDeviation] += byLogProbability * (z * z - 1) + byEntropy;
    entropy += trainer.network.parameters.at[logDeviation] + ENTROPY_OF_STANDARD_NORMAL;
  }
  return entropy;
}

/** Which of four actions the sample may take. */
function allowed(trainer: Trainer, sample: i32, action: i32): v128 {
  const masks = trainer.samples.masks.at.lanes(sample * trainer.outputs + action);
  return andNot(firstLanes(trainer.outputs - action), equalInts(masks, 0));
}

/** Turns a row's logits into log-probabilities, and leaves the probabilities in its deltas. It spoils the values. */
export function softmax(trainer: Trainer, tile: NetworkScratch, outputs: i32, sample: i32): void {
  const logits = tile.activations;
  const probabilities = tile.deltas;
  const actions = trainer.outputs;
  let highest = splat(-f32.MAX_VALUE);
  for (let action = 0; action < actions; action += 4) {
    highest = choose(allowed(trainer, sample, action), max(highest, logits.vector(outputs + action)), highest);
  }
  highest = splat(reduceMax(highest));
  let sums = splat(0);
  for (let action = 0; action < actions; action += 4) {
    // The floor keeps products of tiny probabilities clear of subnormal numbers, which are slow.
    const exponents = max(splat(-30), sub(logits.vector(outputs + action), highest));
    const odds = and(allowed(trainer, sample, action), exponentials(exponents));
    logits.setVector(outputs + action, exponents);
    probabilities.setVector(outputs + action, odds);
    sums = add(sums, odds);
  }
  // The best allowed action adds 1, unless none is allowed.
  const sum = max<f32>(reduceAdd(sums), 1);
  const logOfSum = splat(logarithm(sum));
  for (let at = outputs; at < outputs + actions; at += 4) {
    logits.setVector(at, sub(logits.vector(at), logOfSum));
    probabilities.setVector(at, mul(probabilities.vector(at), splat(<f32>1 / sum)));
  }
}

/** After `softmax`. */
export function drawCategorical(trainer: Trainer, tile: NetworkScratch, outputs: i32, sample: i32, random: u32): void {
  let left: f32 = (randomSigned(random, 0) + 1) / 2;
  let drawn = 0;
  for (let action = 0; action < trainer.outputs && left >= 0; action++) {
    const probability = tile.deltas[outputs + action];
    if (probability > 0) drawn = action;
    left -= probability;
  }
  trainer.samples.actions.at[sample] = <f32>drawn;
}

/** After `softmax`. */
export function categoricalLogProbability(trainer: Trainer, tile: NetworkScratch, outputs: i32, sample: i32): f32 {
  return tile.activations[outputs + <i32>trainer.samples.actions.at[sample]];
}

/** As `differentiateGaussian`, after `softmax`. */
export function differentiateCategorical(
  trainer: Trainer,
  tile: NetworkScratch,
  outputs: i32,
  sample: i32,
  byLogProbability: f32,
  byEntropy: f32,
): f32 {
  const logs = tile.activations;
  const deltas = tile.deltas;
  const end = outputs + trainer.outputs;
  let sums = splat(0);
  for (let at = outputs; at < end; at += 4) sums = sub(sums, mul(deltas.vector(at), logs.vector(at)));
  const entropy = reduceAdd(sums);
  for (let at = outputs; at < end; at += 4) {
    const pull = add(splat(byLogProbability), mul(splat(byEntropy), add(logs.vector(at), splat(entropy))));
    deltas.setVector(at, sub(splat(0), mul(deltas.vector(at), pull)));
  }
  deltas[outputs + <i32>trainer.samples.actions.at[sample]] += byLogProbability;
  return entropy;
}
