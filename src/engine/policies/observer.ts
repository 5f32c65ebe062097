/** Has the kernel list a squad, observe for it and take its orders, through one set of tables that all squads share. */
import { ObservationBatch } from "../layout/policies.js";
import type { TableView, View } from "../memory/store.js";
import type { World } from "../world.js";
import type { Neighbours, Observations, Observe, Orders, Selves } from "./api.js";
import type { Squad } from "./squads.js";

/** Views of the kernel's memory, good until the next squad is listed. */
export interface BatchViews {
  readonly count: number;
  readonly ids: Int32Array;
  readonly obs: Observations;
  readonly orders: Orders;
}

export type Shape = Required<Observe>;

const { parts } = ObservationBatch;

function viewsOf<Views>(table: object, layout: { columns: object }, more: object = {}): Views {
  const views = Object.keys(layout.columns).map((name) => [name, table[name as never]]);
  // Frozen, so that `orders.fire = 1` is an error and not an order that nobody hears.
  return Object.freeze({ ...Object.fromEntries(views), ...more });
}

export class Observer {
  readonly #batch: View<typeof ObservationBatch>;
  /** Making some seventy views costs more than a small squad's decision, so each is kept while it fits. */
  readonly #viewsByShape = new WeakMap<Shape, BatchViews & { room: number; squad: Squad }>();

  constructor(private readonly world: World) {
    this.#batch = world.store.create(ObservationBatch);
  }

  /** Gives the number of units. */
  list({ number, weapon }: Squad): number {
    const { kernel, state } = this.world;
    const batch = this.#batch;
    if (weapon < 0) kernel.listTanks(state.address, batch.address, number);
    else {
      kernel.listMissiles(state.address, batch.address, weapon);
      const { buffer, byteOffset, length } = batch.key;
      new BigUint64Array(buffer, byteOffset, length).sort();
    }
    return batch.count;
  }

  /** For the squad just listed. */
  observe(squad: Squad, shape: Shape): BatchViews {
    const room = this.#makeRoom(shape, squad.weapon < 0);
    this.world.kernel.observe(this.world.state.address, this.#batch.address);
    let views = this.#viewsByShape.get(shape);
    if (views?.room !== room || views.squad !== squad || views.count !== this.#batch.count) {
      views = { ...this.#makeViews(), room, squad };
      this.#viewsByShape.set(shape, views);
    }
    views.orders.radio.fill(0);
    return views;
  }

  /** Gives the views's orders to its units. */
  instruct(): void {
    this.world.kernel.instruct(this.world.state.address, this.#batch.address);
  }

  /** Gives the rows that there is room for in all, which goes up whenever a table moves. */
  #makeRoom(shape: Shape, ofTanks: boolean): number {
    const batch = this.#batch;
    const { count } = batch;
    let room = batch.capacity;
    const sizeTo = (table: TableView, perUnit: number) => {
      table.resize(count * perUnit);
      room += table.capacity;
      return perUnit;
    };
    const radio = ofTanks ? shape.radio : 0;
    sizeTo(batch.self, 1);
    sizeTo(batch.actions, 1);
    batch.target.size = sizeTo(batch.target, 1);
    batch.enemies.size = sizeTo(batch.enemies, shape.enemies);
    batch.friends.size = sizeTo(batch.friends, shape.friends);
    batch.missile.size = sizeTo(batch.missile, ofTanks && shape.missile ? 1 : 0);
    batch.rayCount = sizeTo(batch.rays, ofTanks ? shape.rays : 0);
    batch.radioWidth = sizeTo(batch.messages, radio);
    sizeTo(batch.route, ofTanks && shape.route ? 2 : 0);
    sizeTo(batch.radio, shape.friends * radio);
    sizeTo(batch.heard, radio > 0 ? shape.friends : 0);
    return room;
  }

  #makeViews(): BatchViews {
    const batch = this.#batch;
    const neighbours = (name: "enemies" | "friends" | "target" | "missile") =>
      viewsOf<Neighbours>(batch[name], parts[name], { size: batch[name].size });
    const obs: Observations = Object.freeze({
      self: viewsOf<Selves>(batch.self, parts.self),
      enemies: neighbours("enemies"),
      friends: neighbours("friends"),
      target: neighbours("target"),
      missile: neighbours("missile"),
      rays: batch.rays.at,
      route: batch.route.at,
      radio: batch.radio.at,
      heard: batch.heard.at,
    });
    const orders = viewsOf<Orders>(batch.actions, parts.actions, { radio: batch.messages.at });
    return { count: batch.count, ids: batch.id, obs, orders };
  }
}
