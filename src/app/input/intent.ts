import type { Point } from "enfilade/browser";

export type Trigger = "shell" | "seeker" | "salvo";

/** What a player wants of their tank, as one input device has it. */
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
