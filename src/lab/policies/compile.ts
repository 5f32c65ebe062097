/** Turns a policy's source into a policy. That runs the code, so the source must come from the user. */
import type { Policy } from "../../engine/policies/api.js";
import { policySchema } from "../../engine/policies/check.js";
import { bundleModule } from "../user-code/bundle.js";
import { runModule } from "../user-code/run.js";

/** `source` is JavaScript or TypeScript, or a bundle of it, and `name` stands for it in errors. */
export async function compilePolicy(source: string, name: string): Promise<Policy> {
  return runModule(source, name, policySchema) as Policy;
}

export async function loadPolicy(path: string): Promise<Policy> {
  return compilePolicy((await bundleModule(path)).source, path);
}
