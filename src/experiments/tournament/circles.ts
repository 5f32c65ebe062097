/** The shortest way from an entrant back to itself along "beats", by a breadth-first search. */
function circleThrough(start: number, beats: number[][]): number[] | undefined {
  const paths = new Map([[start, [start]]]);
  for (const [last, path] of paths) {
    for (const next of beats[last] ?? []) {
      if (next === start) return path;
      if (!paths.has(next)) paths.set(next, [...path, next]);
    }
  }
  return undefined;
}

/**
 * Lists in which each entrant beats the next, and the last the first. Every entrant that is in any circle is in one of
 * them. `beats` has, for each entrant, those that it beats.
 */
export function circlesIn(beats: number[][]): number[][] {
  const circles: number[][] = [];
  for (const start of beats.keys()) {
    const circle = circles.some((known) => known.includes(start)) ? undefined : circleThrough(start, beats);
    if (circle) circles.push(circle);
  }
  return circles;
}
