/** The kernel checks no index, so nothing reaches it that has not passed here. */
import * as z from "zod";
import { counted, grouped, parseWith, refuseAt } from "../../input/index.js";
import type { Path } from "../../input/path.js";
import { list } from "../../scenario/schema/fields.js";
import { activations } from "../layout/enums.js";
import { checkSpec, observationNamesOf, outputCountOf, specFields } from "../policies/spec.js";
import type { Layer, Network } from "./api.js";

export const networkLimits = Object.freeze({
  layers: 8,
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

const networkSchema = z
  .strictObject({
    ...specFields,
    activation: z.enum(activations).default("tanh"),
    layers: list(z.strictObject({ inputs: z.int().min(1), outputs: width, weights: floats, biases: floats }), {
      least: 1,
      most: networkLimits.layers,
      error: `from 1 to ${networkLimits.layers} layers`,
    }),
    notes: z.record(z.string(), z.string()).optional(),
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

/** Gives a copy with every default filled in, or throws an `InputError`. */
export function checkNetwork(input: unknown, base: Path = []): Network {
  const network = parseWith(networkSchema, input, base);
  const { layers } = network;
  checkParameterCount(layers, [...base, "layers"]);
  let given = observationNamesOf(network).length;
  for (const [index, { inputs, outputs, weights, biases }] of layers.entries()) {
    const path = [...base, "layers", index];
    if (inputs !== given) {
      const source = index === 0 ? "its observations are" : "the layer before it gives";
      refuseAt(path, `it takes ${counted(inputs, "input")}, but ${source} ${counted(given, "number")}`);
    }
    checkValues(weights, inputs * outputs, [...path, "weights"]);
    checkValues(biases, outputs, [...path, "biases"]);
    given = outputs;
  }
  const wanted = outputCountOf(network);
  if (given !== wanted) {
    refuseAt(
      [...base, "layers", layers.length - 1],
      `it gives ${counted(given, "output")}, but its actions need ${wanted}`,
    );
  }
  return network;
}
