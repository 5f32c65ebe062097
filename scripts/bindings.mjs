// Writes the kernel's view of src/engine/layout as AssemblyScript.

const kernelType = (type) => (type === "slot" ? "i32" : type);
const SELF = "changetype<usize>(this)";

function accessors(name, type, offset) {
  return [
    `@inline get ${name}(): ${type} { return load<${type}>(${SELF}, ${offset}); }`,
    `@inline set ${name}(value: ${type}) { store<${type}>(${SELF}, value, ${offset}); }`,
  ];
}

const pointerOf = (layout, column) => `${layout.name}_${column}`;

function columnGetter(layout, { name, type, offset }) {
  const column = `Column<${kernelType(type)}>`;
  const stored = `load<usize>(${SELF}, ${offset})`;
  const pointer = pointerOf(layout, name);
  const body = layout.isHot
    ? `if (!ASC_NO_ASSERT) assert(${pointer} === ${stored}); return changetype<${column}>(${pointer});`
    : `return changetype<${column}>(${stored});`;
  return `@inline get ${name}(): ${column} { ${body} }`;
}

function classOf(layout, offsetsOf) {
  const { fields, columns, parts } = offsetsOf(layout);
  const firstColumn = columns[0]?.offset ?? 0;
  const members = [
    ...columns.map((column) => columnGetter(layout, column)),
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
    ...(layout.base
      ? [`@inline get base(): ${layout.base.name} { return changetype<${layout.base.name}>(this); }`]
      : []),
  ];
  const table = columns.length > 0 ? " extends Table" : "";
  return `@unmanaged export class ${layout.name}${table} {\n${members.map((line) => `  ${line}\n`).join("")}}`;
}

/** The globals for the hot tables in a record, and a function that points them at one such record. */
function pointersOf(root, offsetsOf) {
  const columnsIn = (layout, start) => [
    ...(layout.isHot ? offsetsOf(layout).columns : []).map(({ name, offset }) => [
      pointerOf(layout, name),
      start + offset,
    ]),
    ...offsetsOf(layout).parts.flatMap((part) => columnsIn(part.layout, start + part.offset)),
  ];
  const pointers = columnsIn(root, 0);
  if (pointers.length === 0) return [];
  return [
    ...pointers.map(([name]) => `let ${name}: usize = 0;`),
    `export function pointAt${root.name}(record: ${root.name}): void {`,
    ...pointers.map(([name, offset]) => `  ${name} = load<usize>(changetype<usize>(record), ${offset});`),
    "}",
  ];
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
    ...roots.flatMap((root) => pointersOf(root, offsetsOf)),
    ...[...layouts.values()].map((layout) => classOf(layout, offsetsOf)),
    "",
  ].join("\n");
}
