// Writes the kernel's view of src/engine/layout as AssemblyScript.

const kernelType = (type) => (type === "slot" ? "i32" : type);
const SELF = "changetype<usize>(this)";

function accessors(name, type, offset) {
  return [
    `@inline get ${name}(): ${type} { return load<${type}>(${SELF}, ${offset}); }`,
    `@inline set ${name}(value: ${type}) { store<${type}>(${SELF}, value, ${offset}); }`,
  ];
}

function classOf(layout, offsetsOf) {
  const { fields, columns, parts } = offsetsOf(layout);
  const isTable = columns.length > 0;
  const inherited = layout.base ? offsetsOf(layout.base).columns.length : 0;
  const firstColumn = columns[0]?.offset ?? 0;
  const members = [
    ...columns.slice(inherited).map(({ name, type, offset }) => {
      const column = `Column<${kernelType(type)}>`;
      return `@inline get ${name}(): ${column} { return changetype<${column}>(load<usize>(${SELF}, ${offset})); }`;
    }),
    ...fields
      .filter(({ offset }) => offset >= firstColumn)
      .flatMap(({ name, type, offset }) => [
        ...accessors(name, kernelType(type), offset),
        `@inline get ${name}Address(): usize { return ${SELF} + ${offset}; }`,
      ]),
    ...parts.map(
      ({ name, layout: part, offset }) =>
        `@inline get ${name}(): ${part.name} { return changetype<${part.name}>(${SELF} + ${offset}); }`,
    ),
  ];
  const base = isTable ? ` extends ${layout.base?.name ?? "Table"}` : "";
  return `@unmanaged export class ${layout.name}${base} {\n${members.map((line) => `  ${line}\n`).join("")}}`;
}

export function bindings({ roots, enums, constants, offsetsOf }) {
  const layouts = new Map();
  const visit = (layout) => {
    layouts.set(layout.name, layout);
    Object.values(layout.parts ?? {}).forEach(visit);
  };
  roots.forEach(visit);

  return [
    `import { Column, Table } from "../core/table";`,
    ...Object.entries(constants).map(([name, value]) => `export const ${name}: i32 = ${value};`),
    ...Object.entries(enums).map(([name, values]) => {
      const members = Object.entries(values).map(([key, value]) => `export const ${key}: u8 = ${value};`);
      return `export namespace ${name} { ${members.join(" ")} }`;
    }),
    ...[...layouts.values()].map((layout) => classOf(layout, offsetsOf)),
    "",
  ].join("\n");
}
