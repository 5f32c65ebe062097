/** The kernel checks no index, so nothing reaches it that has not passed here. */
import * as z from "zod";
import { counted, grouped, limits, parseWith, refuseAt } from "../../input/index.js";
import type { Path } from "../../input/path.js";
import { list } from "../../scenario/schema/fields.js";
import { activations, layerKinds } from "../layout/enums.js";
import { policyLimits } from "../policies/check.js";
import { checkSpec, observationNamesOf, outputCountOf, specFields } from "../policies/spec.js";
import type { Layer, Network } from "./api.js";
import { inputsAfter, lastOutputsOf, listsOf, scoringOf } from "./wiring.js";

export const networkLimits = Object.freeze({
  layers: 12,
  /** The outputs of a layer. */
  width: 1024,
  /** Weights and biases. */
  parameters: 1_000_000,
  headerBytes: 65_536,
});

const width = z.int().min(1).max(networkLimits.width);
// A copy, which the caller cannot change afterwards.
const floats = z
  .custom<ArrayLike<number>>(
    (value) => value instanceof Float32Array || (Array.isArray(value) && value.every((one) => typeof one === "number")),
    "a Float32Array or a list of numbers",
  )
  .transform((values) => new Float32Array(values));

const layerSchema = z.strictObject({
  kind: z.enum(layerKinds).optional(),
  inputs: z.int().min(1),
  outputs: width,
  weights: floats,
  biases: floats,
});

const ownFields = {
  layers: list(layerSchema, {
    least: 1,
    most: networkLimits.layers,
    error: `from 1 to ${networkLimits.layers} layers`,
  }),
  noise: list(z.number().min(0).max(10)).optional(),
};

const networkSchema = z
  .strictObject({
    ...specFields,
    version: specFields.version.unwrap().optional(),
    activation: z.enum(activations).default("tanh"),
    ...ownFields,
    others: list(z.strictObject({ policy: z.string(), ...ownFields }), { most: limits.networks - 1 }).optional(),
    notes: z.record(z.string(), z.string()).optional(),
  })
  // One that does not say has the version of observations that fits it. Version 1 always has more.
  .transform(({ version, ...network }): Network => {
    const fitsVersion0 = network.layers[0]?.inputs === observationNamesOf({ ...network, version: 0 }).length;
    return { version: version ?? (fitsVersion0 && network.layers[0]?.kind !== "set" ? 0 : 1), ...network };
  })
  .superRefine(checkSpec);

function checkValues(values: Float32Array, count: number, path: Path): void {
  if (values.length !== count) refuseAt(path, `expected ${counted(count, "number")}, found ${grouped(values.length)}`);
  for (let index = 0; index < count; index++) {
    if (!Number.isFinite(values[index])) refuseAt([...path, index], `expected a finite number, found ${values[index]}`);
  }
}

export function checkParameterCount(layers: readonly Pick<Layer, "inputs" | "outputs">[], path: Path): void {
  const count = layers.reduce((sum, { inputs, outputs }) => sum + (inputs + 1) * outputs, 0);
  if (count <= networkLimits.parameters) return;
  refuseAt(path, `${grouped(count)} weights and biases are over the limit of ${grouped(networkLimits.parameters)}`);
}

/** Why a layer cannot be of its kind where it is, if so. */
function misplacementOf(network: Network, index: number): string | undefined {
  const { layers, version } = network;
  const { kind, outputs } = layers[index] as Layer;
  const lists = listsOf(network);
  const sets = layers[0]?.kind === "set" ? lists.length : 0;
  if (kind === "set" && version === 0) return "a set needs the observations of version 1";
  if ((kind === "set") !== index < sets || (kind === "set" && index === layers.length - 1))
    return `a network has no set, or starts with one for each list that it observes (${lists.join(", ") || "none"}) and goes on`;
  const isOnlyMemory = layers.findIndex((layer) => layer.kind === "memory") === index && index < layers.length - 1;
  if (kind === "memory" && !(isOnlyMemory && index > sets && outputs % 2 === 0 && outputs <= 2 * policyLimits.memory))
    return `a network may have one memory, after a dense layer and before the last, with two outputs for each of up to ${policyLimits.memory} numbers`;
  if (kind === "scores" && (index < layers.length - 1 || sets === 0 || scoringOf(network).queries === 0))
    return "scores are the last layer, and need a set of enemies and actions that choose among them";
}

function checkLayers(network: Network, base: Path): void {
  const { layers, noise } = network;
  for (const [index, { kind, inputs, outputs, weights, biases }] of layers.entries()) {
    const path = [...base, "layers", index];
    const misplacement = misplacementOf(network, index);
    if (misplacement) refuseAt([...path, "kind"], misplacement);
    const given = inputsAfter(network, layers.slice(0, index), kind);
    if (inputs !== given) {
      const source =
        kind === "set" ? "a neighbour has" : index === 0 ? "its observations are" : "the layer before it gives";
      refuseAt(path, `it takes ${counted(inputs, "input")}, but ${source} ${counted(given, "number")}`);
    }
    checkValues(weights, inputs * outputs, [...path, "weights"]);
    checkValues(biases, outputs, [...path, "biases"]);
    const wanted = index === layers.length - 1 ? lastOutputsOf(network, layers, kind) : outputs;
    if (outputs !== wanted) refuseAt(path, `it gives ${counted(outputs, "output")}, but its actions need ${wanted}`);
  }
  const levers = network.actions === "discrete" ? 0 : outputCountOf(network);
  if (noise && noise.length !== levers)
    refuseAt(
      [...base, "noise"],
      `expected one number for each continuous action, ${levers} in all; found ${noise.length}`,
    );
}

/** Gives a copy with every default filled in, or throws an `InputError`. */
export function checkNetwork(input: unknown, base: Path = []): Network {
  const network = parseWith(networkSchema, input, base);
  const { others = [] } = network;
  checkParameterCount(
    [network, ...others].flatMap(({ layers }) => layers),
    [...base, "layers"],
  );
  checkLayers(network, base);
  const shapesOf = ({ layers }: Pick<Network, "layers">) =>
    layers.map(({ kind = "dense", outputs }) => kind + outputs).join();
  for (const [index, other] of others.entries()) {
    const path = [...base, "others", index];
    if (shapesOf(other) !== shapesOf(network))
      refuseAt(path, "expected layers of the same kinds and sizes as the network's own");
    checkLayers({ ...network, layers: other.layers, noise: other.noise }, path);
  }
  return network;
}
