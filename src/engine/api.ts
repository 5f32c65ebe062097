/** The public face of a battle. */
import type { GroupInput } from "../scenario/index.js";
import type { Behavior } from "../scenario/names.js";
import type { Point } from "../scenario/setup.js";
import type { Frame, FrameOptions, Scene } from "./frame-types.js";
import type { MissileInspection, TankInspection } from "./inspect.js";
import type { Network, NetworkCommand } from "./networks/api.js";
import type { HeldOrders, Policy, PolicyStatus, Transcript } from "./policies/api.js";

export interface BattleOptions {
  /** By default, chosen from the cores and the size of the battle. */
  threads?: number;
  /** Keeps the events of each `step` for `Battle.events`. */
  events?: boolean;
  /** Times each phase of the tick for `Battle.profile`. "phases" leaves out `indivisibleMs`, which slows threads. */
  profile?: boolean | "phases";
  /** By name: a team's, one that a group's `policy` gives, or that of a weapon whose `guidance` is "policy". */
  policies?: Record<string, Policy | Network>;
  /** Lets units whose policy is not given keep their last orders. Without it, a missing policy is refused. */
  holdOrders?: boolean;
}

/** Totals since the battle was made or restored. The times are 0 without the option `profile`. */
export interface Profile {
  phaseMs: Record<"sense" | "route" | "decide" | "move" | "index" | "fire" | "fly" | "damage", number>;
  /** The part of those times spent in jobs that eight threads could share. */
  sharedMs: number;
  /** On several threads: the longest block that the leading thread ran in each job, summed. More cores cannot shorten it. */
  indivisibleMs: number;
  /** Jobs of more than one block, at whose end the threads wait for each other. */
  barriers: number;
  /** Apart from all those: the time spent in `frame`, and the part of it that eight threads could share. */
  frames: { ms: number; sharedMs: number };
  /** Sight rays cast, enemies weighed against the best so far, and missiles flown for a tick. */
  counters: { rays: number; candidates: number; missiles: number };
  /** The memory in use now: all of it, the parts that grow with tanks and with missiles, and that for being watched. */
  bytes: { total: number; tanks: number; missiles: number; watching: number };
}

export interface Outcome {
  /** A team's name, or null for a draw. */
  winner: string | null;
  reason: "elimination" | "capture" | "time";
  tick: number;
}

/** By tank id, the dead too. Angles are world angles in radians, and velocities are units a second. */
export interface Tanks {
  readonly count: number;
  readonly x: Float32Array;
  readonly y: Float32Array;
  readonly vx: Float32Array;
  readonly vy: Float32Array;
  readonly heading: Float32Array;
  readonly barrel: Float32Array;
  readonly health: Float64Array;
  readonly team: Uint8Array;
  /** 0 for the default tank, then the scenario's types in the order written. */
  readonly type: Uint16Array;
  /** Counts up through all teams' groups, then through spawns. */
  readonly group: Int32Array;
  /** A `TankState`. */
  readonly state: Uint8Array;
  /** The tank seen at the start of the last tick, or -1. */
  readonly sees: Int32Array;
  /** The tank that it attacks, or -1. */
  readonly target: Int32Array;
}

/** The missiles in flight, in no promised order. */
export interface Missiles {
  readonly count: number;
  readonly id: Uint32Array;
  readonly x: Float32Array;
  readonly y: Float32Array;
  readonly z: Float32Array;
  readonly vx: Float32Array;
  readonly vy: Float32Array;
  readonly vz: Float32Array;
  readonly team: Uint8Array;
  /** The id of the tank that fired it or, for a building's weapon, of the building. */
  readonly owner: Int32Array;
  /** An index into `Battle.weapons`. */
  readonly weapon: Uint16Array;
  /** Seconds of flight left. */
  readonly fuel: Float32Array;
  /** The id of the tank that it homes on or, for an interceptor, of the missile; or -1. */
  readonly target: Int32Array;
}

/** By building id. */
export interface Buildings {
  readonly count: number;
  readonly x: Float32Array;
  readonly y: Float32Array;
  readonly health: Float64Array;
  readonly team: Uint8Array;
}

/** What happened during the last `step`, tick by tick, and in no promised order within a tick. */
export interface Events {
  readonly count: number;
  /** An `EventKind`: launch, hit, death, blast, burst (a missile's harmless end), ruin or intercept. */
  readonly kind: Uint8Array;
  /** The value of `Battle.tick` once the tick was done. */
  readonly tick: Int32Array;
  readonly x: Float32Array;
  readonly y: Float32Array;
  readonly z: Float32Array;
  /** The team of the missile behind the event. */
  readonly team: Uint8Array;
  /** That missile's weapon, as an index into `Battle.weapons`. */
  readonly weapon: Uint16Array;
  readonly missile: Uint32Array;
  /** The tank that was hit or died, the building that fell or the missile shot down; the owner for a launch; or -1. */
  readonly subject: Int32Array;
}

/** A team's strength now, and its totals so far. */
export interface TeamStats {
  name: string;
  /** Living tanks. */
  alive: number;
  /** Standing buildings. */
  buildings: number;
  /** Missiles in flight. */
  missiles: number;
  /** The health of its living tanks, summed. */
  health: number;
  shots: number;
  /** Hits on enemies, by missile or blast. */
  hits: number;
  friendlyHits: number;
  /** Enemy tanks killed. */
  kills: number;
}

/** The measures of a team's living tanks. With none they are NaN, and so is the `spacing` of one. */
export interface Swarm {
  readonly name: string;
  /** The length of the mean of their headings' unit vectors, from 0 to 1. */
  readonly polarization: number;
  /** The size of the mean cross product of each heading with the unit vector from their centre, from 0 to 1. */
  readonly milling: number;
  /** Their root mean square distance from that centre. */
  readonly radius: number;
  /** The mean distance to the nearest friend. */
  readonly spacing: number;
  /** How many connected groups there are, linking friends within that distance. Ask before the next step. */
  clusters(distance: number): number;
}

export type Command =
  | { type: "drive"; tank: number; throttle: number; turn: number }
  | { type: "aim"; tank: number; at: Point }
  | { type: "fire"; tank: number; weapon: string }
  | { type: "strike"; building: number; at: Point }
  | { type: "spawn"; team: string; group: GroupInput }
  | {
      type: "order";
      tanks: ArrayLike<number>;
      behavior: Behavior;
      goal?: Point;
      waypoints?: Point[];
      policy?: string;
      fireOnTheMove?: boolean;
    }
  | NetworkCommand
  | Transcript;

/** Looks at a battle between ticks, however its `step` calls are split. Recorders and samplers are watchers. */
export interface Watcher {
  /** The next tick at which to call `see`. It is read again after every call, and only `see` needs it. */
  readonly dueAt?: number;
  /** May read the battle and give it commands, but not step it. */
  see?(battle: Battle): void;
  /** Is told the commands and decisions that the tick after `tick` starts with, before it runs. */
  hear?(commands: readonly Command[], tick: number): void;
}

/** A battle that someone else steps. */
export type BattleView = Omit<Battle, "step" | "run" | "command" | "setPolicy" | "watch" | "dispose">;

export interface Battle {
  readonly threads: number;
  /** Ticks done. */
  readonly tick: number;
  readonly outcome: Outcome | null;
  /** The arrays are copies, made when first read after a step. */
  readonly tanks: Tanks;
  readonly missiles: Missiles;
  readonly buildings: Buildings;
  /** Needs the option `events`. */
  readonly events: Events;
  readonly teams: TeamStats[];
  /** By team, worked out when first read after a step. */
  readonly swarms: readonly Swarm[];
  readonly profile: Profile;
  /** Every name that `setPolicy` takes. */
  readonly policies: PolicyStatus[];
  /** The names of the weapons. */
  readonly weapons: readonly string[];
  /** The names of the tank types. */
  readonly types: readonly string[];
  /** The number of cells in the map. */
  readonly cells: number;
  /** Runs that many ticks, 1 by default, and goes on past the outcome if asked. */
  step(ticks?: number): void;
  /** Runs at most that many ticks, and stops at the outcome. */
  run(ticks?: number): void;
  /** A hex digest of the whole state. */
  hash(): string;
  /** Queues a command for the next tick. */
  command(command: Command): void;
  /** Adds or replaces a policy. Its units keep their memory if it is as wide as before. */
  setPolicy(name: string, policy: Policy | Network): void;
  /** The whole battle as bytes, for `restoreBattle`. With `queue: false`, queued commands are left out. */
  snapshot(options?: { queue?: boolean }): Uint8Array<ArrayBuffer>;
  /** Adds a watcher, and gives the function that removes it. */
  watch(watcher: Watcher): () => void;
  lineOfSight(a: Point, b: Point): boolean;
  /** The shortest route between two points' cells, in world units, or `Infinity`. */
  pathLength(a: Point, b: Point): number;
  /** The pairs of teams with living tanks of which none can now drive to one of the other's. */
  separatedTeams(): [string, string][];
  /** What a tank is doing and, given an enemy's id, why it does or does not see that one. */
  inspectTank(id: number, enemy?: number): TankInspection;
  /** Null for a missile that is not in flight. */
  inspectMissile(id: number): MissileInspection | null;
  /** For each living tank and then each missile under a policy, by id: its last orders and its memory. */
  heldOrders(): HeldOrders[];
  scene(): Scene;
  /** Packs the state for drawing, with the ground that has changed since `sinceTick`. */
  frame(sinceTick: number, options?: FrameOptions): Frame;
  dispose(): void;
}
