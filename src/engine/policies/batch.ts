/** Tells the kernel what a batch is to observe, and what its actions mean. */
import { details, neededBy, type Shape, stored } from "../layout/observations.js";
import type { ObservationBatch } from "../layout/policies.js";
import type { View } from "../memory/store.js";
import { choicesOf, controlsOf, type Spec } from "./spec.js";

export type Batch = View<typeof ObservationBatch>;

function fillDetails(batch: Batch, wanted: readonly string[]): void {
  for (const list of stored.map(([name]) => batch[name]).filter((table) => "hasId" in table)) {
    for (const [detail, has] of Object.entries(details)) list[has] = Number(wanted.includes(detail));
  }
}

/** `memory` and `words` are floats for each unit. */
export function declare(batch: Batch, shape: Shape, memory = 0, words = shape.radio): void {
  Object.assign(batch.declared, shape);
  for (const [name, { size }] of stored) batch[name].size = size(shape);
  fillDetails(batch, Object.keys(details));
  batch.frames.size = 0;
  batch.orders.size = 1;
  batch.messages.size = words;
  batch.memory.size = memory;
}

/** For a batch that assembly/agents turns into features, and fills from actions. */
export function declareSpec(batch: Batch, spec: Spec, memory = 0): void {
  const { drive, gun } = choicesOf(spec);
  declare(batch, spec.observe, memory);
  const needed = neededBy(spec.observe);
  // These actions name a neighbour.
  if (spec.actions === "discrete" || controlsOf(spec).target) needed.push("id");
  fillDetails(batch, needed);
  batch.target.size = Number(spec.observe.target);
  batch.frames.size = 1;
  batch.version = spec.version;
  Object.assign(batch.controls, controlsOf(spec), {
    isDiscrete: spec.actions === "discrete",
    driveChoices: drive.length,
    gunChoices: gun.length,
  });
}
