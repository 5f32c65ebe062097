import type { Intent } from "./intent.js";

/** A slide of this many CSS pixels is full lock. */
const FULL_TURN_PIXELS = 60;
/** Where the screen's edge is nearer than that, full lock is this share of the way to it. */
const SHARE_TO_THE_EDGE = 0.7;

function turnOf(startX: number, x: number): number {
  const full = x < startX ? Math.min(FULL_TURN_PIXELS, SHARE_TO_THE_EDGE * startX) : FULL_TURN_PIXELS;
  return Math.max(-1, Math.min(1, (x - startX) / full));
}

/**
 * Follows fingers until `signal` aborts. One on the right half aims, and fires when it lifts. One on the leftmost
 * sixth drives forward, and on the rest of the left half backward; it steers by sliding sideways.
 */
export function touch(canvas: HTMLCanvasElement, intent: Intent, signal: AbortSignal): void {
  let gunner: number | null = null;
  let driver: { finger: number; startX: number } | null = null;

  const move = ({ pointerId, offsetX, offsetY }: PointerEvent) => {
    if (pointerId === gunner) intent.aim = [offsetX, offsetY];
    if (pointerId === driver?.finger) intent.turn = turnOf(driver.startX, offsetX);
  };
  const press = (event: PointerEvent) => {
    if (event.pointerType !== "touch") return;
    const across = event.offsetX / canvas.clientWidth;
    if (across >= 1 / 2) gunner = event.pointerId;
    else {
      driver = { finger: event.pointerId, startX: event.offsetX };
      intent.throttle = across < 1 / 6 ? 1 : -1;
    }
    move(event);
  };
  const lift = ({ pointerId, type }: PointerEvent) => {
    if (pointerId === gunner) {
      gunner = null;
      if (type === "pointerup") intent.pulled.add("main");
    } else if (pointerId === driver?.finger) {
      driver = null;
      intent.throttle = intent.turn = 0;
    }
  };
  canvas.addEventListener("pointerdown", press, { signal });
  canvas.addEventListener("pointermove", move, { signal });
  canvas.addEventListener("pointerup", lift, { signal });
  canvas.addEventListener("pointercancel", lift, { signal });
}
