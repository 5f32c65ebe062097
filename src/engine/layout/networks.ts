/** A network as the kernel runs it; see assembly/networks/layers.ts. Places count floats from the start of a tile. */
import type { Layout } from "./record.js";
import { listOf } from "./space.js";

export const Layers = {
  name: "NetworkLayers",
  installed: {
    kind: "u8",
    activation: "u8",
    inputs: "i32",
    /** Its first inputs, which layers have made and so have deltas. A multiple of 8. */
    passed: "i32",
    /** Its outputs, padded to a multiple of 8. */
    width: "i32",
    /** Where its inputs and its outputs start in a row. */
    inputsAt: "i32",
    outputsAt: "i32",
    /** Where they start among the parameters: `width` biases, and as many weights for each input. */
    biasesAt: "i32",
    weightsAt: "i32",
    /** Where it keeps what only its kind has: a set's members, or the scores. */
    extraAt: "i32",
    /** Of a set: the length of its list, and the numbers in a member's row. */
    places: "i32",
    memberWidth: "i32",
  },
} as const satisfies Layout;

export const NetworkTables = {
  name: "Network",
  settings: {
    /** The numbers in a unit's row of activations, and where its observations and its final outputs are in that. */
    rowWidth: "i32",
    observationsAt: "i32",
    outputsAt: "i32",
    /** Room for one layer's outputs. */
    spareAt: "i32",
    /** The outputs that are logits of one choice: the discrete actions, or the targets. */
    choiceAt: "i32",
    choices: "i32",
    isDiscrete: "u8",
    hasNoise: "u8",
    /** The numbers in a message. */
    words: "i32",
    /** The numbers that a unit remembers, and where they are in a row after and before the step. */
    memory: "i32",
    memoryAt: "i32",
    formerMemoryAt: "i32",
    /** Of a layer of scores. */
    queries: "i32",
    queryWidth: "i32",
  },
  parts: {
    layers: Layers,
    parameters: listOf("f32"),
    /** With noise: each continuous action's standard deviation, and 0 up to a whole vector. */
    deviations: listOf("f32"),
    /** For each output of a layer of scores, the places in a row of the two numbers that it is the sum of. */
    sums: { name: "Sums", installed: { first: "i32", second: "i32" } },
  },
} as const satisfies Layout;

/** What training reports of its loss, each summed over samples. */
export const lossTerms = {
  policyLoss: "f64",
  valueLoss: "f64",
  entropy: "f64",
  divergence: "f64",
  clipped: "f64",
} as const;

/** A thread's tile of rows on their way through a network and, in training, back. */
export const NetworkScratch = {
  name: "NetworkScratch",
  columns: { activations: "f32", deltas: "f32" },
  /** In training, the addresses of the gradient that it adds to, and of the weights the other way round. */
  fields: { gradient: "u32", transposed: "u32", ...lossTerms },
  parts: {
    /** For each set layer and row, and one more. */
    firstMembers: listOf("i32"),
    /** For each row, with memory: it is the next step of the row before. */
    follows: listOf("u8"),
    /** One row's choice, after a softmax. */
    options: { name: "ChoiceOptions", columns: { log: "f32", chance: "f32" } },
  },
} as const satisfies Layout;
