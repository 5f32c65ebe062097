import { isForOthers, leaveFocus } from "../dom.js";
import type { Intent } from "./intent.js";

/** By position on the keyboard, so that the four keys stay together on every layout. */
const FORWARD = ["KeyW", "ArrowUp"];
const BACKWARD = ["KeyS", "ArrowDown"];
const LEFT = ["KeyA", "ArrowLeft"];
const RIGHT = ["KeyD", "ArrowRight"];
const KEYS = new Set([...FORWARD, ...BACKWARD, ...LEFT, ...RIGHT, "Space"]);

/** Follows the keyboard and mouse until `signal` aborts. */
export function keysAndMouse(canvas: HTMLCanvasElement, intent: Intent, signal: AbortSignal): void {
  const down = new Set<string>();
  const any = (codes: string[]) => Number(codes.some((code) => down.has(code)));
  const readKeys = () => {
    intent.throttle = any(FORWARD) - any(BACKWARD);
    intent.turn = any(RIGHT) - any(LEFT);
    intent.setTrigger("second", down.has("Space"));
  };
  const press = (event: KeyboardEvent) => {
    // None of these keys is part of a number, so a box for one has no claim on them.
    const isInNumberBox = (event.target as Element).matches("input[type=number]") && !event.ctrlKey && !event.metaKey;
    if (!KEYS.has(event.code) || (isForOthers(event) && !isInNumberBox)) return;
    // A menu, slider or button that still has the focus would take them too.
    event.preventDefault();
    event.stopPropagation();
    leaveFocus();
    down.add(event.code);
    readKeys();
  };
  const release = ({ code }: KeyboardEvent) => {
    if (down.delete(code)) readKeys();
  };
  // A key that comes up in another window is never reported.
  const releaseAll = () => {
    down.clear();
    intent.held.clear();
    readKeys();
  };
  addEventListener("keydown", press, { signal, capture: true });
  addEventListener("keyup", release, { signal });
  addEventListener("blur", releaseAll, { signal });

  // A second button that goes down while one is held arrives as a move.
  const point = (event: PointerEvent) => {
    if (event.pointerType === "touch") return;
    if (event.type === "pointerdown") canvas.setPointerCapture(event.pointerId);
    intent.aim = [event.offsetX, event.offsetY];
    intent.setTrigger("main", (event.buttons & 1) !== 0);
    intent.setTrigger("third", (event.buttons & 2) !== 0);
  };
  for (const type of ["pointerdown", "pointermove", "pointerup"] as const)
    canvas.addEventListener(type, point, { signal });
}
