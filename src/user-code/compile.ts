/** Turns a policy's source into a policy. That runs the code, so the source must come from the user. */
import type { Network } from "../engine/networks/api.js";
import { readNetwork } from "../engine/networks/file.js";
import type { Policy } from "../engine/policies/api.js";
import { policySchema } from "../engine/policies/check.js";
import { embeddedBytes, isEmbedded } from "../input/embedding.js";
import { bundleModule } from "./bundle.js";
import { noteOrigin } from "./origins.js";
import { runModule } from "./run.js";

/** `source` is JavaScript or TypeScript, a bundle of it or a `networkSource`, and `name` stands for it in errors. */
export async function compilePolicy(source: string, name: string): Promise<Policy | Network> {
  if (isEmbedded(source)) return noteOrigin(readNetwork(embeddedBytes(source, []), name), { name, source });
  const policy = runModule(source, name, policySchema) as Policy;
  noteOrigin(policy.decide, { name, source });
  return policy;
}

export async function loadPolicy(path: string): Promise<Policy | Network> {
  return compilePolicy((await bundleModule(path)).source, path);
}
