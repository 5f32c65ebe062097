// A last layer that scores each enemy. Its weights give a query for each way of choosing an enemy, and then the outputs
// that are about none. An enemy's score is the dot product of a query with its outputs in the first layer, the set of
// enemies. Each of the network's outputs is the sum of two of all those numbers, as a discrete action has two parts.
//
//   row: … | queries, plain outputs | 0, each query's scores | the network's outputs |
import { Network, NetworkScratch } from "../generated/layout";
import { add, mul, reduceAdd, splat } from "../math/lanes";
import { backwardDense, forwardDense } from "./dense";
import { firstMember, memberAt } from "./set";

const ENEMIES = 0;

/** The score of an empty place. */
const NOBODY: f32 = -1e6;

/** Runs on past a query that is not whole vectors, where a member's outputs are 0. */
function scoreOf(tile: NetworkScratch, query: i32, member: i32, width: i32): f32 {
  let sums = splat(0);
  for (let at = 0; at < width; at += 4)
    sums = add(sums, mul(tile.activations.vector(query + at), tile.activations.vector(member + at)));
  return reduceAdd(sums);
}

export function forwardScores(network: Network, layer: i32, tile: NetworkScratch, count: i32): void {
  const layers = network.layers;
  const activations = tile.activations;
  const sums = network.sums;
  const places = layers.places[ENEMIES];
  forwardDense(network, layer, tile, count);
  for (let row = 0; row < count; row++) {
    const start = row * network.rowWidth;
    const first = firstMember(tile, ENEMIES, row);
    const present = firstMember(tile, ENEMIES, row + 1) - first;
    let at = start + layers.extraAt[layer];
    activations[at++] = 0;
    for (let way = 0; way < network.queries; way++) {
      const query = start + layers.outputsAt[layer] + way * network.queryWidth;
      for (let place = 0; place < places; place++) {
        const member = memberAt(network, ENEMIES, first + place);
        activations[at++] = place < present ? inline.always(scoreOf(tile, query, member, network.queryWidth)) : NOBODY;
      }
    }
    for (let output = 0; output < sums.count; output++) {
      const sum = activations[start + sums.first[output]] + activations[start + sums.second[output]];
      activations[start + network.outputsAt + output] = isNaN<f32>(sum) ? 0 : sum;
    }
  }
}

export function backwardScores(network: Network, layer: i32, tile: NetworkScratch, count: i32): void {
  const layers = network.layers;
  const activations = tile.activations;
  const deltas = tile.deltas;
  const sums = network.sums;
  for (let row = 0; row < count; row++) {
    const start = row * network.rowWidth;
    for (let output = 0; output < sums.count; output++) {
      const delta = deltas[start + network.outputsAt + output];
      deltas[start + sums.first[output]] += delta;
      deltas[start + sums.second[output]] += delta;
    }
    const first = firstMember(tile, ENEMIES, row);
    const present = firstMember(tile, ENEMIES, row + 1) - first;
    for (let way = 0; way < network.queries; way++) {
      const query = start + layers.outputsAt[layer] + way * network.queryWidth;
      for (let place = 0; place < present; place++) {
        const delta = deltas.splat(start + layers.extraAt[layer] + 1 + way * layers.places[ENEMIES] + place);
        const member = memberAt(network, ENEMIES, first + place);
        for (let at = 0; at < network.queryWidth; at += 4) {
          deltas.setVector(query + at, add(deltas.vector(query + at), mul(delta, activations.vector(member + at))));
          deltas.setVector(member + at, add(deltas.vector(member + at), mul(delta, activations.vector(query + at))));
        }
      }
    }
  }
  backwardDense(network, layer, tile, count);
}
