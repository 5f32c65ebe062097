/** The network that training starts from. */
import type { Layer, Network } from "../../engine/networks/api.js";
import { checkParameterCount } from "../../engine/networks/check.js";
import { outputCountOf, type Spec } from "../../engine/policies/spec.js";
import { refuseAt, unknownName } from "../../input/index.js";
import { foldSeed, Random } from "../../scenario/random.js";
import type { Settings } from "./settings.js";

/** Hidden layers keep the size of what passes through them. The last starts near 0, so that no action is favoured. */
const [HIDDEN_GAIN, LAST_GAIN] = [Math.SQRT2, 0.01];

export function randomNetwork(spec: Spec, observations: number, { hidden, activation, seed }: Settings): Network {
  const widths = [observations, ...hidden, outputCountOf(spec)];
  const shapes = widths.slice(1).map((outputs, index) => ({ inputs: widths[index] as number, outputs }));
  checkParameterCount(shapes, ["hidden"]);
  const random = new Random(foldSeed(seed));
  const layers = shapes.map(({ inputs, outputs }, index) => {
    // Uniform, with a variance of gain² / inputs.
    const bound = (index < hidden.length ? HIDDEN_GAIN : LAST_GAIN) * Math.sqrt(3 / inputs);
    const weights = Float32Array.from({ length: inputs * outputs }, () => bound * (2 * random.fraction() - 1));
    return { inputs, outputs, weights, biases: new Float32Array(outputs) };
  });
  return { ...spec, activation, layers };
}

/** 0 for each observation to ignore, and 1 for the rest. A name also stands for all that start with it and a dot. */
export function inputMaskOf(names: readonly string[], ignore: readonly string[]): number[] {
  const covers = (pattern: string, name: string) => name === pattern || name.startsWith(`${pattern}.`);
  for (const [index, pattern] of ignore.entries()) {
    if (!names.some((name) => covers(pattern, name)))
      refuseAt(["ignore", index], unknownName("observation", pattern, names));
  }
  return names.map((name) => Number(!ignore.some((pattern) => covers(pattern, name))));
}

/** The weights of ignored inputs are 0. Training keeps them so, as it only ever sees 0 there. */
export function masked(network: Network, inputMask: readonly number[]): Network {
  const first = network.layers[0] as Layer;
  const weights = first.weights.map((weight, index) => (inputMask[index % first.inputs] ? weight : 0));
  return { ...network, layers: network.layers.with(0, { ...first, weights }) };
}
