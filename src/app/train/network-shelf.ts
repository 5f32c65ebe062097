import { networkSource, readNetwork } from "enfilade/browser";
import { stemOf } from "../work/choice.js";
import { Shelf } from "../work/shelf.js";

export interface KeptNetwork {
  /** Its file, as a `data:` address. */
  source: string;
  /** The task that it was trained on, if that was on this page. */
  task?: string;
}

export const NETWORK_ENDING = ".safetensors";

export const networkShelf = new Shelf<KeptNetwork>("networks");

export const isNetworkName = ({ name }: File) => name.toLowerCase().endsWith(NETWORK_ENDING);

/** Refuses a file that is not a sound network. */
export async function openNetworkFile(file: File): Promise<KeptNetwork> {
  const bytes = new Uint8Array(await file.arrayBuffer());
  readNetwork(bytes, file.name);
  const network = { source: networkSource(bytes) };
  await networkShelf.receive(stemOf(file.name), network);
  return network;
}
