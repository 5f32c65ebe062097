import type { SwarmChoice } from "enfilade/browser";
import { Form, type Option, property } from "../form.js";

const MEASURES: Option[] = [
  ["alive", "Tanks alive"],
  ["polarization", "Polarization"],
  ["milling", "Milling"],
  ["radius", "Radius"],
  ["spacing", "Spacing"],
  ["clusters", "Clusters"],
];

/** The controls for what the chart shows. `chosen` gives null for the living tanks. */
export function chartChoice(onChange: () => void): { element: HTMLElement; chosen(): SwarmChoice | null } {
  const wanted = { measure: "alive", distance: 8 };
  const form = new Form();
  const changed = () => {
    form.refresh();
    onChange();
  };
  form.choice("Chart", () => MEASURES, property(wanted, "measure", changed));
  form.number("Link friends within", {
    ...property(wanted, "distance", changed),
    min: 0,
    shown: () => wanted.measure === "clusters",
  });
  form.refresh();
  return {
    element: form.element,
    chosen() {
      if (wanted.measure === "alive") return null;
      return wanted.measure === "clusters" ? { clusters: wanted.distance } : (wanted.measure as SwarmChoice);
    },
  };
}
