/**
 * The network in a checkpoint of format 1. That holds only the learner's parameters, and the options that its command was
 * given. So this file keeps what the rest then was, and writes the network's file as that release would have.
 */
import * as z from "zod";
import { roundUp } from "../../engine/layout/record.js";
import type { Network } from "../../engine/networks/api.js";
import { readNetwork } from "../../engine/networks/file.js";
import { readSafetensors, type Tensor, writeSafetensors } from "../../engine/networks/safetensors.js";
import { observationNamesOf, outputCountOf, specSchema } from "../../engine/policies/spec.js";
import { InputError, limits, refuseAt } from "../../input/index.js";

const around = { enemies: 4, friends: 4, route: true };
const driving = (observe: object) => ({ every: 2, control: "driving", observe });

/** Of each task, by the digest that stood for its battle. */
const taskSpecs: Record<string, object> = {
  "-1944114434": driving(around),
  "-1427378292": driving({ ...around, missile: true }),
  "318641502": driving(around),
  "-455420132": driving({ ...around, missile: true, rays: 8 }),
  "1675897241": driving({ ...around, headings: true, armor: true }),
  "-553239517": driving({ enemies: 4, rays: 8, route: true }),
  "-1952115093": { every: 2, control: ["target"], observe: { enemies: 10, friends: 11, target: true, claims: true } },
  "414259920": driving({ ...around, missile: true }),
};

const [INPUT_PADDING, OUTPUT_PADDING, VALUE_HEADS] = [4, 8, 2];

/** A network's metadata, and the sizes of its inputs and of each layer's outputs. */
interface Shape {
  metadata: Record<string, string>;
  sizes: number[];
}

const isDiscrete = ({ metadata }: Shape) => metadata.actions === "discrete";

/** Undefined unless that shape takes up the parameters exactly. */
function networkOf(shape: Shape, parameters: Float32Array): Network | undefined {
  const [first = 0, ...layers] = shape.sizes;
  const tensors = new Map<string, Tensor>();
  let [at, inputs, room] = [0, first, roundUp(first, INPUT_PADDING)];
  for (const [index, outputs] of layers.entries()) {
    // The biases come first, and then the weights input by input.
    const width = roundUp(outputs + (index === layers.length - 1 ? VALUE_HEADS : 0), OUTPUT_PADDING);
    if (at + width * (1 + room) > parameters.length) return undefined;
    const weightAt = (_: unknown, own: number) =>
      parameters[at + width * (1 + (own % inputs)) + Math.floor(own / inputs)] as number;
    tensors.set(`${index}.weight`, {
      shape: [outputs, inputs],
      values: Float32Array.from({ length: outputs * inputs }, weightAt),
    });
    tensors.set(`${index}.bias`, { shape: [outputs], values: parameters.slice(at, at + outputs) });
    [at, inputs, room] = [at + width * (1 + room), outputs, width];
  }
  const deviations = isDiscrete(shape) ? 0 : roundUp(inputs, 4);
  return at + deviations === parameters.length
    ? readNetwork(writeSafetensors({ metadata: shape.metadata, tensors }))
    : undefined;
}

function shapeOfFile(bytes: Uint8Array): Shape {
  const { metadata, tensors } = readSafetensors(bytes, limits.networkBytes);
  const weights = [...tensors].flatMap(([name, { shape }]) => (name.endsWith("weight") ? [shape] : []));
  return { metadata, sizes: [weights[0]?.[1] ?? 0, ...weights.map(([outputs = 0]) => outputs)] };
}

function shapeOfOptions(identity: Record<string, string>): Shape {
  const keys = ["observe", "every", "control", "actions", "activation", "hidden"];
  const given = Object.fromEntries(
    keys.flatMap((key) => (key in identity ? [[key, JSON.parse(identity[key] as string)]] : [])),
  );
  const usual = {
    observe: { enemies: 4, friends: 4 },
    every: 6,
    control: given.actions === "discrete" ? "all" : "driving",
  };
  const { hidden, activation, ...spec }: Record<string, unknown> = {
    actions: "continuous",
    ...usual,
    ...taskSpecs[identity["the battle"] ?? ""],
    ...given,
  };
  const texts = Object.entries({ ...spec, activation }).map(([key, value]) => [
    key,
    typeof value === "string" ? value : JSON.stringify(value),
  ]);
  const checked = specSchema.parse({ ...spec, version: 0 });
  return {
    metadata: { enfilade: "1", ...Object.fromEntries(texts) },
    sizes: [observationNamesOf(checked).length, ...z.array(z.int().min(1)).parse(hidden), outputCountOf(checked)],
  };
}

const savedSchema = z.object({ identity: z.record(z.string(), z.string()), steps: z.int() });

/** A training that began from another network took that one's shape, which only the file `beside` it still tells. */
export function networkOfFormat1(saved: unknown, tensors: Map<string, Tensor>, beside?: Uint8Array): Network {
  const parameters = tensors.get("parameters")?.values ?? new Float32Array();
  for (const shapeOf of [() => shapeOfFile(beside ?? new Uint8Array()), shapeOfOptions]) {
    try {
      const { identity, steps } = savedSchema.parse(saved);
      const network = networkOf(shapeOf(identity), parameters);
      const training = JSON.stringify({
        steps,
        seed: Number(identity.seed),
        rules: Number(identity["the rules version"]),
      });
      if (network) return { ...network, notes: { training } };
    } catch (error) {
      if (!(error instanceof InputError || error instanceof z.ZodError || error instanceof SyntaxError)) throw error;
    }
  }
  refuseAt(
    ["checkpoint"],
    "it does not say what its network observes; put the network that its training wrote beside it, under the same name",
  );
}
