import type { Point } from "enfilade/browser";

/** The left button or a lifted finger, Space, and the right button. */
export const TRIGGERS = ["main", "second", "third"] as const;
export type Trigger = (typeof TRIGGERS)[number];

/** What a player wants of their tank. Every device writes to it, so the one that was used last has its way. */
export class Intent {
  throttle = 0;
  turn = 0;
  /** A screen point. */
  aim: Point | null = null;
  readonly held = new Set<Trigger>();
  /** Pulled since the last tick, so that a press shorter than a tick still fires. */
  readonly pulled = new Set<Trigger>();

  setTrigger(trigger: Trigger, isDown: boolean): void {
    if (isDown && !this.held.has(trigger)) this.pulled.add(trigger);
    if (isDown) this.held.add(trigger);
    else this.held.delete(trigger);
  }
}
