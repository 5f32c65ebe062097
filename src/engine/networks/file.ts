/** A network's file; see docs/networks.md. */

import { viewOf } from "../../input/bytes.js";
import { choices, grouped, InputError, limits, placeError, quote, refuseAt } from "../../input/index.js";
import type { Path } from "../../input/path.js";
import { specFields } from "../policies/spec.js";
import type { Layer, Network, NetworkInput } from "./api.js";
import { checkNetwork, networkLimits } from "./check.js";
import { isSafetensors, readSafetensors, type Tensor, writeSafetensors } from "./safetensors.js";

/** The key that marks a file as ours, and gives the version of what the other keys mean. */
const [MARK, VERSIONS] = ["enfilade", ["1", "2"]];
/** Notes may have any other key, so those that version 2 added start with the mark. */
const FIRST_KEYS = ["observe", "every", "control", "actions", "activation"];
const keyOf = (field: string) => (FIRST_KEYS.includes(field) ? field : `${MARK}.${field}`);
const FIELDS = new Map(
  [...Object.keys(specFields), "activation", "noise", "kinds", "others"].map((field) => [keyOf(field), field]),
);
/** A network that fell back on a default for one of these would act, but not as it was trained to. */
const REQUIRED_KEYS = ["observe", "every", "activation"];

export const isNetworkFile = isSafetensors;

/** `torch.save` writes a zip archive that starts with a pickle or, in its older format, a pickle of its magic number. */
export function isPyTorchFile(bytes: Uint8Array): boolean {
  const start = String.fromCharCode(...bytes.subarray(0, 512));
  return start.startsWith("PK") ? start.includes("data.pkl") : start.startsWith("\x80\x02\x8a\x0a\x6c\xfc\x9c");
}

/** Metadata is all text. Names stand as they are, and other values as JSON. */
const textOf = (value: unknown) => (typeof value === "string" ? value : JSON.stringify(value));

export function jsonOrText(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

function fieldsOf({ [MARK]: version, ...metadata }: Record<string, string>): Record<string, unknown> {
  if (version === undefined) {
    refuseAt(
      [],
      "its metadata does not say what it observes and how it acts; save it with writeNetwork, or Python's save_network",
    );
  }
  if (!VERSIONS.includes(version))
    refuseAt([], `it is a network of version ${quote(version)}, and this release reads versions 1 and 2`);
  for (const key of REQUIRED_KEYS) if (!Object.hasOwn(metadata, key)) refuseAt([], `its metadata lacks ${quote(key)}`);
  const entries = Object.entries(metadata);
  const own = entries.filter(([key]) => FIELDS.has(key)).map(([key, text]) => [FIELDS.get(key), jsonOrText(text)]);
  const notes = entries.filter(([key]) => !FIELDS.has(key));
  return { ...Object.fromEntries(own), ...(notes.length > 0 && { notes: Object.fromEntries(notes) }) };
}

/** So that "10" comes after "2". */
const sortKeyOf = (name: string) => name.replace(/\d+/g, (digits) => digits.padStart(16, "0"));

const namesInOrder = (tensors: Map<string, Tensor>) =>
  [...tensors.keys()].sort((a, b) => (sortKeyOf(a) < sortKeyOf(b) ? -1 : 1));

/** Gives a layer's fault its tensor's name, and the order, which is often not what the file's writer meant. */
function namingTensors(error: unknown, tensors: Map<string, Tensor>): unknown {
  if (!(error instanceof InputError)) return error;
  const names = namesInOrder(tensors).filter((name) => name.endsWith("weight"));
  const order = `. Layers run in the order of their names, here ${choices(names)}; name them so that they sort`;
  return new InputError(
    error.problems.map((problem) => {
      const [key, layer, part] = problem.path;
      const name = key === "layers" && part === undefined && names[layer as number];
      return name ? { path: [name], message: problem.message + (names.length > 1 ? order : "") } : problem;
    }),
  );
}

function layersOf(tensors: Map<string, Tensor>, kinds: unknown = []): unknown[] {
  const layers = namesInOrder(tensors).flatMap((name) => {
    const [, prefix, kind] = /^(|.*\.)(weight|bias)$/s.exec(name) ?? [];
    if (!kind) refuseAt([name], 'expected only the tensors of layers, whose names end in "weight" or "bias"');
    const { shape, values } = tensors.get(`${prefix}weight`) ?? refuseAt([name], "this bias has no weight");
    if (kind === "bias") return [];
    const [outputs = 0, inputs = 0] = shape;
    if (shape.length !== 2 || values.length === 0)
      refuseAt([name], `expected the shape [outputs, inputs], found [${shape.slice(0, 8).join(", ")}]`);
    const biases = tensors.get(`${prefix}bias`)?.values ?? new Float32Array(outputs);
    return [{ inputs, outputs, weights: values, biases }];
  });
  if (!Array.isArray(kinds) || kinds.length > layers.length)
    refuseAt([keyOf("kinds")], "expected a list with each layer's kind");
  return layers.map((layer, index) =>
    (kinds[index] ?? "dense") === "dense" ? layer : { kind: kinds[index], ...layer },
  );
}

const prefixOf = (other: number) => `others.${other}.`;

/** Moves the tensors whose names start so into a map of their own. */
const take = (tensors: Map<string, Tensor>, prefix: string) =>
  new Map([...tensors].filter(([name]) => name.startsWith(prefix) && tensors.delete(name)));

/** Bytes that are not a sound network are refused with an `InputError`, in which `name` stands for them. */
export function readNetwork(file: Uint8Array | ArrayBuffer, name?: string): Network {
  const bytes = file instanceof Uint8Array ? file : new Uint8Array(file);
  try {
    if (isPyTorchFile(bytes)) {
      refuseAt([], "this is a file of PyTorch's own, which can hold code; save the model with Python's save_network");
    }
    if (bytes.length > limits.networkBytes) {
      const limit = `${grouped(networkLimits.parameters)} weights and biases`;
      refuseAt([], `at ${grouped(bytes.length)} bytes it is too large for a network, whose limit is ${limit}`);
    }
    const { metadata, tensors } = readSafetensors(bytes, networkLimits.headerBytes);
    try {
      const { kinds, others, ...fields } = fieldsOf(metadata);
      const layersOfOther = (other: object, index: number) => ({
        ...other,
        layers: layersOf(take(tensors, prefixOf(index)), kinds),
      });
      const taken = others === undefined ? {} : { others: Array.isArray(others) ? others.map(layersOfOther) : others };
      return checkNetwork({ ...fields, ...taken, layers: layersOf(tensors, kinds) });
    } catch (error) {
      throw namingTensors(error, tensors);
    }
  } catch (error) {
    throw name === undefined ? error : placeError(error, name);
  }
}

/** For the file that a scenario or command names at `path`. */
export function readNetworkAt(bytes: Uint8Array, path: Path): Network {
  try {
    return readNetwork(bytes);
  } catch (error) {
    if (error instanceof InputError) refuseAt(path, error.message.split("\n", 1)[0] as string);
    throw error;
  }
}

/** Its tensors are named as in the `state_dict` of a PyTorch `Sequential` with an activation between layers. */
export function writeNetwork(network: NetworkInput): Uint8Array<ArrayBuffer> {
  const { layers, notes = {}, observe, aim, others, ...fields } = checkNetwork(network);
  for (const key of [MARK, ...FIELDS.keys()])
    if (Object.hasOwn(notes, key)) refuseAt(["notes", key], "the file uses this key itself");
  // Only what it uses, so that what a later release adds changes no file.
  const used = {
    observe: Object.fromEntries(Object.entries(observe).filter(([, value]) => value)),
    ...fields,
    others: others?.map(({ policy, noise }) => ({ policy, noise })),
    aim: aim === "heading" ? undefined : aim,
    kinds: layers.some(({ kind = "dense" }) => kind !== "dense") ? layers.map(({ kind = "dense" }) => kind) : undefined,
  };
  const own = Object.entries(used).flatMap(([field, value]) =>
    value === undefined ? [] : [[keyOf(field), textOf(value)]],
  );
  const tensorsOf = (prefix: string, own: readonly Layer[]) =>
    own.flatMap(({ inputs, outputs, weights, biases }, index): [string, Tensor][] => [
      [`${prefix}${2 * index}.weight`, { shape: [outputs, inputs], values: weights }],
      [`${prefix}${2 * index}.bias`, { shape: [outputs], values: biases }],
    ]);
  const tensors = [
    ...tensorsOf("", layers),
    ...(others ?? []).flatMap((other, index) => tensorsOf(prefixOf(index), other.layers)),
  ];
  const metadata = { [MARK]: VERSIONS.at(-1), ...Object.fromEntries(own), ...notes };
  const bytes = writeSafetensors({ metadata, tensors: new Map(tensors) });
  if (viewOf(bytes).getUint32(0, true) > networkLimits.headerBytes) {
    refuseAt(["notes"], `they take the header over its limit of ${grouped(networkLimits.headerBytes)} bytes`);
  }
  return bytes;
}
