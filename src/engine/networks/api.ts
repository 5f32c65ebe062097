/** A network as plain data. It goes wherever a policy does. */
import type { layerKinds } from "../layout/enums.js";
import type { Observe, Policy } from "../policies/api.js";
import type { Spec } from "../policies/spec.js";

/** Its numbers are as in PyTorch's `Linear`. */
export interface Layer {
  /** Default "dense". docs/networks.md says what each kind reads and gives. */
  readonly kind?: (typeof layerKinds)[number];
  readonly inputs: number;
  readonly outputs: number;
  /** `inputs` numbers for each output in turn. */
  readonly weights: Float32Array;
  readonly biases: Float32Array;
}

/** It observes and acts as an agent of an environment with the same options does. */
export interface Network extends Spec {
  /** Follows every dense layer but the last. */
  readonly activation: "tanh" | "relu";
  readonly layers: readonly Layer[];
  /** With it, actions are drawn as in training. It has each continuous action's standard deviation. */
  readonly noise?: readonly number[];
  /** Under each of these policies it is those layers, of the same shapes, that decide. */
  readonly others?: readonly (Pick<Network, "layers" | "noise"> & { readonly policy: string })[];
  /** The file's other metadata, such as how it was trained. */
  readonly notes?: Readonly<Record<string, string>>;
  readonly decide?: undefined;
  readonly params?: undefined;
}

/** A network with its defaults left out: those of an environment's options, and "tanh". */
export interface NetworkInput extends Partial<Omit<Network, "observe" | "layers">> {
  readonly observe?: Observe;
  readonly layers: readonly (Pick<Layer, "kind" | "inputs" | "outputs"> &
    Record<"weights" | "biases", Float32Array | number[]>)[];
}

/** What watchers hear when a network comes or goes. `file` is a `data:;base64,` address, or null for no network. */
export interface NetworkCommand {
  type: "network";
  name: string;
  file: string | null;
}

/** The one that decides under that policy. */
export function networkFor({ others, ...network }: Network, policy: string): Network {
  const { layers, noise } = others?.find((other) => other.policy === policy) ?? network;
  return { ...network, layers, noise };
}

export function isNetwork(policy: Policy | Network): policy is Network {
  return typeof policy === "object" && policy !== null && "layers" in policy && policy.decide === undefined;
}

export { specOf } from "../policies/spec.js";
