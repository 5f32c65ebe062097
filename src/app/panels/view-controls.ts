import { ActionCamera } from "enfilade/browser";
import { button, element, isForOthers, required } from "../dom.js";
import type { Watched } from "../signal.js";
import type { Viewer } from "../viewer.js";

function toggle(label: string, title: string, state: Watched<boolean>): HTMLButtonElement {
  const flip = () => {
    state.value = !state.value;
  };
  const made = Object.assign(button(label, flip, title), { ariaPressed: "false" });
  state.listen((isOn) => {
    made.ariaPressed = String(isOn);
  });
  return made;
}

function followTheAction(viewer: Viewer): void {
  const { renderer, followsAction, following, tool } = viewer;
  let camera: ActionCamera | null = null;
  followsAction.listen((isOn) => {
    camera = isOn ? new ActionCamera(renderer.camera) : null;
    if (isOn) following.value = false;
  });
  const stopIf = (isTaken: boolean) => {
    if (isTaken) followsAction.value = false;
  };
  following.listen(stopIf);
  // Nobody can build or aim on ground that slides away.
  tool.listen((name) => stopIf(name !== "look"));
  viewer.opened.listen(() => followsAction.emit(followsAction.value));
  // A new battle's first draw frames its map.
  let framed: unknown;
  viewer.drawn.listen(({ picture }) => {
    framed = picture.scene;
  });
  viewer.drawing.listen((picture) => {
    stopIf(renderer.controls.dragging);
    if (picture.scene === framed) camera?.update(picture, viewer.elapsed);
  });
}

/** The buttons in the battlefield's corner, and their keys. */
export function viewControls(viewer: Viewer): void {
  const { renderer, followsAction, showsLosses } = viewer;
  const fit = () => {
    viewer.freeCamera();
    renderer.camera.fit();
  };
  const buttons = {
    l: toggle("Losses", "Show where each team's tanks were lost: the brighter, the more (the L key)", showsLosses),
    f: toggle("Follow the action", "Go to where most is happening (the F key)", followsAction),
    0: button("Whole map", fit, "Zoom out to the whole map (the 0 key)"),
  };
  required("#stage").append(element("div", { className: "view-controls" }, buttons.l, buttons.f, buttons[0]));
  addEventListener("keydown", (event) => {
    const key = event.key.toLowerCase();
    // A driver's fingers are next to F.
    const isWanted = key === "0" || viewer.tool.value !== "drive";
    if (!Object.hasOwn(buttons, key) || !isWanted || isForOthers(event) || event.repeat) return;
    event.preventDefault();
    buttons[key as keyof typeof buttons].click();
  });

  showsLosses.listen((isOn) => {
    renderer.showsLosses = isOn;
  });
  viewer.opened.listen(() => {
    showsLosses.value = false;
  });
  followTheAction(viewer);
}
