/** What passes between a page and its battle's worker. */
import type { Outcome, TeamStats } from "../engine/api.js";
import type { Frame } from "../engine/frame-types.js";
import type { RecentEvents } from "./event-backlog.js";

export interface StartOptions {
  /** By default, chosen from the cores and the size of the battle. More than 1 needs cross-origin isolation. */
  threads?: number;
  /** Seconds of battle a second: 1 by default, and `Infinity` for flat out. */
  speed?: number;
  /** Starts paused at tick 0. */
  paused?: boolean;
  /** Pauses on reaching this tick. */
  until?: number;
}

export interface BattleStatus {
  tick: number;
  /** A battle pauses itself at `until` and at its outcome, and can be resumed past either. */
  paused: boolean;
  speed: number;
  /** The hash at `tick` while paused; null while running. */
  hash: string | null;
  outcome: Outcome | null;
  teams: TeamStats[];
  /** What a tick has lately taken to compute. */
  tickMilliseconds: number;
}

export interface Update {
  status: BattleStatus;
  /** Left out until the page has read the last one, unless the battle has paused. */
  news?: { frame: Frame; events: RecentEvents };
}

/** Sent unasked, beside Comlink's calls and in order with their answers. */
export type Report = { update: Update } | { failure: string };

/** Every buffer under a value, so that it can be moved between threads instead of copied. */
export function buffersOf(value: unknown): ArrayBuffer[] {
  if (ArrayBuffer.isView(value)) return value.buffer instanceof ArrayBuffer ? [value.buffer] : [];
  if (typeof value !== "object" || value === null) return [];
  return [...new Set(Object.values(value).flatMap(buffersOf))];
}
