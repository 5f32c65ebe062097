// Random networks, and a slow, obvious model of one.
import { inputsAfter, lastOutputsOf, listsOf } from "../../src/engine/networks/wiring.js";
import { observationNamesOf, outputNamesOf, specSchema } from "../../src/engine/policies/spec.js";
import { seededRandom } from "./random.js";

function filled(shapes, seed = 1, size = 1) {
  const random = seededRandom(seed);
  const floats = (length, bound) => Float32Array.from({ length }, () => bound * (2 * random() - 1));
  return shapes.map((shape) => {
    const weights = floats(shape.inputs * shape.outputs, size * Math.sqrt(3 / shape.inputs));
    return { ...shape, weights, biases: floats(shape.outputs, size / 4) };
  });
}

export function randomLayers(widths, seed, size) {
  const shapes = widths.slice(1).map((outputs, index) => ({ inputs: widths[index], outputs }));
  return filled(shapes, seed, size);
}

/** For an environment with those options. `sets` has the outputs of each list's set, and `last` the last layer's kind. */
export function networkFor(
  options,
  { sets = [], hidden = [12, 9], memory, last, activation = "tanh", seed, size } = {},
) {
  const spec = specSchema.parse(options);
  const shapes = [];
  const add = (kind, outputs) =>
    shapes.push({ ...(kind && { kind }), inputs: inputsAfter(spec, shapes, kind), outputs });
  for (const outputs of sets) add("set", outputs);
  for (const [index, outputs] of hidden.entries()) {
    add(undefined, outputs);
    if (memory && index === 0) add("memory", 2 * memory);
  }
  add(last, lastOutputsOf(spec, shapes, last));
  return { ...spec, activation, layers: filled(shapes, seed, size) };
}

const activations = { tanh: Math.tanh, relu: (x) => Math.max(0, x) };

/** What docs/networks.md says of a layer of scores. Outputs past the actions' are passed on. */
function scored(network, sums, enemies) {
  const width = network.layers[0].outputs;
  const names = outputNamesOf(network);
  const parts = [...new Set(names.flatMap((name) => name.split(", ")))];
  const isScored = (part) => /^(target|fireAt|leadAt)\./.test(part);
  const ways = [...new Set(parts.filter(isScored).map((part) => part.split(".")[0]))];
  const plain = parts.filter((part) => !isScored(part));
  const numberOf = (part) => {
    if (!isScored(part)) return sums[ways.length * width + plain.indexOf(part)];
    const [way, place] = part.split(".");
    return enemies[place]?.reduce((sum, value, at) => sum + value * sums[ways.indexOf(way) * width + at], 0) ?? -1e6;
  };
  const outputs = names.map((name) => name.split(", ").reduce((sum, part) => sum + numberOf(part), 0));
  return [...outputs, ...sums.slice(ways.length * width + plain.length)];
}

/** Gives a function from observations to outputs: in 64 bits, or with `Math.fround` in the engine's 32. It updates `memory`. */
export function modelOf(network, round = (value) => value) {
  const names = observationNamesOf(network);
  const lists = network.layers[0].kind === "set" ? listsOf(network) : [];
  const starts = lists.map((list) => names.indexOf(`${list}.0.present`));
  const sumsOf = ({ inputs, outputs, weights, biases }, values) =>
    Array.from({ length: outputs }, (_, output) =>
      values.reduce(
        (sum, value, input) => round(sum + round(value * weights[output * inputs + input])),
        biases[output],
      ),
    );
  return (observations, layers = network.layers, memory = []) => {
    const members = lists.map((list, index) => {
      const { inputs } = layers[index];
      const places = Array.from({ length: network.observe[list] }, (_, place) =>
        observations.slice(starts[index] + place * inputs, starts[index] + (place + 1) * inputs),
      );
      return places.filter(([present]) => present).map((place) => sumsOf(layers[index], place).map(activations.relu));
    });
    const pooled = members.flatMap((ofList, index) =>
      Array.from({ length: layers[index].outputs }, (_, at) => Math.max(0, ...ofList.map((member) => member[at]))),
    );
    let values = [...pooled, ...observations.slice(0, starts[0])];
    for (const layer of layers.slice(lists.length, -1)) {
      const isMemory = layer.kind === "memory";
      const outputs = sumsOf(layer, values).map(activations[isMemory ? "tanh" : network.activation]);
      for (let at = 0, size = outputs.length / 2; isMemory && at < size; at++)
        memory[at] = (memory[at] ?? 0) + ((1 + outputs[at]) / 2) * (outputs[size + at] - (memory[at] ?? 0));
      values = isMemory ? [...values, ...memory] : outputs;
    }
    const sums = sumsOf(layers.at(-1), values);
    return layers.at(-1).kind === "scores" ? scored(network, sums, members[0]) : sums;
  };
}

/** Gives a function from an environment's step to the actions of a network with no noise. With `relu` they are exact. */
export function playerOf(network) {
  const model = modelOf(network, Math.fround);
  const width = observationNamesOf(network).length;
  return ({ observations, masks, active }) =>
    [...active.keys()].flatMap((row) => {
      const outputs = model(Array.from(observations.subarray(row * width, (row + 1) * width)));
      if (network.actions !== "discrete") return outputs;
      const words = outputs.splice(outputs.length - network.observe.radio);
      const allowed = outputs.map((value, at) => (masks[row * outputs.length + at] ? value : -Infinity));
      return [allowed.indexOf(Math.max(...allowed)), ...words];
    });
}
