import { element, required } from "../dom.js";
import { foldPanels } from "../modes.js";
import type { Arsenal } from "./arsenal.js";
import { type Intent, TRIGGERS, type Trigger } from "./intent.js";

const CONTROLS = { main: "Left button", second: "Space", third: "Right button" };
const MESSAGE_MILLISECONDS = 2500;

function keysHint(arsenal: Arsenal): HTMLElement {
  const weapons = TRIGGERS.flatMap((trigger) =>
    arsenal.has(trigger) ? `${CONTROLS[trigger]}: ${arsenal.get(trigger)?.name}.` : [],
  );
  const text =
    weapons.length > 0 ? `WASD drives, the mouse aims. ${weapons.join(" ")}` : "WASD drives. This tank is unarmed.";
  return element("p", { className: "keys-hint" }, text);
}

function fireButton(name: string, trigger: Trigger, intent: Intent): HTMLElement {
  const made = element("button", { className: "control fire" }, name);
  made.addEventListener("pointerdown", () => intent.setTrigger(trigger, true));
  for (const type of ["pointerup", "pointercancel", "pointerleave"]) {
    made.addEventListener(type, () => intent.setTrigger(trigger, false));
  }
  made.addEventListener("contextmenu", (event) => event.preventDefault());
  return made;
}

/** As `touch` divides the battlefield. Fingers go through them, but for the buttons of the other weapons. */
function touchZones(arsenal: Arsenal, intent: Intent): HTMLElement {
  const main = arsenal.get("main");
  const zone = (text: string, ...more: HTMLElement[]) =>
    element("div", { className: "zone" }, ...more, element("span", {}, text));
  const others = [...arsenal].filter(([, weapon]) => weapon !== main);
  return element(
    "div",
    { className: "zones" },
    zone("▲ Forward"),
    zone("▼ Back. Slide to steer"),
    zone(
      main ? `Hold to aim. Lift: ${main.name}` : "Unarmed",
      ...others.map(([trigger, { name }]) => fireButton(name, trigger, intent)),
    ),
  );
}

/** What a driver is shown until `signal` aborts: the keys or the touch zones, by the device last used. Gives the way to tell them something. */
export function hud(arsenal: Arsenal, intent: Intent, signal: AbortSignal): (message: string) => void {
  const stage = required("#stage");
  const message = element("p", { className: "message", role: "status", hidden: true });
  const parts = element("div", { className: "hud" }, touchZones(arsenal, intent), keysHint(arsenal), message);
  stage.append(parts);

  const use = (isTouch: boolean) => {
    const device = isTouch ? "touch" : "mouse";
    if (stage.dataset.driving !== device) stage.dataset.driving = device;
  };
  const isTouchScreen = matchMedia("(pointer: coarse)").matches;
  use(isTouchScreen);
  if (isTouchScreen) foldPanels(true);
  for (const type of ["pointerdown", "pointermove"] as const) {
    required("#field").addEventListener(type, ({ pointerType }) => use(pointerType === "touch"), { signal });
  }
  signal.addEventListener("abort", () => {
    parts.remove();
    delete stage.dataset.driving;
  });

  let timer: ReturnType<typeof setTimeout> | undefined;
  return (text) => {
    Object.assign(message, { textContent: text, hidden: false });
    clearTimeout(timer);
    timer = setTimeout(() => Object.assign(message, { hidden: true }), MESSAGE_MILLISECONDS);
  };
}
