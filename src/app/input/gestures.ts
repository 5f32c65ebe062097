import type { Point } from "enfilade/browser";
import type { Gesture } from "../gesture.js";
import type { Viewer } from "../viewer.js";

/** A press that wanders less than this many CSS pixels is a click. */
const CLICK_SLOP = 5;

/** Shares out presses on the battlefield between the tool in hand and the camera. */
export function gestures(viewer: Viewer): void {
  const { canvas, renderer, tool } = viewer;
  let press: { pointer: number; from: Point; isDrag: boolean; gesture: Gesture } | null = null;
  const cancel = () => {
    press?.gesture.cancel?.();
    press = null;
  };

  const begin = (event: PointerEvent) => {
    if (event.target !== canvas) return;
    cancel();
    if (!event.isPrimary) return;
    const from: Point = [event.offsetX, event.offsetY];
    const gesture = event.button === 0 && viewer.session ? viewer.gestures[tool.value]?.(from, event) : null;
    renderer.controls.secondaryPans = tool.value !== "drive";
    renderer.controls.primaryPans = tool.value !== "drive" && !gesture;
    if (!gesture) return;
    press = { pointer: event.pointerId, from, isDrag: false, gesture };
    canvas.setPointerCapture(event.pointerId);
  };
  // On the way down, so that it is settled before the camera hears of the press.
  canvas.parentElement?.addEventListener("pointerdown", begin, { capture: true });
  canvas.addEventListener("pointermove", ({ pointerId, offsetX, offsetY }) => {
    if (press?.pointer !== pointerId) return;
    press.isDrag ||= Math.hypot(offsetX - press.from[0], offsetY - press.from[1]) > CLICK_SLOP;
    if (press.isDrag) press.gesture.move?.([offsetX, offsetY]);
  });
  canvas.addEventListener("pointerup", ({ pointerId, offsetX, offsetY }) => {
    if (press?.pointer !== pointerId) return;
    const { gesture, isDrag } = press;
    press = null;
    gesture.end([offsetX, offsetY], isDrag);
  });
  canvas.addEventListener("pointercancel", cancel);
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  tool.listen(cancel);
}
