import type { Point } from "../scenario/setup.js";
import type { Camera } from "./camera.js";

/** A press that wanders less than this many CSS pixels is a click. */
const CLICK_SLOP = 5;
const [LEFT_BUTTON, MIDDLE_BUTTON, RIGHT_BUTTON] = [0, 1, 2];
const PIXELS_A_WHEEL_LINE = 32;

/** Drag to pan; wheel or pinch to zoom. */
export class CameraControls {
  /** Turn this off to use the left button and fingers for something else. The wheel and middle button still work. */
  primaryPans = true;
  /** With this on, the right button pans, and two fingers pan and zoom even where one is used for something else. */
  secondaryPans = false;
  readonly #camera: Camera;
  readonly #pointers = new Map<number, Point>();
  /** A finger that waits for a second one. */
  #idleFinger: number | null = null;
  #travelled = 0;

  constructor(camera: Camera) {
    this.#camera = camera;
  }

  /** Whether the latest press has moved the view. A `click` that ends such a press is best ignored. */
  get dragged(): boolean {
    return this.#travelled > CLICK_SLOP;
  }

  get dragging(): boolean {
    return this.#pointers.size > 0 && this.dragged;
  }

  /** Listens until `signal` aborts. */
  attach(canvas: HTMLCanvasElement, signal: AbortSignal): void {
    canvas.style.touchAction = "none";
    canvas.addEventListener("pointerdown", (event) => this.#press(canvas, event), { signal });
    canvas.addEventListener("pointermove", (event) => this.#move(event), { signal });
    for (const type of ["pointerup", "pointercancel"] as const) {
      canvas.addEventListener(type, (event) => this.#pointers.delete(event.pointerId), { signal });
    }
    canvas.addEventListener("wheel", (event) => this.#wheel(event), { signal, passive: false });
  }

  #press(canvas: HTMLCanvasElement, event: PointerEvent): void {
    if (this.#pointers.size === 0) this.#travelled = 0;
    const pans = { [LEFT_BUTTON]: this.primaryPans, [MIDDLE_BUTTON]: true, [RIGHT_BUTTON]: this.secondaryPans };
    const isSpareFinger = event.pointerType === "touch" && !this.primaryPans && this.secondaryPans;
    if (!pans[event.button] && !isSpareFinger) return;
    this.#idleFinger = isSpareFinger && this.#pointers.size === 0 ? event.pointerId : null;
    this.#pointers.set(event.pointerId, [event.offsetX, event.offsetY]);
    canvas.setPointerCapture(event.pointerId);
  }

  #move({ pointerId, offsetX: x, offsetY: y }: PointerEvent): void {
    const last = this.#pointers.get(pointerId);
    if (!last) return;
    this.#pointers.set(pointerId, [x, y]);
    if (pointerId === this.#idleFinger) return;
    this.#travelled += Math.hypot(x - last[0], y - last[1]);
    const share = 1 / this.#pointers.size;
    this.#camera.pan((x - last[0]) * share, (y - last[1]) * share);

    const other = [...this.#pointers].find(([id]) => id !== pointerId)?.[1];
    if (!other) return;
    const spreadBefore = Math.max(1, Math.hypot(last[0] - other[0], last[1] - other[1]));
    const spread = Math.max(1, Math.hypot(x - other[0], y - other[1]));
    this.#camera.zoomAt([(x + other[0]) / 2, (y + other[1]) / 2], spread / spreadBefore);
  }

  #wheel(event: WheelEvent): void {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : PIXELS_A_WHEEL_LINE);
    // A trackpad's pinch arrives as small wheel steps with the control key down.
    this.#camera.zoomAt([event.offsetX, event.offsetY], Math.exp(-pixels * (event.ctrlKey ? 0.01 : 0.002)));
  }
}
