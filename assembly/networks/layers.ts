// A network's forward pass, for battles and for training. It works on a tile of up to NETWORK_TILE rows of activations:
//
//   row: | inputs | first layer's outputs | second layer's | … | last layer's |
//
// The caller writes the inputs. Rows are taken four at a time, so up to three stale ones go through too. A spare row
// follows the tile.
import { Column } from "../core/table";
import { Activation, DenseNetwork, NETWORK_TILE } from "../generated/layout";
import { takeHyperbolicTangents } from "../math/exponential";
import { and, max, splat } from "../math/lanes";
import { multiplyAdd } from "./matrix";

export function roundUpToFour(count: i32): i32 {
  return (count + 3) & ~3;
}

/** Where a row's final outputs start among the activations. */
export function outputsOf(network: DenseNetwork, row: i32): i32 {
  return row * network.rowWidth + network.layers.outputsAt[network.layers.count - 1];
}

export function forward(network: DenseNetwork, activations: Column<f32>, count: i32): void {
  const layers = network.layers;
  const rows = roundUpToFour(count);
  const stride = <usize>(4 * network.rowWidth);
  for (let layer = 0; layer < layers.count; layer++) {
    const width = layers.width[layer];
    const inputs = activations.address(layers.inputsAt[layer]);
    const outputs = activations.address(layers.outputsAt[layer]);
    const weights = network.parameters.at.address(layers.weightsAt[layer]);
    startFromBiases(network, layer, activations, rows);
    multiplyAdd(outputs, stride, inputs, stride, 4, weights, 4 * <usize>width, rows, width, layers.inputs[layer]);
    activate(network, layer, activations, rows);
  }
}

function startFromBiases(network: DenseNetwork, layer: i32, activations: Column<f32>, rows: i32): void {
  const layers = network.layers;
  const rowWidth = network.rowWidth;
  for (let output = 0; output < layers.width[layer]; output += 4) {
    const biases = network.parameters.at.vector(layers.biasesAt[layer] + output);
    const first = layers.outputsAt[layer] + output;
    for (let at = first; at < rows * rowWidth; at += rowWidth) activations.setVector(at, biases);
  }
}

/** Huge weights can overflow a sum to NaN. Each of the three ways through here makes a number of that. */
function activate(network: DenseNetwork, layer: i32, activations: Column<f32>, rows: i32): void {
  const layers = network.layers;
  const width = layers.width[layer];
  const isLast = layer === layers.count - 1;
  for (let row = 0; row < rows; row++) {
    const first = row * network.rowWidth + layers.outputsAt[layer];
    if (isLast) {
      for (let at = first; at < first + width; at += 4) {
        const sums = activations.vector(at);
        activations.setVector(at, and(sums, f32x4.eq(sums, sums)));
      }
    } else if (network.activation === Activation.relu) {
      for (let at = first; at < first + width; at += 4)
        activations.setVector(at, max(splat(0), activations.vector(at)));
    } else {
      const start = activations.address(first);
      takeHyperbolicTangents(start, start + <usize>(4 * width), activations.address(NETWORK_TILE * network.rowWidth));
    }
  }
}

/** The allowed action with the highest output, and the first of equals. `masks` is the address of a byte for each. */
export function bestAction(activations: Column<f32>, outputs: i32, masks: usize, actions: i32): i32 {
  let best = -1;
  for (let action = 0; action < actions; action++) {
    if (load<u8>(masks + <usize>action) === 0) continue;
    if (best < 0 || activations[outputs + action] > activations[outputs + best]) best = action;
  }
  return max(best, 0);
}
