import { isForOthers } from "../dom.js";
import { Intent } from "./intent.js";

/** By position on the keyboard, so that the four keys stay together on every layout. */
const FORWARD = ["KeyW", "ArrowUp"];
const BACKWARD = ["KeyS", "ArrowDown"];
const LEFT = ["KeyA", "ArrowLeft"];
const RIGHT = ["KeyD", "ArrowRight"];
const KEYS = new Set([...FORWARD, ...BACKWARD, ...LEFT, ...RIGHT, "Space"]);

/** Follows the keyboard and mouse until `signal` aborts. */
export function keysAndMouse(canvas: HTMLCanvasElement, signal: AbortSignal): Intent {
  const intent = new Intent();
  const down = new Set<string>();
  const any = (codes: string[]) => Number(codes.some((code) => down.has(code)));
  const readKeys = () => {
    intent.throttle = any(FORWARD) - any(BACKWARD);
    intent.turn = any(RIGHT) - any(LEFT);
    intent.setTrigger("seeker", down.has("Space"));
  };
  const press = (event: KeyboardEvent) => {
    if (!KEYS.has(event.code) || isForOthers(event)) return;
    event.preventDefault();
    down.add(event.code);
    readKeys();
  };
  const release = ({ code }: KeyboardEvent) => {
    down.delete(code);
    readKeys();
  };
  // A key that comes up in another window is never reported.
  const releaseAll = () => {
    down.clear();
    intent.held.clear();
    readKeys();
  };
  addEventListener("keydown", press, { signal });
  addEventListener("keyup", release, { signal });
  addEventListener("blur", releaseAll, { signal });

  // A second button that goes down while one is held arrives as a move.
  const point = (event: PointerEvent) => {
    if (event.pointerType === "touch") return;
    if (event.type === "pointerdown") canvas.setPointerCapture(event.pointerId);
    intent.aim = [event.offsetX, event.offsetY];
    intent.setTrigger("shell", (event.buttons & 1) !== 0);
    intent.setTrigger("salvo", (event.buttons & 2) !== 0);
  };
  for (const type of ["pointerdown", "pointermove", "pointerup"] as const)
    canvas.addEventListener(type, point, { signal });
  canvas.addEventListener("contextmenu", (event) => event.preventDefault(), { signal });
  return intent;
}
