/** The script melee's shells and seekers. */
import { at, type Field } from "./field.js";

export const RADIUS = 0.9;

/** For each tick. */
const SHELL = { step: 1, fuel: 60 };
const SEEKER = { step: 0.4, fuel: 100, steer: 0.06, lockRange: 50 };

export class Shots {
  count = 0;
  readonly x: Float32Array;
  readonly y: Float32Array;
  readonly stepX: Float32Array;
  readonly stepY: Float32Array;
  readonly owner: Int32Array;
  /** -1 for a shell. */
  readonly target: Int32Array;
  readonly fuel: Int32Array;

  /** A tank fires once a second, and nothing flies for two. */
  constructor(
    private readonly field: Field,
    tanks: number,
  ) {
    this.x = new Float32Array(2 * tanks);
    this.y = new Float32Array(2 * tanks);
    this.stepX = new Float32Array(2 * tanks);
    this.stepY = new Float32Array(2 * tanks);
    this.owner = new Int32Array(2 * tanks);
    this.target = new Int32Array(2 * tanks);
    this.fuel = new Int32Array(2 * tanks);
  }

  launch(owner: number, team: number, x: number, y: number, angle: number, isSeeker: boolean): void {
    const { step, fuel } = isSeeker ? SEEKER : SHELL;
    const shot = this.count++;
    this.x[shot] = x;
    this.y[shot] = y;
    this.stepX[shot] = Math.cos(angle) * step;
    this.stepY[shot] = Math.sin(angle) * step;
    this.owner[shot] = owner;
    this.target[shot] = isSeeker ? this.#nearest(1 - team, x, y) : -1;
    this.fuel[shot] = fuel;
  }

  /** Flies them all for a tick, and gives the number of hits. */
  fly(tankX: Float32Array, tankY: Float32Array, health: Float32Array): number {
    const { x, y, stepX, stepY, owner, target, fuel } = this;
    let hits = 0;
    let kept = 0;
    for (let shot = 0; shot < this.count; shot++) {
      const fromX = at(x, shot);
      const fromY = at(y, shot);
      const lock = at(target, shot);
      let dx = at(stepX, shot);
      let dy = at(stepY, shot);
      if (lock >= 0) {
        const toX = at(tankX, lock) - fromX;
        const toY = at(tankY, lock) - fromY;
        const pull = SEEKER.steer / Math.sqrt(toX * toX + toY * toY + 1e-12);
        dx += toX * pull;
        dy += toY * pull;
        const scale = SEEKER.step / Math.sqrt(dx * dx + dy * dy);
        dx *= scale;
        dy *= scale;
      }
      const victim = this.#victim(fromX, fromY, dx, dy, at(owner, shot));
      if (victim >= 0) {
        health[victim] = at(health, victim) - 10;
        hits++;
      } else if (at(fuel, shot) > 1 && this.field.isClear(fromX, fromY, fromX + dx, fromY + dy)) {
        x[kept] = fromX + dx;
        y[kept] = fromY + dy;
        stepX[kept] = dx;
        stepY[kept] = dy;
        owner[kept] = at(owner, shot);
        target[kept] = lock;
        fuel[kept++] = at(fuel, shot) - 1;
      }
    }
    this.count = kept;
    return hits;
  }

  #nearest(team: number, x: number, y: number): number {
    const { field } = this;
    for (let reach = SEEKER.lockRange / 4; reach <= SEEKER.lockRange; reach *= 2) {
      let [best, bound] = [-1, reach * reach];
      for (let row = field.row(y - reach); row <= field.row(y + reach); row++) {
        const first = (team * field.rows + row) * field.columns;
        const end = at(field.starts, first + field.column(x + reach) + 1);
        for (let entry = at(field.starts, first + field.column(x - reach)); entry < end; entry++) {
          const gap = (at(field.sortedX, entry) - x) ** 2 + (at(field.sortedY, entry) - y) ** 2;
          if (gap >= bound) continue;
          best = at(field.sortedTank, entry);
          bound = gap;
        }
      }
      if (best >= 0) return best;
    }
    return -1;
  }

  /** The first hull on the tick's path. */
  #victim(x: number, y: number, dx: number, dy: number, owner: number): number {
    const { field } = this;
    const { starts, sortedX, sortedY, sortedTank } = field;
    const left = field.column(Math.min(x, x + dx) - RADIUS);
    const right = field.column(Math.max(x, x + dx) + RADIUS) + 1;
    const last = field.row(Math.max(y, y + dy) + RADIUS);
    const length = dx * dx + dy * dy;
    let victim = -1;
    let earliest = 2;
    for (let row = field.row(Math.min(y, y + dy) - RADIUS); row <= last; row++) {
      for (let team = 0; team < 2; team++) {
        const first = (team * field.rows + row) * field.columns;
        for (let entry = at(starts, first + left), end = at(starts, first + right); entry < end; entry++) {
          const toX = at(sortedX, entry) - x;
          const toY = at(sortedY, entry) - y;
          if (toX * toX + toY * toY > 4) continue;
          const time = Math.max(0, Math.min(1, (toX * dx + toY * dy) / length));
          const miss = (toX - time * dx) ** 2 + (toY - time * dy) ** 2;
          if (miss > RADIUS * RADIUS || time >= earliest || sortedTank[entry] === owner) continue;
          victim = at(sortedTank, entry);
          earliest = time;
        }
      }
    }
    return victim;
  }
}
