/** Checks commands when they are given, and carries them out at the start of the next tick. */

import * as z from "zod";
import { indexOfName, limits, parseWith, quote, refuseAt, unknownName } from "../input/index.js";
import type { Path } from "../input/path.js";
import { point, resolveGroup, resolveOrder } from "../scenario/index.js";
import { behaviors } from "../scenario/names.js";
import { list } from "../scenario/schema/fields.js";
import { groupSchema, orderSchema } from "../scenario/schema/team.js";
import type { Group, Order } from "../scenario/setup.js";
import { weaponTraits } from "../scenario/weapon-traits.js";
import type { Command } from "./api.js";
import type { PolicyRunner } from "./deciders/runner.js";
import { type Dictation, transcriptSchema } from "./deciders/transcript.js";
import { OrderBook } from "./orders.js";
import { deploy, findPlaces, type Placed } from "./placement.js";
import type { Cohort } from "./snapshot/image.js";
import { copyTankCommand } from "./tank-commands.js";
import type { World } from "./world.js";

const id = z.int().min(0);
const lever = z.number().min(-1).max(1);
const ids = z.preprocess((value) => (ArrayBuffer.isView(value) ? Array.from(value as Int32Array) : value), list(id));

/** Far enough to give any direction, and near enough that the barrel's arithmetic stays finite. */
const FARTHEST_AIM = 1e9;

export const commandSchema = z.discriminatedUnion("type", [
  z.strictObject({ type: z.literal("drive"), tank: id, throttle: lever, turn: lever }),
  z.strictObject({ type: z.literal("aim"), tank: id, at: point }),
  z.strictObject({ type: z.literal("fire"), tank: id, weapon: z.string() }),
  z.strictObject({ type: z.literal("strike"), building: id, at: point }),
  z.strictObject({ type: z.literal("spawn"), team: z.string(), group: groupSchema }),
  orderSchema.extend({ type: z.literal("order"), tanks: ids, behavior: z.enum(behaviors) }),
  transcriptSchema,
]);

type Checked<Type> = Extract<z.output<typeof commandSchema>, { type: Type }>;
type Action = () => void;

export class Commander {
  readonly #orders: OrderBook;
  /** Every group so far, queued ones too, with the id of its first tank. */
  readonly #groups: (Cohort & { first: number })[] = [];
  #queued: Command[] = [];
  #tanks = 0;
  #spawns: Placed[] = [];
  /** Drives come by the thousand, and so stand for themselves. */
  #actions: (Action | Checked<"drive">)[] = [];
  #decisions: Dictation[] = [];
  #changesOrders = false;

  constructor(
    private readonly world: World,
    readonly runner: PolicyRunner,
  ) {
    this.#orders = new OrderBook(world);
    runner.orderBook = this.#orders;
  }

  /** Places the scenario's own groups. */
  deployFirst(groups: readonly Group[]): void {
    this.#addSpawns(groups);
    this.#changesOrders = true;
    this.carryOut();
  }

  /** Takes over the groups and orders of a snapshot whose tables are in place. */
  resume(groups: readonly Cohort[]): void {
    for (const group of groups) this.#addGroup(group);
    this.#orders.adopt();
  }

  /** The groups that are on the map. */
  get groups(): Cohort[] {
    const deployed = this.#groups.slice(0, this.#groups.length - this.#spawns.length);
    return deployed.map(({ team, type, count }) => ({ team, type, count }));
  }

  /** The commands for the next tick, as plain data. */
  get queued(): readonly Command[] {
    return this.#queued;
  }

  queue(input: unknown): void {
    // What is carried out is what a file would give back: a copy that the caller cannot change, with 0 for -0.
    const command: z.output<typeof commandSchema> =
      copyTankCommand(input) ?? JSON.parse(JSON.stringify(parseWith(commandSchema, input)));
    if (command.type === "spawn") this.#spawn(command);
    else if (command.type === "order") this.#order(command);
    else if (command.type === "strike") this.#strike(command);
    else if (command.type === "fire") this.#fire(command);
    else if (command.type === "drive") this.#drive(command);
    else if (command.type === "decision") this.#decisions.push(this.runner.check(command, this.#tanks));
    else this.#aim(command);
    this.#queued.push(command as Command);
  }

  /** Checks the queued commands anew, as tanks have moved since. One that is now refused ends the queue, and throws. */
  requeue(): void {
    const queued = this.#queued;
    for (const { count } of this.#groups.splice(this.#groups.length - this.#spawns.length)) this.#tanks -= count;
    [this.#queued, this.#spawns, this.#actions, this.#decisions] = [[], [], [], []];
    for (const command of queued) this.queue(command);
  }

  /** Spawns go first, so that the other commands may name their tanks. */
  carryOut(): void {
    const { kernel, state } = this.world;
    const spawns = this.#spawns.splice(0);
    const hasSpawns = spawns.length > 0 || state.tankGrid.rows === 0;
    if (hasSpawns) deploy(this.world, this.#orders, spawns, this.#groups.length - spawns.length);
    if (hasSpawns) kernel.muster(state.address);
    this.#act(this.#actions.splice(0));
    if (this.#changesOrders) this.#orders.settle();
    for (const decision of this.#decisions.splice(0)) this.runner.replay(decision);
    this.#changesOrders = false;
    this.#queued = [];
  }

  #act(actions: readonly (Action | Checked<"drive">)[]): void {
    const { kernel, state } = this.world;
    let manual: number | undefined;
    for (const action of actions) {
      if (typeof action === "function") action();
      else {
        manual ??= this.#orders.numberOf({ behavior: "manual", stops: [] });
        kernel.drive(state.address, action.tank, action.throttle, action.turn, manual);
      }
    }
  }

  #addGroup({ team, type, count }: Cohort): void {
    this.#groups.push({ first: this.#tanks, team, type, count });
    this.#tanks += count;
  }

  /** Nothing moves before they are carried out, so they get their places at once. */
  #addSpawns(groups: readonly Group[]): void {
    const { kernel, state } = this.world;
    if (this.#spawns.length === 0) kernel.beginPlacing(state.address);
    for (const placed of findPlaces(this.world, groups, this.#groups.length)) {
      this.#addGroup(placed.group);
      this.#spawns.push(placed);
    }
    this.#changesOrders = true;
  }

  #groupOf(tank: number, path: Path): { team: number; type: number } {
    if (tank >= this.#tanks) refuseAt(path, `there is no tank ${tank}; the battle has ${this.#tanks}, with ids from 0`);
    let [low, high] = [0, this.#groups.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if ((this.#groups[middle]?.first ?? 0) <= tank) low = middle;
      else high = middle;
    }
    return this.#groups[low] ?? { team: 0, type: 0 };
  }

  #drive(command: Checked<"drive">): void {
    this.#groupOf(command.tank, ["tank"]);
    this.#changesOrders = true;
    this.#actions.push(command);
  }

  #aim({ tank, at }: Checked<"aim">): void {
    const { kernel, state } = this.world;
    this.#groupOf(tank, ["tank"]);
    if (at.some((coordinate) => Math.abs(coordinate) > FARTHEST_AIM)) {
      refuseAt(["at"], `[${at.join(", ")}] is over the limit of ${FARTHEST_AIM} units from the origin`);
    }
    this.#actions.push(() => kernel.aim(state.address, tank, ...at));
  }

  #fire({ tank, weapon }: Checked<"fire">): void {
    const { kernel, state, setup } = this.world;
    const carried = setup.types[this.#groupOf(tank, ["tank"]).type]?.weapons ?? [];
    const names = carried.map((index) => setup.weapons[index]?.name ?? "");
    const index = carried[indexOfName(names, weapon)];
    if (index === undefined) {
      refuseAt(["weapon"], `tank ${tank} carries no ${quote(weapon)}; it carries ${names.join(", ") || "nothing"}`);
    }
    this.#actions.push(() => kernel.fire(state.address, tank, index));
  }

  #strike({ building, at }: Checked<"strike">): void {
    const { kernel, state, setup } = this.world;
    const kind = setup.buildings[building]?.kind;
    if (!kind)
      refuseAt(
        ["building"],
        `there is no building ${building}; the battle has ${setup.buildings.length}, with ids from 0`,
      );
    if (!Object.values(weaponTraits).some(({ carrier, bombs }) => bombs && carrier === kind))
      refuseAt(["building"], `building ${building} is a ${kind}, not a silo or nukeSilo`);
    const { columns, rows, cellSize } = setup.ground;
    const [width, height] = [columns * cellSize, rows * cellSize];
    if (at[0] < 0 || at[1] < 0 || at[0] > width || at[1] > height) {
      refuseAt(["at"], `[${at.join(", ")}] is outside the map, which is ${width} by ${height}`);
    }
    this.#actions.push(() => kernel.strike(state.address, building, ...at));
  }

  #checkPolicy({ policy }: Order): void {
    if (policy === undefined) return;
    const { policies } = this.world.setup;
    if (!policies.includes(policy)) refuseAt(["policy"], unknownName("policy", policy, policies));
    this.runner.require(policy);
  }

  #spawn(command: Checked<"spawn">): void {
    const { setup } = this.world;
    const names = setup.teams.map((team) => team.name);
    const team = indexOfName(names, command.team);
    if (team < 0) refuseAt(["team"], unknownName("team", command.team, names));
    const group = resolveGroup(command.group, setup, team, ["group"]);
    this.#checkPolicy(group.order);
    if (this.#tanks + group.count > limits.tanks) {
      refuseAt(["group"], `${this.#tanks} tanks and ${group.count} more would pass the limit of ${limits.tanks}`);
    }
    this.#addSpawns([group]);
  }

  #order({ type: _, tanks, ...work }: Checked<"order">): void {
    const { kernel, state, setup } = this.world;
    // A goal left out means the enemy's flags, so an order may differ from team to team.
    const byTeam = new Map<number, number[]>();
    for (const [index, tank] of tanks.entries()) {
      const { team } = this.#groupOf(tank, ["tanks", index]);
      if (!byTeam.get(team)?.push(tank)) byTeam.set(team, [tank]);
    }
    const orders = [...byTeam].map(([team, members]) => ({
      members,
      order: resolveOrder(work, setup, team, []),
    }));
    for (const { order } of orders) this.#checkPolicy(order);
    this.#changesOrders = true;
    this.#actions.push(() => {
      for (const { members, order } of orders) {
        state.input.resize(members.length);
        state.input.at.set(members);
        kernel.giveOrder(state.address, this.#orders.numberOf(order));
      }
    });
  }
}
