/**
 * The option `league`, after AlphaStar's (Vinyals and others, 2019). Opponents are drawn by prioritised fictitious
 * self-play: the less often the network beats one, the more often they meet.
 */
import { leastIndex, sum } from "d3-array";
import type { Network } from "../../engine/networks/api.js";
import type { Random } from "../../scenario/random.js";
import type { LearnerState } from "./learner.js";
import { type Opponent, opponentOf } from "./opponents.js";

/** How often the network has lately beaten an opponent. */
interface Standing {
  winRate: number;
}

export interface Member extends Standing {
  network: Network;
}

export interface League {
  /** For each fixed opponent. */
  fixed: Standing[];
  selves: Member[];
  exploiters: Member[];
  /** The exploiter in training, and the rounds that it has had. */
  pupil: { state: LearnerState; rounds: number } | null;
}

/** Of the episodes, among the kinds that have members. */
const SHARES = { fixed: 0.5, selves: 0.3, exploiters: 0.2 };
const MOST_MEMBERS = { selves: 20, exploiters: 8 };
/** A win rate follows about this many of the latest episodes. */
const MEMORY = 30;
/** Even one that always loses is met now and then, so that a lesson that fades is noticed. */
const LEAST_WEIGHT = 0.02;

/** One round in this many is an exploiter's. It starts again from the network once it has had its rounds, or wins this often. */
const EXPLOITERS = { everyRounds: 5, mostRounds: 3, winRate: 0.7 };

export const emptyLeague = (fixed: number): League => ({
  fixed: Array.from({ length: fixed }, () => ({ winRate: 0.5 })),
  selves: [],
  exploiters: [],
  pupil: null,
});

export const isExploitersRound = (round: number) => (round + 1) % EXPLOITERS.everyRounds === 0;

/** When there are too many of its kind, the easiest leaves. */
export function admit(league: League, kind: keyof typeof MOST_MEMBERS, member: Member): void {
  const members = league[kind];
  if (members.length >= MOST_MEMBERS[kind]) members.splice(leastIndex(members, ({ winRate }) => -winRate) as number, 1);
  members.push(member);
}

export const copyOf = ({ arrays, numbers }: LearnerState): LearnerState => ({
  arrays: Object.fromEntries(Object.entries(arrays).map(([name, values]) => [name, values.slice()])) as typeof arrays,
  numbers: { ...numbers },
});

/** After an exploiter's round, in which it came to win that share of its battles against the network. */
export function graduate(league: League, network: Network, state: LearnerState, winRate: number): void {
  admit(league, "exploiters", { network, winRate: 1 - winRate });
  const rounds = (league.pupil?.rounds ?? 0) + 1;
  league.pupil = rounds < EXPLOITERS.mostRounds && winRate < EXPLOITERS.winRate ? { state, rounds } : null;
}

/** `fraction` is from 0 up to 1. */
function pick<Item>(items: Item[], weightOf: (item: Item) => number, fraction: number): Item {
  let left = fraction * sum(items, weightOf);
  const isReached = (item: Item) => {
    left -= weightOf(item);
    return left < 0;
  };
  return items.find(isReached) ?? (items.at(-1) as Item);
}

/** The league's opponents for one round. */
export class Fixtures {
  readonly #standings = new Map<Opponent, Standing>();
  readonly #kinds: { share: number; opponents: Opponent[] }[];

  constructor(league: League, fixed: Opponent[]) {
    const kindOf = (kind: keyof typeof SHARES, opponents: Opponent[]) => {
      for (const [index, opponent] of opponents.entries())
        this.#standings.set(opponent, league[kind][index] as Standing);
      return opponents.length > 0 ? [{ share: SHARES[kind], opponents }] : [];
    };
    const named = (name: string, members: Member[]) => members.map(({ network }) => opponentOf(name, network));
    this.#kinds = [
      ...kindOf("fixed", fixed),
      ...kindOf("selves", named("a past self", league.selves)),
      ...kindOf("exploiters", named("an exploiter", league.exploiters)),
    ];
  }

  get opponents(): Opponent[] {
    return [...this.#standings.keys()];
  }

  draw(random: Random): Opponent {
    const { opponents } = pick(this.#kinds, ({ share }) => share, random.fraction());
    const weightOf = (opponent: Opponent) => {
      const losses = 1 - (this.#standings.get(opponent) as Standing).winRate;
      return LEAST_WEIGHT + losses * losses;
    };
    return pick(opponents, weightOf, random.fraction());
  }

  note(opponent: Opponent, hasWon: boolean): void {
    const standing = this.#standings.get(opponent) as Standing;
    standing.winRate += (Number(hasWon) - standing.winRate) / MEMORY;
  }
}
