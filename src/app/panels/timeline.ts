import type { BattleStatus, LiveBattle } from "enfilade/browser";
import { button, element, required, setText } from "../dom.js";
import { formatTime } from "../format.js";
import type { Viewer } from "../viewer.js";

const APPROXIMATE = "This release fights the recording differently, so only its keyframes are exact.";

/** A slider over the battle's past. Playing on from there repeats what happened, unless the user forks. */
export function timeline(viewer: Viewer): void {
  const slider = element("input", { type: "range", ariaLabel: "Timeline", step: "1", min: "0", max: "0" });
  const time = element("span", { className: "muted clock" });
  const note = element("span", { className: "problem", title: APPROXIMATE, hidden: true }, "approximate");
  const progress = element("progress", { ariaLabel: "Seeking", hidden: true });
  const forkHere = async (battle: LiveBattle) => {
    await viewer.intervene(() => battle.fork(), { playsOn: true });
    await battle.resume();
  };
  const fork = button(
    "Fork",
    () => viewer.control(forkHere),
    "Forget what came after this tick, and fight on from here",
  );
  required("#timeline").append(slider, progress, note, time, fork);

  /** The slider is the user's while it is held, and until the battle has followed it. */
  let isHeld = false;
  let seeks = 0;
  slider.addEventListener("pointerdown", () => {
    isHeld = true;
  });
  for (const type of ["pointerup", "pointercancel"]) {
    addEventListener(type, () => {
      if (!isHeld) return;
      slider.blur();
      isHeld = false;
      showLatest();
    });
  }
  slider.addEventListener("input", () => {
    // Any other tool would give commands, and those fork the past.
    viewer.putDownTool();
    viewer.control((battle) => {
      seeks++;
      return battle.seek(slider.valueAsNumber).finally(() => {
        seeks--;
        showLatest();
      });
    });
  });

  const showLatest = () => viewer.session && show(viewer.session.battle.status);
  viewer.statusChanged.listen(show);

  function show({ tick, timeline: { firstTick, lastTick, seeking, isApproximate } }: BattleStatus): void {
    const clock = (at: number) => formatTime(at / (viewer.session?.battle.scene.tickRate ?? 1));
    if (!isHeld) Object.assign(slider, { min: firstTick, max: lastTick });
    if (!isHeld && seeks === 0) slider.valueAsNumber = tick;
    setText(time, `${clock(seeking ?? tick)} / ${clock(lastTick)}`);
    const goal = seeking ?? viewer.hurryingTo;
    progress.hidden = goal === undefined;
    if (goal !== undefined) Object.assign(progress, { max: goal || 1, value: tick <= goal ? tick : 0 });
    note.hidden = !isApproximate;
    fork.disabled = tick >= lastTick || seeking !== null;
  }
}
