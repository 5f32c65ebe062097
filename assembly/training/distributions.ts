// The derivatives of the distributions in networks/sampling.ts by a row's outputs, which start at `outputs` in the tile.
// Each function differentiates `byLogProbability × log-probability + byEntropy × entropy + byAdvice × distance from the
// advice`, and gives the entropy. Log-probabilities leave out constants.
import { Column } from "../core/table";
import { NetworkScratch, Trainer } from "../generated/layout";
import { add, and, below, div, mul, reduceAdd, splat, sub } from "../math/lanes";
import { optionsOf } from "../networks/sampling";

/** How many standard deviations four of a sample's levers are from their means; 0 for what is no lever. */
function zScores(trainer: Trainer, tile: NetworkScratch, outputs: i32, sample: i32, lever: i32): v128 {
  const taken = trainer.samples.actions.at.vector(sample * trainer.actionWidth + lever);
  const deviations = trainer.network.deviations.at.vector(lever);
  return and(div(sub(taken, tile.activations.vector(outputs + lever)), deviations), below(splat(0), deviations));
}

export function logProbabilityOfLevers(trainer: Trainer, tile: NetworkScratch, outputs: i32, sample: i32): f32 {
  let squares = splat(0);
  for (let lever = 0; lever < trainer.network.deviations.count; lever += 4) {
    const z = inline.always(zScores(trainer, tile, outputs, sample, lever));
    squares = add(squares, mul(z, z));
  }
  return <f32>-0.5 * reduceAdd(squares) - trainer.logDeviationSum;
}

/** The distance from the advice is half the squared one. */
export function differentiateLevers(
  trainer: Trainer,
  tile: NetworkScratch,
  outputs: i32,
  sample: i32,
  byLogProbability: f32,
  byEntropy: f32,
  byAdvice: f32,
): f32 {
  const ENTROPY_OF_STANDARD_NORMAL: f32 = 1.4189385;
  for (let lever = 0; lever < trainer.network.deviations.count; lever += 4) {
    const deviations = trainer.network.deviations.at.vector(lever);
    const isLever = below(splat(0), deviations);
    const z = inline.always(zScores(trainer, tile, outputs, sample, lever));
    let deltas = div(mul(splat(byLogProbability), z), deviations);
    if (byAdvice !== 0) {
      const advised = trainer.samples.advice.at.vector(sample * trainer.actionWidth + lever);
      deltas = add(deltas, mul(splat(byAdvice), sub(tile.activations.vector(outputs + lever), advised)));
    }
    tile.deltas.setVector(outputs + lever, and(deltas, isLever));
    const byLogDeviations = add(mul(splat(byLogProbability), sub(mul(z, z), splat(1))), splat(byEntropy));
    const at = <usize>tile.gradient + <usize>(4 * (trainer.logDeviationsAt + lever));
    v128.store(at, add(v128.load(at), and(byLogDeviations, isLever)));
  }
  return trainer.logDeviationSum + <f32>trainer.levers * ENTROPY_OF_STANDARD_NORMAL;
}

/** The option that a sample's actions, or its advice, stand for. */
export function optionIn(trainer: Trainer, actions: Column<f32>, sample: i32): i32 {
  const network = trainer.network;
  if (network.isDiscrete) return <i32>actions[sample * trainer.actionWidth];
  let option = 0;
  while (option < network.choices && actions[sample * trainer.actionWidth + network.choiceAt + option] <= 0) option++;
  return option;
}

/** After `softmax`, which it spoils. The distance from the advice is the cross-entropy. */
export function differentiateChoice(
  trainer: Trainer,
  tile: NetworkScratch,
  outputs: i32,
  sample: i32,
  byLogProbability: f32,
  byEntropy: f32,
  byAdvice: f32,
): f32 {
  const network = trainer.network;
  const logs = tile.options.log;
  const chances = tile.options.chance;
  const options = optionsOf(network);
  let sums = splat(0);
  for (let at = 0; at < options; at += 4) sums = sub(sums, mul(chances.vector(at), logs.vector(at)));
  const entropy = reduceAdd(sums);
  for (let at = 0; at < options; at += 4) {
    const pull = add(splat(byLogProbability - byAdvice), mul(splat(byEntropy), add(logs.vector(at), splat(entropy))));
    chances.setVector(at, sub(splat(0), mul(chances.vector(at), pull)));
  }
  chances[optionIn(trainer, trainer.samples.actions.at, sample)] += byLogProbability;
  if (byAdvice !== 0) chances[optionIn(trainer, trainer.samples.advice.at, sample)] -= byAdvice;
  for (let at = 0; at < network.choices; at++) tile.deltas[outputs + network.choiceAt + at] = chances[at];
  return entropy;
}
