import * as z from "zod";
import { parseWith } from "../input/index.js";
import { point, resolveScenario, type Scenario } from "../scenario/index.js";
import type { Point, Setup } from "../scenario/setup.js";
import type { Battle, BattleOptions, BattleView, Command, Events, Outcome, Watcher } from "./api.js";
import { Commander } from "./commands.js";
import { PolicyRunner } from "./deciders/runner.js";
import { networkFilesOf, swapByCommand, swapPolicy } from "./deciders/swap.js";
import type { FrameOptions } from "./frame-types.js";
import { takeFrame, takeScene } from "./frames.js";
import { inspectMissile, inspectTank } from "./inspect.js";
import { install } from "./install.js";
import { endings } from "./layout/enums.js";
import { LAST_TICK } from "./layout/state.js";
import type { Network } from "./networks/api.js";
import { countTanks } from "./placement.js";
import type { Policy, Transcript } from "./policies/api.js";
import { PolicyError } from "./policies/error.js";
import { readHeldOrders } from "./policies/held.js";
import { betweenTicks, readProfile } from "./profile.js";
import { Readings, readSeparatedTeams, readTeams } from "./reading.js";
import { type ByteSource, sourceOf } from "./snapshot/container.js";
import { decodeImage, encodeImage } from "./snapshot/file.js";
import { finish, type Steps } from "./snapshot/steps.js";
import { columnsOf, makeRoomForCopy, putTables } from "./snapshot/transfer.js";
import { Watchers } from "./watchers.js";
import { createWorld, disposeWorld, MOST_THREADS, type World } from "./world.js";

const optionsSchema = z.strictObject({
  threads: z.int().min(1).max(MOST_THREADS).optional(),
  events: z.boolean().optional(),
  profile: z.literal([true, false, "phases"]).optional(),
  policies: z.record(z.string(), z.custom<Policy>()).optional(),
  holdOrders: z.boolean().optional(),
});

const pointsSchema = z.object({ a: point, b: point });

/** Frees the memory and threads of battles that were dropped without `dispose`. */
const forgotten = new FinalizationRegistry(disposeWorld);

/** Makes a world for a setup, and has `populate` put the tanks in it. */
async function openBattle(
  setup: Setup,
  tanks: number,
  { threads, events = false, profile = false, policies = {}, holdOrders = false }: BattleOptions,
  populate: (world: World, commander: Commander) => void,
): Promise<Battle> {
  const world = await createWorld(setup, tanks, threads);
  try {
    install(world);
    world.state.events.wanted = Number(events);
    world.state.threads.timed = Number(profile !== false);
    world.state.threads.timesBlocks = Number(profile === true);
    const runner = new PolicyRunner(world, holdOrders);
    for (const [name, policy] of Object.entries(policies)) runner.set(name, policy);
    const commander = new Commander(world, runner);
    populate(world, commander);
    runner.requireAll();
    return new KernelBattle(world, commander, true);
  } catch (error) {
    disposeWorld(world);
    throw error;
  }
}

export async function createBattle(scenario: Scenario, options: BattleOptions = {}): Promise<Battle> {
  const checked = parseWith(optionsSchema, options);
  const setup = await resolveScenario(scenario);
  return openBattle(setup, countTanks(setup.groups), checked, (_, commander) => commander.deployFirst(setup.groups));
}

/** Carries on from `Battle.snapshot`. Bytes that are not a sound snapshot are refused with an `InputError`. */
export async function restoreBattle(
  snapshot: Uint8Array | ArrayBuffer | ByteSource,
  options: BattleOptions = {},
): Promise<Battle> {
  const checked = parseWith(optionsSchema, options);
  const { setup, tables, groups, queue } = decodeImage(sourceOf(snapshot));
  return openBattle(setup, tables.tanks.id.length, checked, (world, commander) => {
    putTables(world, tables);
    commander.resume(groups);
    world.kernel.restore(world.state.address);
    for (const command of queue) commander.queue(command);
  });
}

/** A battle in a world that someone else keeps. Its `dispose` only ends its own use of that world. */
export function borrowBattle(world: World, commander: Commander): Battle {
  return new KernelBattle(world, commander, false);
}

/** Whether part of the coming tick is done already, as after a policy has failed. */
export function hasBegunTick(battle: Battle): boolean {
  return battle instanceof KernelBattle && KernelBattle.worldOf(battle).state.policies.progress > 0;
}

/** As `events`, but its arrays are the kernel's own, and good only until the battle is next used. */
export const eventsInPlace = (battle: Battle): Events =>
  battle instanceof KernelBattle ? KernelBattle.worldOf(battle).state.events : battle.events;

interface SnapshotOptions {
  queue?: boolean;
  /** The battle may be stepped between the steps, so its state is copied first. It has room for one such copy. */
  goesOn?: boolean;
}

/** As `battle.snapshot`, for a caller that has other things to do meanwhile. The battle must last until it is done. */
export function snapshotInSteps(battle: BattleView, options: SnapshotOptions): Steps<Uint8Array<ArrayBuffer>> {
  return (battle as KernelBattle).snapshotInSteps(options);
}

/** Makes the start of a later `snapshotInSteps` with `goesOn` quick. */
export function prepareForSnapshot(battle: BattleView): Steps<void> {
  return makeRoomForCopy(KernelBattle.worldOf(battle as KernelBattle));
}

export function readOutcome({ state, setup }: World): Outcome | null {
  const reason = endings[state.ending];
  if (!reason || reason === "none") return null;
  return { winner: setup.teams[state.winner]?.name ?? null, reason, tick: state.endedAt };
}

class KernelBattle implements Battle {
  readonly threads: number;
  readonly weapons: readonly string[];
  readonly types: readonly string[];
  readonly cells: number;
  readonly #readings = new Readings(() => this.#live.world);
  readonly #watchers = new Watchers();
  #isStepping = false;
  /** Or why the battle can no longer be used. */
  #parts: { world: World; commander: Commander } | string;

  constructor(
    world: World,
    commander: Commander,
    private readonly ownsWorld: boolean,
  ) {
    this.#parts = { world, commander };
    this.threads = world.threads.length;
    this.weapons = world.setup.weapons.map((weapon) => weapon.name);
    this.types = world.setup.types.map((type) => type.name);
    this.cells = world.setup.ground.cells.length;
    if (ownsWorld) forgotten.register(this, world, this);
  }

  static worldOf(battle: KernelBattle): World {
    return battle.#live.world;
  }

  get #live() {
    if (typeof this.#parts === "string") throw new Error(this.#parts);
    return this.#parts;
  }

  get tick() {
    return this.#live.world.state.tick;
  }

  get outcome(): Outcome | null {
    return readOutcome(this.#live.world);
  }

  get tanks() {
    return this.#readings.tanks;
  }

  get missiles() {
    return this.#readings.missiles;
  }

  get buildings() {
    return this.#readings.buildings;
  }

  get events() {
    if (!this.#live.world.state.events.wanted) throw new Error("Events are kept only with the option { events: true }");
    return this.#readings.events;
  }

  get teams() {
    return readTeams(this.#live.world);
  }

  get swarms() {
    return this.#readings.swarms;
  }

  get profile() {
    return readProfile(this.#live.world);
  }

  get policies() {
    return this.#live.commander.runner.status;
  }

  step(ticks = 1): void {
    this.#advance(ticks, false);
  }

  run(ticks = LAST_TICK - this.tick): void {
    this.#advance(ticks, true);
  }

  #advance(ticks: number, stopsAtOutcome: boolean): void {
    const { state } = this.#live.world;
    this.#live.commander.runner.refuseFromPolicy("step");
    if (this.#isStepping) throw new Error("A watcher cannot step the battle that it is watching");
    if (!Number.isInteger(ticks) || ticks < 0 || ticks > LAST_TICK - state.tick) {
      throw new RangeError(`Ticks must be a whole number from 0 to ${LAST_TICK - state.tick}, not ${ticks}`);
    }
    this.#readings.forget();
    state.events.count = 0;
    const end = state.tick + ticks;
    this.#isStepping = true;
    try {
      while (this.tick < end) {
        const { tick } = this;
        const isOver = stopsAtOutcome && this.outcome !== null;
        if (isOver && !this.#awaitsReinforcements()) break;
        const until = isOver ? tick + 1 : Math.min(end, this.#watchers.dueAt);
        this.#beginTick();
        this.#runKernel(until, stopsAtOutcome && !isOver);
        if (this.tick > tick) this.#watchers.show(this);
      }
    } finally {
      this.#isStepping = false;
    }
  }

  /** Whether a command that is yet to be carried out brings back a team that has been wiped out. */
  #awaitsReinforcements(): boolean {
    const { reason, winner } = this.outcome ?? {};
    const isComeback = (command: Command) => command.type === "spawn" && command.team !== winner;
    return reason === "elimination" && this.#live.commander.queued.some(isComeback);
  }

  /**
   * Carries out the commands, and runs the decisions that need the host. Each step of that is noted in the state, so a
   * battle that a policy or a watcher interrupts here can be saved, and goes on from that step.
   */
  #beginTick(): void {
    const { world, commander } = this.#live;
    const { runner } = commander;
    const { tick, policies } = world.state;
    const isAsked = policies.progress > 0 || runner.dueFrom(tick) === tick;
    // Policies see what the commands have done, and watchers then hear of both at once.
    if (!isAsked && (commander.queued.length > 0 || this.#watchers.hasNotes))
      this.#watchers.tell(tick, () => this.#live.commander.queued);
    const { queued } = commander;
    // A command that is given once the tick has begun waits for the next, as it would in a recording.
    if (queued.length > 0 && (policies.progress === 0 || queued.every(({ type }) => type === "decision"))) {
      if (isAsked) this.#watchers.note(queued);
      this.#orEnd(() => commander.carryOut());
      policies.progress ||= 1;
    }
    if (!isAsked && !runner.hasDictations) return;
    const note = this.#watchers.anyHears ? (transcript: Transcript) => this.#watchers.note([transcript]) : undefined;
    this.#orEnd(() => runner.decide(note));
    this.#watchers.tell(tick);
  }

  #runKernel(until: number, stopsAtOutcome: boolean): void {
    const { world, commander } = this.#live;
    const { tick, address } = world.state;
    const stop = commander.queued.length > 0 ? tick + 1 : Math.min(until, commander.runner.dueFrom(tick + 1));
    this.#orEnd(() => world.kernel.step(address, Math.max(Math.ceil(stop - tick), 1), stopsAtOutcome));
    if (commander.queued.length > 0) commander.requeue();
  }

  #orEnd(work: () => void): void {
    const { store, state } = this.#live.world;
    try {
      store.machine.pool?.checkHealth();
      work();
    } catch (cause) {
      // A decision that fails has changed nothing.
      if (cause instanceof PolicyError) throw cause;
      // Half a tick is done, so nothing that could be read from here on would be true.
      const reason = store.machine.pool?.hasFailed ? "a helper thread failed" : (cause as Error).message;
      const error = new Error(`The battle stopped in tick ${state.tick + 1}: ${reason}`, { cause });
      this.#end(error.message);
      throw error;
    } finally {
      this.#readings.forget();
    }
  }

  hash(): string {
    const { world } = this.#live;
    const bits = betweenTicks(world, () => world.kernel.hash(world.state.address));
    return BigInt.asUintN(64, bits).toString(16).padStart(16, "0");
  }

  command(command: Command): void {
    this.#live.commander.runner.refuseFromPolicy("command");
    if (command?.type === "network") this.#watchers.note([swapByCommand(this.#live.commander.runner, command)]);
    else this.#live.commander.queue(command);
  }

  setPolicy(name: string, policy: Policy | Network): void {
    this.#live.commander.runner.refuseFromPolicy("swap a policy of");
    this.#watchers.note(swapPolicy(this.#live.commander.runner, name, policy));
  }

  snapshot({ queue = true } = {}): Uint8Array<ArrayBuffer> {
    return finish(this.snapshotInSteps({ queue }));
  }

  snapshotInSteps({ queue = true, goesOn = false }: SnapshotOptions): Steps<Uint8Array<ArrayBuffer>> {
    const { world, commander } = this.#live;
    const { groups, queued } = commander;
    const setup = { ...world.setup, networks: networkFilesOf(commander.runner) };
    const rest = { setup, groups, queue: queue ? [...queued] : [] };
    return encodeImage(rest, this.tick, columnsOf(world, goesOn));
  }

  watch(watcher: Watcher): () => void {
    return this.#watchers.add(watcher);
  }

  lineOfSight(a: Point, b: Point): boolean {
    const { kernel, state } = this.#live.world;
    parseWith(pointsSchema, { a, b });
    return kernel.lineOfSight(state.address, ...a, ...b) !== 0;
  }

  pathLength(a: Point, b: Point): number {
    const { kernel, state } = this.#live.world;
    parseWith(pointsSchema, { a, b });
    return kernel.pathLength(state.address, ...a, ...b);
  }

  separatedTeams() {
    return readSeparatedTeams(this.#live.world);
  }

  inspectTank(id: number, enemy?: number) {
    return inspectTank(this.#live.world, id, enemy);
  }

  heldOrders() {
    return readHeldOrders(this.#live.world);
  }

  inspectMissile(id: number) {
    return inspectMissile(this.#live.world, id);
  }

  scene() {
    return takeScene(this.#live.world);
  }

  frame(sinceTick: number, options: FrameOptions = {}) {
    const { world, commander } = this.#live;
    const frame = betweenTicks(world, () => takeFrame(world, sinceTick, options), true);
    return { ...frame, debug: commander.runner.shapes };
  }

  dispose(): void {
    if (typeof this.#parts !== "string") this.#parts.commander.runner.refuseFromPolicy("dispose");
    this.#end("The battle has been disposed");
  }

  #end(why: string): void {
    if (typeof this.#parts === "string") return;
    forgotten.unregister(this);
    if (this.ownsWorld) disposeWorld(this.#parts.world);
    this.#readings.forget();
    this.#parts = why;
  }
}
