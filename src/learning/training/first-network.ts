/** The network that training starts from. */
import { type Layer, type Network, networkFor } from "../../engine/networks/api.js";
import { checkNetwork, checkParameterCount } from "../../engine/networks/check.js";
import {
  inputsAfter,
  type LayerShape,
  lastOutputsOf,
  listsOf,
  runsAfter,
  scoringOf,
} from "../../engine/networks/wiring.js";
import { actionNamesOf, observationNamesOf, outputNamesOf, type Spec } from "../../engine/policies/spec.js";
import { refuseAt, unknownName } from "../../input/index.js";
import { foldSeed, Random } from "../../scenario/random.js";
import type { Settings } from "./settings.js";

/** Hidden layers keep the size of what passes through them. The last starts near 0, so that no action is favoured. */
const [HIDDEN_GAIN, LAST_GAIN, WORD_GAIN] = [Math.SQRT2, 0.01, 0.5];

const SET_OUTPUTS = { enemies: 24, friends: 16 };

/** In actions that run from -1 to 1. An `aim` is in half turns, and with more noise would hardly ever hit. */
const firstDeviationOf = (action: string) => (action === "aim" ? 0.02 : 0.5);

/** In most battles these never vary, so nothing would unlearn a random weight that then acts when they do. */
const FIGURES = /\.(topSpeed|reach|damage|armor|turnRate)$/;

function shapesOf(spec: Spec, { hidden, memory }: Settings): LayerShape[] {
  if (memory > 0 && hidden.length === 0) refuseAt(["memory"], "it needs a hidden layer to read");
  const shapes: LayerShape[] = [];
  const add = (kind: Layer["kind"], outputs: number) =>
    shapes.push({ ...(kind && { kind }), inputs: inputsAfter(spec, shapes, kind), outputs });
  // Version 0 has no unbroken run of features for a neighbour.
  for (const list of spec.version > 0 && hidden.length > 0 ? listsOf(spec) : []) add("set", SET_OUTPUTS[list]);
  const last = shapes.length > 0 && scoringOf(spec).queries > 0 ? "scores" : undefined;
  for (const [index, outputs] of hidden.entries()) {
    add(undefined, outputs);
    if (index === 0 && memory > 0) add("memory", 2 * memory);
  }
  add(last, lastOutputsOf(spec, shapes, last));
  return shapes;
}

/** For each of a layer's inputs, the index of the observation that it reads, or -1. A set reads those of its first place. */
function observationsOf(spec: Spec, layers: readonly LayerShape[], index: number): number[] {
  const { kind, inputs } = layers[index] as LayerShape;
  if (kind === "set") {
    const first = observationNamesOf(spec).indexOf(`${listsOf(spec)[index]}.0.present`);
    return Array.from({ length: inputs }, (_, input) => first + input);
  }
  const made = inputs - runsAfter(spec, layers.slice(0, index)).observed;
  return Array.from({ length: inputs }, (_, input) => Math.max(input - made, -1));
}

/** Words start with something to say, or no listener would learn to heed them. */
function lastGainsOf(spec: Spec, { kind, outputs }: LayerShape): number[] {
  const plain = kind === "scores" ? scoringOf(spec).plain : outputNamesOf(spec);
  const gains = plain.map((name) => (name.startsWith("radio.") ? WORD_GAIN : LAST_GAIN));
  return [...Array(outputs - plain.length).fill(LAST_GAIN), ...gains];
}

export function randomNetwork(spec: Spec, settings: Settings): Network {
  const shapes = shapesOf(spec, settings);
  checkParameterCount(shapes, ["hidden"]);
  const names = observationNamesOf(spec);
  const random = new Random(foldSeed(settings.seed));
  const layers = shapes.map((shape, index) => {
    const { kind, inputs, outputs } = shape;
    const gains = index < shapes.length - 1 ? Array(outputs).fill(HIDDEN_GAIN) : lastGainsOf(spec, shape);
    const isUsed = observationsOf(spec, shapes, index).map((at) => Number(!FIGURES.test(names[at] ?? "")));
    // Uniform, with a variance of gain² / inputs.
    const draw = (_: unknown, at: number) =>
      gains[Math.floor(at / inputs)] *
      (isUsed[at % inputs] as number) *
      Math.sqrt(3 / inputs) *
      (2 * random.fraction() - 1);
    // Gates start from half open to nearly shut, so that memories last from two steps to about fifty.
    const bias = (_: unknown, at: number) => (kind === "memory" && 2 * at < outputs ? (-4 * at) / outputs : 0);
    return {
      ...shape,
      weights: Float32Array.from({ length: inputs * outputs }, draw),
      biases: Float32Array.from({ length: outputs }, bias),
    };
  });
  return { ...spec, activation: settings.activation, layers };
}

/** Words that a set hears are learned from their listeners' gradient, and others as any lever is. */
export const learnsWords = ({ layers }: Network): boolean => layers[0]?.kind === "set";

/** Training needs noise on every lever. */
export function withNoise(network: Network): Network {
  const names = network.actions === "discrete" ? [] : actionNamesOf(network);
  const isLever = (name: string) => !name.startsWith("target.") && !(name.startsWith("radio.") && learnsWords(network));
  return {
    ...network,
    noise: names.map((name, at) => (isLever(name) ? network.noise?.[at] || firstDeviationOf(name) : 0)),
  };
}

/** The names of the place and the heading, which it is no fault to ignore where they are not observed anyway. */
const PLACE = ["self.x", "self.y", "self.headingX", "self.headingY"];

/** 0 for each observation to ignore, and 1 for the rest. A name also stands for all that start with it and a dot. */
export function inputMaskOf(network: Network, ignore: readonly string[]): number[] {
  const names = observationNamesOf(network);
  const covers = (pattern: string, name: string) => name === pattern || name.startsWith(`${pattern}.`);
  for (const [index, pattern] of ignore.entries()) {
    if (![...names, ...PLACE].some((name) => covers(pattern, name)))
      refuseAt(["ignore", index], unknownName("observation", pattern, names));
  }
  const inSets = (name: string) =>
    network.layers[0]?.kind === "set" ? name.replace(/^(enemies|friends)\.\d+/, "$1.0") : name;
  // The places of a set share their weights, so what is ignored of one is ignored of all.
  const patterns = ignore.map(inSets);
  return names.map((name) => Number(!patterns.some((pattern) => covers(pattern, inSets(name)))));
}

/** The weights of ignored inputs are 0. Training keeps them so, as it only ever sees 0 there. */
function masked(network: Network, inputMask: readonly number[]): Network {
  const layers = network.layers.map((layer, index) => {
    const isUsed = observationsOf(network, network.layers, index).map((at) => at < 0 || inputMask[at]);
    // Without `present`, training meets no member of a set, so in a battle its members must give 0 too.
    const isBlind = layer.kind === "set" && !isUsed[0];
    const weights = layer.weights.map((weight, at) => (isUsed[at % layer.inputs] && !isBlind ? weight : 0));
    return { ...layer, weights, biases: isBlind ? layer.biases.map(() => 0) : layer.biases };
  });
  return { ...network, layers };
}

/** Ready to train. Each of the `separate` policies but the first gets a network of its own, unless it has one already. */
export function firstNetwork({ others = [], ...start }: Network, inputMask: number[], separate: string[]): Network {
  const ready = (network: Network) => masked(withNoise(network), inputMask);
  const policies = new Set([...others.map(({ policy }) => policy), ...separate.filter((name) => name !== separate[0])]);
  const readied = [...policies].map((policy) => {
    const { layers, noise } = ready(networkFor({ ...start, others }, policy));
    return { policy, layers, noise };
  });
  return checkNetwork({ ...ready(start), ...(readied.length > 0 && { others: readied }) }, ["separate"]);
}
