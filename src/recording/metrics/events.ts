import type { Events } from "../../engine/api.js";

/**
 * A copy of the events in an order that is the same on any thread count: by tick, kind, missile and subject. A battle
 * leaves those of one tick as they fell, since a renderer has no need to pay for sorting.
 */
export function sortEvents({ count, ...columns }: Events): Events {
  const keys = [columns.tick, columns.kind, columns.missile, columns.subject];
  const order = Array.from(columns.tick.keys()).sort((a, b) => {
    const key = keys.find((values) => values[a] !== values[b]);
    return key ? (key[a] as number) - (key[b] as number) : 0;
  });
  const sorted = Object.entries(columns).map(([name, values]) => [
    name,
    values.map((_, index) => values[order[index] as number] as number),
  ]);
  return { count, ...Object.fromEntries(sorted) };
}
