/** Runs a battle's policies when they are due, and the recorded decisions that stand in for them. */

import { parseWith, refuseAt, unknownName } from "../../scenario/index.js";
import { type UserFrame, userFramesOf, userStackText } from "../../scenario/input/user-stack.js";
import type { World } from "../world.js";
import type { Policy, Transcript } from "./api.js";
import { type CheckedPolicy, policySchema } from "./check.js";
import { recall, remember } from "./memories.js";
import { type BatchViews, Observer, type Shape } from "./observer.js";
import { randomFor } from "./random.js";
import { isInUse, type Squad, squadsOf } from "./squads.js";
import { packColumns, unpackColumns } from "./transcript.js";

/** Squares of numbers up to this are finite in 32 bits, and a snapshot may hold no larger. */
const LARGEST = 1e17;

const BLIND: Shape = { enemies: 0, friends: 0, missile: false, rays: 0, route: false, radio: 0 };

/** A fault in a policy's code, as opposed to one of the engine's. */
export class PolicyError extends Error {
  override readonly name = "PolicyError";
  /** The stack within the files of a policy that was loaded or compiled, and its innermost place. */
  readonly frames: UserFrame[];
  readonly file: string | undefined;
  readonly line: number | undefined;

  constructor(
    readonly policy: string,
    readonly tick: number,
    reason: string,
    options?: ErrorOptions,
  ) {
    super(
      `The policy ${JSON.stringify(policy)} failed at tick ${tick}: ${reason}${userStackText(options?.cause)}`,
      options,
    );
    this.frames = userFramesOf(options?.cause);
    [this.file, this.line] = [this.frames[0]?.file, this.frames[0]?.line];
  }
}

function firstUnsound(values: Float32Array): number {
  for (let index = 0; index < values.length; index++) if (!(Math.abs(values[index] as number) <= LARGEST)) return index;
  return -1;
}

export class PolicyRunner {
  readonly #squads: Squad[];
  readonly #policies = new Map<string, CheckedPolicy>();
  #observer: Observer | undefined;
  #memory = new Float32Array();
  #ids = new Int32Array();
  #decidedAt = -1;
  #isAsking = false;

  constructor(
    private readonly world: World,
    private readonly holdsOrders: boolean,
  ) {
    this.#squads = squadsOf(world.setup);
  }

  get hasPolicies(): boolean {
    return this.#policies.size > 0;
  }

  /** The next tick after this one at which a policy decides. */
  get dueAt(): number {
    const { tick } = this.world.state;
    let due = Number.POSITIVE_INFINITY;
    for (const { every } of this.#policies.values()) due = Math.min(due, tick - (tick % every) + every);
    return due;
  }

  /** A policy's only way to act is its orders: nothing else would be recorded, or happen at a fixed tick. */
  refuseFromPolicy(what: string): void {
    if (this.#isAsking) throw new Error(`A policy cannot ${what} the battle that it is deciding for`);
  }

  set(name: string, policy: Policy): void {
    this.#squadNamed(name);
    const checked = parseWith(policySchema, policy, ["policies", name]);
    this.#policies.set(name, { ...checked, decide: checked.decide.bind(policy) });
  }

  /** Refuses to go on without that policy. */
  require(name: string): void {
    if (this.holdsOrders || this.#policies.has(name)) return;
    const message = `the policy ${JSON.stringify(name)} is needed but was not given, as with --policy ${name}=FILE`;
    refuseAt([], message);
  }

  requireAll(): void {
    for (const squad of this.#squads) if (isInUse(this.world, squad)) this.require(squad.name);
  }

  /** What the named squad would be told now. */
  observe(name: string, shape: Shape): BatchViews {
    const squad = this.#squadNamed(name);
    this.#squadObserver.list(squad);
    return this.#squadObserver.observe(squad, shape);
  }

  /** Runs the policies that are due, once a tick. With `transcripts`, it adds their decisions to those. */
  decide(transcripts: Transcript[] | undefined): void {
    const { tick } = this.world.state;
    if (tick === this.#decidedAt) return;
    this.#decidedAt = tick;
    for (const squad of this.#squads) {
      const policy = this.#policies.get(squad.name);
      if (!policy || tick % policy.every !== 0 || this.#squadObserver.list(squad) === 0) continue;
      const views = this.#squadObserver.observe(squad, policy.observe);
      this.#carryOut(squad, views, policy.memory, (memory) => this.#ask(squad, policy, views, memory));
      transcripts?.push({
        type: "decision",
        squad: squad.number,
        count: views.count,
        memory: policy.memory,
        radio: policy.observe.radio,
        columns: packColumns(views.orders, this.#memory.subarray(0, views.count * policy.memory)),
      });
    }
  }

  /** In a battle that has gone another way the squad is not the recorded one, and keeps its orders. */
  replay({ squad: number, count, memory: width, radio, columns }: Transcript): void {
    const squad = this.#squads[number];
    if (!squad || this.#squadObserver.list(squad) !== count) return;
    const views = this.#squadObserver.observe(squad, radio > 0 ? { ...BLIND, radio } : BLIND);
    this.#carryOut(squad, views, width, (memory) => unpackColumns(columns, views.orders, memory));
  }

  get #squadObserver(): Observer {
    this.#observer ??= new Observer(this.world);
    return this.#observer;
  }

  #squadNamed(name: string): Squad {
    const squad = this.#squads.find((squad) => squad.name === name);
    if (squad) return squad;
    const names = this.#squads.map((squad) => squad.name);
    refuseAt(["policies", name], unknownName("policy", name, names));
  }

  #ask({ name, number }: Squad, { decide, params }: CheckedPolicy, views: BatchViews, memory: Float32Array): void {
    const { tick, seed } = this.world.state;
    const { count, ids, obs, orders } = views;
    let result: unknown;
    this.#isAsking = true;
    try {
      result = decide({ count, ids, tick, obs, memory, orders, params, random: randomFor(seed, number, tick, ids) });
    } catch (cause) {
      throw new PolicyError(name, tick, `it threw ${String(cause)}`, { cause });
    } finally {
      this.#isAsking = false;
    }
    if (!(result instanceof Promise)) return;
    result.catch(() => undefined);
    throw new PolicyError(name, tick, "decide gave a promise, but the tick cannot wait for one");
  }

  #carryOut(squad: Squad, views: BatchViews, width: number, fill: (memory: Float32Array) => void): void {
    const { count } = views;
    if (this.#memory.length < count * width) this.#memory = new Float32Array(2 * count * width);
    if (this.#ids.length < count) this.#ids = new Int32Array(2 * count);
    const memory = this.#memory.subarray(0, count * width);
    // A copy, since a policy may well sort the ids that it is given.
    const ids = this.#ids.subarray(0, count);
    ids.set(views.ids);
    if (width > 0) recall(this.world, squad.number, ids, width, memory);
    fill(memory);
    this.#check(squad, ids, views, memory);
    this.#squadObserver.instruct();
    remember(this.world, squad.number, ids, width, memory);
  }

  #check({ name, weapon }: Squad, ids: Int32Array, { orders }: BatchViews, memory: Float32Array): void {
    const check = (column: string, values: Float32Array) => {
      const index = firstUnsound(values);
      if (index < 0) return;
      const unit = `${weapon < 0 ? "tank" : "missile"} ${ids[Math.floor((index * ids.length) / values.length)]}`;
      throw new PolicyError(name, this.world.state.tick, `it gave ${values[index]} in ${column} for ${unit}`);
    };
    check("orders.throttle", orders.throttle);
    check("orders.turn", orders.turn);
    check("orders.aim", orders.aim);
    check("orders.ax", orders.ax);
    check("orders.ay", orders.ay);
    check("orders.radio", orders.radio);
    check("memory", memory);
  }
}
