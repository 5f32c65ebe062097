/** The enums and constants that the host and the kernel share. */

import { limits } from "../../input/limits.js";
import { behaviorTraits, tankStates } from "../../scenario/behavior-traits.js";
import { behaviors, buildingKinds, Cell, guidanceLaws, numbered, weaponKinds } from "../../scenario/names.js";
import { randomConstants } from "../../scenario/random.js";
import { weaponTraits } from "../../scenario/weapon-traits.js";
import { MOTION_STEPS } from "../frame-types.js";

export const TankState = numbered(tankStates);

export const EventKind = numbered(["launch", "hit", "death", "blast", "burst", "ruin", "intercept"]);

export const endings = ["none", "elimination", "capture", "time"] as const;
export const phases = ["sense", "route", "decide", "move", "index", "fire", "fly", "damage"] as const;

/** What each `Override` stands for. */
export const overrides = [undefined, false, true] as const;

export const activations = ["tanh", "relu"] as const;

export const layerKinds = ["dense", "set", "scores", "memory"] as const;

export const tactics = ["fight", "rush", "sneak", "retreat", "skirmish"] as const;

export const enums = {
  Activation: numbered([...activations, "none"]),
  LayerKind: numbered(layerKinds),
  /** What the teacher advises. */
  Tactic: numbered(tactics),
  /** What an order says of a setting that types have. */
  Override: numbered(["none", "off", "on"]),
  Behavior: numbered(behaviors),
  BuildingKind: numbered(buildingKinds),
  Cell,
  Ending: numbered(endings),
  EventKind,
  Guidance: numbered(guidanceLaws),
  /** What a unit is proof against: a building against salvos, and a tank with full armour all round against other shots. */
  Immunity: numbered(["none", "salvos", "shots"]),
  Phase: numbered(phases),
  TankState,
  WeaponKind: numbered(weaponKinds),
  /** Who decides for a squad: nobody, so that its orders hold, JavaScript, or the agents of an environment. */
  Decider: numbered(["none", "host", "agents", "network"]),
  /** Where a cruise missile or nuke is on its way; other missiles fly `low`. */
  Flight: numbered(["low", "climbing", "crossing", "diving"]),
  /** What became of a missile in this tick. */
  Fate: numbered(["flying", "burst", "hitTank", "hitBuilding", "exploded", "intercepted", "shotDown"]),
  /** What a tank's steering point is: not yet chosen, waiting for a route, on the way, or the end of the way. */
  Plan: numbered(["none", "waiting", "passing", "final"]),
  /** Whether a tank can see another, or the first test of sight that fails. */
  Sighting: numbered(["visible", "dead", "friend", "range", "angle", "cell", "hull"]),
  /** Besides being pushed: it is squeezing past a friend, or has run into the crowd at its goal. */
  Contact: numbered(["plain", "passing", "crowd"]),
  /** What a tank's barrel follows: the hull, a commanded point, or what it attacks. */
  Aim: numbered(["hull", "point", "tank", "building"]),
};

const traitTable = (
  rows: object[],
  more: Record<string, (boolean | number)[]> = {},
): Record<string, (boolean | number)[]> => ({
  ...Object.fromEntries(
    Object.entries(rows[0] ?? {})
      .filter(([, value]) => typeof value === "boolean")
      .map(([trait]) => [trait, rows.map((row) => row[trait as never])]),
  ),
  ...more,
});

/** For each trait that the kernel can ask about, its value for each member of the enum. */
export const traits = {
  BehaviorTraits: traitTable(Object.values(behaviorTraits), {
    firstState: Object.values(behaviorTraits).map(({ firstState }) => TankState[firstState]),
    takesNearestStop: Object.values(behaviorTraits).map(({ stops }) => stops === "goal"),
  }),
  WeaponTraits: traitTable(Object.values(weaponTraits), {
    isCarriedByTanks: Object.values(weaponTraits).map(({ carrier }) => carrier === "tank"),
  }),
};

export const constants = {
  /** Units in one block of parallel work. */
  BLOCK: 256,
  /** Rows that go through a network together: few enough that they and a layer's weights stay in the nearest cache. */
  NETWORK_TILE: 32,
  WEAPON_MOUNTS: limits.weaponsPerTank,
  MOST_TEAMS: limits.teams,
  MOST_TANKS: limits.tanks,
  /** Health and damage are whole numbers of these parts, so that their sums are exact in any order. */
  HEALTH_PARTS: 1000,
  /** Cells along the side of a patch, the piece in which changed ground is sent to a renderer. */
  PATCH: 32,
  MOTION_STEPS,
  ...randomConstants,
  /** The most numbers in a radio message. */
  RADIO_WIDTH: 8,
  /** The tanks of a policy drive at one of this many throttles and turns each, when its actions are discrete. */
  LEVER_STEPS: 3,
  /** A packed decision has so many words for each unit's orders, and its words come in groups of so many. */
  DECISION_WORDS: 7,
  WORD_GROUP: 32,
  /** Numbers of four bytes in a cache line. */
  LINE_WORDS: 16,
  /** Between the counters that threads claim blocks by: two cache lines, as some processors fetch them in pairs. */
  SHARE_BYTES: 128,
  /** A helper thread that finishes no block for this long is taken for dead. */
  PATIENCE_SECONDS: 60,
};
