// What every kind of layer does with its weights: a product, biases and an activation, for rows that lie a stride apart.
// Rows are taken four at a time, so up to three stale ones go through too. A delta is the loss's derivative by an
// activation, and lies in the tile's `deltas` where that lies in its `activations`.
import { Activation, Network, NetworkScratch } from "../generated/layout";
import { takeHyperbolicTangents } from "../math/exponential";
import { add, and, any, below, max, mul, splat, sub } from "../math/lanes";
import { multiplyAdd } from "./matrix";

export function roundUpToFour(count: i32): i32 {
  return (count + 3) & ~3;
}

export function applyWeights(
  network: Network,
  layer: i32,
  tile: NetworkScratch,
  inputsAt: i32,
  outputsAt: i32,
  stride: i32,
  count: i32,
): void {
  const layers = network.layers;
  const width = layers.width[layer];
  const rows = roundUpToFour(count);
  const activations = tile.activations;
  const end = outputsAt + rows * stride;
  for (let output = 0; output < width; output += 4) {
    // Adding 0 turns -0 into 0. Then no sum is ever -0, and products of 0 can be left out with no effect.
    const biases = add(network.parameters.at.vector(layers.biasesAt[layer] + output), splat(0));
    for (let at = outputsAt + output; at < end; at += stride) activations.setVector(at, biases);
  }
  const bytes = <usize>(4 * stride);
  const outputs = activations.address(outputsAt);
  const depth = layers.inputs[layer];
  // On the march, over half of the first layer's inputs are 0 in a whole tile: no enemy, no target and no missile.
  for (let first = 0, last = 0; first < depth; first = last + 4) {
    last = first;
    while (last < depth && !areZero(tile, inputsAt + last, stride, count)) last += 4;
    if (last === first) continue;
    const inputs = activations.address(inputsAt + first);
    const weights = network.parameters.at.address(layers.weightsAt[layer] + first * width);
    multiplyAdd(outputs, bytes, inputs, bytes, 4, weights, 4 * <usize>width, rows, width, min(last, depth) - first);
  }
  for (let first = outputsAt; first < end; first += stride)
    inline.always(activate(network, layers.activation[layer], tile, first, first + width));
}

/** Whether four activations are 0 in each of that many rows. */
function areZero(tile: NetworkScratch, at: i32, stride: i32, count: i32): bool {
  for (let row = 0; row < count; row++) {
    if (any(f32x4.ne(tile.activations.vector(at + row * stride), splat(0)))) return false;
  }
  return true;
}

/** Huge weights can overflow a sum to NaN. Each of the three ways through here makes a number of that. */
function activate(network: Network, activation: u8, tile: NetworkScratch, first: i32, end: i32): void {
  const sums = tile.activations;
  if (activation === Activation.relu) {
    for (let at = first; at < end; at += 4) sums.setVector(at, max(splat(0), sums.vector(at)));
  } else if (activation === Activation.tanh) {
    takeHyperbolicTangents(sums.address(first), sums.address(end), sums.address(network.spareAt));
  } else {
    for (let at = first; at < end; at += 4)
      sums.setVector(at, and(sums.vector(at), f32x4.eq(sums.vector(at), sums.vector(at))));
  }
}

/** From the deltas of the outputs, adds to the tile's gradient, and to the deltas of the inputs that layers have made. */
export function differentiateWeights(
  network: Network,
  layer: i32,
  tile: NetworkScratch,
  inputsAt: i32,
  outputsAt: i32,
  stride: i32,
  count: i32,
): void {
  const layers = network.layers;
  const width = layers.width[layer];
  const end = outputsAt + count * stride;
  for (let first = outputsAt; layers.activation[layer] !== Activation.none && first < end; first += stride)
    inline.always(throughActivation(layers.activation[layer], tile, first, first + width));
  for (let output = 0; output < width; output += 4) {
    const bias = <usize>tile.gradient + <usize>(4 * (layers.biasesAt[layer] + output));
    let sum = v128.load(bias);
    for (let at = outputsAt + output; at < end; at += stride) sum = add(sum, tile.deltas.vector(at));
    v128.store(bias, sum);
  }

  const bytes = <usize>(4 * stride);
  const rowBytes = <usize>(4 * width);
  const weightsAt = <usize>(4 * layers.weightsAt[layer]);
  const ofWeights = <usize>tile.gradient + weightsAt;
  const deltas = tile.deltas.address(outputsAt);
  const inputs = layers.inputs[layer];
  const padded = roundUpToFour(inputs);
  multiplyAdd(ofWeights, rowBytes, tile.activations.address(inputsAt), 4, bytes, deltas, bytes, padded, width, count);
  // Whatever follows the inputs in a row has gone into the padding.
  for (let at = <usize>inputs * rowBytes; at < <usize>padded * rowBytes; at += 16) v128.store(ofWeights + at, splat(0));

  const passed = layers.passed[layer];
  const transposed = <usize>tile.transposed + weightsAt;
  const earlier = tile.deltas.address(inputsAt);
  multiplyAdd(earlier, bytes, deltas, bytes, 4, transposed, 4 * <usize>passed, roundUpToFour(count), passed, width);
}

/** Both activations' slopes follow from their results. */
function throughActivation(activation: u8, tile: NetworkScratch, first: i32, end: i32): void {
  const deltas = tile.deltas;
  for (let at = first; at < end; at += 4) {
    const y = tile.activations.vector(at);
    const slope = activation === Activation.relu ? and(below(splat(0), y), splat(1)) : sub(splat(1), mul(y, y));
    deltas.setVector(at, mul(deltas.vector(at), slope));
  }
}
