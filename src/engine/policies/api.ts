/** What a policy sees and says. Every array has a row for each unit, in the order of `ids`. */

/** Only what is declared is computed. */
export interface Observe {
  /** The nearest enemy tanks: for a tank those that it sees, and for a missile those within its `lockRange`. */
  enemies?: number;
  /** The nearest friendly tanks within `sight.range` or `radio.range`; for a missile, friendly seekers within its `lockRange`. */
  friends?: number;
  /** The nearest enemy missile that is closing in. */
  missile?: boolean;
  /** Distances to what stops a tank, along this many rays spread evenly from the heading on. */
  rays?: number;
  /** The direction of the route to the tank's goal or, with no goal, to the enemy. */
  route?: boolean;
  /** Numbers in a radio message. */
  radio?: number;
  /** For each of `enemies`, how many of `friends` attack it. */
  claims?: boolean;
  /** The share of its shots that a tank has left. */
  ammo?: boolean;
  /** For each of `enemies`, the armour that it turns to the observer. */
  armor?: boolean;
  /** Adds the features of `target`, for an agent or a network. A policy always has it. */
  target?: boolean;
  /** Adds the `heading` of each enemy and friend to the features. A policy always has them. */
  headings?: boolean;
  /** Adds the unit's place on the map and its heading to the features. A policy always has them. */
  place?: boolean;
  /** Adds to the features how full the lists of enemies and friends are, which a set layer cannot tell. */
  counts?: boolean;
  /** The direction of the route to the nearest enemy flag. The features also get that flag and the team's own. */
  flags?: boolean;
}

/**
 * The `size` nearest of some kind, nearest first. Unit `i` has places `i * size` to `(i + 1) * size - 1`.
 * An empty place has `present` 0, `id` and `target` -1, and 0 elsewhere.
 */
export interface Neighbours {
  readonly size: number;
  readonly present: Uint8Array;
  readonly id: Int32Array;
  /** A tank's type, or a missile's weapon. */
  readonly type: Uint16Array;
  /** From the observer, along the world's axes. */
  readonly dx: Float32Array;
  readonly dy: Float32Array;
  readonly distance: Float32Array;
  readonly vx: Float32Array;
  readonly vy: Float32Array;
  /** A world angle in radians. A missile's is the direction of its flight. */
  readonly heading: Float32Array;
  /** For a missile, the damage that it does. */
  readonly health: Float32Array;
  /** The tank that a friend attacks or a missile homes on; -1 for an enemy tank. */
  readonly target: Int32Array;
}

/** The observers themselves. */
export interface Selves {
  readonly team: Uint8Array;
  /** A tank's type, or a missile's weapon. */
  readonly type: Uint16Array;
  readonly x: Float32Array;
  readonly y: Float32Array;
  readonly vx: Float32Array;
  readonly vy: Float32Array;
  /** World angles in radians. A missile's are both the direction of its flight. */
  readonly heading: Float32Array;
  readonly barrel: Float32Array;
  /** For a missile, the damage that it does. */
  readonly health: Float32Array;
  /** Seconds until a tank's first weapon is loaded, or of a missile's flight left. */
  readonly timer: Float32Array;
}

/** Reading one that was not declared is an error. */
export interface Observations {
  readonly self: Selves;
  readonly enemies: Neighbours;
  readonly friends: Neighbours;
  /** Of size 1: the tank that it attacks or homes on. */
  readonly target: Neighbours;
  /** Of size 1. */
  readonly missile: Neighbours;
  /** `observe.rays` for each tank, none longer than `sight.range`. */
  readonly rays: Float32Array;
  /** A unit vector as x and y for each tank, or 0 and 0 at the goal. */
  readonly route: Float32Array;
  /** The same for the nearest enemy flag, if the battle has `end.capture`. */
  readonly flagRoute: Float32Array;
  /** `observe.radio` for each place in `friends`: what that friend last said, if it is within `radio.range`. */
  readonly radio: Float32Array;
  /** For each place in `friends`, 1 if its message came through. */
  readonly heard: Uint8Array;
  /** For each place in `enemies`, how many of those in `friends` attack that enemy. */
  readonly claims: Uint8Array;
  /** Three for each tank: the share of each weapon's `ammo` that is left. It is 1 if unlimited, and 0 with no weapon. */
  readonly ammo: Float32Array;
  /** For each place in `enemies`, the share of a shot from here that its armour would absorb. */
  readonly armor: Float32Array;
}

/** They start each decision at 0, but for those noted, and hold until the next. */
export interface Orders {
  /** From -1 to 1; negative reverses. */
  readonly throttle: Float32Array;
  /** From -1 to 1; positive raises the heading. */
  readonly turn: Float32Array;
  /** The world angle for the barrel, in radians. It starts as the barrel's present angle. */
  readonly aim: Float32Array;
  /** A bit for each weapon that is to fire whenever it is loaded: 1 is the first, and 7 all three. */
  readonly fire: Uint8Array;
  /** 1 hands the gun to the built-in rules, which then pick a target, aim and fire. */
  readonly autoGun: Uint8Array;
  /** 1 hands a tank's driving, or a missile's steering, to the built-in rules. */
  readonly autoDrive: Uint8Array;
  /** The id of an enemy tank for the built-in gun to attack or a missile to home on. It starts as -1: no change. */
  readonly target: Int32Array;
  /** A missile's acceleration in units/s², cut down to its `steer`. */
  readonly ax: Float32Array;
  readonly ay: Float32Array;
  /**
   * The point that `autoDrive` and `obs.route` lead a tank to, if `hasGoal` is 1. These three start as they are, so a goal
   * holds until it is changed. A tank that is given one does not stop to fight on its way.
   */
  readonly hasGoal: Uint8Array;
  readonly goalX: Float32Array;
  readonly goalY: Float32Array;
  /** `observe.radio` numbers for each tank. */
  readonly radio: Float32Array;
}

/** Durations are in seconds, and angles in radians. What a weapon's kind does not use is 0. */
export interface WeaponFigures {
  readonly name: string;
  readonly kind: string;
  readonly speed: number;
  /** `Infinity` for "lethal". */
  readonly damage: number;
  readonly reload: number;
  readonly fuel: number;
  readonly spread: number;
  /** `Infinity` when unlimited. */
  readonly ammo: number;
  readonly lockRange: number;
  readonly steer: number;
  readonly blast: number;
}

/** Angles are in radians. */
export interface TypeFigures {
  readonly name: string;
  readonly health: number;
  readonly radius: number;
  readonly speed: number;
  readonly turnRate: number;
  readonly attackRange: number;
  readonly sight: { readonly range: number; readonly angle: number; readonly noise: number };
  readonly radio: { readonly range: number; readonly loss: number };
  readonly armor: { readonly front: number; readonly side: number; readonly rear: number };
  readonly weapons: readonly WeaponFigures[];
}

/** The map as it is now, in world units. */
export interface GroundQueries {
  readonly columns: number;
  readonly rows: number;
  readonly cellSize: number;
  /** A `Cell`. Off the map is wall. */
  cellAt(x: number, y: number): number;
  /** Whether no wall or building is between two points. */
  lineOfSight(ax: number, ay: number, bx: number, by: number): boolean;
  /** The distance along a world angle to a wall, a building or the map's edge, but not to water; at most `range`. */
  ray(x: number, y: number, angle: number, range?: number): number;
}

/** Draws on the page until the policy's next decision, and changes nothing in the battle. A colour is a CSS colour. */
export interface Debug {
  line(x: number, y: number, toX: number, toY: number, color?: string): void;
  ring(x: number, y: number, radius: number, color?: string): void;
  label(x: number, y: number, text: string | number, color?: string): void;
}

export interface Decision<Params = Record<string, number>> {
  /** What it decides for. A tournament's entrant may be asked for both. */
  readonly unit: "tank" | "missile";
  readonly count: number;
  /** The living units under this policy, by rising id. */
  readonly ids: Int32Array;
  readonly tick: number;
  readonly tickRate: number;
  readonly ground: GroundQueries;
  /** By the numbers that `type` has in the observations: those of tanks, and those of missiles. */
  readonly types: readonly TypeFigures[];
  readonly weapons: readonly WeaponFigures[];
  readonly debug: Debug;
  readonly obs: Observations;
  /** `memory` floats for each unit, 0 at its start. */
  readonly memory: Float32Array;
  readonly orders: Orders;
  readonly params: Params;
  /** From 0 up to 1, fixed by the seed, the tick, unit `i`'s id and `draw`. */
  random(i: number, draw?: number): number;
}

export interface Policy<Params = Record<string, number>> {
  params?: Params;
  observe?: Observe;
  /** Floats a unit, kept by the engine. */
  memory?: number;
  /** Ticks between decisions; 1 by default. */
  every?: number;
  /** Decides for all its units at once. The arrays are good only during the call. */
  decide(decision: Decision<Params>): void;
}

/** The orders that a unit has from its policy. Those that have no effect on it are left out. */
export interface HeldOrders {
  unit: "tank" | "missile";
  id: number;
  policy: string;
  throttle?: number;
  turn?: number;
  aim?: number;
  fire?: number;
  autoGun?: boolean;
  autoDrive: boolean;
  goalX?: number;
  goalY?: number;
  ax?: number;
  ay?: number;
  memory: number[];
}

/** A name that `setPolicy` takes. */
export interface PolicyStatus {
  name: string;
  /** The living tanks or missiles that obey it. */
  units: number;
  isGiven: boolean;
}

/** One decision as a recording holds it; see docs/formats.md. */
export interface Transcript {
  type: "decision";
  squad: number;
  count: number;
  /** Floats a unit. */
  memory: number;
  radio: number;
  /** The orders and the memory, in base 64. */
  readonly packed?: string;
  /** The same, as recordings of rules 1 have it. */
  columns?: Record<string, string>;
}
