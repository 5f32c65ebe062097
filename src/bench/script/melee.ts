/**
 * The benchmark's melee in TypeScript over typed arrays, to set beside the kernel. It starts from the same map and
 * tanks, and uses the kernel's methods: storage in map order, a counting-sort grid, and last tick's answer as a bound.
 * It is written for this one battle, so its numbers are constants, hulls meet walls as squares, and nobody dies.
 */
import type { Battle } from "../../engine/index.js";
import { at, Field } from "./field.js";
import { RADIUS, Shots } from "./shots.js";

const RANGE = 30;
const DEGREE = Math.PI / 180;
/** For each tick. */
const [DRIVE, TURN, BARREL_SPEED, BARREL_FORCE, RELOAD] = [0.025, 2 * DEGREE, 6 * DEGREE, DEGREE, 60];

const wrap = (angle: number) =>
  angle > Math.PI ? angle - 2 * Math.PI : angle < -Math.PI ? angle + 2 * Math.PI : angle;

/** How far a cone of 120° and radius 1 reaches along an axis. */
const extent = (along: number, across: number) =>
  along >= 0.5 ? 1 : Math.max(0, 0.5 * along + 0.8661 * Math.abs(across));

function tanksOf(battle: Battle, field: Field) {
  const { count, x, y, heading, barrel, team, type } = battle.tanks;
  const order = [...x.keys()].sort((a, b) => field.row(at(y, a)) - field.row(at(y, b)) || at(x, a) - at(x, b));
  const floats = (read: (id: number) => number) => Float32Array.from(order, read);
  return {
    x: floats((id) => at(x, id)),
    y: floats((id) => at(y, id)),
    headX: floats((id) => Math.cos(at(heading, id))),
    headY: floats((id) => Math.sin(at(heading, id))),
    barrel: floats((id) => at(barrel, id)),
    health: floats(() => 300),
    team: Uint8Array.from(order, (id) => at(team, id)),
    hasSeekers: Uint8Array.from(order, (id) => Number(battle.types[at(type, id)] === "rocketeer")),
    drift: new Float32Array(count),
    spin: new Float32Array(count),
    sees: new Int32Array(count).fill(-1),
    target: new Int32Array(count).fill(-1),
    readyAt: new Int32Array(count),
  };
}

export class ScriptMelee {
  readonly count: number;
  readonly totals = { rays: 0, candidates: 0, missiles: 0, hits: 0 };
  readonly tanks: ReturnType<typeof tanksOf>;
  readonly #field: Field;
  readonly #shots: Shots;
  #tick = 0;
  #random = 1;

  constructor(battle: Battle) {
    this.count = battle.tanks.count;
    this.#field = new Field(battle.scene().ground, this.count);
    this.#shots = new Shots(this.#field, this.count);
    this.tanks = tanksOf(battle, this.#field);
    this.#field.index(this.tanks.x, this.tanks.y, this.tanks.team);
  }

  get seeing(): number {
    return this.tanks.sees.filter((tank) => tank >= 0).length;
  }

  get bytes(): number {
    const arrays = [this.tanks, this.#field, this.#shots].flatMap(Object.values).filter(ArrayBuffer.isView);
    return arrays.reduce((sum, array) => sum + array.byteLength, 0);
  }

  step(): void {
    const { x, y, team, health } = this.tanks;
    for (let tank = 0; tank < this.count; tank++) this.#sense(tank);
    for (let tank = 0; tank < this.count; tank++) this.#move(tank);
    this.#field.index(x, y, team);
    for (let tank = 0; tank < this.count; tank++) this.#aim(tank);
    this.totals.missiles += this.#shots.count;
    this.totals.hits += this.#shots.fly(x, y, health);
    this.#tick++;
  }

  #isVisible(x: number, y: number, other: number): boolean {
    this.totals.rays++;
    return this.#field.isClear(x, y, at(this.tanks.x, other), at(this.tanks.y, other));
  }

  #sense(tank: number): void {
    const { tanks } = this;
    const field = this.#field;
    const { starts, sortedX, sortedY, sortedTank } = field;
    const x = at(tanks.x, tank);
    const y = at(tanks.y, tank);
    const headX = at(tanks.headX, tank);
    const headY = at(tanks.headY, tank);

    let best = -1;
    let bound = RANGE * RANGE;
    const hint = at(tanks.sees, tank);
    if (hint >= 0) {
      const dx = at(tanks.x, hint) - x;
      const dy = at(tanks.y, hint) - y;
      const ahead = dx * headX + dy * headY;
      const gap = dx * dx + dy * dy;
      if (gap <= bound && 4 * ahead * Math.abs(ahead) >= gap && this.#isVisible(x, y, hint)) {
        best = hint;
        bound = gap;
      }
    }

    const reach = Math.sqrt(bound);
    const left = field.column(x - reach * extent(-headX, headY));
    const right = field.column(x + reach * extent(headX, headY)) + 1;
    const last = field.row(y + reach * extent(headY, headX));
    for (let row = field.row(y - reach * extent(-headY, headX)); row <= last; row++) {
      const first = ((1 - at(tanks.team, tank)) * field.rows + row) * field.columns;
      for (let entry = at(starts, first + left), end = at(starts, first + right); entry < end; entry++) {
        const dx = at(sortedX, entry) - x;
        const dy = at(sortedY, entry) - y;
        const ahead = dx * headX + dy * headY;
        const gap = dx * dx + dy * dy;
        if (gap >= bound || 4 * ahead * Math.abs(ahead) < gap) continue;
        this.totals.candidates++;
        if (!this.#isVisible(x, y, at(sortedTank, entry))) continue;
        best = at(sortedTank, entry);
        bound = gap;
      }
    }
    tanks.sees[tank] = best;

    const held = at(tanks.target, tank);
    if (held === best) return;
    const isInRange = held >= 0 && (at(tanks.x, held) - x) ** 2 + (at(tanks.y, held) - y) ** 2 <= RANGE * RANGE;
    if (!isInRange || !this.#isVisible(x, y, held)) tanks.target[tank] = best;
  }

  /** Pushes come from the grid, which holds every tank where the tick found it. */
  #move(tank: number): void {
    const { tanks } = this;
    const field = this.#field;
    const { starts, sortedX, sortedY } = field;
    const x = at(tanks.x, tank);
    const y = at(tanks.y, tank);
    const touch = 2 * RADIUS;
    let dx = 0;
    let dy = 0;
    const left = field.column(x - touch);
    const right = field.column(x + touch) + 1;
    for (let row = field.row(y - touch), last = field.row(y + touch); row <= last; row++) {
      for (let team = 0; team < 2; team++) {
        const first = (team * field.rows + row) * field.columns;
        for (let entry = at(starts, first + left), end = at(starts, first + right); entry < end; entry++) {
          const awayX = x - at(sortedX, entry);
          const awayY = y - at(sortedY, entry);
          const gap = awayX * awayX + awayY * awayY;
          if (gap >= touch * touch || gap === 0) continue;
          const share = 0.3 * (touch / Math.sqrt(gap) - 1);
          dx += awayX * share;
          dy += awayY * share;
        }
      }
    }

    this.#random = (Math.imul(this.#random, 1664525) + 1013904223) | 0;
    let headX = at(tanks.headX, tank);
    let headY = at(tanks.headY, tank);
    let drift = 0.95 * at(tanks.drift, tank) + this.#random * (0.0072 / 2 ** 31);
    if (field.isWall(x + 2 * headX, y + 2 * headY)) drift = drift < 0 ? -TURN : TURN;
    tanks.drift[tank] = drift;
    const turnedX = headX - headY * drift;
    const turnedY = headY + headX * drift;
    // One step of Newton's method keeps the length at 1.
    const scale = 1.5 - 0.5 * (turnedX * turnedX + turnedY * turnedY);
    headX = turnedX * scale;
    headY = turnedY * scale;
    tanks.headX[tank] = headX;
    tanks.headY[tank] = headY;
    dx += headX * DRIVE;
    dy += headY * DRIVE;
    if (!field.isWall(x + dx + (dx < 0 ? -RADIUS : RADIUS), y)) tanks.x[tank] = x + dx;
    if (!field.isWall(at(tanks.x, tank), y + dy + (dy < 0 ? -RADIUS : RADIUS))) tanks.y[tank] = y + dy;
  }

  #aim(tank: number): void {
    const { tanks } = this;
    const target = at(tanks.target, tank);
    const x = at(tanks.x, tank);
    const y = at(tanks.y, tank);
    const dx = target < 0 ? at(tanks.headX, tank) : at(tanks.x, target) - x;
    const dy = target < 0 ? at(tanks.headY, tank) : at(tanks.y, target) - y;
    const error = wrap(Math.atan2(dy, dx) - at(tanks.barrel, tank));
    const size = Math.abs(error);
    const braking = Math.floor(Math.sqrt((2 / BARREL_FORCE) * size + 0.25) - 0.5);
    const speed = Math.min(size / (braking + 1) + 0.5 * BARREL_FORCE * braking, BARREL_SPEED);
    const before = at(tanks.spin, tank);
    const spin = Math.max(before - BARREL_FORCE, Math.min(before + BARREL_FORCE, error < 0 ? -speed : speed));
    const barrel = wrap(at(tanks.barrel, tank) + spin);
    tanks.spin[tank] = spin;
    tanks.barrel[tank] = barrel;
    if (target < 0 || at(tanks.readyAt, tank) > this.#tick) return;
    if ((error - spin) ** 2 * (dx * dx + dy * dy) > RADIUS * RADIUS) return;
    tanks.readyAt[tank] = this.#tick + RELOAD;
    this.#shots.launch(tank, at(tanks.team, tank), x, y, barrel, tanks.hasSeekers[tank] === 1);
  }
}
