/** A network as plain data. It goes wherever a policy does. */
import type { Observe, Policy } from "../policies/api.js";
import type { Spec } from "../policies/spec.js";

/** As PyTorch's `Linear`. */
export interface Layer {
  readonly inputs: number;
  readonly outputs: number;
  /** `inputs` numbers for each output in turn. */
  readonly weights: Float32Array;
  readonly biases: Float32Array;
}

/** It observes and acts as an agent of an environment with the same options does. */
export interface Network extends Spec {
  /** Follows every layer but the last. */
  readonly activation: "tanh" | "relu";
  readonly layers: readonly Layer[];
  /** The file's other metadata, such as how it was trained. */
  readonly notes?: Readonly<Record<string, string>>;
  readonly decide?: undefined;
  readonly params?: undefined;
}

/** A network with its defaults left out: those of an environment's options, and "tanh". */
export interface NetworkInput extends Partial<Omit<Network, "observe" | "layers">> {
  readonly observe?: Observe;
  readonly layers: readonly (Pick<Layer, "inputs" | "outputs"> &
    Record<"weights" | "biases", Float32Array | number[]>)[];
}

/** What watchers hear when a network comes or goes. `file` is a `data:;base64,` address, or null for no network. */
export interface NetworkCommand {
  type: "network";
  name: string;
  file: string | null;
}

export function isNetwork(policy: Policy | Network): policy is Network {
  return typeof policy === "object" && policy !== null && "layers" in policy && policy.decide === undefined;
}

/** The options of an environment in which it could be an agent. */
export const specOf = ({ observe, every, control, actions }: Network): Spec => ({ observe, every, control, actions });
