/** The option `mix`: the battles that a training's episodes are drawn from. Paths and values are a sweep's. */
import { cross, range } from "d3-array";
import { entrantTeamOf } from "../../experiments/sweep/entrants.js";
import { type Design, type Value, valueText } from "../../experiments/sweep/experiment.js";
import { checkIsUsed, policyPathOf, settingOf } from "../../experiments/sweep/setting.js";
import { InputError, refuseAt, unknownName } from "../../input/index.js";
import { holdersOf } from "../../scenario/holders.js";
import { draw } from "../../scenario/random.js";
import type { Loader } from "./loader.js";
import { changed, commanderNamed, handOver, type Stage } from "./opponents.js";

/** For each path, the place of one of its values. */
export type Levels = number[];

/** Up to this many combinations are each checked before training. Of more, each value is. */
const MOST_CHECKED = 256;
/** Stands among a sweep's files for a policy that the training was given. */
const GIVEN = "";

export class Mix {
  readonly #axes: [path: string, values: Value[]][];

  constructor(
    readonly base: Stage,
    values: Record<string, Value[]>,
    private readonly loader: Loader,
  ) {
    this.#axes = Object.entries(values);
    if (Object.hasOwn(values, "seed")) refuseAt(["mix", "seed"], "every episode has a seed of its own already");
  }

  get isPlain(): boolean {
    return this.#axes.length === 0;
  }

  get hasTanks(): boolean {
    return this.#axes.some(([path]) => path === "tanks");
  }

  get first(): Levels {
    return this.#axes.map(() => 0);
  }

  /** For each path, each of its values with the other paths at their first. */
  get lines(): Levels[][] {
    return this.#axes.map(([, values], axis) => values.map((_, level) => this.first.with(axis, level)));
  }

  get samples(): Levels[] {
    const levels = this.#axes.map(([, values]) => range(values.length));
    if (levels.reduce((count, { length }) => count * length, 1) > MOST_CHECKED) return this.lines.flat();
    return levels.reduce((found: Levels[], next) => cross(found, next, (some, one) => [...some, one]), [[]]);
  }

  draw(random: number): Levels {
    return this.#axes.map(([, values], axis) => draw(random, axis) % values.length);
  }

  /** Says, in the errors of `work`, which draw they are of. */
  async about<Result>(levels: Levels, work: () => Promise<Result>): Promise<Result> {
    try {
      return await work();
    } catch (error) {
      if (this.isPlain || !(error instanceof InputError)) throw error;
      const drawn = `with ${this.#valuesAt(levels)
        .map(([path, value]) => `${path}=${valueText(value)}`)
        .join(", ")}`;
      const placed = error.problems.map(({ place, ...rest }) => ({
        ...rest,
        place: place?.replace(/^--vary/, "--mix") ?? drawn,
      }));
      throw new InputError(placed);
    }
  }

  async stageAt(levels: Levels): Promise<Stage> {
    if (this.isPlain) return this.base;
    const drawn = this.#valuesAt(levels);
    // A sweep's entrants would also take the agents' places, so they enter afterwards, as opponents do.
    const values = drawn.filter(([path]) => !entrantTeamOf(path));
    const design: Design = {
      ...{ source: "", tanks: null, ticks: null, firstSeed: 1, seeds: 1, swap: false, metrics: null },
      scenario: this.base.scenario,
      axes: values.map(([path, value]) => ({ paths: [path], levels: [[value]] })),
      policies: Object.fromEntries(Object.keys(this.base.policies).map((name) => [name, GIVEN])),
    };
    const { scenario, policies: choices } = settingOf(design, { cell: 0, seed: 1, swapped: false });
    const policies: Stage["policies"] = {};
    for (const [holder, { file, params }] of choices) {
      const policy =
        file === GIVEN ? (this.base.policies[holder] as Stage["policies"][string]) : await this.loader.policy(file);
      policies[holder] = withParams(policy, params, ["mix"]);
    }
    for (const [path] of values) {
      checkIsUsed(path, design, [scenario]);
      const holder = policyPathOf(path)?.holder;
      const known = [...new Set([...holdersOf(this.base.scenario), ...holdersOf(scenario)])];
      if (holder !== undefined && !known.includes(holder)) refuseAt(["mix"], unknownName("policy", holder, known));
    }
    let stage = { scenario, policies };
    for (const [path, value] of drawn) {
      const team = entrantTeamOf(path);
      if (team === undefined) continue;
      const commander = await commanderNamed(valueText(value), this.loader, ["mix", path]);
      stage = changed(stage, (draft) => handOver(draft, team, commander));
    }
    return stage;
  }

  #valuesAt(levels: Levels): [path: string, value: Value][] {
    return this.#axes.map(([path, values], axis) => [path, values[levels[axis] as number] as Value]);
  }
}

/** A copy of a policy or of a module of rewards, with other values for some of its parameters. */
export function withParams<Code extends { params?: Record<string, number> }>(
  code: Code,
  params: Record<string, number>,
  path: string[],
): Code {
  const known = Object.keys(code.params ?? {});
  for (const name of Object.keys(params))
    if (!known.includes(name)) refuseAt(path, unknownName("parameter", name, known));
  return Object.keys(params).length > 0 ? { ...code, params: { ...code.params, ...params } } : code;
}
