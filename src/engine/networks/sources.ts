/** Networks as text, for wherever a policy's source or a file's address goes. */

import { embed, isEmbedded } from "../../input/embedding.js";
import { NETWORK_SCHEME } from "../../scenario/built-in.js";
import type { Scenario } from "../../scenario/index.js";
import { readNetworkBytes } from "../../scenario/resolve/networks.js";
import { readNetworkAt } from "./file.js";

/** What `compilePolicy` takes for a network's file. It is also an address that a scenario can name. */
export const networkSource = (bytes: Uint8Array): string => embed(bytes);

const isFile = (address: string) => !isEmbedded(address) && !address.startsWith(NETWORK_SCHEME);

/** The files outside the scenario that its `networks` name. */
export const networkFilesOf = ({ networks = {} }: Scenario): string[] =>
  Object.values(networks)
    .map(({ file }) => file)
    .filter(isFile);

/** A copy that holds its networks. Only a file that reads as a network goes in, whatever the scenario names. */
export async function embedNetworks(scenario: Scenario): Promise<Scenario> {
  if (networkFilesOf(scenario).length === 0) return scenario;
  const networks: [string, { file: string }][] = [];
  for (const [name, { file }] of Object.entries(scenario.networks ?? {})) {
    const path = ["networks", name, "file"];
    const bytes = isFile(file) ? await readNetworkBytes(file, path) : undefined;
    if (bytes) readNetworkAt(bytes, path);
    networks.push([name, { file: bytes ? embed(bytes) : file }]);
  }
  return { ...scenario, networks: Object.fromEntries(networks) };
}
