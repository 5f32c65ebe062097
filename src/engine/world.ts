/** A battle's place in a machine: its memory, and the kernel that works on it. */

import type { Setup } from "../scenario/setup.js";
import { countImmunities } from "./immunities.js";
import type { Kernel } from "./kernel.js";
import { phases } from "./layout/enums.js";
import { Battle } from "./layout/index.js";
import type { Layout } from "./layout/record.js";
import { ThreadScratch } from "./layout/scratch.js";
import { RouteSearch } from "./layout/space.js";
import type { Threads } from "./layout/work.js";
import { Machine } from "./memory/machine.js";
import { Store, type View } from "./memory/store.js";
import { coreCount, whyNoThreads } from "./threads/platform.js";

export interface World {
  readonly setup: Setup;
  readonly store: Store;
  readonly kernel: Kernel;
  readonly state: View<typeof Battle>;
  readonly threads: View<typeof ThreadScratch>[];
  /** For the next field of each route toward the enemy. */
  readonly searches: View<typeof RouteSearch>[];
}

export const MOST_THREADS = 256;

/** A thread with fewer tanks than this spends more time meeting the others than it saves. */
const TANKS_PER_THREAD = 2000;

/** A battle larger than this gets a memory of its own, which goes back to the system with it. */
const SMALL = { tanks: 20_000, cells: 1_000_000 };

/**
 * Laying out a world takes about half as long as a battle of 20 tanks does. So a machine keeps one disposed world of no more
 * than these bytes, for its next battle of no more than these tanks.
 */
const TINY = { bytes: 1 << 20, tanks: 500 };
const spareWorlds = new WeakMap<Machine, World>();

function chooseThreads(tanks: number, asked: number | undefined): number {
  const obstacle = whyNoThreads();
  if (asked === undefined) {
    return obstacle ? 1 : Math.max(1, Math.min(coreCount(), MOST_THREADS, Math.floor(tanks / TANKS_PER_THREAD)));
  }
  if (asked > 1 && obstacle) throw new Error(`Cannot run on ${asked} threads: ${obstacle}`);
  return asked;
}

/** Makes room for a battle of that many tanks. Its tables are all empty. */
export async function createWorld(setup: Setup, tanks: number, askedThreads: number | undefined): Promise<World> {
  const threads = chooseThreads(tanks, askedThreads);
  const isSmall = threads === 1 && tanks <= SMALL.tanks && setup.ground.cells.length <= SMALL.cells;
  const machine = await (isSmall ? Machine.shared() : Machine.create(threads));
  const spare = tanks <= TINY.tanks ? spareWorlds.get(machine) : undefined;
  if (!spare) return createWorldIn(machine, setup, threads);
  spareWorlds.delete(machine);
  return emptyWorld(spare, setup);
}

export function createWorldIn(machine: Machine, setup: Setup, threads: number): World {
  const store = new Store(machine);
  const state = store.create(Battle);
  const scratches = Array.from({ length: threads }, () => store.create(ThreadScratch));
  const searches = searchesFor(setup, store, []);
  return wireUp({ setup, store, kernel: machine.kernel, state, threads: scratches, searches });
}

function searchesFor(setup: Setup, store: Store, held: World["searches"]): World["searches"] {
  const length = Math.max(setup.teams.length * countImmunities(setup), held.length);
  return Array.from({ length }, (_, index) => held[index] ?? store.create(RouteSearch));
}

/** The same memory as a new world for another setup: every table is empty, but keeps its room. */
export function emptyWorld(world: World, setup: Setup): World {
  world.store.empty(Battle, world.state.address);
  for (const { address } of world.threads) world.store.empty(ThreadScratch, address);
  for (const { address } of world.searches) world.store.empty(RouteSearch, address);
  return wireUp({ ...world, setup, searches: searchesFor(setup, world.store, world.searches) });
}

/** Gives a function that makes the world again what it is now; see `Store.mark`. */
export function markWorld({ store, state, threads }: World, isShared: (table: Layout) => boolean): () => void {
  const marks = [
    store.mark(Battle, state.address, isShared),
    ...threads.map(({ address }) => store.mark(ThreadScratch, address, isShared)),
  ];
  return () => {
    for (const revert of marks) revert();
  };
}

function wireUp(world: World): World {
  const { state, store, threads } = world;
  lendThreads(store.machine, state.threads, threads);
  state.timings.resize(phases.length);
  return world;
}

/** Lets the kernel share jobs over the machine's threads, each of which has one of the scratches. */
export function lendThreads(machine: Machine, threads: View<typeof Threads>, scratches: World["threads"]): void {
  threads.resize(scratches.length);
  threads.scratch.set(scratches.map(({ address }) => address));
  threads.pool = machine.pool?.address ?? 0;
}

export function disposeWorld(world: World): void {
  const { store, state, threads, searches } = world;
  const { machine } = store;
  machine.pool?.dismiss();
  const isSpared = !spareWorlds.has(machine) && store.bytesOf() <= TINY.bytes;
  store.dispose(isSpared ? [state, ...threads, ...searches] : []);
  if (isSpared) spareWorlds.set(machine, world);
}
