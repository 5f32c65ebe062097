/** Numbers the orders that tanks are given, and the routes that they need. Equal ones share a number. */
import type { Order, Point } from "../scenario/setup.js";
import { enums } from "./layout/enums.js";
import type { World } from "./world.js";

export class OrderBook {
  readonly #orders = new Map<string, number>();
  /** By the packed cell of the goal. */
  readonly #routes = new Map<number, number>();

  constructor(private readonly world: World) {}

  numberOf({ behavior, stops: points }: Order): number {
    const key = `${behavior} ${points.flat().map(Math.fround)}`;
    const known = this.#orders.get(key);
    if (known !== undefined) return known;

    const { orders, stops } = this.world.state;
    const order = orders.count;
    orders.resize(order + 1);
    orders.behavior[order] = enums.Behavior[behavior];
    orders.firstStop[order] = stops.count;
    orders.stops[order] = points.length;
    for (const point of points) {
      const stop = stops.count;
      stops.resize(stop + 1);
      [stops.x[stop], stops.y[stop]] = point;
      stops.route[stop] = this.#routeTo(point);
    }
    this.#orders.set(key, order);
    return order;
  }

  #routeTo([x, y]: Point): number {
    const { columns, rows, cellSize } = this.world.setup.ground;
    const indexOf = (coordinate: number, count: number) =>
      Math.min(Math.floor(Math.fround(coordinate) / cellSize), count - 1);
    // As packCell in assembly/spatial/cells.ts.
    const cell = ((indexOf(y, rows) + 1) << 16) | (indexOf(x, columns) + 1);
    const known = this.#routes.get(cell);
    if (known !== undefined) return known;

    const { routes } = this.world.state;
    const route = routes.count;
    routes.resize(route + 1);
    routes.goal[route] = cell;
    routes.field[route] = -1;
    this.#routes.set(cell, route);
    return route;
  }
}
