// A set layer: each neighbour of a list goes through the same weights, and each output is the greatest that any of them
// gives, or 0. Only those that are present become members, packed into rows of their own after the tile's:
//
//   member: | outputs | inputs |
import { NETWORK_TILE, Network, NetworkScratch } from "../generated/layout";
import { add, and, andNot, max, splat } from "../math/lanes";
import { applyWeights, differentiateWeights } from "./weights";

/** The number of a row's first member, which is also the end of those of the row before. */
export function firstMember(tile: NetworkScratch, layer: i32, row: i32): i32 {
  return tile.firstMembers.at[layer * (NETWORK_TILE + 1) + row];
}

/** Where a member's outputs are among the activations. */
export function memberAt(network: Network, layer: i32, member: i32): i32 {
  return network.layers.extraAt[layer] + member * network.layers.memberWidth[layer];
}

/** A neighbour's first feature says whether it is present, and those that are come first. Gives their number. */
function packMembers(network: Network, layer: i32, tile: NetworkScratch, count: i32): i32 {
  const layers = network.layers;
  const activations = tile.activations;
  const inputs = layers.inputs[layer];
  const firsts = layer * (NETWORK_TILE + 1);
  let members = 0;
  for (let row = 0; row < count; row++) {
    tile.firstMembers.at[firsts + row] = members;
    let from = row * network.rowWidth + layers.inputsAt[layer];
    for (let left = layers.places[layer]; left > 0 && activations[from] !== 0; left--, from += inputs) {
      const to = memberAt(network, layer, members++) + layers.width[layer];
      for (let input = 0; input < inputs; input += 4)
        activations.setVector(to + input, activations.vector(from + input));
    }
  }
  tile.firstMembers.at[firsts + count] = members;
  return members;
}

export function forwardSet(network: Network, layer: i32, tile: NetworkScratch, count: i32): void {
  const layers = network.layers;
  const activations = tile.activations;
  const width = layers.width[layer];
  const stride = layers.memberWidth[layer];
  const members = packMembers(network, layer, tile, count);
  const start = memberAt(network, layer, 0);
  applyWeights(network, layer, tile, start + width, start, stride, members);
  for (let row = 0; row < count; row++) {
    const pooled = row * network.rowWidth + layers.outputsAt[layer];
    const first = memberAt(network, layer, firstMember(tile, layer, row));
    const end = memberAt(network, layer, firstMember(tile, layer, row + 1));
    for (let output = 0; output < width; output += 4) {
      let greatest = splat(0);
      for (let at = first; at < end; at += stride) greatest = max(greatest, activations.vector(at + output));
      activations.setVector(pooled + output, greatest);
    }
  }
}

/** An output's delta goes to the member that gave it, and to the first of equals. */
export function backwardSet(network: Network, layer: i32, tile: NetworkScratch, count: i32): void {
  const layers = network.layers;
  const activations = tile.activations;
  const deltas = tile.deltas;
  const width = layers.width[layer];
  const stride = layers.memberWidth[layer];
  const members = firstMember(tile, layer, count);
  if (members === 0) return;
  for (let row = 0; row < count; row++) {
    const pooled = row * network.rowWidth + layers.outputsAt[layer];
    const first = memberAt(network, layer, firstMember(tile, layer, row));
    const end = memberAt(network, layer, firstMember(tile, layer, row + 1));
    for (let output = 0; output < width; output += 4) {
      const greatest = activations.vector(pooled + output);
      let left = deltas.vector(pooled + output);
      for (let at = first + output; at < end; at += stride) {
        const gave = f32x4.eq(activations.vector(at), greatest);
        deltas.setVector(at, add(deltas.vector(at), and(left, gave)));
        left = andNot(left, gave);
      }
    }
  }
  const start = memberAt(network, layer, 0);
  differentiateWeights(network, layer, tile, start + width, start, stride, members);
}
