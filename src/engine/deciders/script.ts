/** A policy in JavaScript, at work for one squad. */

import type { Decision, Policy } from "../policies/api.js";
import type { Batch } from "../policies/batch.js";
import type { CheckedPolicy } from "../policies/check.js";
import { PolicyError } from "../policies/error.js";
import { figuresOf, groundQueries } from "../policies/knowledge.js";
import { randomFor } from "../policies/random.js";
import { Sketch } from "../policies/sketch.js";
import type { Squad } from "../policies/squads.js";
import type { World } from "../world.js";
import { Mirror } from "./mirror.js";

export class Script {
  readonly sketch = new Sketch();
  readonly #decide: Policy["decide"];
  readonly #mirror: Mirror;
  #knowledge: Pick<Decision, "ground" | "types" | "weapons"> | undefined;
  /** Only while it decides. */
  #world: World | undefined;

  /** `given` is the object that the user wrote, and so `this` in its `decide`. */
  constructor(
    private readonly squad: Squad,
    private readonly policy: CheckedPolicy,
    given: Policy,
    batch: Batch,
  ) {
    this.#decide = policy.decide.bind(given);
    this.#mirror = new Mirror(batch, policy.observe);
  }

  get isDeciding(): boolean {
    return this.#world !== undefined;
  }

  /** Fills in the orders and the memory of its batch, which has been observed. */
  ask(world: World): void {
    const { tick, seed } = world.state;
    const { name, number, weapon } = this.squad;
    const { params, every } = this.policy;
    const { count, ids, obs, orders, memory } = this.#mirror.read();
    this.#knowledge ??= { ...figuresOf(world.setup), ground: groundQueries(world.setup, () => this.#worldNow()) };
    const { ground, types, weapons } = this.#knowledge;
    const { tickRate } = world.setup;
    const { debug } = this.sketch;
    const random = randomFor(seed, number, tick, ids);
    let result: unknown;
    this.sketch.begin(tick + every);
    this.#world = world;
    try {
      result = this.#decide({
        unit: weapon < 0 ? "tank" : "missile",
        count,
        ids,
        tick,
        tickRate,
        obs,
        memory,
        orders,
        params,
        random,
        ground,
        types,
        weapons,
        debug,
      });
    } catch (cause) {
      throw new PolicyError(name, tick, `it threw ${String(cause)}`, { cause });
    } finally {
      this.#world = undefined;
    }
    if (result instanceof Promise) {
      result.catch(() => undefined);
      throw new PolicyError(name, tick, "decide gave a promise, but the tick cannot wait for one");
    }
    this.#mirror.write();
  }

  #worldNow(): World {
    if (!this.#world) throw new Error("The ground can be asked about only during decide");
    return this.#world;
  }
}
