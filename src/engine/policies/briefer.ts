/** Has the kernel list a squad, observe for it and take its orders, through one set of tables that all squads share. */
import { Briefing } from "../layout/policies.js";
import type { TableView, View } from "../memory/store.js";
import type { World } from "../world.js";
import type { Neighbours, Observations, Observe, Orders, Selves } from "./api.js";
import type { Squad } from "./squads.js";

/** Views of the kernel's memory, good until the next squad is listed. */
export interface Sheet {
  readonly count: number;
  readonly ids: Int32Array;
  readonly obs: Observations;
  readonly orders: Orders;
}

export type Shape = Required<Observe>;

const { parts } = Briefing;

function viewsOf<Views>(table: object, layout: { columns: object }, more: object = {}): Views {
  const views = Object.keys(layout.columns).map((name) => [name, table[name as never]]);
  // Frozen, so that `orders.fire = 1` is an error and not an order that nobody hears.
  return Object.freeze({ ...Object.fromEntries(views), ...more });
}

export class Briefer {
  readonly #briefing: View<typeof Briefing>;
  /** Making some seventy views costs more than a small squad's decision, so each is kept while it fits. */
  readonly #sheets = new WeakMap<Shape, Sheet & { room: number; squad: Squad }>();

  constructor(private readonly world: World) {
    this.#briefing = world.store.create(Briefing);
  }

  /** Gives the number of units. */
  list({ number, weapon }: Squad): number {
    const { kernel, state } = this.world;
    const briefing = this.#briefing;
    if (weapon < 0) kernel.listTanks(state.address, briefing.address, number);
    else {
      kernel.listMissiles(state.address, briefing.address, weapon);
      const { buffer, byteOffset, length } = briefing.key;
      new BigUint64Array(buffer, byteOffset, length).sort();
    }
    return briefing.count;
  }

  /** For the squad just listed. */
  observe(squad: Squad, shape: Shape): Sheet {
    const room = this.#makeRoom(shape, squad.weapon < 0);
    this.world.kernel.observe(this.world.state.address, this.#briefing.address);
    let sheet = this.#sheets.get(shape);
    if (sheet?.room !== room || sheet.squad !== squad || sheet.count !== this.#briefing.count) {
      sheet = { ...this.#makeSheet(), room, squad };
      this.#sheets.set(shape, sheet);
    }
    sheet.orders.radio.fill(0);
    return sheet;
  }

  /** Gives the sheet's orders to its units. */
  instruct(): void {
    this.world.kernel.instruct(this.world.state.address, this.#briefing.address);
  }

  /** Gives the rows that there is room for in all, which goes up whenever a table moves. */
  #makeRoom(shape: Shape, ofTanks: boolean): number {
    const briefing = this.#briefing;
    const { count } = briefing;
    let room = briefing.capacity;
    const sizeTo = (table: TableView, perUnit: number) => {
      table.resize(count * perUnit);
      room += table.capacity;
      return perUnit;
    };
    const radio = ofTanks ? shape.radio : 0;
    sizeTo(briefing.self, 1);
    sizeTo(briefing.orders, 1);
    briefing.target.size = sizeTo(briefing.target, 1);
    briefing.enemies.size = sizeTo(briefing.enemies, shape.enemies);
    briefing.friends.size = sizeTo(briefing.friends, shape.friends);
    briefing.missile.size = sizeTo(briefing.missile, ofTanks && shape.missile ? 1 : 0);
    briefing.rayCount = sizeTo(briefing.rays, ofTanks ? shape.rays : 0);
    briefing.radioWidth = sizeTo(briefing.messages, radio);
    sizeTo(briefing.route, ofTanks && shape.route ? 2 : 0);
    sizeTo(briefing.radio, shape.friends * radio);
    sizeTo(briefing.heard, radio > 0 ? shape.friends : 0);
    return room;
  }

  #makeSheet(): Sheet {
    const briefing = this.#briefing;
    const neighbours = (name: "enemies" | "friends" | "target" | "missile") =>
      viewsOf<Neighbours>(briefing[name], parts[name], { size: briefing[name].size });
    const obs: Observations = Object.freeze({
      self: viewsOf<Selves>(briefing.self, parts.self),
      enemies: neighbours("enemies"),
      friends: neighbours("friends"),
      target: neighbours("target"),
      missile: neighbours("missile"),
      rays: briefing.rays.at,
      route: briefing.route.at,
      radio: briefing.radio.at,
      heard: briefing.heard.at,
    });
    const orders = viewsOf<Orders>(briefing.orders, parts.orders, { radio: briefing.messages.at });
    return { count: briefing.count, ids: briefing.id, obs, orders };
  }
}
