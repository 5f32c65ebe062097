/** Says early that a training has nothing to learn from, and why that most likely is. */
import { grouped, quote } from "../../input/index.js";
import type { Course } from "./course.js";
import type { EpisodeLog } from "./episodes.js";
import type { Trial } from "./trial.js";

/** In steps: a second or two with no reward, and a few with no episode's end. A training as `brief` says nothing. */
const PATIENCE = { reward: 150_000, ending: 500_000, brief: 10_000 };

interface Clues {
  trial: Trial;
  /** Ticks as seconds of battle. */
  time(ticks: number): string;
  /** The most that any battle of this round can have been fought. */
  ticksPlayed: number;
  log: EpisodeLog;
}

const TOO_FEW_TICKS = "Try fewer --tanks, fewer battles at once (--env battles=N), or a larger --env every=TICKS";

function whyNoFight({ trial: { separated, firstHit, ticks, isDecided }, time, log }: Clues): string | undefined {
  const [pair] = separated;
  if (firstHit !== undefined || isDecided) return undefined;
  if (log.match.teams.length === 1) return "There is only one team, so there is nobody to hit or to beat";
  if (pair) return `The tanks of ${pair.map(quote).join(" and ")} cannot reach each other: no open ground joins them`;
  return `Under the built-in rules too nobody is hit in ${time(ticks)}: the teams may be unarmed, or too far apart for that time`;
}

function whyNoReward(clues: Clues, hasOwnRewards: boolean): string {
  const { trial, time, ticksPlayed, log } = clues;
  const { teamSpirit: _, ...weights } = log.match.rewards;
  if (hasOwnRewards) return "The module of rewards has left every one at 0";
  if (Object.values(weights).every((weight) => weight === 0)) return "Every weight under `rewards` is 0";
  const first = trial.firstHit ?? trial.ticks;
  const need = `the built-in rules need ${time(first)} for ${trial.firstHit === undefined ? "a win" : "a first hit"}`;
  return (
    whyNoFight(clues) ??
    (ticksPlayed < first
      ? `So far that is only ${time(ticksPlayed)} of each battle, and ${need}. ${TOO_FEW_TICKS}`
      : `Although ${need}, the agents do nothing that has a weight. They may never find the enemy: start them nearer, or reward the way there with --rewards`)
  );
}

function whyNoEnding(clues: Clues): string {
  const { trial, time, ticksPlayed } = clues;
  if (!trial.isDecided && (trial.firstHit === undefined || ticksPlayed >= trial.ticks / 100))
    return (
      whyNoFight(clues) ??
      `The built-in rules do not finish this battle in ${time(trial.ticks)} either. Try less health, or a lower end.ticks`
    );
  return ticksPlayed < trial.ticks
    ? `So far that is only ${time(ticksPlayed)} of each battle, and the built-in rules need ${time(trial.ticks)}. ${TOO_FEW_TICKS}`
    : `The built-in rules finish it in ${time(trial.ticks)}, so the agents may be keeping away from the enemy. Try a lower end.ticks, and more --env rewards.win`;
}

export class Warnings {
  readonly said: string[] = [];
  /** For each thing, the step at which it last came; or undefined once it has been warned of. */
  readonly #lastAt: { reward?: number; ending?: number };
  readonly #firstStep: number;
  #seen = { log: undefined as EpisodeLog | undefined, reward: 0, ending: 0 };

  constructor(
    private readonly course: Course,
    private readonly hasOwnRewards: boolean,
    steps: number,
    private readonly tell: ((warning: string) => void) | undefined,
  ) {
    this.#firstStep = steps;
    this.#lastAt = { reward: steps, ending: steps };
  }

  /** After each batch. */
  async check(log: EpisodeLog, steps: number, isLast: boolean): Promise<void> {
    // An episode that training itself cuts short has not ended of its own accord.
    const isCut = this.course.horizon !== undefined;
    const seen = { log, reward: log.returns.given, ending: log.ended - (isCut ? log.timedOut : 0) };
    for (const thing of ["reward", "ending"] as const) {
      const lastAt = this.#lastAt[thing];
      if (lastAt === undefined) continue;
      if (seen[thing] > (this.#seen.log === log ? this.#seen[thing] : 0)) this.#lastAt[thing] = steps;
      else if (steps - lastAt >= (await this.#patienceFor(thing, lastAt === this.#firstStep, isLast))) {
        this.#lastAt[thing] = undefined;
        await this.#warn(thing, steps - lastAt, log);
      }
    }
    this.#seen = seen;
  }

  async #patienceFor(thing: "reward" | "ending", hasNeverCome: boolean, isLast: boolean): Promise<number> {
    if (hasNeverCome && isLast) return PATIENCE.brief;
    const isHopeless = hasNeverCome && this.course.horizon !== undefined && !(await this.course.trial()).isDecided;
    return isHopeless ? PATIENCE.reward : PATIENCE[thing] * (hasNeverCome ? 1 : 2);
  }

  async #warn(thing: "reward" | "ending", steps: number, log: EpisodeLog): Promise<void> {
    const { tickRate = 60 } = this.course.mix.base.scenario;
    const time = (ticks: number) => `${grouped(Number((ticks / tickRate).toPrecision(2)))} s`;
    const clues = { trial: await this.course.trial(), time, ticksPlayed: log.turns * log.match.spec.every, log };
    const warning =
      thing === "reward"
        ? `No reward has arrived in ${grouped(steps)} steps. ${whyNoReward(clues, this.hasOwnRewards)}.`
        : `No episode has ended in ${grouped(steps)} steps. ${whyNoEnding(clues)}.`;
    this.said.push(warning);
    this.tell?.(warning);
  }
}
