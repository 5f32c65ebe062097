import type { Battle, BattleView, Watcher } from "../../engine/api.js";

/** Calls `take` at the first tick that it sees, at every multiple of `every`, and at the last tick. */
export class Sampler implements Watcher {
  #lastTaken = -1;

  constructor(
    private readonly every: number,
    private readonly take: (battle: BattleView) => void,
  ) {
    if (!Number.isInteger(every) || every < 1) {
      throw new RangeError(`Samples must be a whole number of ticks apart, at least 1, not ${every}`);
    }
  }

  get dueAt(): number {
    return (Math.floor(this.#lastTaken / this.every) + 1) * this.every;
  }

  /** Takes a sample, unless this tick already has one. */
  see(battle: BattleView): void {
    if (battle.tick === this.#lastTaken) return;
    this.#lastTaken = battle.tick;
    this.take(battle);
  }
}

/** Samples a battle now and as it is stepped. `finish` adds the last tick, if that fell between samples. */
export function sampleBattle(battle: Battle, every: number, take: (battle: BattleView) => void): { finish(): void } {
  const sampler = new Sampler(every, take);
  sampler.see(battle);
  const unwatch = battle.watch(sampler);
  return {
    finish() {
      unwatch();
      sampler.see(battle);
    },
  };
}
