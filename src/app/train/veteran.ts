/** Offers the built-in network for any army of tanks. */
import { note } from "../dom.js";
import { Form, property } from "../form.js";
import { sidePanel } from "../modes.js";
import type { Viewer } from "../viewer.js";
import { armiesIn, isOfMissiles } from "./armies.js";
import type { Exhibition } from "./exhibition.js";
import { Fielding } from "./fielding.js";

const VETERAN = { name: "veteran", source: "enfilade:veteran" };

export function veteranPanel(viewer: Viewer, exhibition: Exhibition): void {
  const form = new Form();
  const fielding = new Fielding(viewer, form, exhibition, "veteran");
  const wanted = { army: "" };
  const armies = () => {
    const session = viewer.ownSession;
    return armiesIn(session).filter((name) => session && !isOfMissiles(session, name));
  };
  const army = () => (armies().includes(wanted.army) ? wanted.army : (armies()[0] ?? ""));

  form.add(note("A network that comes trained, and drives and shoots for ordinary tanks."));
  form.choice("Put it in charge of", armies, { ...property(wanted, "army", () => fielding.clear()), get: army });
  fielding.addButton("Field the veteran", () => VETERAN, army);
  sidePanel(["train"], "The veteran", form.element);
  viewer.opened.listen(() => form.refresh());
  form.refresh();
}
