/** Training between two rounds, as a safetensors file of its own kind. */
import { buf as crc32 } from "crc-32";
import * as z from "zod";
import type { Network } from "../../engine/networks/api.js";
import { readNetwork, writeNetwork } from "../../engine/networks/file.js";
import { isSafetensors, readSafetensors, type Tensor, writeSafetensors } from "../../engine/networks/safetensors.js";
import { joinBytes } from "../../input/bytes.js";
import { embed, embeddedBytes } from "../../input/embedding.js";
import { limits, refuseAt } from "../../input/index.js";
import { networkOfFormat1 } from "./checkpoint-format-1.js";
import type { EpisodeResult } from "./episodes.js";
import type { League } from "./league.js";
import type { LearnerState } from "./learner.js";
import { type CurvePoint, curveColumns } from "./settings.js";

/** What must be the same for it to be carried on from, each thing by its name; see identity.ts. */
export type Identity = Record<string, string>;

/** All that training has to remember beside the learner. */
export interface History {
  steps: number;
  rounds: number;
  episodes: number;
  latest: EpisodeResult[];
  curve: CurvePoint[];
  /** Past copies, for plain self-play; the newest last. */
  rivals: Network[];
  league: League | null;
}

const FORMAT = 2;
const CHECKSUM = "checksum";
/** Before the names of the tensors of the exploiter in training. */
const PUPIL = "exploiter.";

const count = z.int().min(0);
/** JSON writes NaN as null. */
const figure = z
  .number()
  .nullable()
  .transform((value) => value ?? Number.NaN);
const figures = Object.fromEntries(curveColumns.map((column) => [column, figure]));
const numbers = z.record(z.string(), z.number());
const network = z.string().transform((text) => readNetwork(embeddedBytes(text, [])));
const members = z.array(z.object({ network, winRate: z.number() }));

const savedSchema = z.object({
  identity: z.record(z.string(), z.string()),
  network,
  numbers,
  steps: count,
  rounds: count,
  episodes: count,
  latest: z.array(z.tuple([z.number(), z.number()])),
  curve: z.array(z.object({ ...figures, scores: numbers.optional() })),
  rivals: z.array(network),
  league: z
    .object({
      fixed: z.array(z.object({ winRate: z.number() })),
      selves: members,
      exploiters: members,
      pupil: z.object({ numbers, rounds: count }).nullable(),
    })
    .nullable(),
});

const bytesOf = (values: Float32Array) => new Uint8Array(values.buffer, values.byteOffset, values.byteLength);

function checksumOf(saved: string, tensors: Map<string, Tensor>): string {
  return String(
    crc32(joinBytes([new TextEncoder().encode(saved), ...[...tensors.values()].map(({ values }) => bytesOf(values))])),
  );
}

/** Networks go in as their own files, so that a checkpoint knows nothing of layers. */
export function writeCheckpoint(
  identity: Identity,
  newest: Network,
  state: LearnerState,
  history: History,
): Uint8Array {
  const textOf = (one: Network) => embed(writeNetwork(one));
  const textsOf = (kind: League["selves"]) =>
    kind.map(({ network, winRate }) => ({ network: textOf(network), winRate }));
  const { league } = history;
  const pupil = league?.pupil ?? null;
  const saved = JSON.stringify({
    format: FORMAT,
    identity,
    network: textOf(newest),
    numbers: state.numbers,
    ...history,
    rivals: history.rivals.map(textOf),
    league: league && {
      fixed: league.fixed,
      selves: textsOf(league.selves),
      exploiters: textsOf(league.exploiters),
      pupil: pupil && { numbers: pupil.state.numbers, rounds: pupil.rounds },
    },
  });
  const tensorsOf = (prefix: string, arrays: Record<string, Float32Array>) =>
    Object.entries(arrays).map(([name, values]): [string, Tensor] => [
      prefix + name,
      { shape: [values.length], values },
    ]);
  const tensors = new Map([...tensorsOf("", state.arrays), ...tensorsOf(PUPIL, pupil?.state.arrays ?? {})]);
  return writeSafetensors({ metadata: { checkpoint: saved, [CHECKSUM]: checksumOf(saved, tensors) }, tensors });
}

const refuse = (message: string) => refuseAt(["checkpoint"], message);
const refuseDamaged = () => refuse("it is damaged, or not a checkpoint");

/** Whatever is wrong with a checkpoint, there is nothing that its owner could mend. */
function orDamaged<Value>(read: () => Value): Value {
  try {
    return read();
  } catch {
    return refuseDamaged();
  }
}

function open(bytes: Uint8Array) {
  const { metadata, tensors } = orDamaged(() => readSafetensors(bytes, limits.fileBytes));
  const { checkpoint = "" } = metadata;
  if (metadata[CHECKSUM] !== checksumOf(checkpoint, tensors)) refuseDamaged();
  const saved = orDamaged(() => z.looseObject({ format: z.int().default(1) }).parse(JSON.parse(checkpoint)));
  if (saved.format > FORMAT)
    refuse(`it has format ${saved.format}, and this release reads up to ${FORMAT}; update Enfilade`);
  return { saved, tensors };
}

const HEADING = '{"__metadata__":{"checkpoint":';

export const isCheckpoint = (bytes: Uint8Array): boolean =>
  isSafetensors(bytes) && new TextDecoder().decode(bytes.slice(8, 8 + HEADING.length)) === HEADING;

/** The network in a checkpoint of any release. `beside` is the network that its training wrote, if that is at hand. */
export function networkInCheckpoint(bytes: Uint8Array, beside?: Uint8Array): Network {
  const { saved, tensors } = open(bytes);
  if (saved.format === 1) return networkOfFormat1(saved, tensors, beside);
  return orDamaged(() => network.parse(saved.network));
}

/** `fresh` is the learner's state at the start, which gives the shapes. */
export function readCheckpoint(
  bytes: Uint8Array,
  expected: Identity,
  fresh: LearnerState,
): { state: LearnerState; history: History } {
  const { saved, tensors } = open(bytes);
  if (saved.format < FORMAT) refuse("it is of an earlier release, which trained in another way");
  const { identity, network: _, numbers, league, curve, ...rest } = orDamaged(() => savedSchema.parse(saved));
  const differing = Object.keys({ ...expected, ...identity }).filter((key) => identity[key] !== expected[key]);
  if (differing.length > 0) refuse(`it is of a run that differs from this one in: ${differing.join(", ")}`);

  const stateOf = (prefix: string, found: Record<string, number>) => {
    const arrays = Object.entries(fresh.arrays).map(([name, model]) => {
      const values = tensors.get(prefix + name)?.values;
      return [name, values?.length === model.length && values.every(Number.isFinite) ? values : refuseDamaged()];
    });
    const known = Object.keys(fresh.numbers).map((name) => [name, found[name] ?? refuseDamaged()]);
    return { arrays: Object.fromEntries(arrays), numbers: Object.fromEntries(known) } as LearnerState;
  };
  const pupil = league?.pupil ? { state: stateOf(PUPIL, league.pupil.numbers), rounds: league.pupil.rounds } : null;
  return {
    state: stateOf("", numbers),
    history: { ...rest, curve: curve as unknown as CurvePoint[], league: league && { ...league, pupil } },
  };
}
