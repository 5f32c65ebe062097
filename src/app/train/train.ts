import {
  type CurvePoint,
  loadTask,
  type Network,
  networkSource,
  type Opponent,
  type Scenario,
  type Training,
  type TrainingProgress,
  type TrainOptions,
  tasks,
  train,
  writeNetwork,
} from "enfilade/browser";
import { button, element, note, primary, row } from "../dom.js";
import { Form, type Option, property } from "../form.js";
import { formatCompact, formatCount } from "../format.js";
import { sidePanel } from "../modes.js";
import { atMostEvery } from "../signal.js";
import type { Viewer } from "../viewer.js";
import { nameOf } from "../work/choice.js";
import { Keeper } from "../work/keeper.js";
import { CURVE_COLORS, Curve } from "./curve.js";
import { Exhibition } from "./exhibition.js";
import { networkShelf } from "./network-shelf.js";
import { networksPanel } from "./networks.js";

const LENGTHS = [100_000, 500_000, 2_000_000, 10_000_000, 50_000_000];
/** How often the network on screen, and the one on the shelf, is brought up to date. */
const UPDATE_MILLISECONDS = 3000;
const SCORE_EPISODES = 200;
const MOST_THREADS = 8;
/** Stands for the user's own battle among the tasks. */
const OWN = "";

/** What to train on: for `train`, and as a scenario to show. */
interface Course {
  name: string;
  source: string | Scenario;
  scenario: Scenario;
  policies: string[];
  environment: TrainOptions["environment"];
}

const percent = (share: number) => `${Math.round(100 * share)}%`;

/** The policies of the user's battle that tanks obey and nobody has given. */
function freePolicies({ ownSession }: Viewer): string[] {
  const policies = ownSession?.scenario ? ownSession.battle.status.policies : [];
  return policies
    .filter(({ name, units }) => units > 0 && !ownSession?.scenario?.networks?.[name])
    .map(({ name }) => name);
}

async function courseFor(viewer: Viewer, task: string, opponent?: Opponent): Promise<Course> {
  const { scenario, choice } = viewer.ownSession ?? {};
  if (task === OWN && scenario && choice) {
    // As in the tasks: it drives, five times a second, and the built-in rules work the gun.
    const every = Math.ceil((scenario.tickRate ?? 60) / 5);
    const environment = { control: "driving", every, observe: { enemies: 4, friends: 4, route: true } } as const;
    return { name: nameOf(choice), source: scenario, scenario, policies: freePolicies(viewer), environment };
  }
  const policies = tasks.filter(({ name }) => name === task).map(({ policy }) => policy);
  const environment = { opponent };
  return { name: task, source: task, scenario: (await loadTask(task, environment)).scenario, policies, environment };
}

function verdict({ score, steps }: Training): string {
  if (!score) return `Stopped after ${formatCount(steps)} steps. The network so far is kept.`;
  const { value, low, high } = score.winRate;
  return `It wins ${percent(value)} (${percent(low)} to ${percent(high)}) of ${score.episodes} battles that it never trained on.`;
}

/** The Train tab. Training goes on in its own workers while other tabs are open. */
export function trainTab(viewer: Viewer): void {
  const exhibition = new Exhibition(viewer);
  const curve = new Curve();
  const form = new Form();
  const wanted = { task: tasks[0]?.name ?? OWN, opponent: "", steps: "2000000", seed: 1 };
  let stopping: AbortController | null = null;
  const status = Object.assign(note(), { role: "status" });
  status.dataset.stat = "training";
  const figures = { winRate: element("b"), meanReturn: element("b") };
  for (const name of ["winRate", "meanReturn"] as const) figures[name].style.color = CURVE_COLORS[name];

  function showProgress(
    points: CurvePoint[],
    { steps, totalSteps, stepsPerSecond, winRate, meanReturn }: TrainingProgress,
  ): void {
    curve.show(points, totalSteps);
    figures.winRate.textContent = Number.isNaN(winRate) ? "" : `Wins ${percent(winRate)}`;
    figures.meanReturn.textContent = Number.isNaN(meanReturn) ? "" : `Return ${meanReturn.toFixed(2)}`;
    status.textContent =
      steps >= totalSteps ? "Scoring it" : `${formatCount(steps)} steps, ${formatCompact(stepsPerSecond)} a second`;
  }

  async function run(signal: AbortSignal): Promise<void> {
    const course = await courseFor(viewer, wanted.task, (wanted.opponent || undefined) as Opponent);
    const task = typeof course.source === "string" ? course.source : undefined;
    const keeper = new Keeper(networkShelf, course.name);
    const points: CurvePoint[] = [];
    let isOnShow = false;
    const publish = (network: Network) => {
      const source = networkSource(writeNetwork(network));
      keeper.save({ source, task });
      if (isOnShow) return exhibition.update(source);
      isOnShow = true;
      networkShelf.received.emit(keeper.id);
      exhibition.begin(course.scenario, course.policies, source);
    };
    const publishSoon = atMostEvery(UPDATE_MILLISECONDS, publish);
    const showSoon = atMostEvery(100, (progress: TrainingProgress) => showProgress(points, progress));
    const training = await train(course.source, {
      steps: Number(wanted.steps),
      seed: wanted.seed,
      environment: course.environment,
      scoreEpisodes: SCORE_EPISODES,
      // One core is left for the fight on screen.
      threads: crossOriginIsolated ? Math.min(Math.max(navigator.hardwareConcurrency - 1, 1), MOST_THREADS) : 1,
      signal,
      onProgress(progress) {
        points.push(progress);
        if (progress.steps >= progress.totalSteps) showProgress(points, progress);
        else showSoon(progress);
        publishSoon(progress.network());
      },
    });
    publish(training.network);
    status.textContent = verdict(training);
  }

  async function toggle(): Promise<void> {
    if (stopping) return stopping.abort();
    stopping = new AbortController();
    status.textContent = "Starting";
    form.refresh();
    try {
      await run(stopping.signal);
    } catch (error) {
      status.textContent = "";
      throw error;
    } finally {
      stopping = null;
      form.refresh();
    }
  }

  const bind = <Key extends keyof typeof wanted>(key: Key) => ({
    ...property(wanted, key, () => form.refresh()),
    enabled: () => !stopping,
  });
  const courses = (): Option[] => [...tasks.map(({ name }) => name), [OWN, "your battle"]];
  const description = note();
  const isOwnUnfit = () => wanted.task === OWN && freePolicies(viewer).length === 0;
  form.choice("Task", courses, bind("task"));
  form.add(description, undefined, () => {
    const own = isOwnUnfit()
      ? 'In Build, give an army the behaviour "policy" first.'
      : `It learns to drive for ${freePolicies(viewer).join(" and ")}.`;
    description.textContent = tasks.find(({ name }) => name === wanted.task)?.description ?? own;
  });
  form.choice("Against", () => [["", "the task's own"], "hold", "advance", "tactical"], {
    ...bind("opponent"),
    shown: () => wanted.task !== OWN,
  });
  form.choice("Steps", () => LENGTHS.map((steps) => [String(steps), formatCount(steps)]), bind("steps"));
  form.number("Training seed", { ...bind("seed"), min: 0, max: 2 ** 31 - 1, isWhole: true });
  const start = primary(button("Train", () => viewer.attempt(toggle())));
  form.add(row(start, figures.winRate, figures.meanReturn), undefined, () => {
    start.textContent = stopping ? "Stop" : "Train";
    start.disabled = !stopping && isOwnUnfit();
  });
  form.add(curve.element);
  form.add(status);
  sidePanel(["train"], "Train a network", form.element);
  const networks = networksPanel(viewer, exhibition, () => wanted.task);
  form.element.addEventListener("change", () => networks.refresh());
  viewer.opened.listen(() => form.refresh());
  form.refresh();
}
