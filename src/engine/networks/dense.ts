/** Between layers as PyTorch has them and as the kernel does: padded to whole tiles, with the weights input by input. */
import { constants, enums } from "../layout/enums.js";
import type { DenseNetwork } from "../layout/networks.js";
import { roundUp } from "../layout/record.js";
import type { ThreadScratch } from "../layout/scratch.js";
import type { View } from "../memory/store.js";
import type { Layer, Network } from "./api.js";

export type Dense = View<typeof DenseNetwork>;

/** The sides of the matrix product's tile; see assembly/networks/matrix.ts. */
export const [INPUT_PADDING, OUTPUT_PADDING] = [4, 8];

/** Calls `visit` with each weight's index in the layer, and its index among the kernel's parameters. */
function eachWeight(dense: Dense, index: number, { inputs, outputs }: Shape, visit: (own: number, at: number) => void) {
  const [first, width] = [dense.layers.weightsAt[index] as number, dense.layers.width[index] as number];
  for (let output = 0; output < outputs; output++) {
    for (let input = 0; input < inputs; input++) visit(output * inputs + input, first + input * width + output);
  }
}

type Shape = Pick<Layer, "inputs" | "outputs">;

/** Also gives each thread's tile room for it. */
export function installLayers(
  dense: Dense,
  { layers, activation }: Pick<Network, "layers" | "activation">,
  threads: readonly View<typeof ThreadScratch>[],
): void {
  dense.activation = enums.Activation[activation];
  dense.layers.resize(layers.length);
  const table = dense.layers;
  let [inputsAt, outputsAt, count] = [0, roundUp(layers[0]?.inputs ?? 0, INPUT_PADDING), 0];
  for (const [index, { inputs, outputs }] of layers.entries()) {
    const width = roundUp(outputs, OUTPUT_PADDING);
    const row = { inputs, width, inputsAt, outputsAt, biasesAt: count, weightsAt: count + width };
    for (const [name, value] of Object.entries(row)) table[name as keyof typeof row][index] = value;
    count += width * (1 + outputsAt - inputsAt);
    [inputsAt, outputsAt] = [outputsAt, outputsAt + width];
  }
  dense.rowWidth = outputsAt;
  for (const { network } of threads) network.reserve((constants.NETWORK_TILE + 1) * dense.rowWidth);

  dense.parameters.resize(count);
  const parameters = dense.parameters.at.fill(0);
  for (const [index, layer] of layers.entries()) {
    parameters.set(layer.biases, table.biasesAt[index]);
    eachWeight(dense, index, layer, (own, at) => (parameters[at] = layer.weights[own] as number));
  }
}

/** Copies of the layers. A shape with fewer outputs than were installed leaves the last ones out. */
export function readLayers(dense: Dense, shapes: readonly Shape[]): Layer[] {
  const parameters = dense.parameters.at;
  return shapes.map(({ inputs, outputs }, index) => {
    const weights = new Float32Array(inputs * outputs);
    eachWeight(dense, index, { inputs, outputs }, (own, at) => (weights[own] = parameters[at] as number));
    const biasesAt = dense.layers.biasesAt[index] as number;
    return { inputs, outputs, weights, biases: parameters.slice(biasesAt, biasesAt + outputs) };
  });
}
