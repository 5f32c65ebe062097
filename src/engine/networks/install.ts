/** Between layers as PyTorch has them and as the kernel does: padded to whole tiles, with the weights input by input. */
import { fill, set } from "../install.js";
import { constants, enums } from "../layout/enums.js";
import type { List } from "../layout/features.js";
import type { Layers, NetworkTables } from "../layout/networks.js";
import { roundUp } from "../layout/record.js";
import type { ThreadScratch } from "../layout/scratch.js";
import type { View } from "../memory/store.js";
import { actionNamesOf, controlsOf, observationNamesOf, outputCountOf } from "../policies/spec.js";
import type { Layer, Network } from "./api.js";
import { listsOf, memoryOf, runsAfter, scoringOf, type Term } from "./wiring.js";

export type Installed = View<typeof NetworkTables>;

/** The sides of the matrix product's tile; see assembly/networks/matrix.ts. */
export const [INPUT_PADDING, OUTPUT_PADDING] = [4, 8];
const TILE = constants.NETWORK_TILE;

const padded = (outputs: number) => roundUp(outputs, OUTPUT_PADDING);

type Placement = Record<keyof typeof Layers.installed, number>;

/** For each of a layer's inputs, its number in the kernel, where each run that a layer has made is padded. */
function inputNumbersOf(network: Network, index: number): number[] {
  const { kind, inputs } = network.layers[index] as Layer;
  const runs = kind === "set" ? [] : runsAfter(network, network.layers.slice(0, index)).made;
  const numbers: number[] = [];
  let next = 0;
  for (const run of [...runs, Number.POSITIVE_INFINITY]) {
    for (let input = 0; input < run && numbers.length < inputs; input++) numbers.push(next + input);
    next += padded(run);
  }
  return numbers;
}

/** Where everything is in a tile and among the parameters; see assembly/networks/layers.ts. */
function place(network: Network, outputs: number) {
  const { layers, observe } = network;
  const names = observationNamesOf(network);
  const lists = listsOf(network);
  const sets = layers.filter(({ kind }) => kind === "set");
  const observationsAt = sets.reduce((sum, layer) => sum + padded(layer.outputs), 0);
  let rowWidth = observationsAt + roundUp(names.length, INPUT_PADDING);
  let [pooled, members, parameters, nextInputsAt, outputsAt, memoryAt] = [0, 0, 0, 0, 0, 0];
  const memory = memoryOf(network);
  const placements = layers.map(({ kind = "dense", outputs: given }, index): Placement => {
    const width = padded(given);
    const inputs = (inputNumbersOf(network, index).at(-1) as number) + 1;
    const common = { kind: enums.LayerKind[kind], inputs, width, biasesAt: parameters, weightsAt: parameters + width };
    if (kind === "set") {
      const list = lists[index] as List;
      const inputsAt = observationsAt + names.indexOf(`${list}.0.present`);
      const own = { places: observe[list], memberWidth: width + padded(inputs), extraAt: members, outputsAt: pooled };
      // The deltas of a friend's words go to the speaker.
      const passed = list === "friends" && observe.radio > 0 ? padded(inputs) : 0;
      parameters += width * (1 + Math.max(passed, roundUp(inputs, INPUT_PADDING)));
      pooled += width;
      members += TILE * own.places * own.memberWidth;
      return { ...common, ...own, inputsAt, passed, activation: enums.Activation.relu };
    }
    const passed = runsAfter(network, layers.slice(0, index)).made.reduce((sum, run) => sum + padded(run), 0);
    const activation =
      enums.Activation[index === layers.length - 1 ? "none" : kind === "memory" ? "tanh" : network.activation];
    if (kind === "memory") [memoryAt, rowWidth] = [rowWidth, rowWidth + 2 * padded(memory)];
    const own = { inputsAt: nextInputsAt, outputsAt: rowWidth, extraAt: rowWidth + width, passed, activation };
    parameters += width * (1 + Math.max(passed, roundUp(inputs, INPUT_PADDING)));
    if (kind !== "memory") nextInputsAt = outputsAt = rowWidth;
    rowWidth += width;
    if (kind === "scores") {
      outputsAt = rowWidth + padded(1 + scoringOf(network).queries * observe.enemies);
      rowWidth = outputsAt + padded(outputs);
    }
    return { ...common, ...own, places: 0, memberWidth: 0 };
  });
  // The spare row, and then the sets' members, follow the tile's rows.
  const spareAt = TILE * rowWidth;
  for (const placement of placements.slice(0, sets.length)) placement.extraAt += spareAt + rowWidth;
  const inRow = { observationsAt, outputsAt, memory, memoryAt, formerMemoryAt: memoryAt + padded(memory) };
  return { placements, parameters, floats: spareAt + rowWidth + members, rowWidth, spareAt, ...inRow };
}

/** Calls `visit` with each weight's index in the layer, and its index among the kernel's parameters. */
function eachWeight(installed: Installed, network: Network, index: number, visit: (own: number, at: number) => void) {
  const { inputs, outputs } = network.layers[index] as Layer;
  const numbers = inputNumbersOf(network, index);
  const [first, width] = [installed.layers.weightsAt[index] as number, installed.layers.width[index] as number];
  for (let output = 0; output < outputs; output++) {
    for (let input = 0; input < inputs; input++)
      visit(output * inputs + input, first + (numbers[input] as number) * width + output);
  }
}

/** See assembly/networks/scores.ts. Spare outputs are plain ones. */
function installSums(installed: Installed, network: Network, { outputsAt, extraAt }: Placement, spare: number): void {
  const { queries, plain, terms } = scoringOf(network);
  const placeOf = (term?: Term) => {
    if (!term) return extraAt;
    if ("plain" in term) return outputsAt + queries * installed.queryWidth + term.plain;
    return extraAt + 1 + term.query * network.observe.enemies + term.place;
  };
  const all = [...terms, ...Array.from({ length: spare }, (_, index) => [{ plain: plain.length + index }])];
  fill<typeof NetworkTables.parts.sums, Term[]>(installed.sums, all, {
    first: ([term]) => placeOf(term),
    second: ([, term]) => placeOf(term),
  });
}

/** Also gives each thread's tile room for it. Its last layer may end with `spare` outputs that are no actions. */
export function installNetwork(
  installed: Installed,
  network: Network,
  threads: readonly View<typeof ThreadScratch>[],
  spare = 0,
): void {
  const { layers, noise } = network;
  const isDiscrete = network.actions === "discrete";
  const outputs = outputCountOf(network);
  const { placements, parameters, floats, ...places } = place(network, outputs + spare);
  const hasScores = layers.at(-1)?.kind === "scores";
  set<typeof NetworkTables>(installed, {
    ...places,
    isDiscrete,
    hasNoise: noise !== undefined,
    choiceAt: Math.max(actionNamesOf(network).indexOf("target.0"), 0),
    words: network.observe.radio,
    choices: isDiscrete ? outputs - network.observe.radio : controlsOf(network).target ? network.observe.enemies : 0,
    queries: hasScores ? scoringOf(network).queries : 0,
    queryWidth: layers[0]?.outputs ?? 0,
  });
  installed.layers.resize(layers.length);
  for (const [index, placement] of placements.entries()) {
    for (const [name, value] of Object.entries(placement)) installed.layers[name as keyof Placement][index] = value;
  }
  if (hasScores) installSums(installed, network, placements.at(-1) as Placement, spare);
  installed.deviations.resize(roundUp(noise?.length ?? 0, 4));
  installed.deviations.at.fill(0).set(noise ?? []);
  for (const { network: tile } of threads) {
    tile.reserve(floats);
    tile.firstMembers.reserve(listsOf(network).length * (TILE + 1));
    tile.follows.reserve(TILE);
    tile.options.reserve(installed.choices + 1);
  }

  installed.parameters.resize(parameters);
  const values = installed.parameters.at.fill(0);
  for (const [index, layer] of layers.entries()) {
    values.set(layer.biases, installed.layers.biasesAt[index]);
    eachWeight(installed, network, index, (own, at) => (values[at] = layer.weights[own] as number));
  }
}

/** Copies of the layers, in the shapes of a network's. If that has fewer outputs than were installed, the last are left out. */
export function readLayers(installed: Installed, network: Network): Layer[] {
  const values = installed.parameters.at;
  return network.layers.map((layer, index) => {
    const weights = new Float32Array(layer.inputs * layer.outputs);
    eachWeight(installed, network, index, (own, at) => (weights[own] = values[at] as number));
    const biasesAt = installed.layers.biasesAt[index] as number;
    return { ...layer, weights, biases: values.slice(biasesAt, biasesAt + layer.outputs) };
  });
}
