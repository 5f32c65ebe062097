// A network as a squad's decider. It meets the features and gives the actions of the learning environment.

import { decode, writeMasks } from "../agents/actions";
import { encode } from "../agents/features";
import { blockEnd, blocksOf, parallelWith } from "../core/parallel";
import {
  Battle,
  BLOCK,
  NETWORK_TILE,
  Network,
  NetworkScratch,
  ObservationBatch,
  ThreadScratch,
} from "../generated/layout";
import { counting, firstLanes, splatInts } from "../math/lanes";
import { Purpose, randomBits, stream } from "../math/random";
import { observeBlock } from "../policies/observe";
import { forward, observationsOf, outputsOf } from "./layers";
import { copyMemory, formerMemoryOf, memoryOf } from "./memory";
import { drawActions, takeBestAction } from "./sampling";
import { roundUpToFour } from "./weights";

/**
 * Writes the orders of a batch that has looked round. They are sound whatever the weights. Each block is observed just before
 * it decides, and so is still in the cache.
 */
export function decideByNetwork(battle: Battle, batch: ObservationBatch): void {
  parallelWith<ObservationBatch>(battle, blocksOf(batch.count), batch, decideBlock);
}

function decideBlock(battle: Battle, block: i32, scratch: ThreadScratch, batch: ObservationBatch): void {
  const network = changetype<Network>(<usize>battle.policies.deciders.network[batch.squad]);
  const tile = scratch.network;
  const random = randomBits(stream(battle.seed, Purpose.action, battle.tick), batch.ofMissiles);
  const end = blockEnd(block, batch.count);
  observeBlock(battle, block, scratch, batch);
  for (let first = block * BLOCK; first < end; first += NETWORK_TILE) {
    const count = min(NETWORK_TILE, end - first);
    for (let row = 0; row < roundUpToFour(count); row++)
      batch.frames.address[first + row] = <u32>tile.activations.address(observationsOf(network, row));
    encode(battle, batch, first, first + count);
    if (network.memory > 0) recallRows(network, tile, batch, first, count);
    forward(network, tile, count);
    if (network.memory > 0) rememberRows(network, tile, batch, first, count);
    for (let row = 0; (network.hasNoise || network.isDiscrete) && row < count; row++)
      chooseActions(network, tile, batch, first + row, outputsOf(network, row), random);
    for (let row = 0; row < count; row += 4) {
      const places = i32x4.add(i32x4.mul(counting(row), splatInts(network.rowWidth)), splatInts(outputsOf(network, 0)));
      decode(battle, batch, first + row, tile.activations, places, firstLanes(count - row));
    }
  }
}

function recallRows(network: Network, tile: NetworkScratch, batch: ObservationBatch, first: i32, count: i32): void {
  for (let row = 0; row < count; row++) {
    tile.follows.at[row] = 0;
    copyMemory(
      network,
      tile.activations,
      formerMemoryOf(network, row),
      batch.memory.at,
      (first + row) * network.memory,
    );
  }
}

function rememberRows(network: Network, tile: NetworkScratch, batch: ObservationBatch, first: i32, count: i32): void {
  for (let row = 0; row < count; row++)
    copyMemory(network, batch.memory.at, (first + row) * network.memory, tile.activations, memoryOf(network, row));
}

function chooseActions(
  network: Network,
  tile: NetworkScratch,
  batch: ObservationBatch,
  row: i32,
  outputs: i32,
  random: u32,
): void {
  // Only training has a use for the deltas.
  const masks = tile.deltas.address(0);
  if (network.isDiscrete) writeMasks(batch, row, masks);
  if (network.hasNoise) drawActions(network, tile, outputs, masks, randomBits(random, batch.id[row]));
  else takeBestAction(network, tile, outputs, masks);
}
