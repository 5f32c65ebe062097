/** Turns a policy's source into a policy. That runs the code, so the source must come from the user. */
import type { Policy } from "../../engine/policies/api.js";
import { policySchema } from "../../engine/policies/check.js";
import { readText } from "../../scenario/input/files.js";
import { runModule, translateModule } from "../user-module.js";

function refuseImport(module: string): never {
  throw new Error(`a policy is one module and can import only types, not "${module}"`);
}

/** `source` is JavaScript or TypeScript, and `name` stands for it in errors. */
export async function compilePolicy(source: string, name: string): Promise<Policy> {
  return runModule(translateModule(source, name), name, policySchema, refuseImport) as Policy;
}

export async function loadPolicy(path: string): Promise<Policy> {
  return compilePolicy(await readText(path), path);
}
