// The gradient of PPO's loss over a minibatch. The loss is the mean, over its samples, of
//
//   -min(ratio × advantage, clip(ratio) × advantage) + valueWeight × ½ Σ (value - target)² - entropyWeight × entropy
//     + adviceWeight × the policy's distance from the teacher's advice
//
// where `ratio` is how much likelier the sample's action is now than when it was taken.

import { parallelOver } from "../core/parallel";
import { Column } from "../core/table";
import { NETWORK_TILE, NetworkScratch, ThreadScratch, Trainer } from "../generated/layout";
import { exponential } from "../math/exponential";
import { add, clamp, splat } from "../math/lanes";
import { backward, clearDeltas, forward, outputsOf } from "../networks/layers";
import { softmax } from "../networks/sampling";
import { differentiateChoice, differentiateLevers, logProbabilityOfLevers, optionIn } from "./distributions";
import { differentiateSpeech, keepHeardDeltas, passHeardDeltas } from "./messages";
import { loadSample, masksOf, prefetchSample } from "./rollout";

/** A choice that is copied also gets this share of the advice's weight for its entropy, or it would leave nothing to try. */
const DOUBT: f32 = 0.25;

const SAMPLES_PER_SHARD = 128;
const MOST_SHARDS = 32;
const PARAMETERS_PER_BLOCK = 2048;

/** Of the samples from `first` up to `end` in the trainer's order. It also leaves the loss's terms in the shards. */
export function computeGradient(trainer: Trainer, first: i32, end: i32): void {
  const shards = trainer.shards;
  const parameters = trainer.adam.count;
  trainer.first = first;
  trainer.end = end;
  // An even number, so that two threads finish together.
  shards.resize(clamp<i32>(((end - first + SAMPLES_PER_SHARD) / (2 * SAMPLES_PER_SHARD)) * 2, 2, MOST_SHARDS));
  shards.gradients.resize(shards.count * parameters);
  parallelOver<Trainer>(trainer.threads, shards.count, trainer, differentiateShard);
  parallelOver<Trainer>(
    trainer.threads,
    (parameters + PARAMETERS_PER_BLOCK - 1) / PARAMETERS_PER_BLOCK,
    trainer,
    sumShards,
  );
  if (trainer.messages.words > 0) passHeardDeltas(trainer);
}

/** All but the last have whole tiles, so that none cuts a stretch of time. */
function shardStart(trainer: Trainer, shard: i32): i32 {
  if (shard === trainer.shards.count) return trainer.end;
  const start = <i32>((<i64>(trainer.end - trainer.first) * shard) / trainer.shards.count);
  return trainer.first + ((start + NETWORK_TILE / 2) & -NETWORK_TILE);
}

/** As `fillBytes`, which is slow in shared memory. */
function clear(column: Column<f32>, from: i32, to: i32): void {
  for (let at = from; at < to; at += 4) column.setVector(at, splat(0));
}

function differentiateShard(trainer: Trainer, shard: i32, scratch: ThreadScratch): void {
  const network = trainer.network;
  const shards = trainer.shards;
  const tile = scratch.network;
  const gradient = shards.gradients.at;
  const gradientAt = shard * trainer.adam.count;
  clear(gradient, gradientAt, gradientAt + trainer.adam.count);
  tile.gradient = <u32>gradient.address(gradientAt);
  tile.transposed = <u32>trainer.adam.transposed.address(0);
  tile.policyLoss = tile.valueLoss = tile.entropy = tile.divergence = tile.clipped = 0;

  const order = trainer.order.at;
  const speaks = trainer.messages.words > 0;
  const end = shardStart(trainer, shard + 1);
  for (let first = shardStart(trainer, shard); first < end; first += NETWORK_TILE) {
    const count = min(NETWORK_TILE, end - first);
    let loaded: f32 = 0;
    for (let row = 0; row < count; row++) loaded += inline.always(prefetchSample(trainer, order[first + row]));
    scratch.prefetched = reinterpret<i32>(loaded);
    for (let row = 0; row < count; row++) {
      const sample = order[first + row];
      loadSample(
        trainer,
        tile,
        row,
        sample,
        network.memory > 0 && row > 0 && trainer.own.next[order[first + row - 1]] === sample,
      );
    }
    forward(network, tile, count);
    clearDeltas(network, tile, count);
    for (let row = 0; row < count; row++) differentiateLoss(trainer, tile, outputsOf(network, row), order[first + row]);
    for (let row = 0; speaks && row < count; row++) differentiateSpeech(trainer, tile, row, order[first + row]);
    backward(network, tile, count);
    for (let row = 0; speaks && row < count; row++) keepHeardDeltas(trainer, tile, row, order[first + row]);
  }
  shards.policyLoss[shard] = tile.policyLoss;
  shards.valueLoss[shard] = tile.valueLoss;
  shards.entropy[shard] = tile.entropy;
  shards.divergence[shard] = tile.divergence;
  shards.clipped[shard] = tile.clipped;
}

/** Sets the deltas of one sample's outputs. */
function differentiateLoss(trainer: Trainer, tile: NetworkScratch, outputs: i32, sample: i32): void {
  const network = trainer.network;
  const samples = trainer.samples;
  const share = <f32>1 / <f32>(trainer.end - trainer.first);
  const values = outputs + trainer.outputs;
  const ownError = tile.activations[values] - trainer.own.target[sample];
  const teamError = tile.activations[values + 1] - trainer.team.target[sample];

  let logProbability = logProbabilityOfLevers(trainer, tile, outputs, sample);
  if (network.choices > 0) {
    softmax(network, tile, outputs, masksOf(trainer, sample));
    logProbability += tile.options.log[optionIn(trainer, samples.actions.at, sample)];
  }
  // A ratio past e²⁰ means nothing more, and would overflow the gradient's norm.
  const logRatio = min<f32>(logProbability - samples.logProbability[sample], 20);
  const ratio = exponential(logRatio);
  const advantage = samples.advantage[sample];
  const clippedGain = clamp<f32>(ratio, 1 - trainer.clip, 1 + trainer.clip) * advantage;
  const isClipped = clippedGain < ratio * advantage;

  const byLogProbability: f32 = isClipped ? 0 : -share * ratio * advantage;
  const byEntropy = -share * trainer.entropyWeight;
  const byAdvice = share * max<f32>(trainer.adviceWeight, samples.isInArmy[sample] ? trainer.armyAdvice : 0);
  tile.entropy += differentiateLevers(trainer, tile, outputs, sample, byLogProbability, byEntropy, byAdvice);
  const byDoubt = byEntropy - DOUBT * byAdvice;
  if (network.choices > 0)
    tile.entropy += differentiateChoice(trainer, tile, outputs, sample, byLogProbability, byDoubt, byAdvice);
  tile.deltas[values] = share * trainer.valueWeight * ownError;
  tile.deltas[values + 1] = share * trainer.valueWeight * teamError;

  tile.policyLoss -= isClipped ? clippedGain : ratio * advantage;
  tile.valueLoss += <f32>0.5 * (ownError * ownError + teamError * teamError);
  tile.divergence += ratio - 1 - logRatio;
  tile.clipped += isClipped ? 1 : 0;
}

function sumShards(trainer: Trainer, block: i32, _: ThreadScratch): void {
  const parameters = trainer.adam.count;
  const gradients = trainer.shards.gradients.at;
  const total = trainer.adam.gradient;
  const first = block * PARAMETERS_PER_BLOCK;
  const end = min(first + PARAMETERS_PER_BLOCK, parameters);
  clear(total, first, end);
  for (let start = 0; start < trainer.shards.gradients.count; start += parameters) {
    for (let at = first; at < end; at += 4) total.setVector(at, add(total.vector(at), gradients.vector(start + at)));
  }
}
