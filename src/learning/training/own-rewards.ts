/** A module of the user's own rewards; see docs/training.md. */
import * as z from "zod";
import type { BattleView } from "../../engine/api.js";
import { messageOf } from "../../input/index.js";
import { userStackText } from "../../input/user-stack.js";
import { noteOrigin, originOf } from "../../user-code/origins.js";
import { runModule } from "../../user-code/run.js";
import type { Tallies } from "../environment/types.js";

/** One step of one battle. Arrays have a place for each of its `count` agents. */
export interface RewardStep {
  readonly count: number;
  /** The environment's own rewards, to change or replace. */
  readonly rewards: Float32Array;
  readonly tallies: Tallies;
  /** 1 for each agent that acted in this step. No other is rewarded. */
  readonly acted: Uint8Array;
  /** Each agent's tank, or -1 for a missile's seat; and its team, as a place in `battle.teams`. */
  readonly ids: Int32Array;
  readonly teams: Uint8Array;
  /** As it is after the step. */
  readonly battle: BattleView;
  /** 0 in an episode's first call, in which nobody has acted yet. */
  readonly tick: number;
  /** Whether the episode ends with this step. */
  readonly done: boolean;
  /** Empty at the start of each episode, and kept until its end. */
  readonly memory: Record<string, unknown>;
  readonly params: Readonly<Record<string, number>>;
}

export interface OwnRewards {
  params?: Record<string, number>;
  reward(step: RewardStep): void;
}

export const ownRewardsSchema = z.strictObject({
  params: z.record(z.string(), z.number()).optional(),
  reward: z.custom((found) => typeof found === "function", "a function"),
});

/** Runs the module's code, so the source must come from the user. `name` stands for it in errors. */
export function compileRewards(source: string, name: string): OwnRewards {
  const own = runModule(source, name, ownRewardsSchema) as OwnRewards;
  noteOrigin(own.reward, { name, source });
  return own;
}

/** As the limit on the weights of the environment's own rewards, it keeps their sums finite. */
const LARGEST_REWARD = 1e12;

export function applyRewards(own: OwnRewards, step: RewardStep): void {
  const { rewards, acted } = step;
  try {
    if (own.reward(step) !== undefined) throw new Error("reward gave a value, but it must write into `rewards`");
    for (let agent = 0; agent < rewards.length; agent++) {
      if (!acted[agent]) rewards[agent] = 0;
      else if (!(Math.abs(rewards[agent] as number) <= LARGEST_REWARD))
        throw new Error(`rewards[${agent}] is ${rewards[agent]}, and not a number from -1e12 to 1e12`);
    }
  } catch (cause) {
    const whose = originOf(own.reward)?.name ?? "The rewards";
    throw new Error(`${whose} failed at tick ${step.tick}: ${messageOf(cause)}${userStackText(cause)}`, { cause });
  }
}
