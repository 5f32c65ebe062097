import { InputError, isNetworkFile, networkLimits, readNetwork, writeNetwork } from "enfilade";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { networkFor, randomLayers } from "../../support/networks.js";

const network = {
  observe: { enemies: 1 },
  every: 3,
  control: "driving",
  activation: "relu",
  layers: randomLayers([17, 5, 2]),
};
const file = writeNetwork(network);

function split(bytes) {
  const end = 8 + Number(Buffer.from(bytes).readBigUInt64LE());
  return { header: JSON.parse(Buffer.from(bytes.subarray(8, end))), body: bytes.slice(end) };
}

function join({ header, body }) {
  const text = Buffer.from(JSON.stringify(header));
  const length = Buffer.alloc(8);
  length.writeBigUInt64LE(BigInt(text.length));
  return Buffer.concat([length, text, body]);
}

function edited(change) {
  const parts = split(file);
  change(parts.header, parts);
  return join(parts);
}

/** As another program might write one: with any names, in any order, and no padding. */
function fileOf(tensors, metadata = split(file).header.__metadata__) {
  const header = { __metadata__: metadata };
  let taken = 0;
  for (const [name, shape, values] of tensors) {
    header[name] = { dtype: "F32", shape, data_offsets: [taken, taken + values.byteLength] };
    taken += values.byteLength;
  }
  return join({ header, body: Buffer.concat(tensors.map(([, , values]) => Buffer.from(values.buffer))) });
}

const tensorsOf = (layers, nameOf) =>
  layers.flatMap(({ inputs, outputs, weights, biases }, index) => [
    [`${nameOf(index)}.weight`, [outputs, inputs], weights],
    [`${nameOf(index)}.bias`, [outputs], biases],
  ]);

test("a file is laid out as a PyTorch Sequential's, and reads back the same", () => {
  const { header, body } = split(file);
  expect(Object.keys(header)).toEqual(["__metadata__", "0.weight", "0.bias", "2.weight", "2.bias"]);
  expect(header["0.weight"]).toEqual({ dtype: "F32", shape: [5, 17], data_offsets: [0, 340] });
  expect(header.__metadata__).toMatchObject({ enfilade: "2", every: "3", control: "driving", activation: "relu" });
  expect(new Float32Array(body.buffer, 0, 85)).toEqual(network.layers[0].weights);
  expect((file.length - body.length) % 8).toBe(0);
  expect(readNetwork(file)).toMatchObject(network);
  expect(writeNetwork(readNetwork(file.buffer))).toEqual(file);
  expect([file, Buffer.from('        {"teams": []}'), new Uint8Array()].map(isNetworkFile)).toEqual([
    true,
    false,
    false,
  ]);
});

const scoring = {
  ...networkFor({ aim: "enemy", tickRate: 10 }, { sets: [6, 4], last: "scores" }),
  noise: [0.5, 0.25, 0.1, 1, 0, 0, 0, 0],
};

test("a file holds its layers' kinds, its noise and its pace, and only the observations that it uses", () => {
  const bytes = writeNetwork({ ...scoring, notes: { version: "mine" } });
  expect(readNetwork(bytes)).toEqual({ ...scoring, notes: { version: "mine" } });
  expect(split(bytes).header.__metadata__.observe).toBe('{"enemies":4,"friends":4}');
});

test("a network that does not say has the version of observations that fits it", () => {
  const versionOf = (inputs) => readNetwork(writeNetwork({ ...network, layers: randomLayers([inputs, 2]) })).version;
  expect([versionOf(17), versionOf(26)]).toEqual([0, 1]);
});

test.each([
  [{ version: 0 }, "layers[0].kind: a set needs the observations of version 1"],
  [{ layers: scoring.layers.toSpliced(1, 1) }, "one for each list that it observes (enemies, friends)"],
  [{ layers: scoring.layers.with(2, { ...scoring.layers[2], kind: "scores" }) }, "scores are the last layer"],
  [{ observe: { enemies: 4, friends: 4, headings: true } }, "it takes 14 inputs, but a neighbour has 16 numbers"],
  [{ noise: [1] }, "noise: expected one number for each continuous action, 8 in all"],
])("layers that do not fit together are refused: %#", (changes, message) =>
  expect(() => writeNetwork({ ...scoring, ...changes })).toThrow(message),
);

test("layers may have other names, lie in any order and lack biases, and other metadata is kept", () => {
  const layers = randomLayers([17, 4, 4, 4, 2]);
  const tensors = tensorsOf(layers, (index) => `actor.fc${4 * index + 1}`).reverse();
  const read = readNetwork(fileOf(tensors.slice(1), { ...split(file).header.__metadata__, format: "pt" }));
  expect(read.layers).toEqual(layers.with(-1, { ...layers[3], biases: new Float32Array(2) }));
  expect(readNetwork(writeNetwork(read)).notes).toEqual({ format: "pt" });
});

describe("a file is refused", () => {
  const withLayers = (widths) => fileOf(tensorsOf(randomLayers(widths), String));
  const withFloat = (value) => edited((_, { body }) => new DataView(body.buffer).setFloat32(344, value, true));
  const [first] = tensorsOf(network.layers, String);

  test.each([
    ["text", Buffer.from("export default {}"), "this is not a .safetensors file"],
    ["cut in its header", file.subarray(0, 40), "cut short: it ends in its header"],
    ["cut in a tensor", file.subarray(0, -1), '["2.bias"]: the file is cut short'],
    ["with more after it", Buffer.concat([file, Buffer.from("\n")]), "goes on after its last tensor"],
    [
      "of halves",
      edited((header) => Object.assign(header["0.bias"], { dtype: "F16" })),
      'found "F16"; save it as float32',
    ],
    [
      "whose tensors overlap",
      edited((header) => Object.assign(header, { "1.weight": header["0.weight"] })),
      "does not fit",
    ],
    [
      "with a false shape",
      edited((header) => Object.assign(header["0.weight"], { shape: [2 ** 40, 17] })),
      "does not fit",
    ],
    ["with no metadata", edited((header) => delete header.__metadata__), "does not say what it observes"],
    ["with no pace", edited((header) => delete header.__metadata__.every), 'lacks "every"'],
    ["of a later version", edited((header) => Object.assign(header.__metadata__, { enfilade: "3" })), 'version "3"'],
    [
      "with another activation",
      edited((header) => Object.assign(header.__metadata__, { activation: "gelu" })),
      'activation: unknown name "gelu"',
    ],
    ["with a NaN", withFloat(Number.NaN), "layers[0].biases[1]: expected a finite number, found NaN"],
    ["with an infinity", withFloat(Number.NEGATIVE_INFINITY), "found -Infinity"],
    ["for other observations", withLayers([18, 5, 2]), "it takes 18 inputs, but its observations are 17 numbers"],
    ["for other actions", withLayers([17, 5, 4]), "it gives 4 outputs, but its actions need 2"],
    ["that does not chain", fileOf([first, ["1.weight", [2, 6], new Float32Array(12)]]), "the layer before it gives 5"],
    [
      "whose names do not sort into their order",
      fileOf(tensorsOf(randomLayers([17, 5, 5, 2]), (index) => ["fc1", "fc2", "actor"][index])),
      /"actor.weight"\]: it takes 5 inputs.* order of their names, here "actor.weight", "fc1.weight", "fc2.weight"/,
    ],
    ["of PyTorch's own", Buffer.from(`PK\x03\x04${"\0".repeat(26)}model/data.pkl`), "PyTorch's own"],
    ["with a tensor of another kind", fileOf([first, ["log_std", [2], new Float32Array(2)]]), "log_std: expected only"],
    ["with a convolution", fileOf([["0.weight", [2, 17, 1], new Float32Array(34)]]), "found [2, 17, 1]"],
    ["with an empty layer", fileOf([["0.weight", [2 ** 40, 0], new Float32Array()]]), "expected the shape"],
    ["with no layer", fileOf([]), "from 1 to 12 layers"],
    ["too deep", withLayers([17, ...Array(12).fill(2), 2]), "from 1 to 12 layers"],
    ["too wide", withLayers([17, 1025, 2]), "at most 1,024"],
    [
      "with too many weights",
      withLayers([17, 1000, 990, 2]),
      "1,010,972 weights and biases are over the limit of 1,000,000",
    ],
    ["too large", Buffer.concat([file, Buffer.alloc(5 * networkLimits.parameters)]), "too large for a network"],
    [
      "with a huge header",
      edited((header) => Object.assign(header.__metadata__, { a: "a".repeat(1e5) })),
      "over the limit of 65,536",
    ],
  ])("%s", (_, bytes, message) => {
    expect(() => readNetwork(bytes, "my.safetensors")).toThrow(InputError);
    expect(() => readNetwork(bytes, "my.safetensors")).toThrow(/^my\.safetensors: /);
    expect(() => readNetwork(bytes)).toThrow(message);
  });
});

test("nothing is written that could not be read", () => {
  const [first, last] = network.layers;
  expect(() => writeNetwork({ ...network, layers: [{ ...first, biases: [1, 2] }, last] })).toThrow(
    "expected 5 numbers, found 2",
  );
  expect(() => writeNetwork({ ...network, layers: [first, { ...last, biases: [1e39, 0] }] })).toThrow("found Infinity");
  expect(() => writeNetwork({ ...network, notes: { every: "1" } })).toThrow("the file uses this key itself");
  expect(() => writeNetwork({ ...network, notes: { story: "a".repeat(1e5) } })).toThrow("over its limit");
});

test("whatever is done to a file, it is read as a sound network or refused", () => {
  const counts = { read: 0, refused: 0 };
  const check = (bytes) => {
    try {
      const { layers } = readNetwork(bytes);
      for (const { inputs, outputs, weights, biases } of layers) {
        expect([weights.length, biases.length]).toEqual([inputs * outputs, outputs]);
        expect([...weights, ...biases].every(Number.isFinite)).toBe(true);
      }
      counts.read++;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      counts.refused++;
    }
  };
  const changes = fc.array(fc.tuple(fc.nat(file.length - 1), fc.nat(255)), { minLength: 1, maxLength: 3 });
  fc.assert(
    fc.property(changes, fc.option(fc.nat(file.length), { freq: 2 }), (bytes, end) => {
      check(Object.assign(file.slice(), Object.fromEntries(bytes)).subarray(0, end ?? undefined));
    }),
    { seed: 1, numRuns: 1500 },
  );
  const { header } = split(file);
  const places = Object.entries(header).flatMap(([name, entry]) => [
    [name],
    ...Object.keys(entry).map((key) => [name, key]),
  ]);
  const value = fc.oneof(fc.jsonValue(), fc.json(), fc.array(fc.nat(400), { maxLength: 3 }));
  fc.assert(
    fc.property(fc.constantFrom(...places, ["__proto__"], ["weight"]), value, ([name, key], given) => {
      const entry = key ? { ...header[name], [key]: given } : given;
      check(join({ ...split(file), header: { ...header, [name]: entry } }));
    }),
    { seed: 1, numRuns: 1500 },
  );
  expect(counts.read).toBeGreaterThan(50);
  expect(counts.refused).toBeGreaterThan(1000);
});
