/** The public face of the learning environment. */
import type { Outcome } from "../../engine/api.js";
import type { Network } from "../../engine/networks/api.js";
import type { Observe, Policy } from "../../engine/policies/api.js";
import type { Control } from "../../engine/policies/spec.js";

export type Opponent = "hold" | "advance" | "tactical" | "policy";

/** What each thing adds to the reward of the agent that does or suffers it. */
export interface Rewards {
  /** For each point of health that it takes from an enemy tank or building; its negative for a friend's. Default 0.01. */
  damage?: number;
  /** For each enemy tank or building that it destroys. Default 1. */
  kill?: number;
  /** For each point of health that it loses. Default -0.002. */
  hurt?: number;
  /** For its death. Default -0.2. */
  death?: number;
  /** For winning, by any means; its negative for losing. Default 0.25. */
  win?: number;
  /** From 0, where each agent has only its own reward, to 1, where all of a team get their mean. Default 0.25. */
  teamSpirit?: number;
}

export interface EnvironmentOptions {
  /** How many battles run side by side. Default 1. */
  battles?: number;
  /** The battles are shared out over them. The results are the same on any number. Default 1. */
  threads?: number;
  /** Of the observations: 0 for those of the tasks of version 0. Default 1. */
  version?: 0 | 1;
  /** As a policy's. Default: four enemies and four friends. */
  observe?: Observe;
  /** Ticks in a step. Default 6. */
  every?: number;
  /** The tick rate at which `every` is counted. Default: the scenario's. */
  tickRate?: number;
  /** What the actions control; the built-in rules do the rest. Default "all". */
  control?: Control;
  /** With "discrete", an agent gives one whole number below `actionCount`. Default "continuous". */
  actions?: "continuous" | "discrete";
  /** What the gun's actions go by: an angle from the heading, or an enemy to follow. Default "heading". */
  aim?: "heading" | "enemy";
  /** Adds `step.advice`, from a teacher that fights, gives ground, or makes for the enemy's flag past or round its tanks. */
  advice?: "fight" | "retreat" | "skirmish" | "rush" | "sneak";
  /** Adds `step.state`. */
  state?: boolean;
  /** With false, a battle that is done stays as it is until `reset`. Default true. */
  autoreset?: boolean;
  rewards?: Rewards;
  /** Fixed policies, such as opponents. The units of every other policy are the agents. */
  policies?: Record<string, Policy | Network>;
  /** For a task: what the other team does. With "policy" it is agents too, unless `policies` has "blue". */
  opponent?: Opponent;
}

export interface Agent {
  /** The tank's id, the same in every battle; or -1 for a seat that missiles take. */
  readonly id: number;
  readonly team: number;
  readonly policy: string;
}

/** No number is ever outside them. */
export interface Bounds {
  readonly low: Float32Array;
  readonly high: Float32Array;
}

/** What each agent has done and suffered in a step, from which the rewards are made. */
export interface Tallies {
  /** Health that it took from enemy tanks, and those that it destroyed. */
  readonly damage: Float32Array;
  readonly kills: Float32Array;
  /** The same for enemy buildings. */
  readonly buildingDamage: Float32Array;
  readonly razed: Float32Array;
  /** Health that it took from its own team's tanks and buildings. */
  readonly friendlyDamage: Float32Array;
  /** Health that it lost, and 1 if that was the last of it. */
  readonly hurt: Float32Array;
  readonly death: Float32Array;
  /** 1 if its team has just won, and -1 if it has just lost. */
  readonly win: Float32Array;
}

/** Arrays have a row for each battle and agent, battle by battle, unless noted. The next step overwrites them. */
export interface Transition {
  /** `observationNames.length` numbers a row; all 0 for an agent that is dead. */
  readonly observations: Float32Array;
  /** `actionCount` a row: 1 for each discrete action that is open. */
  readonly masks: Uint8Array;
  /** With the option, the actions that a scripted teacher would give next. Only the rows of active agents count. */
  readonly advice: Float32Array;
  /** With `observe.radio`, for each place in `friends`: the row of the agent whose last words are heard there, or -1. */
  readonly speakers: Int32Array;
  /** `stateNames.length` numbers for each battle. */
  readonly state: Float32Array;
  readonly rewards: Float32Array;
  readonly tallies: Tallies;
  /** 1 in the step in which the agent dies, or the battle is won or lost. */
  readonly terminated: Uint8Array;
  /** 1 in the step in which time runs out for an agent that still lives. */
  readonly truncated: Uint8Array;
  /** 1 for the agents whose next action counts. */
  readonly active: Uint8Array;
  /** For each battle: 1 if its episode has ended. The next step starts another, and ignores its actions. */
  readonly done: Uint8Array;
  /** For each battle: how it ended, or null if it goes on or has only run out of agents. */
  readonly outcomes: (Outcome | null)[];
}
