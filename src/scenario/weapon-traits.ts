/** All that the schema, the kernel, the snapshot checks and the shaders need to know of a kind of weapon. */

export const guidanceLaws = ["pursuit", "lead", "proportional", "policy"] as const;
export const buildingKinds = ["base", "silo", "nukeSilo", "airDefense"] as const;

export type GuidanceLaw = (typeof guidanceLaws)[number];
export type BuildingKind = (typeof buildingKinds)[number];

/** The fields of a scenario's `weapons`; see schema/weapon.ts. */
export interface WeaponFields {
  speed?: number;
  damage?: number | "lethal";
  reload?: number;
  fuel?: number;
  lockRange?: number;
  steer?: number;
  guidance?: GuidanceLaw;
  guidedTeams?: string[];
  gain?: number;
  blast?: number;
  altitude?: number;
  range?: number;
  ceiling?: number;
  spread?: number;
  ammo?: number | "unlimited";
}

/** Each that is true or false is also a function in the kernel's `WeaponTraits`. */
export interface WeaponTraits {
  /** They also name the fields that it takes. A `fuel` of `undefined` is enough to cross the map. */
  defaults: WeaponFields;
  carrier: "tank" | BuildingKind;
  /** It goes along the ground, and the first wall or hull stops it. Any other kind needs a flight of its own. */
  fliesLow: boolean;
  /** It locks on a tank, and is steered by its `guidance`. */
  homes: boolean;
  /** A shot is one missile for each enemy in `lockRange`, and a missile ends with its target. */
  fansOut: boolean;
  /** It climbs, crosses and dives to a point on the ground, and air defence shoots at it. */
  bombs: boolean;
  /** It is after a missile, and harmless to all else. */
  intercepts: boolean;
  /** It hurts all within its `blast`, and scrapes the ground. */
  blasts: boolean;
  /** A team is not out while it has one. */
  keepsTeamAlive: boolean;
  /** The width of its body, the least that this may be in CSS pixels, and the seconds of flight that its trail shows. */
  look: { shape: "tracer" | "rocket" | "winged"; width: number; pixels: number; trail: number };
}

const plain = {
  carrier: "tank",
  fliesLow: false,
  homes: false,
  fansOut: false,
  bombs: false,
  intercepts: false,
  blasts: false,
  keepsTeamAlive: true,
} as const;

/** Frames number the kinds in this order, so new ones go last. */
export const weaponTraits = {
  shell: {
    ...plain,
    fliesLow: true,
    defaults: { speed: 60, damage: 10, reload: 1, fuel: 1, spread: 0, ammo: "unlimited" },
    look: { shape: "tracer", width: 0.12, pixels: 0.55, trail: 0.045 },
  },
  seeker: {
    ...plain,
    fliesLow: true,
    homes: true,
    defaults: {
      speed: 24,
      damage: 10,
      reload: 1 / 6,
      fuel: 5 / 3,
      lockRange: 50,
      steer: 216,
      guidance: "pursuit",
      guidedTeams: undefined,
      gain: 4,
      spread: 0,
      ammo: "unlimited",
    },
    look: { shape: "rocket", width: 0.14, pixels: 0.55, trail: 0.2 },
  },
  salvo: {
    ...plain,
    fansOut: true,
    defaults: { speed: 30, damage: "lethal", reload: 1, fuel: 10, lockRange: 50, ammo: "unlimited" },
    look: { shape: "rocket", width: 0.2, pixels: 0.8, trail: 0.25 },
  },
  cruise: {
    ...plain,
    carrier: "silo",
    bombs: true,
    blasts: true,
    defaults: { speed: 20, damage: 300, reload: 5, fuel: undefined, blast: 8, altitude: 30 },
    look: { shape: "winged", width: 0.34, pixels: 1.6, trail: 1.2 },
  },
  nuke: {
    ...plain,
    carrier: "nukeSilo",
    bombs: true,
    blasts: true,
    defaults: { speed: 60, damage: "lethal", reload: 60, fuel: undefined, blast: 60, altitude: 300 },
    look: { shape: "rocket", width: 0.6, pixels: 2.6, trail: 0.9 },
  },
  interceptor: {
    ...plain,
    carrier: "airDefense",
    intercepts: true,
    defaults: { speed: 90, reload: 0.5, fuel: 2, range: 60, ceiling: 60 },
    look: { shape: "rocket", width: 0.2, pixels: 0.9, trail: 0.2 },
  },
} as const satisfies Record<string, WeaponTraits>;
