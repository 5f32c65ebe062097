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

/** A build with assertions checks each of the conditions on every use. */
function columnGetter(layout, { name, type, offset }, as, conditions) {
  const column = `Column<${kernelType(type)}>`;
  const stored = `load<usize>(${SELF}, ${offset})`;
  const address = layout.isHot ? pointerOf(layout, name) : stored;
  const checks = [...conditions, ...(layout.isHot ? [`${address} === ${stored}`] : [])];
  const asserts = checks.map((check) => `if (!ASC_NO_ASSERT) assert(${check}); `).join("");
  return `@inline get ${as}(): ${column} { ${asserts}return changetype<${column}>(${address}); }`;
}

function columnMembers(layout, column) {
  const { name } = column;
  const [uses, guard] = [layout.uses?.[name], layout.guards?.[name]];
  if (!uses) return [columnGetter(layout, column, name, guard ? [`this.${guard}`] : [])];
  return uses.flatMap((use, index) => [
    columnGetter(layout, column, use, [`this.${name}Holder === ${index + 1}`]),
    `@inline claim${use[0].toUpperCase()}${use.slice(1)}(): void { if (!ASC_NO_ASSERT) this.${name}Holder = ${index + 1}; }`,
  ]);
}

/** Nothing lays out the workspace, so a build with assertions writes the length that it is about to check. */
function workspaceGetter(layout, name, type, { workspaceOffsets, HEADER_BYTES, SPARE_ROWS }) {
  const start = `workspace + ${workspaceOffsets.get(`${layout.name}.${name}`) + HEADER_BYTES}`;
  const length = `if (!ASC_NO_ASSERT) store<u32>(${start} + ColumnHeader.rows, ${layout.rows + SPARE_ROWS});`;
  return `@inline get ${name}(): Column<${type}> { ${length} return changetype<Column<${type}>>(${start}); }`;
}

function rowClearer({ state, cached = {} }, columns) {
  const moved = columns.filter(({ name }) => name in state || name in cached);
  const stores = moved.map(({ name, type }) => `this.${name}[row] = ${type === "slot" ? -1 : 0};`);
  return `@inline clearRow(row: i32): void { ${stores.join(" ")} }`;
}

function classOf(layout, declared) {
  const { size, fields, columns, parts } = declared.offsetsOf(layout);
  const firstColumn = columns[0]?.offset ?? 0;
  const members = [
    `static readonly BYTES: usize = ${size};`,
    ...columns.flatMap((column) => columnMembers(layout, column)),
    ...Object.entries(layout.workspace ?? {}).map(([name, type]) => workspaceGetter(layout, name, type, declared)),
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
    ...(layout.state ? [rowClearer(layout, columns)] : []),
    ...(layout.base
      ? [`@inline get base(): ${layout.base.name} { return changetype<${layout.base.name}>(this); }`]
      : []),
  ];
  const table = columns.length > 0 ? " extends Table" : "";
  return `@unmanaged export class ${layout.name}${table} {\n${members.map((line) => `  ${line}\n`).join("")}}`;
}

/** The globals for the hot tables in a record, and a function that points them at one such record. */
function pointersOf(root, { offsetsOf, recordsIn }) {
  const pointers = recordsIn(root)
    .filter(({ layout }) => layout.isHot)
    .flatMap(({ layout, offset: start }) =>
      offsetsOf(layout).columns.map(({ name, offset }) => [pointerOf(layout, name), start + offset]),
    );
  if (pointers.length === 0) return [];
  return [
    ...pointers.map(([name]) => `let ${name}: usize = 0;`),
    `export function pointAt${root.name}(record: ${root.name}): void {`,
    ...pointers.map(([name, offset]) => `  ${name} = load<usize>(changetype<usize>(record), ${offset});`),
    "}",
  ];
}

/** What the hash and the sorts need to visit: every piece of state, and every table with a column of slots. */
function visitorsOf({ Battle, keyOf, offsetsOf, recordsIn }) {
  const records = recordsIn(Battle);
  const at = (path) => (path ? `battle.${path}` : "battle");
  const tables = records
    .filter(({ layout }) => layout.state)
    .map(({ path, layout }) => `ofTable(battle, ${at(path)}, ${keyOf(path)}, ${!layout.sortedBy})`);
  const fields = records.flatMap(({ path, layout }) =>
    Object.entries(layout.stateFields ?? {}).map(([name, { type }]) => {
      const value = `${at(path)}.${name}`;
      return `ofField(<u64>${type.startsWith("f") ? `reinterpret<u64>(<f64>${value})` : value}, ${keyOf(name)})`;
    }),
  );
  const withSlots = records.filter(({ layout }) => offsetsOf(layout).columns.some(({ type }) => type === "slot"));
  return [
    "export function sumOverState(",
    "  battle: Battle,",
    "  ofTable: (battle: Battle, table: Table, key: u32, isOrdered: bool) => u64,",
    "  ofField: (bits: u64, key: u32) => u64,",
    `): u64 { return ${[...tables, ...fields].join(" +\n  ")}; }`,
    "export function forEachTableOfSlots(battle: Battle, visit: (battle: Battle, table: Table) => void): void {",
    ...withSlots.map(({ path }) => `  visit(battle, ${at(path)});`),
    "}",
  ];
}

/** Gives each table of a batch that has a `size` that many rows for each unit. */
function fitterOf(batch) {
  const sized = Object.keys(batch.parts).filter((name) => batch.parts[name].fields?.size);
  return [
    `export function fitBatch(batch: ${batch.name}): void {`,
    ...sized.map((name) => `  batch.${name}.resize(batch.count * batch.${name}.size);`),
    "}",
  ];
}

/** A trait is a function of an enum's member. One that is true or false also has a bit set, and a form for four lanes. */
function traitOf(name, values) {
  if (values.length > 16) throw new Error(`The trait ${name} has more than the 16 values that one swizzle can look up`);
  if (typeof values[0] === "number") {
    return [
      `@inline export function ${name}(member: u8): u8 { return load<u8>(memory.data<u8>([${values}]) + member); }`,
    ];
  }
  const bits = values.reduce((set, value, index) => set | (value << index), 0);
  const table = `i8x16(${Array.from({ length: 16 }, (_, index) => (values[index] ? -1 : 0))})`;
  const lanes =
    bits === 1 << values.indexOf(true)
      ? `i32x4.eq(member, i32x4.splat(${values.indexOf(true)}))`
      : `i32x4.shr_s(i32x4.shl(i8x16.swizzle(${table}, member), 24), 31)`;
  return [
    `export const ${name}Bits: u32 = ${bits};`,
    `@inline export function ${name}(member: u8): bool { return ((${name}Bits >> <u32>member) & 1) !== 0; }`,
    `@inline export function ${name}Lanes(member: v128): v128 { return ${lanes}; }`,
  ];
}

function checkBase(layout, offsetsOf) {
  const [own, shared] = [layout, layout.base].map((each) => offsetsOf(each).columns);
  if (shared.some(({ name, type }, index) => own[index].name !== name || own[index].type !== type)) {
    throw new Error(`${layout.name} must start with the columns of ${layout.base.name}`);
  }
}

export function bindings(declared) {
  const { roots, enums, traits, constants, columnHeader, offsetsOf, recordsIn } = declared;
  const layouts = new Map(roots.flatMap((root) => recordsIn(root)).map(({ layout }) => [layout.name, layout]));
  for (const layout of layouts.values()) if (layout.base) checkBase(layout, offsetsOf);
  const header = Object.entries(columnHeader).map(([name, offset]) => `export const ${name}: isize = ${offset};`);

  return [
    `import { workspace } from "../core/host";`,
    `import { Column, Table } from "../core/table";`,
    ...Object.entries(constants).map(([name, value]) => `export const ${name}: i32 = ${value};`),
    ...Object.entries(enums).map(([name, values]) => {
      const members = Object.entries(values).map(([key, value]) => `export const ${key}: u8 = ${value};`);
      return `export namespace ${name} { ${members.join(" ")} }`;
    }),
    ...Object.entries(traits).flatMap(([name, table]) => [
      `export namespace ${name} {`,
      ...Object.entries(table).flatMap(([trait, values]) => traitOf(trait, values)),
      "}",
    ]),
    `export namespace ColumnHeader { ${header.join(" ")} }`,
    ...visitorsOf(declared),
    ...fitterOf(layouts.get("ObservationBatch")),
    ...roots.flatMap((root) => pointersOf(root, declared)),
    ...[...layouts.values()].map((layout) => classOf(layout, declared)),
    "",
  ].join("\n");
}
