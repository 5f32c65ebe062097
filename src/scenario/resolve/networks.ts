/** Reads the files that a scenario's `networks` name. The engine checks what is in them. */

import { embeddedBytes, isEmbedded } from "../../input/embedding.js";
import { refuseAt } from "../../input/errors.js";
import { readBytes } from "../../input/files.js";
import { limits } from "../../input/limits.js";
import type { Path } from "../../input/path.js";
import { unknownName } from "../../input/wording.js";
import { builtInNetworks, NETWORK_SCHEME } from "../built-in.js";
import { guidesOf } from "../names.js";
import type { Scenario } from "../schema/scenario.js";
import type { NetworkFile, Setup } from "../setup.js";

export async function readNetworkBytes(address: string, path: Path): Promise<Uint8Array> {
  if (address.startsWith(NETWORK_SCHEME)) {
    const known = [...builtInNetworks.keys()];
    return embeddedBytes(builtInNetworks.get(address) ?? refuseAt(path, unknownName("network", address, known)), path);
  }
  return isEmbedded(address) ? embeddedBytes(address, path) : readBytes(address, path, limits.networkBytes);
}

export async function resolveNetworks(
  { networks = {} }: Scenario,
  { policies, weapons }: Pick<Setup, "policies" | "weapons">,
): Promise<NetworkFile[]> {
  const entries = Object.entries(networks);
  if (entries.length > limits.networks) {
    refuseAt(["networks"], `${entries.length} networks are over the limit of ${limits.networks}`);
  }
  const names = [...policies, ...weapons.flatMap((weapon) => guidesOf(weapon.name, weapon).map(({ name }) => name))];
  const files: NetworkFile[] = [];
  for (const [name, { file }] of entries) {
    if (!names.includes(name)) refuseAt(["networks", name], unknownName("policy", name, names));
    files.push({ name, bytes: await readNetworkBytes(file, ["networks", name, "file"]) });
  }
  return files;
}
