/**
 * Everything that a unit can observe. The kernel's tables, the checks of `observe` and a policy's `obs` all follow from
 * this table; see "Adding an observation" in docs/architecture.md.
 */
import { constants } from "./enums.js";
import type { Layout, Scalar } from "./record.js";

/** The keys of `observe`: each is a switch, or a count with its limit. */
export const observeKeys = {
  enemies: 32,
  friends: 32,
  missile: "switch",
  rays: 64,
  route: "switch",
  radio: constants.RADIO_WIDTH,
  target: "switch",
  headings: "switch",
  claims: "switch",
  ammo: "switch",
  armor: "switch",
  place: "switch",
  flags: "switch",
  counts: "switch",
} as const;

/** A checked `observe`. */
export type Shape = { [Key in keyof typeof observeKeys]: (typeof observeKeys)[Key] extends number ? number : boolean };

/** The columns of a neighbour that agents and networks fill only on demand, each with its switch. */
export const details = { id: "hasId", heading: "hasHeading", target: "hasTarget" } as const;
export type Detail = keyof typeof details;

export interface Observation {
  /** A policy reads each column, or the one column `at` as a plain array. */
  readonly layout?: Layout;
  /** The key that declares it, unless it is always there. */
  readonly key?: keyof Shape;
  /** What it reads of the neighbours, if it is declared. A checked build traps on any other read. */
  readonly needs?: readonly Detail[];
  /** Rows for each unit. */
  size(shape: Shape): number;
}

/** A table with `size` rows for each unit of a batch. */
export const perUnit = { fields: { size: "i32" } } as const;

export function valuesOf<Type extends Scalar>(type: Type) {
  return { name: `Values_${type}`, columns: { at: type as NoInfer<Type> }, ...perUnit };
}

const Selves = {
  name: "Selves",
  ...perUnit,
  columns: {
    team: "u8",
    type: "u16",
    x: "f32",
    y: "f32",
    vx: "f32",
    vy: "f32",
    heading: "f32",
    barrel: "f32",
    health: "f32",
    timer: "f32",
  },
} as const satisfies Layout;

const Neighbours = {
  name: "Neighbours",
  fields: { ...perUnit.fields, hasId: "u8", hasHeading: "u8", hasTarget: "u8" },
  guards: details,
  /** Where the search leaves the neighbour's place in storage, or -1. Policies do not see it. */
  cached: { slot: "i32" },
  columns: {
    present: "u8",
    id: "i32",
    type: "u16",
    dx: "f32",
    dy: "f32",
    distance: "f32",
    vx: "f32",
    vy: "f32",
    heading: "f32",
    health: "f32",
    target: "i32",
  },
} as const satisfies Layout;

export const observations = {
  self: { layout: Selves, size: () => 1 },
  enemies: { layout: Neighbours, key: "enemies", size: ({ enemies }) => enemies },
  friends: { layout: Neighbours, key: "friends", size: ({ friends }) => friends },
  missile: { layout: Neighbours, key: "missile", size: ({ missile }) => Number(missile) },
  rays: { layout: valuesOf("f32"), key: "rays", size: ({ rays }) => rays },
  route: { layout: valuesOf("f32"), key: "route", size: ({ route }) => (route ? 2 : 0) },
  flagRoute: { layout: valuesOf("f32"), key: "flags", size: ({ flags }) => (flags ? 2 : 0) },
  heard: {
    layout: valuesOf("u8"),
    key: "radio",
    needs: ["id"],
    size: ({ friends, radio }) => (radio > 0 ? friends : 0),
  },
  radio: {
    layout: valuesOf("f32"),
    key: "radio",
    needs: ["id", "heading"],
    size: ({ friends, radio }) => friends * radio,
  },
  target: { layout: Neighbours, size: () => 1 },
  /** Features alone: a policy has each list's `heading`. */
  headings: { key: "headings", needs: ["heading"], size: () => 0 },
  claims: {
    layout: valuesOf("u8"),
    key: "claims",
    needs: ["id", "target"],
    size: ({ claims, enemies }) => (claims ? enemies : 0),
  },
  ammo: { layout: valuesOf("f32"), key: "ammo", size: ({ ammo }) => (ammo ? constants.WEAPON_MOUNTS : 0) },
  armor: { layout: valuesOf("f32"), key: "armor", size: ({ armor, enemies }) => (armor ? enemies : 0) },
} as const satisfies Record<string, Observation>;

type Table = typeof observations;
export type ObservationName = {
  [Name in keyof Table]: Table[Name] extends { layout: Layout } ? Name : never;
}[keyof Table];

/** Those that have a table in the kernel. */
export const stored = Object.entries<Observation>(observations).filter(([, { layout }]) => layout) as [
  ObservationName,
  Observation & { layout: Layout },
][];

export const observationLayouts = Object.fromEntries(stored.map(([name, { layout }]) => [name, layout])) as {
  [Name in ObservationName]: Table[Name]["layout"];
};

export const neededBy = (shape: Shape): Detail[] =>
  Object.values<Observation>(observations).flatMap(({ key, needs = [] }) => (key && shape[key] ? needs : []));
