/** One of an environment's battles. Its memory stays, and each episode is set up in it anew. */
import type { Battle } from "../../engine/api.js";
import { borrowBattle } from "../../engine/battle.js";
import { Commander } from "../../engine/commands.js";
import { PolicyRunner } from "../../engine/deciders/runner.js";
import { install } from "../../engine/install.js";
import { enums } from "../../engine/layout/enums.js";
import type { Machine } from "../../engine/memory/machine.js";
import type { Batch } from "../../engine/policies/batch.js";
import { createWorldIn, emptyWorld, markWorld, type World } from "../../engine/world.js";
import { type Recorder, type RecorderOptions, recordBattle } from "../../recording/recorder.js";
import type { Setup } from "../../scenario/setup.js";
import type { Lineup, Plan } from "./plan.js";
import type { Commons } from "./sharing.js";

/** A mark costs several installs. Where a map is turned at random, marking it whenever it came twice took a fifth of a step. */
const REPEATS = 4;

export class Episode {
  world: World;
  readonly #runner: PolicyRunner;
  #lineup: Lineup | undefined;
  #hasScripts = false;
  #leaveCommons: (() => void) | undefined;
  /** Brings the world back to its rules, ground and buildings, which is quicker than installing those. */
  #revert: (() => void) | undefined;
  /** How often its ground has come again, since it last changed. */
  #repeats = REPEATS;
  #commander: Commander | undefined;
  #battle: Battle | undefined;
  #recorder: Recorder | undefined;

  /** `batch` is the leading thread's. */
  constructor(
    machine: Machine,
    private readonly plan: Plan,
    private readonly batch: Batch,
    private readonly commons: Commons,
  ) {
    this.world = createWorldIn(machine, plan.setup, 1);
    this.#runner = new PolicyRunner(this.world, false);
  }

  /** Whether its ticks need JavaScript, and so the leading thread. */
  get needsHost(): boolean {
    return this.#hasScripts || this.#recorder !== undefined;
  }

  /** The present episode, as a battle that can be used until the next. */
  get battle(): Battle {
    this.#battle ??= borrowBattle(this.world, this.#commander as Commander);
    return this.#battle;
  }

  /** `setup` is the lineup's, with this episode's seed and ground. */
  begin(lineup: Lineup, setup: Setup): void {
    this.end();
    if (this.#revert && setup.ground === this.world.setup.ground) {
      this.#revert();
      this.world = { ...this.world, setup };
      this.world.state.seed = setup.seed;
    } else this.#install(setup);
    if (lineup === this.#lineup) this.#runner.install(this.world);
    else this.#appoint(lineup);
    const { agentOf } = this.world.state.ledger;
    agentOf.resize(lineup.agentOf.length);
    agentOf.at.set(lineup.agentOf);
    this.#commander = new Commander(this.world, this.#runner);
    this.#commander.deployFirst(setup.groups);
  }

  run(ticks: number): void {
    if (this.needsHost) this.battle.run(ticks);
    else this.world.kernel.step(this.world.state.address, ticks, true);
  }

  /** Runs a battle that has no agents left, to see who wins it. */
  playOn(ticks: number): void {
    const { ledger, policies } = this.world.state;
    ledger.isKept = 0;
    if (!this.plan.pilot)
      for (const { number } of this.plan.squads) policies.deciders.kind[number] = enums.Decider.none;
    this.run(ticks);
    this.noteChange();
  }

  /** After the kernel has stepped it behind the back of `battle`, whose copies are then stale. */
  noteChange(): void {
    this.#battle?.step(0);
  }

  record(write: (bytes: Uint8Array) => void, options?: RecorderOptions): Recorder {
    this.finishRecording();
    const recorder = recordBattle(this.battle, write, options);
    this.#recorder = recorder;
    return { finish: () => void (this.#recorder === recorder && this.finishRecording()) };
  }

  finishRecording(): void {
    const recorder = this.#recorder;
    this.#recorder = undefined;
    recorder?.finish();
  }

  #appoint(lineup: Lineup): void {
    const { squads, spec, pilot } = this.plan;
    const runner = this.#runner;
    this.#lineup = undefined;
    runner.startAnew(this.world);
    for (const [name, policy] of Object.entries(lineup.policies)) runner.set(name, policy);
    for (const { name } of squads) {
      if (pilot) runner.set(name, pilot);
      else runner.setAgents(name, spec.every, this.batch);
    }
    this.#hasScripts = runner.hasScripts;
    this.#lineup = lineup;
  }

  #install(setup: Setup): void {
    this.#repeats = setup.ground === this.world.setup.ground ? this.#repeats + 1 : 0;
    // Other threads are reading the commons, so those tables are installed in this battle's own columns.
    this.#leaveCommons?.();
    this.world = emptyWorld(this.world, setup);
    install(this.world);
    this.#leaveCommons = this.commons.lendTo(this.world);
    this.#revert = this.#repeats >= REPEATS ? markWorld(this.world, this.commons.holds) : undefined;
  }

  end(): void {
    try {
      this.finishRecording();
    } finally {
      this.#battle?.dispose();
      this.#battle = undefined;
    }
  }
}
