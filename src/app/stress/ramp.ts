/** Fights ever larger melees on the page, to find where simulation and drawing each fall below 60 a second. */
import { type LiveBattle, loadScenario, scaleScenario } from "enfilade/browser";
import type { Viewer } from "../viewer.js";

const SIZES = [1, 2, 5, 10, 20, 35, 50, 75, 100, 150, 200, 300, 500, 750, 1000, 1500].map(
  (thousands) => 1000 * thousands,
);

export const BUDGET_MILLISECONDS = 1000 / 60;
/** A screen that shows every frame at 60 Hz still measures a little over the budget. */
const FRAME_ALLOWANCE = 1.08;

const WARM_TICKS = 60;
/** A whole reload, route refresh and sort of storage fall within this many. */
const TIMED_TICKS = 64;
const WARM_FRAMES = 3;
const TIMED_FRAMES = 30;
const LONGEST_DRAWING_MILLISECONDS = 1500;

/** Milliseconds a tick and a frame. Each is null once it has failed at a smaller size. */
export interface Rung {
  tanks: number;
  simulation: number | null;
  drawing: number | null;
}

export type Side = "simulation" | "drawing";

export function holds(rung: Rung, side: Side): boolean {
  return (rung[side] ?? Infinity) <= BUDGET_MILLISECONDS * (side === "drawing" ? FRAME_ALLOWANCE : 1);
}

/** Whether there is nothing more to find out after it. */
export function isLast(rung: Rung): boolean {
  return rung.tanks === SIZES.at(-1) || !(holds(rung, "simulation") || holds(rung, "drawing"));
}

async function waitForFrames(count: number): Promise<void> {
  for (let frame = 0; frame < count; frame++) await new Promise(requestAnimationFrame);
}

/** No frame is sent during a `step`, so once the last one is drawn, drawing takes nothing from it. */
async function timeTicks(battle: LiveBattle): Promise<number> {
  await battle.step(WARM_TICKS);
  await waitForFrames(WARM_FRAMES);
  const started = performance.now();
  await battle.step(TIMED_TICKS);
  return (performance.now() - started) / TIMED_TICKS;
}

/** The battle stands still, and its frame is handed over as a new one each time, so that all of it is uploaded again. */
async function timeFrames(viewer: Viewer): Promise<number> {
  viewer.renderer.camera.fit();
  viewer.redrawsAlways = true;
  try {
    await waitForFrames(WARM_FRAMES);
    const started = performance.now();
    let frames = 0;
    for (; frames < TIMED_FRAMES && performance.now() - started < LONGEST_DRAWING_MILLISECONDS; frames++) {
      await waitForFrames(1);
    }
    return (performance.now() - started) / frames;
  } finally {
    viewer.redrawsAlways = false;
  }
}

/** Ends when both have failed, or when the user opens another battle. */
export async function* ramp(viewer: Viewer, signal: AbortSignal): AsyncGenerator<Rung> {
  const threads = viewer.session?.choice.threads;
  const melee = await loadScenario("melee");
  let last: Rung = { tanks: 0, simulation: 0, drawing: 0 };
  for (const tanks of SIZES) {
    if (signal.aborted || isLast(last)) return;
    const choice = { source: scaleScenario(melee, tanks), threads, paused: true, isGuest: true };
    const isOnShow = () => viewer.session?.choice === choice && !viewer.loading.value && !signal.aborted;
    await viewer.open(choice);
    if (!viewer.session || !isOnShow()) return;
    const simulation = holds(last, "simulation") ? await timeTicks(viewer.session.battle) : null;
    const drawing = holds(last, "drawing") ? await timeFrames(viewer) : null;
    if (!isOnShow()) return;
    last = { tanks, simulation, drawing };
    yield last;
  }
}
