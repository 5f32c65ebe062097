// A network as a squad's decider. It meets the features and gives the actions of the learning environment.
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
import { decode, decodeChoice, writeMasks } from "../learning/actions";
import { encode } from "../learning/features";
import { bestAction, forward, outputsOf } from "./layers";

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
    for (let row = 0; row < count; row++)
      encode(battle, batch, first + row, tile.activations.address(row * network.rowWidth));
    forward(network, tile.activations, count);
    for (let row = 0; row < count; row++) actOn(battle, batch, first + row, tile, outputsOf(network, row));
  }
}

function actOn(battle: Battle, batch: ObservationBatch, row: i32, tile: NetworkScratch, outputs: i32): void {
  const controls = batch.controls;
  if (!controls.isDiscrete) {
    decode(battle, batch, row, tile.activations.address(outputs));
    return;
  }
  // Only training has a use for the deltas.
  const masks = tile.deltas.address(0);
  writeMasks(batch, row, masks);
  decodeChoice(
    battle,
    batch,
    row,
    bestAction(tile.activations, outputs, masks, controls.driveChoices * controls.gunChoices),
  );
}
