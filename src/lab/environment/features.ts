/** Flattens a tank's observations into numbers of about -1 to 1, as the tank itself sees them. */
import type { Neighbours, Observations } from "../../engine/policies/api.js";
import type { Shape } from "../../engine/policies/observer.js";
import type { Setup, TankType } from "../../scenario/setup.js";

const SELF = ["health", "speed", "reload", "barrelAhead", "barrelRight", "x", "y", "headingX", "headingY"];
const NEIGHBOUR = ["present", "ahead", "right", "distance", "speedAhead", "speedRight", "health", "type"];

const repeat = (count: number, names: (index: number) => string[]) =>
  Array.from({ length: count }, (_, index) => names(index)).flat();
const neighbourNames = (list: string, count: number) =>
  repeat(count, (index) => NEIGHBOUR.map((name) => `${list}.${index}.${name}`));

/** In the order in which `writeFeatures` writes them. */
export function featureNames({ enemies, friends, missile, rays, route, radio }: Shape): string[] {
  return [
    ...SELF.map((name) => `self.${name}`),
    ...neighbourNames("enemies", enemies),
    ...neighbourNames("friends", friends),
    ...neighbourNames("missile", Number(missile)),
    ...repeat(rays, (ray) => [`rays.${ray}`]),
    ...(route ? ["route.ahead", "route.right"] : []),
    ...repeat(radio > 0 ? friends : 0, (friend) => [`heard.${friend}`]),
    ...repeat(friends, (friend) => repeat(radio, (word) => [`radio.${friend}.${word}`])),
  ];
}

/** One over a tank's own figures, by which all that it observes is scaled. */
interface Frame {
  cos: number;
  sin: number;
  perRange: number;
  perSpeed: number;
  perHealth: number;
}

const frame: Frame = { cos: 1, sin: 0, perRange: 1, perSpeed: 1, perHealth: 1 };

function writeNeighbours(list: Neighbours, row: number, out: Float32Array, start: number): number {
  const { cos, sin, perRange, perSpeed, perHealth } = frame;
  let at = start;
  for (let place = row * list.size; place < (row + 1) * list.size; place++) {
    const dx = list.dx[place] as number;
    const dy = list.dy[place] as number;
    const vx = list.vx[place] as number;
    const vy = list.vy[place] as number;
    out[at++] = list.present[place] as number;
    out[at++] = (dx * cos + dy * sin) * perRange;
    out[at++] = (dy * cos - dx * sin) * perRange;
    out[at++] = (list.distance[place] as number) * perRange;
    out[at++] = (vx * cos + vy * sin) * perSpeed;
    out[at++] = (vy * cos - vx * sin) * perSpeed;
    out[at++] = (list.health[place] as number) * perHealth;
    out[at++] = list.type[place] as number;
  }
  return at;
}

function writeRow(
  values: Float32Array | Uint8Array,
  row: number,
  width: number,
  scale: number,
  out: Float32Array,
  at: number,
) {
  for (let index = 0; index < width; index++) out[at + index] = (values[row * width + index] as number) * scale;
  return at + width;
}

export function writeFeatures(
  setup: Setup,
  shape: Shape,
  obs: Observations,
  row: number,
  out: Float32Array,
  start: number,
): void {
  const { self, route } = obs;
  const { columns, rows, cellSize } = setup.ground;
  const type = setup.types[self.type[row] as number] as TankType;
  const heading = self.heading[row] as number;
  const cos = Math.cos(heading);
  const sin = Math.sin(heading);
  frame.cos = cos;
  frame.sin = sin;
  frame.perRange = 1 / (type.sight.range || 1);
  frame.perSpeed = 1 / (type.speed || 1);
  frame.perHealth = 1 / type.health;

  let at = start;
  out[at++] = (self.health[row] as number) * frame.perHealth;
  out[at++] = ((self.vx[row] as number) * cos + (self.vy[row] as number) * sin) * frame.perSpeed;
  out[at++] = self.timer[row] as number;
  out[at++] = Math.cos((self.barrel[row] as number) - heading);
  out[at++] = Math.sin((self.barrel[row] as number) - heading);
  out[at++] = (2 * (self.x[row] as number)) / (columns * cellSize) - 1;
  out[at++] = (2 * (self.y[row] as number)) / (rows * cellSize) - 1;
  out[at++] = cos;
  out[at++] = sin;
  at = writeNeighbours(obs.enemies, row, out, at);
  at = writeNeighbours(obs.friends, row, out, at);
  at = writeNeighbours(obs.missile, row, out, at);
  at = writeRow(obs.rays, row, shape.rays, frame.perRange, out, at);
  if (shape.route) {
    out[at++] = (route[2 * row] as number) * cos + (route[2 * row + 1] as number) * sin;
    out[at++] = (route[2 * row + 1] as number) * cos - (route[2 * row] as number) * sin;
  }
  if (shape.radio === 0) return;
  at = writeRow(obs.heard, row, shape.friends, 1, out, at);
  writeRow(obs.radio, row, shape.friends * shape.radio, 1, out, at);
}
