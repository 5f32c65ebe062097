/** All that the schema, the kernel and the snapshot checks need to know of a behaviour, besides its own code. */

/** A tank's work. Attack mode leaves it unchanged. The numbers are public, so new ones go last. */
export const tankStates = [
  "dead",
  "holding",
  "advancing",
  "travelling",
  "arrived",
  "patrolling",
  "wander",
  "chasing",
  "caught",
  "evading",
  "flocking",
  "manual",
  "policy",
] as const;

/** Each that is true or false is also a function in the kernel's `BehaviorTraits`. */
export interface BehaviorTraits {
  firstState: (typeof tankStates)[number];
  /** Where its order leads. A `goal` left out is the nearest enemy flag. */
  stops: "none" | "goal" | "optionalGoal" | "waypoints";
  /** It takes targets by itself. */
  attacks: boolean;
  /** It stands still while it attacks, unless it fires on the move. */
  halts: boolean;
  /** It gets a steering point on the route to its stop. */
  routed: boolean;
  /** It drives to that point, as systems/behaviors/travel.ts has it. */
  travels: boolean;
  /** Its route leads to the enemy. */
  seeksEnemy: boolean;
  /** It goes by the nearest enemy, as systems/behaviors/quarry.ts finds it. */
  hasQuarry: boolean;
  /** Its `turn` and `drive` come from outside, and hold until they are changed. */
  obeys: boolean;
}

const plain = {
  stops: "none",
  attacks: true,
  halts: false,
  routed: false,
  travels: false,
  seeksEnemy: false,
  hasQuarry: false,
  obeys: false,
} as const;
const traveller = { ...plain, halts: true, routed: true, travels: true } as const;

export const behaviorTraits = {
  advance: { ...traveller, firstState: "advancing", seeksEnemy: true },
  hold: { ...plain, firstState: "holding", halts: true },
  goal: { ...traveller, firstState: "travelling", stops: "goal" },
  patrol: { ...traveller, firstState: "patrolling", stops: "waypoints" },
  wander: { ...plain, firstState: "wander", halts: true },
  chase: { ...plain, firstState: "wander", routed: true, seeksEnemy: true, hasQuarry: true },
  evade: { ...plain, firstState: "wander", hasQuarry: true },
  flock: { ...plain, firstState: "flocking", stops: "optionalGoal", routed: true },
  manual: { ...plain, firstState: "manual", attacks: false, obeys: true },
  policy: { ...plain, firstState: "policy", stops: "optionalGoal", obeys: true },
  tactical: { ...traveller, firstState: "advancing", seeksEnemy: true },
} as const satisfies Record<string, BehaviorTraits>;
