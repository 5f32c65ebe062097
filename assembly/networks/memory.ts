// A layer of memory, after Feng and others' minimal gated unit. Its weights give a gate and a candidate for each number
// that a unit remembers, and the number moves that share of the way to the candidate. Neither depends on the memory, so a
// tile's rows can be one unit's steps in time, and only that last move is made in turn.
//
//   row: … the layer before | memory | the memory before this step | gates, candidates | …
//
// The caller says which rows follow the one before, and gives the others their memory. The next layer reads both the
// layer before and the memory.
import { Column } from "../core/table";
import { Network, NetworkScratch } from "../generated/layout";
import { add, and, firstLanes, mul, splat, sub } from "../math/lanes";
import { backwardDense, forwardDense } from "./dense";

/** Where a row's new memory is among the activations. */
export function memoryOf(network: Network, row: i32): i32 {
  return row * network.rowWidth + network.memoryAt;
}

export function formerMemoryOf(network: Network, row: i32): i32 {
  return row * network.rowWidth + network.formerMemoryAt;
}

export function copyMemory(network: Network, to: Column<f32>, toAt: i32, from: Column<f32>, fromAt: i32): void {
  for (let at = 0; at < network.memory; at++) to[toAt + at] = from[fromAt + at];
}

/** The logistic function, from the hyperbolic tangent that all the layer's outputs go through. */
function gatesAt(tile: NetworkScratch, at: i32): v128 {
  return add(splat(0.5), mul(splat(0.5), tile.activations.vector(at)));
}

export function forwardMemory(network: Network, layer: i32, tile: NetworkScratch, count: i32): void {
  const activations = tile.activations;
  const size = network.memory;
  forwardDense(network, layer, tile, count);
  for (let row = 0; row < count; row++) {
    const gates = row * network.rowWidth + network.layers.outputsAt[layer];
    const from = tile.follows.at[row] ? memoryOf(network, row - 1) : formerMemoryOf(network, row);
    for (let at = 0; at < network.formerMemoryAt - network.memoryAt; at += 4) {
      const former = activations.vector(from + at);
      const move = mul(gatesAt(tile, gates + at), sub(activations.vector(gates + size + at), former));
      activations.setVector(formerMemoryOf(network, row) + at, former);
      activations.setVector(memoryOf(network, row) + at, and(add(former, move), firstLanes(size - at)));
    }
  }
}

function addTo(tile: NetworkScratch, at: i32, deltas: v128): void {
  tile.deltas.setVector(at, add(tile.deltas.vector(at), deltas));
}

export function backwardMemory(network: Network, layer: i32, tile: NetworkScratch, count: i32): void {
  const activations = tile.activations;
  const size = network.memory;
  for (let row = count - 1; row >= 0; row--) {
    const gates = row * network.rowWidth + network.layers.outputsAt[layer];
    for (let at = 0; at < size; at += 4) {
      const isUsed = firstLanes(size - at);
      const delta = tile.deltas.vector(memoryOf(network, row) + at);
      const gate = gatesAt(tile, gates + at);
      const gap = sub(activations.vector(gates + size + at), activations.vector(formerMemoryOf(network, row) + at));
      addTo(tile, gates + at, and(mul(mul(delta, splat(0.5)), gap), isUsed));
      addTo(tile, gates + size + at, and(mul(delta, gate), isUsed));
      if (tile.follows.at[row])
        addTo(tile, memoryOf(network, row - 1) + at, and(mul(delta, sub(splat(1), gate)), isUsed));
    }
  }
  backwardDense(network, layer, tile, count);
}
