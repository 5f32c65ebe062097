/**
 * Everything that a unit can observe. The kernel's tables, the checks of `observe`, a policy's `obs` and the names and
 * bounds of the learning environment's features all follow from this table; see "Adding an observation" in
 * docs/architecture.md.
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
} as const;

/** A checked `observe`. */
export type Shape = { [Key in keyof typeof observeKeys]: (typeof observeKeys)[Key] extends number ? number : boolean };

/** What a feature's bounds follow from; see src/learning/environment/bounds.ts. */
export type Extent =
  "share" | "signed" | "offset" | "distance" | "velocity" | "health" | "type" | "seconds" | "friends" | "word";

export type Feature = readonly [name: string, extent: Extent];

/** The columns of a neighbour that agents and networks fill only on demand, each with its switch. */
export const details = { id: "hasId", heading: "hasHeading", target: "hasTarget" } as const;
export type Detail = keyof typeof details;

export interface Observation {
  /** A policy reads each column, or the one column `at` as a plain array. */
  readonly layout?: Layout;
  /** The key that declares it, unless it is always there. */
  readonly key?: keyof Shape;
  /** What it reads of the neighbours, if it has any feature. A checked build traps on any other read. */
  readonly needs?: readonly Detail[];
  /** Rows for each unit. */
  size(shape: Shape): number;
  /** In the order in which assembly/agents/features.ts writes them. */
  features(shape: Shape): Feature[];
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

const named = (prefix: string, extents: Record<string, Extent>): Feature[] =>
  Object.entries(extents).map(([name, extent]) => [`${prefix}.${name}`, extent]);

const repeat = (count: number | boolean, features: (index: number) => Feature[]): Feature[] =>
  Array.from({ length: Number(count) }, (_, index) => features(index)).flat();

const numbered = (prefix: string, count: number, extent: Extent) =>
  repeat(count, (index) => [[`${prefix}.${index}`, extent]]);

const neighbours = (list: string, count: number | boolean) =>
  repeat(count, (index) =>
    named(`${list}.${index}`, {
      present: "share",
      ahead: "offset",
      right: "offset",
      distance: "distance",
      speedAhead: "velocity",
      speedRight: "velocity",
      health: "health",
      type: "type",
    }),
  );

const headings = (list: string, count: number) =>
  repeat(count, (index) => named(`${list}.${index}`, { headingAhead: "signed", headingRight: "signed" }));

const listeners = ({ friends, radio }: Shape) => (radio > 0 ? friends : 0);

/** In the order of their features. Trained networks depend on that, so a new one goes last. */
export const observations = {
  self: {
    layout: Selves,
    size: () => 1,
    features: () =>
      named("self", {
        health: "share",
        speed: "velocity",
        reload: "seconds",
        barrelAhead: "signed",
        barrelRight: "signed",
        x: "signed",
        y: "signed",
        headingX: "signed",
        headingY: "signed",
      }),
  },
  enemies: {
    layout: Neighbours,
    key: "enemies",
    size: ({ enemies }) => enemies,
    features: ({ enemies }) => neighbours("enemies", enemies),
  },
  friends: {
    layout: Neighbours,
    key: "friends",
    size: ({ friends }) => friends,
    features: ({ friends }) => neighbours("friends", friends),
  },
  missile: {
    layout: Neighbours,
    key: "missile",
    size: ({ missile }) => Number(missile),
    features: ({ missile }) => neighbours("missile", missile),
  },
  rays: {
    layout: valuesOf("f32"),
    key: "rays",
    size: ({ rays }) => rays,
    features: ({ rays }) => numbered("rays", rays, "share"),
  },
  route: {
    layout: valuesOf("f32"),
    key: "route",
    size: ({ route }) => (route ? 2 : 0),
    features: ({ route }) => repeat(route, () => named("route", { ahead: "signed", right: "signed" })),
  },
  heard: {
    layout: valuesOf("u8"),
    key: "radio",
    needs: ["id"],
    size: listeners,
    features: (shape) => numbered("heard", listeners(shape), "share"),
  },
  radio: {
    layout: valuesOf("f32"),
    key: "radio",
    needs: ["id"],
    size: ({ friends, radio }) => friends * radio,
    features: ({ friends, radio }) => repeat(friends, (friend) => numbered(`radio.${friend}`, radio, "word")),
  },
  target: {
    layout: Neighbours,
    size: () => 1,
    features: ({ target }) => neighbours("target", target),
  },
  /** Features alone: a policy has each list's `heading`. */
  headings: {
    needs: ["heading"],
    size: () => 0,
    features: (shape) =>
      repeat(shape.headings, () => [...headings("enemies", shape.enemies), ...headings("friends", shape.friends)]),
  },
  claims: {
    layout: valuesOf("u8"),
    key: "claims",
    needs: ["id", "target"],
    size: ({ claims, enemies }) => (claims ? enemies : 0),
    features: ({ claims, enemies }) => numbered("claims", claims ? enemies : 0, "friends"),
  },
  ammo: {
    layout: valuesOf("f32"),
    key: "ammo",
    size: ({ ammo }) => (ammo ? constants.WEAPON_MOUNTS : 0),
    features: ({ ammo }) => numbered("ammo", ammo ? constants.WEAPON_MOUNTS : 0, "share"),
  },
  armor: {
    layout: valuesOf("f32"),
    key: "armor",
    size: ({ armor, enemies }) => (armor ? enemies : 0),
    features: ({ armor, enemies }) => numbered("armor", armor ? enemies : 0, "share"),
  },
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
  Object.values<Observation>(observations).flatMap(({ needs = [], features }) =>
    features(shape).length > 0 ? needs : [],
  );

export const featuresOf = (shape: Shape): Feature[] =>
  Object.values<Observation>(observations).flatMap(({ features }) => features(shape));
