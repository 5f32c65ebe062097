/** Numbers the orders that tanks are given, and the routes that they need. Equal ones share a number. */
import { type Behavior, behaviors } from "../scenario/names.js";
import type { Order, Point } from "../scenario/setup.js";
import { enums, overrides } from "./layout/enums.js";
import type { World } from "./world.js";

const keyOf = ({ behavior, stops, policy, fireOnTheMove }: Order) =>
  `${behavior} ${stops.flat().map(Math.fround)} ${policy} ${fireOnTheMove}`;

export class OrderBook {
  readonly #orders = new Map<string, number>();
  /** By the packed cell of the goal. */
  readonly #routes = new Map<number, number>();
  /** Rows of the table of routes that no stop needs any longer. */
  readonly #spareRoutes: number[] = [];

  /** Policies may observe these at any time. A route costs nothing until a tank follows it. */
  readonly #flagRoutes: number[];

  constructor(private readonly world: World) {
    const { teams, end } = world.setup;
    this.#flagRoutes = teams.map(({ flag }) => (flag && end.capture ? this.#routeTo(flag) : -1));
    world.state.teams.flagRoute.set(this.#flagRoutes);
  }

  /** Takes in the orders and stops that a snapshot has put in the tables, and gives the stops their routes. */
  adopt(): void {
    const { stops } = this.world.state;
    for (const [stop, point] of this.#points().entries()) {
      const route = this.#routeTo(point);
      stops.route[stop] = route;
    }
    this.#readOrders();
  }

  /** After tanks have been given work. Orders may then have other numbers. */
  settle(): void {
    const { kernel, state } = this.world;
    kernel.countOrders(state.address);
    if (!kernel.sweepOrders(state.address)) return;
    this.#readOrders();
    const { crowd } = state.routes;
    for (const [cell, route] of this.#routes) {
      if (crowd[route] !== 0 || this.#flagRoutes.includes(route)) continue;
      this.#routes.delete(cell);
      this.#spareRoutes.push(route);
    }
  }

  #points(): Point[] {
    const { x, y } = this.world.state.stops;
    return Array.from(x, (own, stop) => [own, y[stop] as number]);
  }

  #readOrders(): void {
    const { setup, state } = this.world;
    const { orders } = state;
    const points = this.#points();
    this.#orders.clear();
    for (const [order, first] of orders.firstStop.entries()) {
      const behavior = behaviors[orders.behavior[order] as number] as Behavior;
      const own = points.slice(first, first + (orders.stops[order] as number));
      const policy = behavior === "policy" ? setup.policies[state.policies.orders.policy[order] as number] : undefined;
      this.#orders.set(
        keyOf({ behavior, stops: own, policy, fireOnTheMove: overrides[orders.fireOnTheMove[order] as number] }),
        order,
      );
    }
  }

  numberOf({ behavior, stops: points, policy, fireOnTheMove }: Order): number {
    const key = keyOf({ behavior, stops: points, policy, fireOnTheMove });
    const known = this.#orders.get(key);
    if (known !== undefined) return known;

    const { orders, stops } = this.world.state;
    const order = orders.count;
    orders.resize(order + 1);
    orders.behavior[order] = enums.Behavior[behavior];
    orders.fireOnTheMove[order] = overrides.indexOf(fireOnTheMove);
    orders.firstStop[order] = stops.count;
    orders.stops[order] = points.length;
    if (policy !== undefined) {
      const named = this.world.state.policies.orders;
      named.resize(order + 1);
      named.policy[order] = this.world.setup.policies.indexOf(policy);
    }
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

    const { kernel, state } = this.world;
    const route = this.#spareRoutes.pop() ?? state.routes.count;
    kernel.openRoute(state.address, route, cell);
    this.#routes.set(cell, route);
    return route;
  }
}
