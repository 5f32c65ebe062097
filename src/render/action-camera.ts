/** A camera that goes to where most is happening. */
import type { Events } from "../engine/api.js";
import type { Density } from "../engine/frame-types.js";
import { EventKind } from "../engine/layout/enums.js";
import type { Point } from "../scenario/setup.js";
import type { Camera } from "./camera.js";
import type { Picture } from "./picture.js";

/** The view takes in this many cells across its longer side, and the action is weighed in squares a third as wide. */
const VIEW_CELLS = 66;
const SQUARES_A_VIEW = 3;
/** What a loss and a blast count for, where a missile in the air for a second is 1. A blast's is for each unit of radius, squared. */
const WEIGHTS = { death: 2, blast: 0.5 };
/** Seconds of battle after which what has happened counts for 1/e. */
const MEMORY = 1.5;
/** Seconds on screen: the least between two moves, and the time after which any hotter place wins. */
const [LEAST_STAY, PATIENCE] = [4, 20];
/** Before that, another place must be up to this many times as hot. */
const LOYALTY = 2.5;
/** Seconds in which the camera covers all but 1/e of its way. */
const EASING = 0.55;
const REACH = 2;

/** How much is happening in each square of the map. */
class Heat {
  readonly side: number;
  readonly #columns: number;
  readonly #values: Float32Array;

  constructor([width, height]: Point, side: number) {
    this.side = side;
    // With an empty border, every square has its neighbours.
    this.#columns = Math.floor(width / side) + 3;
    this.#values = new Float32Array(this.#columns * (Math.floor(height / side) + 3));
  }

  add(x: number, y: number, amount: number): void {
    const index = this.#indexOf(x, y);
    if (index < this.#values.length) (this.#values[index] as number) += amount;
  }

  /** Adds `amount` for each missile. */
  addFire({ left, top, texel, columns, rows, full, fire }: Density, amount: number): void {
    for (let row = 0; row < rows; row++) {
      for (let column = 0; column < columns; column++) {
        const level = (fire[row * columns + column] ?? 0) / 255;
        if (level > 0)
          this.add(left + (column + 0.5) * texel, top + (row + 0.5) * texel, level * level * full * amount);
      }
    }
  }

  scale(factor: number): void {
    for (let index = 0; index < this.#values.length; index++) (this.#values[index] as number) *= factor;
  }

  /** The heat of the nine squares round a point, and their centre of mass. */
  around([x, y]: Point): { heat: number; at: Point } {
    const middle = this.#indexOf(x, y);
    let [heat, sumX, sumY] = [0, 0, 0];
    for (const down of [-1, 0, 1]) {
      for (const across of [-1, 0, 1]) {
        const index = middle + down * this.#columns + across;
        const [placeX, placeY] = this.#placeOf(index);
        const value = this.#values[index] ?? 0;
        [heat, sumX, sumY] = [heat + value, sumX + value * placeX, sumY + value * placeY];
      }
    }
    return { heat, at: heat > 0 ? [sumX / heat, sumY / heat] : [x, y] };
  }

  hottest(): { heat: number; at: Point } {
    const values = this.#values;
    const threeAt = (index: number) => (values[index - 1] ?? 0) + (values[index] ?? 0) + (values[index + 1] ?? 0);
    let [best, most] = [0, 0];
    for (let index = this.#columns; index < values.length - this.#columns; index++) {
      const heat = threeAt(index - this.#columns) + threeAt(index) + threeAt(index + this.#columns);
      if (heat > most) [best, most] = [index, heat];
    }
    return this.around(this.#placeOf(best));
  }

  #indexOf(x: number, y: number): number {
    const column = Math.min(Math.floor(Math.max(x, 0) / this.side), this.#columns - 3);
    return (Math.floor(Math.max(y, 0) / this.side) + 1) * this.#columns + column + 1;
  }

  #placeOf(index: number): Point {
    return [((index % this.#columns) - 0.5) * this.side, (Math.floor(index / this.#columns) - 0.5) * this.side];
  }
}

/** Call `update` with each picture before it is drawn. It shows the whole map while nothing happens. */
export class ActionCamera {
  readonly #camera: Camera;
  #heat: Heat | null = null;
  #seen: Pick<Picture, "scene" | "survey" | "events"> | null = null;
  /** The tick that the heat is of. */
  #tick = 0;
  #target: Point | null = null;
  #stayed = 0;
  /** x, y and the logarithm of the zoom, eased once. The camera eases toward these, so it starts as gently as it stops. */
  #lead: [number, number, number] | null = null;
  /** The zoom that the camera was left at, and the one that the user has since chosen. */
  #zoom: { left?: number; chosen?: number } = {};

  constructor(camera: Camera) {
    this.#camera = camera;
  }

  /** `seconds` have passed on screen, or in a film, since the last call. */
  update(picture: Picture, seconds: number): void {
    const camera = this.#camera;
    const width = VIEW_CELLS * picture.scene.ground.cellSize;
    this.#stayed += seconds;
    this.#weigh(picture, width / SQUARES_A_VIEW);
    if (camera.zoom !== (this.#zoom.left ?? camera.zoom)) [this.#zoom.chosen, this.#lead] = [camera.zoom, null];

    const [x, y] = this.#target ?? [camera.world[0] / 2, camera.world[1] / 2];
    const close = this.#zoom.chosen ?? Math.max(Math.max(...camera.viewport) / width, camera.fittingZoom);
    // On a long way it draws back, so that the viewer sees where it is going.
    const onTheWay = Math.min(...camera.viewport) / (1.5 * Math.hypot(x - camera.x, y - camera.y));
    const zoom = this.#target ? Math.min(close, Math.max(onTheWay, camera.fittingZoom)) : camera.fittingZoom;
    const share = 1 - Math.exp((-2 * seconds) / EASING);
    const ease = (from: number[], to: number[]) =>
      from.map((value, axis) => value + share * ((to[axis] ?? 0) - value)) as [number, number, number];
    const now = [camera.x, camera.y, Math.log(camera.zoom)];
    // It heads for a point no more than a screen or so away, so it gathers speed only as it draws back.
    const reach = Math.min(1, (REACH * onTheWay) / camera.zoom);
    const ahead = [camera.x + reach * (x - camera.x), camera.y + reach * (y - camera.y), Math.log(zoom)];
    this.#lead = ease(this.#lead ?? now, ahead);
    const [toX, toY, logZoom] = ease(now, this.#lead);
    // Once it has arrived the picture is still, and need not be drawn again.
    const isMoving =
      Math.hypot(toX - camera.x, toY - camera.y) * camera.zoom > 0.01 ||
      Math.abs(logZoom - Math.log(camera.zoom)) > 1e-5;
    if (isMoving) camera.lookAt([toX, toY], Math.exp(logZoom));
    this.#zoom.left = camera.zoom;
  }

  #weigh({ scene, frame, survey = frame, events }: Picture, side: number): void {
    const seen = this.#seen?.scene === scene ? this.#seen : null;
    const { columns, rows, cellSize } = scene.ground;
    if (!seen || !this.#heat) {
      this.#heat = new Heat([columns * cellSize, rows * cellSize], side);
      [this.#tick, this.#stayed] = [-Infinity, Infinity];
    }
    const heat = this.#heat;
    if (events && events !== seen?.events) addEvents(heat, events, scene);
    const { density } = survey;
    if (density && survey !== seen?.survey) {
      const kept = Math.exp(-Math.max(survey.tick - this.#tick, 0) / scene.tickRate / MEMORY);
      this.#tick = survey.tick;
      heat.scale(kept);
      heat.addFire(density, MEMORY * (1 - kept));
      this.#choose(heat);
    }
    this.#seen = { scene, survey, events };
  }

  #choose(heat: Heat): void {
    const best = heat.hottest();
    const here = this.#target && heat.around(this.#target);
    const loyalty = 1 + (LOYALTY - 1) * Math.max(0, 1 - this.#stayed / PATIENCE);
    // The heat of one shot, long after it, is no action.
    const isQuiet = best.heat < 0.02;
    if (here && (this.#stayed < LEAST_STAY || (!isQuiet && best.heat <= loyalty * here.heat))) this.#target = here.at;
    else [this.#target, this.#stayed] = [isQuiet ? null : best.at, 0];
  }
}

function addEvents(heat: Heat, { count, kind, x, y, weapon }: Events, { weapons }: Picture["scene"]): void {
  for (let index = 0; index < count; index++) {
    if (kind[index] !== EventKind.death && kind[index] !== EventKind.blast) continue;
    const blast = kind[index] === EventKind.blast ? (weapons[weapon[index] ?? 0]?.blast ?? 0) : 0;
    heat.add(x[index] ?? 0, y[index] ?? 0, blast > 0 ? WEIGHTS.blast * blast * blast : WEIGHTS.death);
  }
}
