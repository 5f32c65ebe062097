// The rules of sight and hits, written as slowly and plainly as possible, in doubles. The kernel is tested against this.

type Point = readonly [number, number];

export interface ModelMap {
  rows: string[];
  cellSize?: number;
}

export interface ModelTank {
  at: Point;
  look: number;
  team: number;
  radius: number;
  alive: boolean;
}

/** Every cell whose glyph is one of `glyphs`, and the ring of wall round the map, as [left, top, right, bottom]. */
export function boxesOf({ rows, cellSize = 2 }: ModelMap, glyphs = "#"): number[][] {
  const boxes = [];
  for (let row = -1; row <= rows.length; row++) {
    for (let column = -1; column <= rows[0].length; column++) {
      if (!glyphs.includes(rows[row]?.[column] ?? "#")) continue;
      boxes.push([column, row, column + 1, row + 1].map((index) => index * cellSize));
    }
  }
  return boxes;
}

/** The share of the segment before it first touches the box, or Infinity. */
export function boxTime(a: Point, b: Point, box: number[]): number {
  let [enter, leave] = [0, 1];
  for (const axis of [0, 1]) {
    const span = b[axis] - a[axis];
    const [low, high] = [box[axis] - a[axis], box[axis + 2] - a[axis]];
    if (span === 0 && (low > 0 || high < 0)) return Infinity;
    if (span === 0) continue;
    enter = Math.max(enter, Math.min(low / span, high / span));
    leave = Math.min(leave, Math.max(low / span, high / span));
  }
  return enter <= leave ? enter : Infinity;
}

/** The share of the segment before it first touches the disc, or Infinity. */
export function discTime(a: Point, b: Point, centre: Point, radius: number): number {
  const [dx, dy, ox, oy] = [b[0] - a[0], b[1] - a[1], a[0] - centre[0], a[1] - centre[1]];
  const [squared, linear, constant] = [dx * dx + dy * dy, ox * dx + oy * dy, ox * ox + oy * oy - radius * radius];
  if (constant <= 0) return 0;
  const time = (-linear - Math.sqrt(linear * linear - squared * constant)) / squared;
  return time >= 0 && time <= 1 ? time : Infinity;
}

export const isClear = (walls: number[][], a: Point, b: Point) => walls.every((box) => boxTime(a, b, box) === Infinity);

/** The id of the nearest enemy that tank `id` sees, the lowest on a tie, or -1. */
export function sees(
  walls: number[][],
  tanks: ModelTank[],
  id: number,
  sight: { range: number; angle: number; blockedByTanks: boolean },
): number {
  const { at, look, team, alive } = tanks[id];
  if (!alive) return -1;
  const squaredGap = (other: number) => (tanks[other].at[0] - at[0]) ** 2 + (tanks[other].at[1] - at[1]) ** 2;
  const isSeen = (other: number) => {
    const to = tanks[other].at;
    if (!tanks[other].alive || tanks[other].team === team || squaredGap(other) > sight.range ** 2) return false;
    const off = Math.atan2(to[1] - at[1], to[0] - at[0]) - look;
    const isInCone = Math.abs(Math.atan2(Math.sin(off), Math.cos(off))) <= (sight.angle * Math.PI) / 360 + 1e-6;
    if (!(isInCone || squaredGap(other) === 0) || !isClear(walls, at, to)) return false;
    const isInTheWay = (third: ModelTank, index: number) =>
      third.alive && index !== id && index !== other && discTime(at, to, third.at, third.radius) <= 1;
    return !sight.blockedByTanks || !tanks.some(isInTheWay);
  };
  return [...tanks.keys()].sort((a, b) => squaredGap(a) - squaredGap(b) || a - b).find(isSeen) ?? -1;
}

/** The id of the tank that a straight shot from `a` to `b` hits among still tanks, or -1. */
export function firstHit(walls: number[][], tanks: ModelTank[], a: Point, b: Point, canHit: (id: number) => boolean) {
  let earliest = Math.min(1, ...walls.map((box) => boxTime(a, b, box)));
  let victim = -1;
  for (const [id, tank] of tanks.entries()) {
    const time = tank.alive && canHit(id) ? discTime(a, b, tank.at, tank.radius) : Infinity;
    if (time < earliest) [earliest, victim] = [time, id];
  }
  return victim;
}

/** How far a hull reaches into the boxes; 0 or less when it is clear. */
export function depthInside(boxes: number[][], [x, y]: Point, radius: number): number {
  const gapTo = ([left, top, right, bottom]: number[]) =>
    Math.hypot(Math.max(left - x, 0, x - right), Math.max(top - y, 0, y - bottom));
  return radius - boxes.reduce((least, box) => Math.min(least, gapTo(box)), Infinity);
}

/** The shortest route between two cells over eight neighbours with no corner cutting, in cells. */
export function shortestPath(rows: string[], from: Point, to: Point): number {
  const isOpen = (x: number, y: number) => rows[y]?.[x] === ".";
  const best = rows.map((row) => Array<number>(row.length).fill(Infinity));
  if (isOpen(...from)) best[from[1]][from[0]] = 0;
  const queue = [from];
  for (const [x, y] of queue) {
    for (const dx of [-1, 0, 1]) {
      for (const dy of [-1, 0, 1]) {
        if (!isOpen(x + dx, y + dy) || !isOpen(x + dx, y) || !isOpen(x, y + dy)) continue;
        if (best[y][x] + Math.hypot(dx, dy) >= best[y + dy][x + dx] - 1e-9) continue;
        best[y + dy][x + dx] = best[y][x] + Math.hypot(dx, dy);
        queue.push([x + dx, y + dy]);
      }
    }
  }
  return best[to[1]][to[0]];
}
