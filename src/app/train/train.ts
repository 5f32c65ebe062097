import {
  type Network,
  networkSource,
  type Score,
  type Training,
  type TrainingProgress,
  train,
  writeNetwork,
} from "enfilade/browser";
import { button, element, note, primary, row } from "../dom.js";
import { Form } from "../form.js";
import { counted, formatCompact, formatCount, formatPercent } from "../format.js";
import { sidePanel } from "../modes.js";
import { atMostEvery } from "../signal.js";
import type { Viewer } from "../viewer.js";
import { Keeper } from "../work/keeper.js";
import { type Course, CourseForm } from "./course.js";
import { CURVE_COLORS, Curve } from "./curve.js";
import { Exhibition } from "./exhibition.js";
import { networkShelf } from "./network-shelf.js";
import { networksPanel } from "./networks.js";
import { veteranPanel } from "./veteran.js";

/** How often the network on screen, and the one on the shelf, is brought up to date. */
const UPDATE_MILLISECONDS = 3000;
const MOST_THREADS = 8;

function verdict({ score, steps, tanks }: Training, isKept: boolean): string {
  if (steps === 0) return "Stopped before it had learned anything.";
  if (!score) return `Stopped after ${formatCount(steps)} steps.${isKept ? " The network so far is kept." : ""}`;
  const lines = score.opponents.map(({ winRate: { value, low, high }, episodes, opponent }) => {
    const rate = `${formatPercent(value)} (${formatPercent(low)} to ${formatPercent(high)})`;
    return `It wins ${rate} of ${counted(episodes, "battle")} against ${opponent} that it never trained on.`;
  });
  const sizes = `It learned with ${formatCount(tanks.trained)} tanks, and was scored with ${formatCount(score.tanks)}.`;
  return [...lines, ...(tanks.trained < tanks.given ? [sizes] : [])].join(" ");
}

/** Gives what puts a training's latest network on the shelf and on screen. */
function publisher({ home, origin, stepsBefore }: Course, exhibition: Exhibition) {
  const keeper = new Keeper(networkShelf, home.name);
  let isOnShow = false;
  const publish = (network: Network, steps: number, score?: Score | null) => {
    const source = networkSource(writeNetwork(network));
    const { opponent, episodes, winRate } = score?.worst ?? {};
    const worst = opponent && episodes && winRate ? { opponent, episodes, winRate: winRate.value } : undefined;
    keeper.save({ source, ...origin, steps: stepsBefore + steps, score: worst });
    if (isOnShow) return exhibition.update(source);
    isOnShow = true;
    networkShelf.received.emit(keeper.id);
    exhibition.begin(home, source);
  };
  return { publish, keeper };
}

/** The Train tab. Training goes on in its own workers while other tabs are open. */
export function trainTab(viewer: Viewer): void {
  const exhibition = new Exhibition(viewer);
  const curve = new Curve();
  const form = new Form();
  let stopping: AbortController | null = null;
  const status = Object.assign(note(), { role: "status" });
  status.dataset.stat = "training";
  const warnings = element("div", { className: "problem", role: "alert", hidden: true });
  const figures = { winRate: element("b"), meanReturn: element("b") };
  for (const name of ["winRate", "meanReturn"] as const) figures[name].style.color = CURVE_COLORS[name];

  function clearResult(): void {
    for (const node of [status, warnings, figures.winRate, figures.meanReturn]) node.replaceChildren();
    curve.show([], Number(choices.wanted.steps));
    exhibition.end();
    form.refresh();
    networks.refresh();
  }

  function showProgress(progress: TrainingProgress): void {
    const { steps, totalSteps, stepsPerSecond, winRate, meanReturn } = progress;
    curve.show(progress.curve(), totalSteps);
    figures.winRate.textContent = Number.isNaN(winRate) ? "" : `Wins ${formatPercent(winRate)}`;
    figures.meanReturn.textContent = `Return ${meanReturn.toFixed(2)}`;
    status.textContent =
      steps >= totalSteps ? "Scoring it" : `${formatCount(steps)} steps, ${formatCompact(stepsPerSecond)} a second`;
  }

  async function run(signal: AbortSignal): Promise<void> {
    const course = await choices.read();
    const { publish, keeper } = publisher(course, exhibition);
    const publishNow = ({ network, steps }: TrainingProgress) => publish(network(), steps);
    const [publishSoon, showSoon] = [atMostEvery(UPDATE_MILLISECONDS, publishNow), atMostEvery(100, showProgress)];
    const training = await train(course.source, {
      ...course.options,
      // One core is left for the fight on screen.
      threads: crossOriginIsolated ? Math.min(Math.max(navigator.hardwareConcurrency - 1, 1), MOST_THREADS) : 1,
      signal,
      onProgress(progress) {
        // The last is the network that is scored, and so the one that Save must give meanwhile.
        const isLast = progress.steps >= progress.totalSteps;
        for (const tell of isLast ? [showProgress, publishNow] : [showSoon, publishSoon]) tell(progress);
      },
      onWarning(warning) {
        warnings.append(element("p", {}, warning));
        form.refresh();
      },
      onScoring({ share }) {
        if (stopping?.signal === signal) status.textContent = `Scoring it: ${formatPercent(share)}`;
      },
    });
    if (training.steps > 0) publish(training.network, training.steps, training.score);
    status.textContent = verdict(training, !keeper.isDeleted);
  }

  async function toggle(): Promise<void> {
    if (stopping) return stopping.abort();
    stopping = new AbortController();
    clearResult();
    viewer.mended.emit();
    status.textContent = "Starting";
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

  const choices = new CourseForm(viewer, form, () => !stopping, clearResult);
  const start = primary(button("Train", () => viewer.attempt(toggle())));
  // The second half of a double click would land on Stop.
  start.addEventListener("click", (event) => event.detail > 1 && event.stopImmediatePropagation(), { capture: true });
  form.add(row(start, figures.winRate, figures.meanReturn), undefined, () => {
    start.textContent = stopping ? "Stop" : "Train";
    start.disabled = !stopping && !choices.isReady;
  });
  form.add(curve.element);
  form.add(status);
  form.add(warnings, () => warnings.hasChildNodes());
  veteranPanel(viewer, exhibition);
  sidePanel(["train"], "Train a network", form.element);
  const networks = networksPanel(viewer, exhibition, choices.wanted);
  viewer.opened.listen(() => form.refresh());
  form.refresh();
}
