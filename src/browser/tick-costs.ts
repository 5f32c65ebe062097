import type { Profile } from "../engine/api.js";

/** The newest tick's share in the running averages. */
const SMOOTHING = 0.15;

/** What a tick, and each of its phases, has lately taken. */
export class TickCosts {
  milliseconds = 0;
  readonly phases: Partial<Profile["phaseMs"]> = {};
  #totals: Partial<Profile["phaseMs"]> = {};
  #ticks = 0;

  /** `totals` are the battle's, with this tick in them. */
  add(milliseconds: number, totals?: Profile["phaseMs"]): void {
    const share = Math.max(SMOOTHING, 1 / ++this.#ticks);
    const blend = (average: number, newest: number) => average + (newest - average) * share;
    this.milliseconds = blend(this.milliseconds, milliseconds);
    if (!totals) return;
    for (const phase of Object.keys(totals) as (keyof typeof totals)[]) {
      this.phases[phase] = blend(this.phases[phase] ?? 0, totals[phase] - (this.#totals[phase] ?? 0));
    }
    this.#totals = totals;
  }

  /** A restored battle's totals start from 0. */
  restart(): void {
    this.#totals = {};
  }
}
