/** The choices above the Train button, and the training that they come to. */
import { loadTask, type Opponent, type Scenario, type TrainOptions, tasks } from "enfilade/browser";
import { note } from "../dom.js";
import { type Form, type Option, property } from "../form.js";
import { formatCount } from "../format.js";
import type { Viewer } from "../viewer.js";
import { nameOf } from "../work/choice.js";
import type { Shelved } from "../work/shelf.js";
import { armiesIn, checkFits, isOfMissiles, networkOfArmy, withAgents } from "./armies.js";
import { type Home, type KeptNetwork, networkAt, networkShelf, trainingOf } from "./network-shelf.js";

const LENGTHS = [100_000, 500_000, 2_000_000, 4_000_000, 10_000_000, 50_000_000];
/** A task's battles are small. The user's may not be, and get as many as there is time for. */
const TASK_EPISODES = 200;
/** These stand for the user's own battle among the tasks, for all armies that wait for a policy, and for two starts. */
const [OWN, ALL, AFRESH, FIELDED] = ["", "", "new", "fielded"];

/** Those of version 0 are only for the networks that were trained on them. */
const CURRENT_TASKS = tasks.map(({ name }) => name).filter((name) => !name.endsWith("-v0"));

export interface Course {
  home: Home;
  source: string | Scenario;
  options: TrainOptions;
  /** What its network remembers of it. */
  origin: Pick<KeptNetwork, "task" | "opponent" | "battle">;
  /** Those of the network that it starts from. */
  stepsBefore: number;
}

export async function homeOfTask(name: string, opponent?: string): Promise<Home> {
  const policies = tasks.filter((task) => task.name === name).map(({ policy }) => policy);
  return { name, policies, scenario: (await loadTask(name, { opponent: opponent as Opponent })).scenario };
}

export class CourseForm {
  readonly wanted = { task: CURRENT_TASKS[0] ?? OWN, opponent: "", army: "?", start: "", steps: "2000000", seed: 1 };
  #kept: (Shelved & KeptNetwork)[] = [];

  /** `changed` is called when the user has chosen something else. */
  constructor(
    private readonly viewer: Viewer,
    form: Form,
    enabled: () => boolean,
    changed: () => void,
  ) {
    const { wanted } = this;
    const bind = <Key extends keyof typeof wanted>(key: Key) => ({ ...property(wanted, key, changed), enabled });
    const isOwn = () => wanted.task === OWN;
    const description = note();
    form.choice("Task", () => [...CURRENT_TASKS, [OWN, "your battle"]], bind("task"));
    form.choice("Army", () => this.#armyOptions, {
      ...bind("army"),
      get: () => this.#army,
      shown: () => isOwn() && this.isReady,
    });
    form.add(description, undefined, () => {
      description.textContent = tasks.find(({ name }) => name === wanted.task)?.description ?? this.#ownDescription;
    });
    form.choice("Against", () => [["", "the task's own"], "hold", "advance", "tactical"], {
      ...bind("opponent"),
      shown: () => !isOwn(),
    });
    form.choice("Start from", () => this.#startOptions, {
      ...bind("start"),
      get: () => this.#start,
      shown: () => this.#startOptions.length > 1,
    });
    form.choice("Steps", () => LENGTHS.map((steps) => [String(steps), formatCount(steps)]), bind("steps"));
    form.number("Training seed", { ...bind("seed"), min: 0, max: 2 ** 31 - 1, isWhole: true });
    const relist = async () => {
      this.#kept = await networkShelf.list();
      form.refresh();
    };
    networkShelf.changed.listen(relist);
    relist();
  }

  get isReady(): boolean {
    return this.wanted.task !== OWN || this.#armyOptions.length > 0;
  }

  async read(): Promise<Course> {
    const { task, opponent, steps, seed } = this.wanted;
    const session = this.viewer.ownSession;
    const start = this.#start;
    const item = this.#kept.find(({ id, source }) =>
      start === FIELDED ? this.#fielded?.startsWith(source) : id === start,
    );
    const address = start === FIELDED ? this.#fielded : item?.source;
    const from = address === undefined ? undefined : await networkAt(address);
    const stepsBefore = item?.steps ?? (from && trainingOf(from).steps) ?? 0;
    const options = { steps: Number(steps), seed, from };
    const check = (army: string, ofMissiles: boolean) => from && checkFits(from, item?.name ?? army, army, ofMissiles);
    if (task === OWN && session) {
      const policies = this.#army === ALL ? this.#waiting : [this.#army];
      for (const army of policies) check(army, isOfMissiles(session, army));
      const battle = { name: nameOf(session.choice), scenario: withAgents(session, policies), policies };
      return { home: battle, source: battle.scenario, options, origin: { battle }, stepsBefore };
    }
    const origin = { task, opponent: (opponent || undefined) as Opponent | undefined };
    const home = await homeOfTask(task, origin.opponent);
    check(
      task,
      home.policies.some((policy) => Object.hasOwn(home.scenario.weapons ?? {}, policy)),
    );
    const ofTask = { environment: { opponent: origin.opponent }, scoreEpisodes: TASK_EPISODES };
    return { home, source: task, options: { ...options, ...ofTask }, origin, stepsBefore };
  }

  get #waiting(): string[] {
    const { policies = [] } = this.viewer.ownSession?.battle.status ?? {};
    return policies.filter(({ units, isGiven }) => units > 0 && !isGiven).map(({ name }) => name);
  }

  get #armyOptions(): [string, string][] {
    const session = this.viewer.ownSession;
    const armies = session?.scenario ? armiesIn(session).map((name): [string, string] => [name, name]) : [];
    return armies.length > 0 && this.#waiting.length > 1 ? [[ALL, this.#waiting.join(" and ")], ...armies] : armies;
  }

  get #army(): string {
    const armies = this.#armyOptions.map(([army]) => army);
    return armies.includes(this.wanted.army) ? this.wanted.army : (armies[0] ?? ALL);
  }

  get #fielded(): string | undefined {
    const session = this.viewer.ownSession;
    return session && this.wanted.task === OWN ? networkOfArmy(session, this.#army) : undefined;
  }

  get #startOptions(): Exclude<Option, string>[] {
    return [
      ...(this.#fielded ? [[FIELDED, "the network that it has"] as const] : []),
      [AFRESH, "a new network"],
      ...this.#kept.map(({ id, name }) => [id, name] as const),
    ];
  }

  get #start(): string {
    const starts = this.#startOptions.map(([start]) => start);
    return starts.includes(this.wanted.start) ? this.wanted.start : (starts[0] as string);
  }

  get #ownDescription(): string {
    const session = this.viewer.ownSession;
    if (!session?.scenario) return "A snapshot or a recording has no start to train from. Open a scenario.";
    if (!this.isReady) return "In Build, add an army first.";
    const learners = this.#army === ALL ? this.#waiting : [this.#army];
    const scripted = Object.keys(session.policies).filter(
      (name) => !learners.includes(name) && !networkOfArmy(session, name),
    );
    const standIn =
      scripted.length > 0 ? ` The built-in rules stand in for the script of ${scripted.join(" and ")}.` : "";
    return `It learns to play ${learners.join(" and ")} in ${nameOf(session.choice)}.${standIn}`;
  }
}
