// Backpropagation. A delta is the loss's derivative by a layer's sum; deltas are laid out as activations are.
import { Column } from "../core/table";
import { Activation, DenseNetwork, NetworkScratch, Trainer } from "../generated/layout";
import { add, and, below, mul, splat, sub } from "../math/lanes";
import { roundUpToFour } from "../networks/layers";
import { multiplyAdd } from "../networks/matrix";

/** Adds a tile's gradient to its shard's. The caller has set the last layer's deltas, and left the others 0. */
export function backward(trainer: Trainer, tile: NetworkScratch, count: i32, gradientAt: i32): void {
  const network = trainer.network;
  const layers = network.layers;
  const stride = <usize>(4 * network.rowWidth);
  for (let layer = layers.count - 1; layer >= 0; layer--) {
    const width = layers.width[layer];
    const inputs = tile.activations.address(layers.inputsAt[layer]);
    const deltas = tile.deltas.address(layers.outputsAt[layer]);
    const ofWeights = trainer.shards.gradients.at.address(gradientAt + layers.weightsAt[layer]);
    addToBiases(trainer, layer, tile.deltas, count, gradientAt);
    const paddedInputs = roundUpToFour(layers.inputs[layer]);
    multiplyAdd(ofWeights, 4 * <usize>width, inputs, 4, stride, deltas, stride, paddedInputs, width, count);
    if (layer === 0) return;

    const earlier = tile.deltas.address(layers.inputsAt[layer]);
    const earlierWidth = layers.width[layer - 1];
    const transposed = trainer.adam.transposed.address(layers.weightsAt[layer]);
    const rows = roundUpToFour(count);
    multiplyAdd(earlier, stride, deltas, stride, 4, transposed, 4 * <usize>earlierWidth, rows, earlierWidth, width);
    throughActivation(network, layer - 1, tile, count);
  }
}

function addToBiases(trainer: Trainer, layer: i32, deltas: Column<f32>, rows: i32, gradientAt: i32): void {
  const layers = trainer.network.layers;
  const rowWidth = trainer.network.rowWidth;
  const gradient = trainer.shards.gradients.at;
  for (let output = 0; output < layers.width[layer]; output += 4) {
    const bias = gradientAt + layers.biasesAt[layer] + output;
    let sum = gradient.vector(bias);
    for (let at = layers.outputsAt[layer] + output; at < rows * rowWidth; at += rowWidth)
      sum = add(sum, deltas.vector(at));
    gradient.setVector(bias, sum);
  }
}

/** Both activations' slopes follow from their results. */
function throughActivation(network: DenseNetwork, layer: i32, tile: NetworkScratch, rows: i32): void {
  const activations = tile.activations;
  const deltas = tile.deltas;
  const width = network.layers.width[layer];
  const isRelu = network.activation === Activation.relu;
  for (let row = 0; row < rows; row++) {
    const first = row * network.rowWidth + network.layers.outputsAt[layer];
    for (let at = first; at < first + width; at += 4) {
      const y = activations.vector(at);
      const slope = isRelu ? and(below(splat(0), y), splat(1)) : sub(splat(1), mul(y, y));
      deltas.setVector(at, mul(deltas.vector(at), slope));
    }
  }
}
