/** Fights ever larger melees on the page, to find the largest that is fought and drawn together in real time. */
import { loadScenario, scaleScenario } from "enfilade/browser";
import { RateMeter, type Rates } from "../rates.js";
import type { Viewer } from "../viewer.js";

const SIZES = [1, 3, 10, 30, 100, 200, 400, 700, 1000, 2000, 4000].map((thousands) => 1000 * thousands);
/** The gap between the last size that held and the first that did not is halved this many times. */
const HALVINGS = 3;

export const REAL_TIME = 60;
/** The shares of real time's ticks, and of its pictures, that still count as keeping up. */
const ENOUGH = { ticks: 0.97, pictures: 0.9 };

/** By then most tanks are fighting. Nothing is drawn meanwhile. */
const WARM_TICKS = 60;
const SETTLING_SECONDS = 0.5;
/** A sort of storage, which is the slowest tick, falls within this long. */
const TIMED_SECONDS = 2;

export type Limit = "ticks" | "drawing";

export interface Rung {
  tanks: number;
  rates: Rates;
  /** A tick with nothing drawn. */
  tickMilliseconds: number;
  /** What kept it from real time, if anything did. */
  limit: Limit | null;
}

/** Null once there is nothing more to find out. */
export function nextSize(rungs: Rung[]): number | null {
  const held = Math.max(0, ...rungs.filter(({ limit }) => !limit).map(({ tanks }) => tanks));
  const failed = Math.min(...rungs.filter(({ limit }) => limit).map(({ tanks }) => tanks));
  if (failed === Infinity) return SIZES[rungs.length] ?? null;
  const halvings = rungs.length - 1 - rungs.findIndex(({ limit }) => limit);
  const between = Number(Math.sqrt(held * failed).toPrecision(2));
  return halvings < HALVINGS && between > held && between < failed ? between : null;
}

/** It ends early if the battle is no longer on show. */
async function watch(viewer: Viewer, seconds: number, isOnShow: () => boolean): Promise<Rates> {
  const meter = new RateMeter();
  const stopListening = viewer.drawn.listen(({ picture }) => meter.add(picture));
  while (meter.seconds < seconds && isOnShow()) await new Promise(requestAnimationFrame);
  stopListening();
  return meter.rates;
}

function limitOf({ ticks, pictures, draws }: Rates, tickMilliseconds: number, screenRate: number): Limit | null {
  const enoughPictures = ENOUGH.pictures * Math.min(REAL_TIME, screenRate);
  if (ticks >= ENOUGH.ticks * REAL_TIME && pictures >= enoughPictures) return null;
  // Drawing in software slows the ticks too, so they are judged by what they take alone.
  return draws < enoughPictures && 1000 / draws > tickMilliseconds ? "drawing" : "ticks";
}

/** Ends when the limit is found, or when the user opens another battle. */
export async function* ramp(viewer: Viewer, signal: AbortSignal): AsyncGenerator<Rung> {
  const threads = viewer.session?.choice.threads;
  const melee = await loadScenario("melee");
  const rungs: Rung[] = [];
  let screenRate: number | undefined;
  viewer.freeCamera();
  for (let tanks = nextSize(rungs); tanks !== null && !signal.aborted; tanks = nextSize(rungs)) {
    const choice = { source: scaleScenario(melee, tanks), threads, paused: true, isGuest: true };
    const isOnShow = () => viewer.session?.choice === choice && !viewer.loading.value && !signal.aborted;
    await viewer.open(choice);
    if (!viewer.session || !isOnShow()) return;
    const { battle } = viewer.session;
    await battle.step(WARM_TICKS);
    const { tickMilliseconds } = battle.status;
    await watch(viewer, SETTLING_SECONDS, isOnShow);
    // Nothing is drawn of a battle that stands still, so this is the screen's own rate.
    screenRate ??= (await watch(viewer, SETTLING_SECONDS, isOnShow)).draws;
    if (!isOnShow()) return;
    viewer.renderer.camera.fit();
    await battle.resume();
    await battle.setSpeed(1);
    await watch(viewer, SETTLING_SECONDS, isOnShow);
    const rates = await watch(viewer, TIMED_SECONDS, isOnShow);
    if (!isOnShow()) return;
    const rung = { tanks, rates, tickMilliseconds, limit: limitOf(rates, tickMilliseconds, screenRate) };
    rungs.push(rung);
    yield rung;
  }
}
