/** One learning environment, as the Python client sees it. */
import { writeFileSync } from "node:fs";
import { Worker } from "node:worker_threads";
import * as z from "zod";
import { resourceLimits } from "../engine/threads/platform.js";
import { parseWith, reasonOf, refuseAt, refuseIn } from "../input/index.js";
import { createEnvironment, type Environment } from "../learning/environment/environment.js";
import type { Seeds } from "../learning/environment/seeds.js";
import type { EnvironmentOptions, Transition } from "../learning/environment/types.js";
import { taskScenarios } from "../scenario/built-in.js";
import { loadScenario, type Scenario } from "../scenario/index.js";
import { bundleModule } from "../user-code/bundle.js";
import { compilePolicy } from "../user-code/compile.js";
import { heartbeatMemory, sharedHeartbeat, watchedPolicy } from "../user-code/watchdog.js";
import type { Frame } from "./frames.js";
import type { Guarded } from "./guard.js";
import { drawBattle } from "./picture.js";

export interface Opening {
  /** The client's process id. */
  client: number;
  source: Scenario | string;
  options: unknown;
  /** All rows end with their battle, as a vector environment's must. Otherwise only the seats of missiles do. */
  isVector: boolean;
}

/** The options that differ from `createEnvironment`'s, which checks the rest. */
const optionsSchema = z.looseObject({
  policies: z.record(z.string(), z.string()).default({}),
  timeout: z.number().positive().default(10),
  tallies: z.boolean().default(false),
});

const sizeSchema = z.int().min(16).max(4096);

async function loadGuarded(files: Record<string, string>, seconds: number, client: number) {
  const workerData: Guarded = { client, heartbeat: heartbeatMemory(), policies: Object.keys(files), seconds };
  const guard = new URL(/* @vite-ignore */ "guard.mjs", import.meta.url);
  new Worker(guard, { workerData, resourceLimits }).unref();
  const { announce } = sharedHeartbeat(workerData.heartbeat, workerData.policies);
  const policies: NonNullable<EnvironmentOptions["policies"]> = {};
  for (const [name, file] of Object.entries(files)) {
    // Reading a file is not the policy's own time, but running its top level is.
    const { source } = await bundleModule(file);
    policies[name] = await watchedPolicy(name, () => compilePolicy(source, file), announce);
  }
  return policies;
}

/** The rows of flags that a step sends, as one array. */
const [TERMINATED, TRUNCATED, ACTIVE, AGENT_TERMINATED, WON, FLAGS] = [0, 1, 2, 3, 4, 5];

export class Session {
  readonly #flags: Uint8Array;
  #results: Transition | undefined;

  private constructor(
    readonly environment: Environment,
    private readonly isVector: boolean,
    private readonly sendsTallies: boolean,
  ) {
    this.#flags = new Uint8Array(FLAGS * environment.battles * environment.agents.length);
  }

  static async open({ client, source, options: given, isVector }: Opening): Promise<Session> {
    const { policies: files, timeout, tallies, ...options } = parseWith(optionsSchema, given);
    const policies = await loadGuarded(files, timeout, client);
    const isFile = typeof source === "string" && !Object.hasOwn(taskScenarios, source);
    const environment = await createEnvironment(isFile ? await loadScenario(source) : source, { ...options, policies });
    if (environment.actionCount > 0 && environment.actionNames.length > 1)
      refuseAt(
        ["actions"],
        'a discrete space has no room for words; give an `observe` with no `radio`, or use "continuous"',
      );
    return new Session(environment, isVector, tallies);
  }

  describe(): Frame {
    const { battles, teams, spec, observationNames, actionNames, choiceNames, observationBounds, stateBounds } =
      this.environment;
    const agents = this.environment.agents.map((agent) => ({ ...agent, team: teams[agent.team] }));
    return {
      message: { battles, agents, spec, observationNames, actionNames, choiceNames },
      arrays: [observationBounds.low, observationBounds.high, stateBounds.low, stateBounds.high],
    };
  }

  async reset(seed: Seeds | undefined): Promise<Frame> {
    const results = await this.environment.reset(seed);
    return { message: { tallies: this.sendsTallies ? Object.keys(results.tallies) : [] }, ...this.#report(results) };
  }

  async step(actions: Float32Array): Promise<Frame> {
    return this.#report(await this.environment.step(actions));
  }

  state(): Frame {
    if (this.environment.stateNames.length === 0) refuseAt(["state"], "make the environment with state=True");
    return { arrays: [(this.#results as Transition).state] };
  }

  render(battle: number, size: number): Frame {
    const longest = parseWith(sizeSchema, size, ["render_size"]);
    const { width, height, pixels } = drawBattle(this.environment.battle(battle), longest);
    return { message: { shape: [height, width, 3] }, arrays: [pixels] };
  }

  /** Each piece is written as it comes, so a recording that is cut short still opens. */
  record(battle: number, path: string, overwrite: boolean): Frame {
    let flag = overwrite ? "w" : "wx";
    this.environment.record(battle, (bytes) => {
      try {
        writeFileSync(path, bytes, { flag });
        flag = "a";
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code === "EEXIST")
          refuseIn(path, "it exists; to replace it, give overwrite=True");
        refuseIn(path, `can't write it: ${reasonOf(error)}`);
      }
    });
    return {};
  }

  /** The outcomes go last, as JSON among the arrays, which the client reads only if it is asked for them. */
  #report(results: Transition): Frame {
    this.#results = results;
    const { observations, rewards, masks, done, outcomes, tallies } = results;
    const ended: number[] = [];
    for (let battle = done.indexOf(1); battle >= 0; battle = done.indexOf(1, battle + 1)) ended.push(battle);
    const extras: Float32Array[] = this.sendsTallies ? Object.values(tallies) : [];
    const arrays = [observations, rewards, ...extras, this.#flagsOf(results, ended), masks];
    const decided = ended.filter((battle) => outcomes[battle]).map((battle) => [battle, outcomes[battle]]);
    return { arrays: decided.length > 0 ? [...arrays, Buffer.from(JSON.stringify(decided))] : arrays };
  }

  #flagsOf({ terminated, truncated, active, outcomes }: Transition, ended: number[]): Uint8Array {
    const { agents, teams } = this.environment;
    const flags = this.#flags.fill(0);
    const rows = active.length;
    flags.set(truncated, TRUNCATED * rows);
    flags.set(active, ACTIVE * rows);
    flags.set(terminated, AGENT_TERMINATED * rows);
    if (!this.isVector) {
      for (const [row, { id }] of agents.entries())
        flags[TERMINATED * rows + row] = id < 0 ? 0 : (terminated[row] as number);
    }
    for (const battle of ended) {
      for (const [agent, { id, team }] of agents.entries()) {
        const row = battle * agents.length + agent;
        if (this.isVector) flags[TERMINATED * rows + row] = Number(!truncated[row]);
        else if (id < 0) flags[(outcomes[battle]?.reason === "time" ? TRUNCATED : TERMINATED) * rows + row] = 1;
        flags[WON * rows + row] = Number(outcomes[battle]?.winner === teams[team]);
      }
    }
    return flags;
  }
}
