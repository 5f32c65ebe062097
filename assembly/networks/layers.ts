// A network's two passes, for battles and for training. They work on a tile of up to NETWORK_TILE rows of activations:
//
//   row: | the set layers' outputs | observations | the next layer's outputs | … | the last layer's |
//
// Lists of neighbours are the last of the observations, so the layer after the sets reads one unbroken run.
import { LayerKind, Network, NetworkScratch } from "../generated/layout";
import { splat } from "../math/lanes";
import { backwardDense, forwardDense } from "./dense";
import { backwardMemory, forwardMemory } from "./memory";
import { backwardScores, forwardScores } from "./scores";
import { backwardSet, firstMember, forwardSet, memberAt } from "./set";
import { roundUpToFour } from "./weights";

/** Where the caller writes a row's observations among the activations. */
export function observationsOf(network: Network, row: i32): i32 {
  return row * network.rowWidth + network.observationsAt;
}

export function outputsOf(network: Network, row: i32): i32 {
  return row * network.rowWidth + network.outputsAt;
}

export function forward(network: Network, tile: NetworkScratch, count: i32): void {
  for (let layer = 0; layer < network.layers.count; layer++) {
    const kind = network.layers.kind[layer];
    if (kind === LayerKind.dense) forwardDense(network, layer, tile, count);
    else if (kind === LayerKind.set) forwardSet(network, layer, tile, count);
    else if (kind === LayerKind.memory) forwardMemory(network, layer, tile, count);
    else forwardScores(network, layer, tile, count);
  }
}

/** As `fillBytes`, which is slow in shared memory. */
function clear(tile: NetworkScratch, from: i32, to: i32): void {
  for (let at = from; at < to; at += 4) tile.deltas.setVector(at, splat(0));
}

/** After `forward`. The caller then sets the deltas of the outputs. */
export function clearDeltas(network: Network, tile: NetworkScratch, count: i32): void {
  clear(tile, 0, roundUpToFour(count) * network.rowWidth);
  for (let layer = 0; network.layers.kind[layer] === LayerKind.set; layer++) {
    const members = roundUpToFour(firstMember(tile, layer, count));
    clear(tile, memberAt(network, layer, 0), memberAt(network, layer, members));
  }
}

/** Adds to the tile's `gradient`. */
export function backward(network: Network, tile: NetworkScratch, count: i32): void {
  for (let layer = network.layers.count - 1; layer >= 0; layer--) {
    const kind = network.layers.kind[layer];
    if (kind === LayerKind.dense) backwardDense(network, layer, tile, count);
    else if (kind === LayerKind.set) backwardSet(network, layer, tile, count);
    else if (kind === LayerKind.memory) backwardMemory(network, layer, tile, count);
    else backwardScores(network, layer, tile, count);
  }
}
