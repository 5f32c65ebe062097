// A network as a squad's decider. It meets the features and gives the actions of the learning environment.

import { decode, writeMasks } from "../agents/actions";
import { encode } from "../agents/features";
import { blockEnd, blocksOf, parallelWith } from "../core/parallel";
import {
  Battle,
  BLOCK,
  DenseNetwork,
  NETWORK_TILE,
  NetworkScratch,
  ObservationBatch,
  ThreadScratch,
} from "../generated/layout";
import { counting, firstLanes, splatInts } from "../math/lanes";
import { bestAction, forward, outputsOf, roundUpToFour } from "./layers";

/** Writes the orders of a batch that has been observed. They are sound whatever the weights. */
export function decideByNetwork(battle: Battle, batch: ObservationBatch): void {
  parallelWith<ObservationBatch>(battle, blocksOf(batch.count), batch, decideBlock);
}

function decideBlock(battle: Battle, block: i32, scratch: ThreadScratch, batch: ObservationBatch): void {
  const network = changetype<DenseNetwork>(<usize>battle.policies.deciders.network[batch.squad]);
  const tile = scratch.network;
  const end = blockEnd(block, batch.count);
  for (let first = block * BLOCK; first < end; first += NETWORK_TILE) {
    const count = min(NETWORK_TILE, end - first);
    for (let row = 0; row < roundUpToFour(count); row++)
      batch.frames.address[first + row] = <u32>tile.activations.address(row * network.rowWidth);
    encode(battle, batch, first, first + count);
    forward(network, tile.activations, count);
    for (let row = 0; batch.controls.isDiscrete && row < count; row++)
      chooseAction(batch, first + row, tile, outputsOf(network, row));
    for (let row = 0; row < count; row += 4) {
      const places = i32x4.add(i32x4.mul(counting(row), splatInts(network.rowWidth)), splatInts(outputsOf(network, 0)));
      decode(battle, batch, first + row, tile.activations, places, firstLanes(count - row));
    }
  }
}

/** Puts the number of the best action that is allowed in place of the first output. */
function chooseAction(batch: ObservationBatch, row: i32, tile: NetworkScratch, outputs: i32): void {
  // Only training has a use for the deltas.
  const masks = tile.deltas.address(0);
  const actions = batch.controls.driveChoices * batch.controls.gunChoices;
  writeMasks(batch, row, masks);
  tile.activations[outputs] = <f32>bestAction(tile.activations, outputs, masks, actions);
}
