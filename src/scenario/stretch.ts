/** How the ground is stretched along each axis, so that armies keep their density on a map of limited size. */
import { bisectRight, sum } from "d3-array";
import type { Area, Point } from "./setup.js";

/** From a coordinate to where it goes. It keeps their order, so nothing comes to overlap that did not. */
export type Warp = (coordinate: number) => number;

type Span = [from: number, to: number];

/** The ground between armies keeps this share of the longest side, if it had that much. */
const LEAST_GAPS = 0.1;

function spansUnder(areas: Area[], axis: 0 | 1, side: number): Span[] {
  const clip = (coordinate: number) => Math.min(Math.max(coordinate, 0), side);
  const spans = areas.map((area): Span => [clip(area[axis]), clip(area[axis] + (area[axis + 2] as number))]);
  const merged: Span[] = [];
  for (const [from, to] of spans.sort((a, b) => a[0] - b[0])) {
    const last = merged.at(-1);
    if (last && from <= last[1]) last[1] = Math.max(last[1], to);
    else merged.push([from, to]);
  }
  return merged;
}

function axisOf(spans: Span[], side: number, longest: number) {
  const covered = sum(spans, ([from, to]) => to - from);
  const gaps = side - covered;
  const keptForGaps = Math.max(gaps, Math.min(gaps / side, LEAST_GAPS) * longest);
  const starts = spans.map(([from]) => from);
  const before = [0];
  for (const [from, to] of spans) before.push((before.at(-1) as number) + to - from);

  function coveredUpTo(coordinate: number): number {
    const index = bisectRight(starts, coordinate) - 1;
    const [from, to] = spans[index] ?? [0, 0];
    return index < 0 ? 0 : (before[index] as number) + Math.min(coordinate, to) - from;
  }

  return {
    most: Math.max(1, (longest - keptForGaps) / covered),
    warp(underArmies: number, wanted: number): Warp {
      const between = gaps > 0 ? Math.min(wanted, (longest - covered * underArmies) / gaps) : underArmies;
      return (coordinate) => coordinate * between + coveredUpTo(coordinate) * (underArmies - between);
    },
  };
}

/**
 * Both axes stretch by `wanted` as far as the map may grow. Past that, the ground between the armies' `areas` gives way
 * first, and one axis makes up for the other.
 */
export function warpsFor(areas: Area[], size: Point, wanted: number, longest: number): [Warp, Warp] {
  const across = axisOf(spansUnder(areas, 0, size[0]), size[0], longest);
  const down = axisOf(spansUnder(areas, 1, size[1]), size[1], longest);
  const stretchOf = (own: number, other: number) => Math.min(own, wanted * Math.max(1, wanted / other));
  return [across.warp(stretchOf(across.most, down.most), wanted), down.warp(stretchOf(down.most, across.most), wanted)];
}
