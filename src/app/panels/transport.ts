import { button, element, isForOthers, required, setText } from "../dom.js";
import type { Viewer } from "../viewer.js";

const SPEEDS = [0.05, 0.25, 0.5, 1, 2, 4, 8, Infinity];

/** Pause, step, speed and restart, as buttons and as keys. */
export function transport(viewer: Viewer): void {
  const toggle = () => viewer.control((battle) => (battle.status.paused ? battle.resume() : battle.pause()));
  const restart = () => (viewer.session?.choice.guestName ? viewer.open(viewer.session.choice) : viewer.reopen());
  const step = () => viewer.control((battle) => battle.step());
  const shiftSpeed = (by: number) => {
    viewer.speed.value = SPEEDS[SPEEDS.indexOf(viewer.speed.value) + by] ?? viewer.speed.value;
  };

  const play = button("Pause", toggle, "Pause or play (Space or P)");
  play.classList.add("primary");
  const speeds = SPEEDS.map((speed) => new Option(speed === Infinity ? "Flat out" : `${speed}×`, String(speed)));
  const speed = element("select", { className: "control", ariaLabel: "Speed", title: "Speed ([ and ])" }, ...speeds);
  speed.value = String(viewer.speed.value);
  speed.addEventListener("change", () => {
    viewer.speed.value = Number(speed.value);
    speed.blur();
  });
  required("#timeline").append(play, button("Step", step, "Run one tick (the . key)"), speed);
  required("#toolbar").append(button("Restart", () => viewer.attempt(restart()), "Start this battle again"));

  viewer.speed.listen((value) => {
    speed.value = String(value);
  });
  viewer.statusChanged.listen(({ paused }) => setText(play, paused ? "Play" : "Pause"));

  const isAtOutcome = (status = viewer.session?.battle.status) => status && status.tick === status.outcome?.tick;
  const keys: Record<string, () => void> = {
    // A driver who is still firing as the battle ends does not mean to carry it on.
    " ": () => viewer.tool.value === "drive" || isAtOutcome() || toggle(),
    p: toggle,
    ".": step,
    "[": () => shiftSpeed(-1),
    "]": () => shiftSpeed(1),
  };
  addEventListener("keydown", (event) => {
    const action = keys[event.key.toLowerCase()];
    const pressesControl =
      event.key === " " && (event.target as Element).matches("button, [type=checkbox], select, summary");
    if (!action || isForOthers(event) || pressesControl) return;
    event.preventDefault();
    if (!event.repeat || action === step) action();
  });
}
