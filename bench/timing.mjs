export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Milliseconds. */
export function time(work) {
  const start = performance.now();
  work();
  return performance.now() - start;
}
