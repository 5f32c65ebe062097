import type { Scenario } from "enfilade/browser";
import { Form, type Option } from "../form.js";
import { schemaAt } from "./schema.js";
import type { Workshop } from "./workshop.js";

type Generator = NonNullable<Scenario["map"]>["generate"];

/** The ground's source and size, and how the battle is won. */
export function mapForm(workshop: Workshop): Form {
  const form = new Form();
  const map = () => workshop.scenario?.map ?? {};
  const size = () => map().size ?? ([workshop.grid.width, workshop.grid.height] as const);
  const isDrawn = () => Boolean(map().rows ?? map().file);

  const sources = (): Option[] => [
    ...(isDrawn() ? [["drawn", map().file ?? "painted"] as const] : []),
    "open",
    ...(schemaAt(["map", "generate"]).enum ?? []),
  ];
  form.choice("Ground", sources, {
    get: () => (isDrawn() ? "drawn" : (map().generate ?? "open")),
    set: (source) =>
      workshop.edit((scenario) => {
        scenario.map = {
          cellSize: map().cellSize,
          generate: source === "open" ? undefined : (source as Generator),
          size: size(),
        };
      }),
  });
  for (const [axis, label] of ["Width", "Height"].entries()) {
    form.number(label, {
      get: () => size()[axis],
      set: (length = 0) =>
        workshop.edit((scenario) => Object.assign(scenario.map ?? {}, { size: size().with(axis, length) })),
      shown: () => !isDrawn(),
      min: 1,
    });
  }
  form.check("Reaching an enemy flag wins", {
    get: () => workshop.scenario?.end?.capture ?? false,
    set: (capture) => workshop.edit((scenario) => Object.assign(scenario, { end: { ...scenario.end, capture } })),
  });
  return form;
}
