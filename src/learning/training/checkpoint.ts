/** Training between two rounds, as a safetensors file of its own kind. */
import { buf as crc32 } from "crc-32";
import * as z from "zod";
import type { Network } from "../../engine/networks/api.js";
import { readSafetensors, type Tensor, writeSafetensors } from "../../engine/networks/safetensors.js";
import { joinBytes } from "../../input/bytes.js";
import { limits, refuseAt } from "../../input/index.js";
import type { EpisodeResult } from "./episodes.js";
import type { LearnerState } from "./learner.js";
import type { CurvePoint } from "./settings.js";

/** All that training has to remember beside the learner. */
export interface History {
  steps: number;
  rounds: number;
  episodes: number;
  latest: EpisodeResult[];
  curve: CurvePoint[];
  /** Past copies, for self-play; the newest last. */
  rivals: Network[];
}

/** What must be the same for a checkpoint to be carried on from, each thing by its name. */
export type Identity = Record<string, string>;

export const curveColumns = [
  "steps",
  "episodes",
  "meanReturn",
  "winRate",
  "policyLoss",
  "valueLoss",
  "entropy",
  "divergence",
  "clipped",
] as const satisfies (keyof CurvePoint)[];

const count = z.int().min(0);
/** JSON writes NaN as null. */
const figure = z
  .number()
  .nullable()
  .transform((value) => value ?? Number.NaN);
const savedSchema = z.object({
  identity: z.record(z.string(), z.string()),
  numbers: z.object({ valueScale: z.number(), momentumPower: z.number(), variancePower: z.number() }),
  steps: count,
  rounds: count,
  episodes: count,
  latest: z.array(z.tuple([z.number(), z.number()])),
  curve: z.array(z.record(z.enum(curveColumns), figure)),
  rivals: count,
});

const CHECKSUM = "checksum";
const bytesOf = (values: Float32Array) => new Uint8Array(values.buffer, values.byteOffset, values.byteLength);

function checksumOf(saved: string, tensors: Map<string, Tensor>): string {
  return String(
    crc32(joinBytes([new TextEncoder().encode(saved), ...[...tensors.values()].map(({ values }) => bytesOf(values))])),
  );
}

export function writeCheckpoint(identity: Identity, { arrays, numbers }: LearnerState, history: History): Uint8Array {
  const ofRivals = history.rivals.flatMap(({ layers }, rival) =>
    layers.flatMap(({ weights, biases }, layer): [string, Float32Array][] => [
      [`rivals.${rival}.${layer}.weight`, weights],
      [`rivals.${rival}.${layer}.bias`, biases],
    ]),
  );
  const tensors = new Map(
    [...Object.entries(arrays), ...ofRivals].map(([name, values]) => [name, { shape: [values.length], values }]),
  );
  const saved = JSON.stringify({ identity, numbers, ...history, rivals: history.rivals.length });
  return writeSafetensors({ metadata: { checkpoint: saved, [CHECKSUM]: checksumOf(saved, tensors) }, tensors });
}

function refuseDamaged(): never {
  refuseAt(["checkpoint"], "it is damaged, or not a checkpoint");
}

function open(bytes: Uint8Array) {
  try {
    const { metadata, tensors } = readSafetensors(bytes, limits.fileBytes);
    const { checkpoint = "" } = metadata;
    if (metadata[CHECKSUM] === checksumOf(checkpoint, tensors))
      return { ...savedSchema.parse(JSON.parse(checkpoint)), tensors };
  } catch {
    // Whatever is wrong with it, there is nothing that its owner could mend.
  }
  refuseDamaged();
}

/** `fresh` and `first` are the learner's state and network at the start, which give the shapes. */
export function readCheckpoint(
  bytes: Uint8Array,
  expected: Identity,
  fresh: LearnerState,
  first: Network,
): { state: LearnerState; history: History } {
  const { identity, numbers, tensors, rivals, ...rest } = open(bytes);
  const differing = Object.keys({ ...expected, ...identity }).filter((key) => identity[key] !== expected[key]);
  if (differing.length > 0)
    refuseAt(["checkpoint"], `it is of a run that differs from this one in: ${differing.join(", ")}`);

  const like = (model: Float32Array, name: string) => {
    const values = tensors.get(name)?.values;
    return values?.length === model.length && values.every(Number.isFinite) ? values : refuseDamaged();
  };
  const rivalAt = (rival: number): Network => ({
    ...first,
    layers: first.layers.map((layer, index) => ({
      ...layer,
      weights: like(layer.weights, `rivals.${rival}.${index}.weight`),
      biases: like(layer.biases, `rivals.${rival}.${index}.bias`),
    })),
  });
  if (rivals > tensors.size) refuseDamaged();
  const arrays = Object.fromEntries(Object.entries(fresh.arrays).map(([name, model]) => [name, like(model, name)]));
  return {
    state: { numbers, arrays: arrays as LearnerState["arrays"] },
    history: { ...rest, rivals: Array.from({ length: rivals }, (_, rival) => rivalAt(rival)) },
  };
}
