// The optimiser: Kingma and Ba's Adam, on a gradient that is first cut to a greatest length.
import { Trainer } from "../generated/layout";
import { exponential, logarithm } from "../math/exponential";
import { add, clamp, div, mul, reduceAdd, root, splat, sub } from "../math/lanes";

const MOMENTUM_DECAY: f32 = 0.9;
const VARIANCE_DECAY: f32 = 0.999;
const EPSILON: f32 = 1e-5;

/** Standard deviations stay from 0.007 to 1.6: less would blow up the ratios, and more is all beyond an action's range. */
const LEAST_LOG_DEVIATION: f32 = -5;
const MOST_LOG_DEVIATION: f32 = 0.5;

function gradientNorm(trainer: Trainer): f32 {
  const gradient = trainer.adam.gradient;
  let squares = splat(0);
  for (let at = 0; at < trainer.adam.count; at += 4)
    squares = add(squares, mul(gradient.vector(at), gradient.vector(at)));
  return sqrt(reduceAdd(squares));
}

function blend(old: v128, fresh: v128, decay: f32): v128 {
  return add(mul(old, splat(decay)), mul(fresh, splat(1 - decay)));
}

/** Gives false, and changes nothing, if the gradient has overflowed. */
export function adamStep(trainer: Trainer, learningRate: f32): bool {
  const adam = trainer.adam;
  const parameters = trainer.network.parameters.at;
  const norm = gradientNorm(trainer);
  if (!(norm <= f32.MAX_VALUE)) return false;
  const cut = splat(norm > trainer.maxGradientNorm ? trainer.maxGradientNorm / norm : 1);
  trainer.momentumPower *= MOMENTUM_DECAY;
  trainer.variancePower *= VARIANCE_DECAY;
  const rate = splat(<f32>(learningRate / (1 - trainer.momentumPower)));
  const unbias = splat(<f32>(1 / (1 - trainer.variancePower)));
  for (let at = 0; at < adam.count; at += 4) {
    const gradient = mul(adam.gradient.vector(at), cut);
    const momentum = blend(adam.momentum.vector(at), gradient, MOMENTUM_DECAY);
    const variance = blend(adam.variance.vector(at), mul(gradient, gradient), VARIANCE_DECAY);
    const change = div(mul(rate, momentum), add(root(mul(variance, unbias)), splat(EPSILON)));
    adam.momentum.setVector(at, momentum);
    adam.variance.setVector(at, variance);
    parameters.setVector(at, sub(parameters.vector(at), change));
  }
  refreshDerived(trainer);
  return true;
}

/** Takes the network's standard deviations into the parameters. Those of 0 are of no lever, and stay 0. */
export function adoptDeviations(trainer: Trainer): void {
  const deviations = trainer.network.deviations;
  for (let action = 0; action < deviations.count; action++) {
    const deviation = deviations.at[action];
    trainer.network.parameters.at[trainer.logDeviationsAt + action] = deviation > 0 ? logarithm(deviation) : 0;
    trainer.levers += <i32>(deviation > 0);
  }
  refreshDerived(trainer);
}

/** Works out what follows from the parameters: the standard deviations, and the weights the other way round. */
export function refreshDerived(trainer: Trainer): void {
  const layers = trainer.network.layers;
  const deviations = trainer.network.deviations;
  const parameters = trainer.network.parameters.at;
  const transposed = trainer.adam.transposed;
  trainer.logDeviationSum = 0;
  for (let action = 0; action < deviations.count; action++) {
    if (deviations.at[action] === 0) continue;
    const at = trainer.logDeviationsAt + action;
    parameters[at] = clamp<f32>(parameters[at], LEAST_LOG_DEVIATION, MOST_LOG_DEVIATION);
    deviations.at[action] = exponential(parameters[at]);
    trainer.logDeviationSum += parameters[at];
  }
  for (let layer = 0; layer < layers.count; layer++) {
    const first = layers.weightsAt[layer];
    const inputs = layers.passed[layer];
    const outputs = layers.width[layer];
    for (let input = 0; input < inputs; input++) {
      for (let output = 0; output < outputs; output++) {
        transposed[first + output * inputs + input] = parameters[first + input * outputs + output];
      }
    }
  }
}
