/** Turns a policy's source into a policy. That runs the code, so the source must come from the user. */
import { transform } from "sucrase";
import type { Policy } from "../../engine/policies/api.js";
import { policySchema } from "../../engine/policies/check.js";
import { InputError, parseWith } from "../../scenario/index.js";
import { decodeText, readBytes } from "../../scenario/input/files.js";

function refuseImport(module: string): never {
  throw new Error(`a policy is one module and can import only types, not "${module}"`);
}

/** As a function and not a module, since an engine never frees a module, and a page may compile hundreds. */
function defaultExportOf(source: string, name: string): unknown {
  const { code } = transform(source, { transforms: ["typescript", "imports"], disableESTransforms: true });
  const exported: { default?: unknown } = {};
  new Function("exports", "require", `${code}\n//# sourceURL=${encodeURI(name)}`)(exported, refuseImport);
  if (exported.default === undefined) throw new Error("it has no `export default`");
  return exported.default;
}

/** `source` is JavaScript or TypeScript, and `name` stands for it in errors. */
export async function compilePolicy(source: string, name: string): Promise<Policy> {
  try {
    const policy = defaultExportOf(source, name);
    parseWith(policySchema, policy);
    return policy as Policy;
  } catch (error) {
    const message = error instanceof Error ? error.message : String(error);
    const problems = error instanceof InputError ? error.problems : [{ path: [], message }];
    throw new InputError(problems.map((problem) => ({ ...problem, place: name })));
  }
}

export async function loadPolicy(path: string): Promise<Policy> {
  return compilePolicy(decodeText(await readBytes(path, []), path, []), path);
}
