import type { BattleView } from "../engine/api.js";
import { type Journal, JournaledMap } from "./journal.js";

/** Columns for a chart. Where ticks were jumped over, a row of nulls breaks the lines. */
export interface Strengths {
  ticks: number[];
  /** By team: its living tanks at each of those ticks. */
  alive: (number | null)[][];
}

const FIRST_SPACING = 5;
/** At this many samples every other one is let go, so a long battle costs no more than a short one. */
const MOST_SAMPLES = 512;

/** Each team's living tanks, or another figure, over the whole timeline, whichever tick is on show. */
export class StrengthLog {
  readonly #samples = new JournaledMap<number, number[]>();
  #spacing = FIRST_SPACING;
  /** The furthest tick that the battle has gone back from, which seldom falls on a sample. */
  #end: [tick: number, alive: number[]] | null = null;

  constructor(private readonly figuresIn = aliveIn) {}

  note(battle: BattleView): void {
    if (battle.tick % this.#spacing !== 0) return;
    this.#samples.set(battle.tick, this.figuresIn(battle));
    if (this.#samples.size < MOST_SAMPLES) return;
    this.#spacing *= 2;
    this.#drop((tick) => tick % this.#spacing !== 0);
  }

  /** The battle is about to be put back to another tick. */
  leave(battle: BattleView): void {
    if (battle.tick >= (this.#end?.[0] ?? 0)) this.#end = [battle.tick, this.figuresIn(battle)];
  }

  cutAt(last: number): void {
    if (this.#end && this.#end[0] > last) this.#end = null;
    this.#drop((tick) => tick > last);
  }

  /** With the battle's present tick among them. */
  read(battle: BattleView): Strengths {
    const samples = new Map(this.#samples).set(battle.tick, this.figuresIn(battle));
    if (this.#end) samples.set(...this.#end);
    const ticks = [...samples.keys()]
      .sort((a, b) => a - b)
      .flatMap((tick, index, all) => (tick - (all[index - 1] ?? tick) > this.#spacing ? [tick - 1, tick] : [tick]));
    return { ticks, alive: battle.teams.map((_, team) => ticks.map((tick) => samples.get(tick)?.[team] ?? null)) };
  }

  takeChanges(): Pick<Journal, "strengths" | "strengthTicks"> {
    return { strengths: this.#samples.takeChanges(), strengthTicks: this.#spacing };
  }

  resume({ strengths, strengthTicks }: Journal): void {
    this.#samples.replaceWith(strengths);
    this.#spacing = strengthTicks;
  }

  #drop(isUnwanted: (tick: number) => boolean): void {
    for (const tick of this.#samples.keys()) if (isUnwanted(tick)) this.#samples.delete(tick);
  }
}

const aliveIn = ({ teams }: BattleView) => teams.map(({ alive }) => alive);
