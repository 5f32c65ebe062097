// Random networks, and a slow, obvious model of one in 64 bits.
import { observationNamesOf, outputCountOf, specSchema } from "../../src/engine/policies/spec.js";
import { seededRandom } from "./random.js";

export function randomLayers(widths, seed = 1, size = 1) {
  const random = seededRandom(seed);
  const floats = (length, bound) => Float32Array.from({ length }, () => bound * (2 * random() - 1));
  return widths.slice(1).map((outputs, index) => {
    const inputs = widths[index];
    const weights = floats(inputs * outputs, size * Math.sqrt(3 / inputs));
    return { inputs, outputs, weights, biases: floats(outputs, size / 4) };
  });
}

/** For an environment with those options. */
export function networkFor(options, { hidden = [12, 9], activation = "tanh", seed, size } = {}) {
  const spec = specSchema.parse(options);
  const widths = [observationNamesOf(spec).length, ...hidden, outputCountOf(spec)];
  return { ...spec, activation, layers: randomLayers(widths, seed, size) };
}

const activations = { tanh: Math.tanh, relu: (x) => Math.max(0, x) };

export function outputsOf({ layers, activation }, inputs) {
  return layers.reduce((values, { inputs: count, outputs, weights, biases }, index) => {
    const sums = Array.from({ length: outputs }, (_, output) =>
      values.reduce((sum, value, input) => sum + value * weights[output * count + input], biases[output]),
    );
    return index < layers.length - 1 ? sums.map(activations[activation]) : sums;
  }, Array.from(inputs));
}
