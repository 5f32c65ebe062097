// A dense layer: every output reads every input.
import { Network, NetworkScratch } from "../generated/layout";
import { applyWeights, differentiateWeights } from "./weights";

export function forwardDense(network: Network, layer: i32, tile: NetworkScratch, count: i32): void {
  const layers = network.layers;
  applyWeights(network, layer, tile, layers.inputsAt[layer], layers.outputsAt[layer], network.rowWidth, count);
}

export function backwardDense(network: Network, layer: i32, tile: NetworkScratch, count: i32): void {
  const layers = network.layers;
  differentiateWeights(network, layer, tile, layers.inputsAt[layer], layers.outputsAt[layer], network.rowWidth, count);
}
