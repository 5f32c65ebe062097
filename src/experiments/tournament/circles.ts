/** Results that go round in a circle, which no ranking can show. */
import jStat from "jstat";

/** The most that equal entrants may show, on average. */
const FALSE_CIRCLES = 0.05;

/**
 * Whether winning and losing that many seeds is rare enough to be part of a circle. Were every result as rare between
 * equals, by the sign test, they would seldom show one. The more entrants, the more circles chance can make.
 */
export function isPastChance(won: number, lost: number, entrants: number): boolean {
  const chance = jStat.ibeta(0.5, won, lost + 1);
  let [circles, paths] = [0, 1];
  for (let length = 1; length <= entrants; length++) {
    paths *= (entrants - length + 1) * chance;
    if (length >= 3) circles += paths / length;
  }
  return circles <= FALSE_CIRCLES;
}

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
