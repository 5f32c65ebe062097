/**
 * Networks that come and go between ticks. Like any swap of a policy, that takes effect at once. But a network's orders
 * are in no transcript, so a snapshot holds the networks in use, and watchers hear of each swap as a command.
 */
import * as z from "zod";
import { embed, embeddedBytes, isEmbedded } from "../../input/embedding.js";
import { parseWith } from "../../input/index.js";
import type { NetworkFile } from "../../scenario/setup.js";
import type { Network, NetworkCommand } from "../networks/api.js";
import { readNetworkAt, writeNetwork } from "../networks/file.js";
import type { Policy } from "../policies/api.js";
import type { PolicyRunner } from "./runner.js";

export const networkCommandSchema = z.strictObject({
  type: z.literal("network"),
  name: z.string(),
  file: z.string().refine(isEmbedded, 'null, or an address that starts with "data:;base64,"').nullable(),
});

const bytesOf = ({ notes: _, ...network }: Network) => writeNetwork(network);

export const networkFilesOf = (runner: PolicyRunner): NetworkFile[] =>
  [...runner.networks].map(([name, network]) => ({ name, bytes: bytesOf(network) }));

/** Gives the command that repeats the swap, or none if it is of code for code. */
export function swapPolicy(runner: PolicyRunner, name: string, policy: Policy | Network): NetworkCommand[] {
  const before = runner.networks.get(name);
  runner.set(name, policy);
  const network = runner.networks.get(name);
  return before || network ? [{ type: "network", name, file: network ? embed(bytesOf(network)) : null }] : [];
}

/** Gives a checked copy of the command. */
export function swapByCommand(runner: PolicyRunner, input: NetworkCommand): NetworkCommand {
  const command = parseWith(networkCommandSchema, input);
  const { name, file } = command;
  if (file === null) runner.dropNetwork(name);
  else runner.set(name, readNetworkAt(embeddedBytes(file, ["file"]), ["file"]));
  return command;
}
