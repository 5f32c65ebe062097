import { type Network, networkSource, readNetwork, readNetworkBytes, type Scenario } from "enfilade/browser";
import { stemOf } from "../work/choice.js";
import { Shelf } from "../work/shelf.js";

/** A battle with its files inside it, and the policies in it that are left for a network. */
export interface Home {
  name: string;
  scenario: Scenario;
  policies: string[];
}

/** One that was not trained on this page has only its `source`. */
export interface KeptNetwork {
  /** Its file, as a `data:` address. */
  source: string;
  /** What it was trained on: a task, against its own opponent or another; or a battle of the user's. */
  task?: string;
  opponent?: string;
  battle?: Home;
  /** With those of the network that it started from. */
  steps?: number;
  score?: { opponent: string; episodes: number; winRate: number };
}

export const NETWORK_ENDING = ".safetensors";

export const networkShelf = new Shelf<KeptNetwork>("networks");

/** PyTorch's own files are taken for networks too, so that they are refused as such. */
export const isNetworkName = ({ name }: File) => /\.(safetensors|pth?)$/i.test(name);

/** Refuses a file that is not a sound network. */
export async function openNetworkFile(file: File): Promise<KeptNetwork> {
  const bytes = new Uint8Array(await file.arrayBuffer());
  readNetwork(bytes, file.name);
  const network = { source: networkSource(bytes) };
  await networkShelf.receive(stemOf(file.name), network);
  return network;
}

export const networkAt = async (address: string): Promise<Network> => readNetwork(await readNetworkBytes(address, []));

/** What the trainer has noted in a network's file. Another trainer's has none of it. */
export function trainingOf({ notes }: Network): { steps?: number; agents?: string } {
  try {
    const { steps, agents } = JSON.parse(notes?.training ?? "");
    return { steps: Number.isFinite(steps) ? steps : undefined, agents };
  } catch {
    return {};
  }
}

/** A file that does not say is a missile's if it only picks targets that others claim, as in the task `swarm`. */
export function isForMissiles(network: Network): boolean {
  const { agents } = trainingOf(network);
  return agents ? agents === "missiles" : String(network.control) === "target" && network.observe.claims;
}
