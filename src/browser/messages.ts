/** What passes between a page and its battle's worker. */
import type { Outcome, Profile, TeamStats } from "../engine/api.js";
import type { Frame, Scene } from "../engine/frame-types.js";
import type { PolicyStatus } from "../engine/policies/api.js";
import type { TimedCommands } from "../recording/link.js";
import type { View } from "../render/detail.js";
import type { Scenario } from "../scenario/index.js";
import type { Call } from "../user-code/watchdog.js";
import type { RecentEvents } from "./event-backlog.js";
import type { Journal } from "./journal.js";

/** A scenario, or the file or bytes of a snapshot or recording. */
export type BattleSource = Scenario | Blob | Uint8Array;

export interface StartOptions {
  /** By default, chosen from the cores and the size of the battle. More than 1 needs cross-origin isolation. */
  threads?: number;
  /** Seconds of battle a second: 1 by default, and `Infinity` for flat out. */
  speed?: number;
  /** Starts paused. */
  paused?: boolean;
  /** Pauses on reaching this tick. */
  until?: number;
  /** Commands to give at their ticks. The battle plays like a recording that ends at `lastTick`. */
  script?: {
    lastTick: number;
    commands: TimedCommands[];
    /** The rules that they were given under. Under others, a command that can no longer be carried out is left out. */
    rules?: number;
  };
  /** The most memory for the timeline's keyframes and commands; 128 MB by default. */
  historyBytes?: number;
  /** Times each phase of the tick, for `status.phaseMilliseconds`. */
  profile?: boolean;
}

export interface PolicyOptions {
  /** Orders all tanks of the team of that name to obey it. */
  takesTeam?: boolean;
  /** Given in the past, it forks. With `false`, it waits for the end of the timeline. */
  forks?: boolean;
  /** What its source is called in errors. By default, the policy's name. */
  file?: string;
}

/** What stopped a policy's last decision. */
export interface PolicyFault {
  policy: string;
  message: string;
  /** The line of the policy's own source from which it came, if that is known. */
  line?: number;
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
  /** A policy has failed, and the battle has paused before that tick. It lasts until the battle or the policy changes. */
  fault: PolicyFault | null;
  /** Every name that `setPolicy` takes, with the living units that obey it. */
  policies: PolicyStatus[];
  timeline: {
    /** The ticks that `seek` can reach. */
    firstTick: number;
    lastTick: number;
    /** The tick that a seek is on its way to. */
    seeking: number | null;
    /** A recording is being fought by other rules than it was made with, so this tick may not be what happened. */
    isApproximate: boolean;
  };
  /** What a tick has lately taken to compute; and each phase, given the option `profile`. */
  tickMilliseconds: number;
  phaseMilliseconds: Partial<Profile["phaseMs"]>;
  /** The battle's memory, and beside that the timeline's. */
  bytes: Profile["bytes"] & { history: number };
}

export interface News {
  /** Counts the frames sent. */
  serial: number;
  /** With the first frame, and with the first after a jump in time. */
  scene?: Scene;
  frame: Frame;
  /** With those too, with each frame of a battle that stands still, and now and then while it runs. */
  survey?: Frame;
  events: RecentEvents;
  /** Nobody read for a while, as in a hidden tab, so it is to be shown at once. */
  isAfterGap?: boolean;
}

/** A running battle sends no frame while this many are unread. */
export const MOST_UNREAD = 12;

/** What the page needs of the coming frames. */
export interface Wish {
  /** The frame that it read last, and the usual time from one read to the next. */
  read: { serial: number; tick: number };
  readMilliseconds: number;
  /** Null until something has been drawn. */
  view: View | null;
  /** Null for so many that frames had better have every unit. */
  tracked: { tanks: number[]; missiles: number[] } | null;
  /** Buffers of events and density that the page is done with. */
  spare: ArrayBuffer[];
}

/** Either may come without the other. */
export interface Update {
  status?: BattleStatus;
  news?: News;
}

/** Sent unasked, beside Comlink's calls and in order with their answers. */
export type Report =
  | { update: Update }
  | { progress: [share: number, what: string] }
  | { failure: string }
  | { policyCall: Call | null; journal?: Journal };

/** Every buffer under a value, so that it can be moved between threads instead of copied. */
export function buffersOf(value: unknown, buffers = new Set<ArrayBuffer>()): Set<ArrayBuffer> {
  if (ArrayBuffer.isView(value)) {
    // An empty one may be shared with later values.
    if (value.byteLength > 0) buffers.add(value.buffer as ArrayBuffer);
  } else if (typeof value === "object" && value !== null) {
    for (const part of Object.values(value)) buffersOf(part, buffers);
  }
  return buffers;
}
