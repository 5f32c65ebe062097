/** An environment's memory, battles and threads. They last from its first `reset` to its `dispose`. */
import { readOutcome } from "../../engine/battle.js";
import { fill, set } from "../../engine/install.js";
import { constants, enums } from "../../engine/layout/enums.js";
import { Environment } from "../../engine/layout/learning.js";
import { ObservationBatch } from "../../engine/layout/policies.js";
import { Machine } from "../../engine/memory/machine.js";
import { Store, type TableView, type View } from "../../engine/memory/store.js";
import { type Batch, declareSpec } from "../../engine/policies/batch.js";
import { actionNamesOf, choiceNamesOf, controlsOf, observationNamesOf } from "../../engine/policies/spec.js";
import type { Column } from "../../engine/snapshot/image.js";
import { grouped, InputError, refuseAt } from "../../input/index.js";
import { buildGround } from "../../scenario/maps/ground.js";
import { foldSeed } from "../../scenario/random.js";
import { looksAlikeTurned, turnedBySeed } from "../../scenario/resolve/turning.js";
import type { Setup } from "../../scenario/setup.js";
import { Episode } from "./episode.js";
import { EpisodePool } from "./episode-pool.js";
import { type Bench, type Lineup, MOST_ROWS, type Plan } from "./plan.js";
import { seedAfter } from "./seeds.js";
import { busyColumns, Commons } from "./sharing.js";
import type { Agent, Tallies, Transition } from "./types.js";

type Tables = View<typeof Environment>;
type Parts = typeof Environment.parts;

/** So many battles are first tried on one, since it takes a minute to find the memory full. */
const MANY = { battles: 256, rows: 1_000_000 };
/** A battle's tables grow as it is fought. */
const ROOM_TO_GROW = 1.25;
/** The host's views of a battle's tables measure 78 KB. */
const HEAP_BYTES_A_BATTLE = 110_000;

function setList(list: TableView & { at: Column }, values: number[]): void {
  list.resize(values.length);
  list.at.set(values);
}

function installRules(
  tables: Tables,
  { spec, advice = "fight", state, rewards, agents, benches, squads, setup }: Plan,
): void {
  set<typeof Environment>(tables, {
    every: spec.every,
    tactic: enums.Tactic[advice],
    featureCount: observationNamesOf(spec).length,
    actionSize: actionNamesOf(spec).length,
    choiceCount: choiceNamesOf(spec).length,
    stateSize: state.numbers.length,
    statePlaces: state.places,
  });
  set<Parts["weights"]>(tables.weights, rewards);
  fill<Parts["agents"], Agent>(tables.agents, agents, { id: ({ id }) => id, team: ({ team }) => team });
  fill<Parts["benches"], Bench>(tables.benches, benches, {
    squad: ({ squad }) => squad,
    team: ({ team }) => team,
    first: ({ first }) => first,
    seats: ({ seats }) => seats,
  });
  setList(
    tables.squads,
    squads.map(({ number }) => number),
  );
  setList(
    tables.fullHealth,
    setup.buildings.map(({ health }) => Math.round(health * constants.HEALTH_PARTS)),
  );
}

function makeRoom(tables: Tables, { spec, advice, battles, agents, benches, setup }: Plan): void {
  const rows = battles * agents.length;
  const namesEnemies = spec.actions === "discrete" || controlsOf(spec).target;
  const sizes: [TableView, number][] = [
    [tables.episodes, battles],
    [tables.seatings, battles * benches.length],
    [tables.teams, battles * setup.teams.length],
    [tables.rows, rows],
    [tables.results, rows],
    [tables.tallies, rows],
    [tables.enemyIds, namesEnemies ? rows * spec.observe.enemies : 0],
    [tables.actions, rows * tables.actionSize],
    [tables.observations, rows * tables.featureCount],
    [tables.masks, rows * tables.choiceCount],
    [tables.advice, advice ? rows * tables.actionSize : 0],
    [tables.speakers, spec.observe.radio > 0 ? rows * spec.observe.friends : 0],
    [tables.states, battles * tables.stateSize],
  ];
  for (const [table, size] of sizes) table.resize(size);
}

/** Only a generated map with no seed of its own differs from one episode to the next. */
const isDrawnAnew = ({ scenario }: Lineup) => scenario.map?.generate !== undefined && scenario.map.seed === undefined;

const keepsMap = (plan: Plan) => !isDrawnAnew(plan) && (!plan.scenario.anySide || looksAlikeTurned(plan.setup));

async function setupFor(lineup: Lineup, given: number): Promise<Setup> {
  const { scenario, setup } = lineup;
  const seed = foldSeed(given);
  const drawn = isDrawnAnew(lineup) ? { ...setup, ground: await buildGround(scenario, seed) } : setup;
  return turnedBySeed(drawn, scenario.anySide, seed);
}

export class Arena {
  /** Views of the kernel's memory. That is this arena's alone, so a trainer may keep them and write to them. */
  readonly results: Transition;
  readonly actions: Float32Array;
  readonly episodes: Episode[];
  readonly pool: EpisodePool;
  readonly #tables: Tables;
  readonly #isHosted: Uint8Array;
  readonly #isOver: Uint8Array;

  private constructor(
    private readonly machine: Machine,
    private readonly plan: Plan,
  ) {
    const store = new Store(machine);
    const tables = store.create(Environment);
    installRules(tables, plan);
    makeRoom(tables, plan);
    const batches = Array.from({ length: plan.threads }, () => store.create(ObservationBatch));
    for (const batch of batches) {
      declareSpec(batch, plan.spec);
      batch.environment = tables.address;
      batch.discarded.resize(tables.featureCount);
    }
    setList(
      tables.batches,
      batches.map(({ address }) => address),
    );
    setList(tables.busyColumns, busyColumns);
    const rules = !plan.drawLineup;
    const commons = new Commons(machine, plan.setup, { rules, map: rules && keepsMap(plan) });
    this.episodes = Array.from(
      { length: plan.battles },
      () => new Episode(machine, plan, batches[0] as Batch, commons),
    );
    tables.episodes.battle.set(this.episodes.map(({ world }) => world.state.address));
    this.pool = new EpisodePool(machine, tables);

    const { rewards, terminated, truncated, active } = tables.results;
    const tallies = Object.keys(Environment.parts.tallies.cached).map((name) => [
      name,
      tables.tallies[name as keyof Tallies],
    ]);
    this.#tables = tables;
    this.#isHosted = tables.episodes.isHosted;
    this.#isOver = tables.episodes.isOver;
    this.actions = tables.actions.at;
    this.results = {
      observations: tables.observations.at,
      masks: tables.masks.at,
      advice: tables.advice.at,
      speakers: tables.speakers.at,
      state: tables.states.at,
      rewards,
      tallies: Object.fromEntries(tallies),
      terminated,
      truncated,
      active,
      done: new Uint8Array(plan.battles),
      outcomes: Array(plan.battles).fill(null),
    };
  }

  /** Refuses more battles than the memory has room for, going by what a second one adds to the first. */
  static async checkFit(plan: Plan): Promise<void> {
    if (plan.battles <= 2 || (plan.battles <= MANY.battles && plan.battles * plan.agents.length <= MANY.rows)) return;
    const roomBeside = async (battles: number) => {
      const machine = await Machine.create(1);
      const arena = new Arena(machine, { ...plan, battles, threads: 1 });
      for (const episode of arena.episodes) episode.begin(plan, plan.setup);
      return machine.room;
    };
    const room = await roomBeside(1);
    const each = ROOM_TO_GROW * (room - (await roomBeside(2)));
    const heap = globalThis.process?.getBuiltinModule?.("node:v8").getHeapStatistics().heap_size_limit ?? 2 ** 32;
    const most = Math.floor(Math.min(1 + room / each, heap / HEAP_BYTES_A_BATTLE, MOST_ROWS / plan.agents.length));
    if (plan.battles <= most) return;
    refuseAt(["battles"], `${grouped(plan.battles)} of these are too many for one environment; ${grouped(most)} fit`);
  }

  static async open(plan: Plan): Promise<Arena> {
    const arena = new Arena(await Machine.create(1), plan);
    await arena.pool.start();
    return arena;
  }

  /** The place of the first action that counts and is unsound, or -1. */
  findBadAction(): number {
    return this.machine.kernel.findBadAction(this.#tables.address);
  }

  async reset(seeds: readonly number[]): Promise<void> {
    for (const [index, seed] of seeds.entries()) await this.#begin(index, seed);
    this.#report();
  }

  /** While the helpers step battles, this thread first sees to those that need JavaScript, and then joins them. */
  async step(nextSeed: (index: number) => number): Promise<void> {
    const { episodes, plan, pool } = this;
    const hosted: number[] = [];
    for (let index = 0; index < episodes.length; index++) {
      const isHosted = this.#isOver[index] !== 0 || (episodes[index] as Episode).needsHost;
      this.#isHosted[index] = Number(isHosted);
      if (isHosted) hosted.push(index);
    }
    pool.open();
    try {
      for (const index of hosted) {
        if (!this.#isOver[index]) this.#stepOnHost(index, plan.spec.every);
        else if (plan.autoreset) await this.#begin(index, nextSeed(index));
        else this.#stepOnHost(index, 0);
        pool.serve();
      }
    } catch (error) {
      // The helpers must be out of the battles first, and the first fault is the one to tell of.
      await pool.finish().catch(() => undefined);
      throw error;
    }
    await pool.finish();
    this.#report();
  }

  dispose(): void {
    this.pool.dismiss();
    for (const episode of this.episodes) episode.end();
  }

  async #begin(index: number, seed: number, triesLeft = this.plan.mapTries ?? 1): Promise<void> {
    const { plan } = this;
    const lineup = plan.drawLineup ? await plan.drawLineup(index, seed) : plan;
    try {
      (this.episodes[index] as Episode).begin(lineup, await setupFor(lineup, seed));
    } catch (error) {
      if (triesLeft === 1 || !isDrawnAnew(lineup) || !(error instanceof InputError)) throw error;
      return this.#begin(index, seedAfter(seed, index), triesLeft - 1);
    }
    this.machine.kernel.beginEpisode(this.#tables.address, index);
    this.#stepOnHost(index, 0);
  }

  /** As `stepEpisode` in assembly/environment/episodes.ts, for a battle that may have policies and watchers to serve. */
  #stepOnHost(index: number, ticks: number): void {
    const { kernel } = this.machine;
    const { address } = this.#tables;
    const episode = this.episodes[index] as Episode;
    kernel.beginStep(address, index, 0);
    if (ticks > 0) episode.run(ticks);
    while (!kernel.finishStep(address, index, 0)) episode.run(this.plan.spec.every);
  }

  #report(): void {
    const { done, outcomes } = this.results;
    done.set(this.#isOver);
    for (let index = 0; index < done.length; index++) {
      const episode = this.episodes[index] as Episode;
      episode.noteChange();
      outcomes[index] = done[index] ? readOutcome(episode.world) : null;
      if (done[index]) episode.finishRecording();
    }
  }
}
