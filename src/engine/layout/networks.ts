/** A network as the kernel runs it; see assembly/networks/layers.ts. */
import type { Layout } from "./record.js";
import { listOf } from "./space.js";

export const DenseNetwork = {
  name: "DenseNetwork",
  /** A unit's row of activations holds its inputs and then each layer's outputs, `rowWidth` numbers in all. */
  fields: { activation: "u8", rowWidth: "i32" },
  parts: {
    layers: {
      name: "DenseLayers",
      columns: {
        inputs: "i32",
        /** Its outputs, padded to a multiple of 8. */
        width: "i32",
        /** Where its inputs and its outputs start in a row of activations. */
        inputsAt: "i32",
        outputsAt: "i32",
        /** Where they start among the parameters: `width` biases, and as many weights for each input. */
        biasesAt: "i32",
        weightsAt: "i32",
      },
    },
    parameters: listOf("f32"),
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
  fields: lossTerms,
} as const satisfies Layout;
