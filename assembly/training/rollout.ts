// Plays: takes the environment's last step into the samples, and picks the actions for its next.
import { parallelOver } from "../core/parallel";
import { LINE_WORDS, NETWORK_TILE, NetworkScratch, Returns, ThreadScratch, Trainer } from "../generated/layout";
import { mul } from "../math/lanes";
import { randomBits } from "../math/random";
import { forward, observationsOf, outputsOf } from "../networks/layers";
import { copyMemory, formerMemoryOf, memoryOf } from "../networks/memory";
import { drawActions } from "../networks/sampling";
import { takeStep } from "./samples";

/** With `isLast` the batch is full, and the observations are kept only for their values. */
export function act(trainer: Trainer, random: u32, isLast: bool): void {
  const samples = trainer.samples;
  takeStep(trainer, isLast);
  trainer.random = random;
  trainer.isLast = <u8>isLast;
  samples.memory.resize(samples.count * trainer.network.memory);
  samples.observations.resize(samples.count * trainer.inputMask.count);
  samples.actions.resize(samples.count * trainer.actionWidth);
  if (takesAdvice(trainer)) samples.advice.resize(samples.actions.count);
  if (trainer.network.isDiscrete) samples.masks.resize(samples.count * trainer.network.choices);
  const tiles = (trainer.end - trainer.first + NETWORK_TILE - 1) / NETWORK_TILE;
  parallelOver<Trainer>(trainer.threads, tiles, trainer, actOnTile);
  const size = trainer.network.memory;
  for (let row = 0; size > 0 && !isLast && row < trainer.agents.count; row++) {
    if (!trainer.agents.active[row]) trainer.agents.memory.at.fillBytes(0, row * size, (row + 1) * size);
  }
}

function takesAdvice(trainer: Trainer): bool {
  return trainer.adviceWeight + trainer.armyAdvice > 0;
}

/** The address of a sample's masks, if actions are discrete. */
export function masksOf(trainer: Trainer, sample: i32): usize {
  return trainer.network.isDiscrete ? trainer.samples.masks.at.address(sample * trainer.network.choices) : 0;
}

function actOnTile(trainer: Trainer, block: i32, scratch: ThreadScratch): void {
  const first = trainer.first + block * NETWORK_TILE;
  const count = min(NETWORK_TILE, trainer.end - first);
  for (let row = 0; row < count; row++) {
    keepObservation(trainer, first + row);
    loadSample(trainer, scratch.network, row, first + row, false);
  }
  const network = trainer.network;
  forward(network, scratch.network, count);
  // The next batch starts from the same step as the last has ended with.
  for (let row = 0; network.memory > 0 && !trainer.isLast && row < count; row++) {
    const to = trainer.samples.row[first + row] * network.memory;
    copyMemory(network, trainer.agents.memory.at, to, scratch.network.activations, memoryOf(network, row));
  }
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
  const network = trainer.network;
  copyMemory(network, samples.memory.at, sample * network.memory, trainer.agents.memory.at, row * network.memory);
  for (let action = 0, size = trainer.actionWidth; takesAdvice(trainer) && action < size; action++)
    samples.advice.at[sample * size + action] = trainer.agents.advice.at[row * size + action];
  if (trainer.network.isDiscrete)
    memory.copy(
      masksOf(trainer, sample),
      trainer.agents.masks.at.address(row * trainer.network.choices),
      trainer.network.choices,
    );
}

/** Samples are taken at random, so each would wait for its own cache lines in turn. As in spatial/prefetch.ts, this gains 3%. */
export function prefetchSample(trainer: Trainer, sample: i32): f32 {
  const samples = trainer.samples;
  const width = trainer.inputMask.count;
  const observations = samples.observations.at;
  let bits = reinterpret<i32>(observations[(sample + 1) * width - 1]);
  for (let input = 0; input < width; input += LINE_WORDS)
    bits |= reinterpret<i32>(observations[sample * width + input]);
  const targets = trainer.own.target[sample] + trainer.team.target[sample] + samples.advantage[sample];
  return <f32>bits + targets + samples.logProbability[sample] + samples.actions.at[sample * trainer.actionWidth];
}

/** With `follows`, the row before has the same agent's step before. */
export function loadSample(trainer: Trainer, tile: NetworkScratch, row: i32, sample: i32, follows: bool): void {
  const network = trainer.network;
  tile.follows.at[row] = <u8>follows;
  copyMemory(
    network,
    tile.activations,
    formerMemoryOf(network, row),
    trainer.samples.memory.at,
    sample * network.memory,
  );
  const width = trainer.inputMask.count;
  const from = trainer.samples.observations.at;
  const to = tile.activations;
  const first = observationsOf(trainer.network, row);
  for (let input = 0; input < width; input += 4) to.setVector(first + input, from.vector(sample * width + input));
}

/** A sample with no action keeps this advantage. */
function noteValue(returns: Returns, sample: i32, value: f32): void {
  returns.value[sample] = value;
  returns.advantage[sample] = 0;
}

function pickAction(trainer: Trainer, tile: NetworkScratch, outputs: i32, sample: i32): void {
  const samples = trainer.samples;
  const width = trainer.actionWidth;
  const random = randomBits(trainer.random, sample);
  noteValue(trainer.own, sample, tile.activations[outputs + trainer.outputs] * trainer.valueScale);
  noteValue(trainer.team, sample, tile.activations[outputs + trainer.outputs + 1] * trainer.valueScale);
  const logProbability = drawActions(trainer.network, tile, outputs, masksOf(trainer, sample), random);
  samples.logProbability[sample] = logProbability - trainer.logDeviationSum;
  for (let action = 0; action < width; action++) {
    samples.actions.at[sample * width + action] = tile.activations[outputs + action];
    trainer.agents.actions.at[samples.row[sample] * width + action] = tile.activations[outputs + action];
  }
}
