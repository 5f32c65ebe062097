/** Tells the kernel what a batch is to observe, and what its actions mean. */
import { details, neededBy, type Shape, stored } from "../layout/observations.js";
import type { ObservationBatch } from "../layout/policies.js";
import type { View } from "../memory/store.js";
import { choicesOf, controlsOf, type Spec } from "./spec.js";

export type Batch = View<typeof ObservationBatch>;

/** `memory` and `words` are floats for each unit. */
export function declare(batch: Batch, shape: Shape, memory = 0, words = shape.radio): void {
  Object.assign(batch.declared, shape);
  for (const [name, { size }] of stored) batch[name].size = size(shape);
  for (const detail of details) batch.omits[detail] = 0;
  batch.frames.size = 0;
  batch.orders.size = 1;
  batch.messages.size = words;
  batch.memory.size = memory;
}

/** For a batch that assembly/environment turns into features, and fills from actions. */
export function declareSpec(batch: Batch, spec: Spec): void {
  const { drive, gun } = choicesOf(spec);
  declare(batch, spec.observe);
  const needed = neededBy(spec.observe);
  // These actions name a neighbour.
  if (spec.actions === "discrete" || controlsOf(spec).target) needed.push("id");
  for (const detail of details) batch.omits[detail] = Number(!needed.includes(detail));
  batch.target.size = Number(spec.observe.target);
  batch.frames.size = 1;
  Object.assign(batch.controls, controlsOf(spec), {
    isDiscrete: spec.actions === "discrete",
    driveChoices: drive.length,
    gunChoices: gun.length,
  });
}
