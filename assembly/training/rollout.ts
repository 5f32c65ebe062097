// Plays: takes the environment's last step into the samples, and picks the actions for its next.
import { parallelOver } from "../core/parallel";
import { NETWORK_TILE, NetworkScratch, Returns, ThreadScratch, Trainer } from "../generated/layout";
import { mul } from "../math/lanes";
import { randomBits } from "../math/random";
import { bestAction, forward, outputsOf } from "../networks/layers";
import {
  categoricalLogProbability,
  drawCategorical,
  drawGaussian,
  gaussianLogProbability,
  softmax,
} from "./distributions";
import { takeStep } from "./samples";

/**
 * With `isLast` the batch is full, and the observations are kept only for their values. Without `explores` each agent
 * takes its best action, as it would in a battle.
 */
export function act(trainer: Trainer, random: u32, explores: bool, isLast: bool): void {
  const samples = trainer.samples;
  takeStep(trainer, isLast);
  trainer.random = random;
  trainer.explores = <u8>explores;
  samples.observations.resize(samples.count * trainer.inputMask.count);
  samples.actions.resize(samples.count * trainer.actionWidth);
  if (trainer.isDiscrete) samples.masks.resize(samples.count * trainer.outputs);
  parallelOver<Trainer>(
    trainer.threads,
    (trainer.end - trainer.first + NETWORK_TILE - 1) / NETWORK_TILE,
    trainer,
    actOnTile,
  );
}

function actOnTile(trainer: Trainer, block: i32, scratch: ThreadScratch): void {
  const first = trainer.first + block * NETWORK_TILE;
  const count = min(NETWORK_TILE, trainer.end - first);
  for (let row = 0; row < count; row++) {
    keepObservation(trainer, first + row);
    loadObservation(trainer, scratch.network, row, first + row);
  }
  forward(trainer.network, scratch.network.activations, count);
  for (let row = 0; row < count; row++)
    pickAction(trainer, scratch.network, outputsOf(trainer.network, row), first + row);
}

/** A kept observation is padded to whole vectors, with the mask's zeros. */
function keepObservation(trainer: Trainer, sample: i32): void {
  const samples = trainer.samples;
  const row = samples.row[sample];
  const width = trainer.inputMask.count;
  const mask = trainer.inputMask.at;
  const from = trainer.agents.observations.at;
  const to = samples.observations.at;
  const first = row * trainer.inputs;
  for (let input = 0; input < width; input += 4) {
    to.setVector(sample * width + input, mul(from.vector(first + input), mask.vector(input)));
  }
  if (!trainer.isDiscrete) return;
  const actions = trainer.outputs;
  memory.copy(samples.masks.at.address(sample * actions), trainer.agents.masks.at.address(row * actions), actions);
}

export function loadObservation(trainer: Trainer, tile: NetworkScratch, row: i32, sample: i32): void {
  const width = trainer.inputMask.count;
  const from = trainer.samples.observations.at;
  const to = tile.activations;
  const first = row * trainer.network.rowWidth;
  for (let input = 0; input < width; input += 4) to.setVector(first + input, from.vector(sample * width + input));
}

/** A sample with no action keeps this advantage. */
function noteValue(returns: Returns, sample: i32, value: f32): void {
  returns.value[sample] = value;
  returns.advantage[sample] = 0;
}

function pickAction(trainer: Trainer, tile: NetworkScratch, outputs: i32, sample: i32): void {
  const samples = trainer.samples;
  const actions = samples.actions.at;
  const width = trainer.actionWidth;
  const random = randomBits(trainer.random, sample);
  noteValue(trainer.own, sample, tile.activations[outputs + trainer.outputs] * trainer.valueScale);
  noteValue(trainer.team, sample, tile.activations[outputs + trainer.outputs + 1] * trainer.valueScale);
  if (trainer.explores && trainer.isDiscrete) {
    softmax(trainer, tile, outputs, sample);
    drawCategorical(trainer, tile, outputs, sample, random);
    samples.logProbability[sample] = categoricalLogProbability(trainer, tile, outputs, sample);
  } else if (trainer.explores) {
    drawGaussian(trainer, tile, outputs, sample, random);
    samples.logProbability[sample] = gaussianLogProbability(trainer, tile, outputs, sample);
  } else if (trainer.isDiscrete) {
    const masks = samples.masks.at.address(sample * trainer.outputs);
    actions[sample] = <f32>bestAction(tile.activations, outputs, masks, trainer.outputs);
  } else {
    for (let action = 0; action < width; action++)
      actions[sample * width + action] = tile.activations[outputs + action];
  }
  const first = samples.row[sample] * width;
  for (let action = 0; action < width; action++)
    trainer.agents.actions.at[first + action] = actions[sample * width + action];
}
