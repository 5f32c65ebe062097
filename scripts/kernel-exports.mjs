// A step of the kernel's build that writes the TypeScript type of its exports. An object of the kernel's is its address.
import { ElementKind } from "assemblyscript";

const nameOf = (type) => type.name.identifier.text;
const parameterTypes = { bool: "boolean", i64: "bigint", u64: "bigint" };
const resultTypes = { void: "void", i64: "bigint", u64: "bigint" };

function methodOf([name, { functionTypeNode: signature }]) {
  const parameters = signature.parameters.map(
    ({ name, type }) => `${name.text}: ${parameterTypes[nameOf(type)] ?? "number"}`,
  );
  return `  ${name}(${parameters.join(", ")}): ${resultTypes[nameOf(signature.returnType)] ?? "number"};\n`;
}

export const kernelExports = (write) => ({
  afterInitialize({ filesByName }) {
    const functions = [...filesByName.get("assembly/index").exports].filter(
      ([, element]) => element.kind === ElementKind.FunctionPrototype,
    );
    write(`export interface Kernel {\n${functions.map(methodOf).join("")}}\n`);
  },
});
