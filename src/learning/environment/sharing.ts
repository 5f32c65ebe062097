/**
 * A small battle has left the cache by the time of its next step, and most of what it reads is the same as in every other
 * battle. So they all read one copy of the rules and the map.
 */
import { install } from "../../engine/install.js";
import { Battle } from "../../engine/layout/index.js";
import { type Layout, offsetsOf, recordsIn } from "../../engine/layout/record.js";
import { Types, Weapons } from "../../engine/layout/rules.js";
import { Ground } from "../../engine/layout/space.js";
import type { Machine } from "../../engine/memory/machine.js";
import { createWorldIn, type World } from "../../engine/world.js";
import type { Setup } from "../../scenario/setup.js";

/** Where in a record the addresses of some of its tables' columns are. */
function columnsIn(root: Layout, isWanted: (table: Layout, path: string) => boolean): number[] {
  const tables = recordsIn(root).filter(({ layout, path }) => isWanted(layout, path));
  return tables.flatMap(({ layout, offset: start }) => offsetsOf(layout).columns.map(({ offset }) => start + offset));
}

const busyTables = [
  ...["tanks", "roster", "missiles", "orders", "blocks", "firing", "ledger.agentOf"],
  ...["rowList", "spare", "tracks", "routes.beacons.outlook"],
  ...["policies.deciders", "policies.orders", "policies.pilots", "policies.needed", "sightings"],
  ...["tankGrid", "tankGrid.starts", "tankGrid.tiles", "tankGrid.bounds"],
];

/** For assembly/environment/prefetch.ts. */
export const busyColumns = columnsIn(Battle, (_, path) => busyTables.includes(path));

/** Only the fall of a building changes these. */
const mapTables = [Ground.parts.cells, Ground.parts.around, Ground.parts.opaque, Ground.parts.solid];

/** The one copy of the tables that no tick writes to. */
export class Commons {
  readonly #tables: Set<Layout>;
  readonly #columns: number[];
  readonly #addresses: number[];

  /** `kept` says what is the same in every episode. */
  constructor(machine: Machine, setup: Setup, kept: { rules: boolean; map: boolean }) {
    const sharesMap = kept.map && setup.buildings.length === 0;
    this.#tables = new Set([...(kept.rules ? [Types, Weapons] : []), ...(sharesMap ? mapTables : [])]);
    this.#columns = columnsIn(Battle, this.holds);
    const world = createWorldIn(machine, setup, 1);
    install(world);
    this.#addresses = this.#addressesIn(world);
  }

  readonly holds = (table: Layout): boolean => this.#tables.has(table);

  /** Has an installed world read this copy. Gives a function that turns it back to its own. */
  lendTo(world: World): () => void {
    const own = this.#addressesIn(world);
    this.#point(world, this.#addresses);
    return () => this.#point(world, own);
  }

  #addressesIn({ store, state }: World): number[] {
    return this.#columns.map((offset) => store.machine.data.getUint32(state.address + offset, true));
  }

  #point({ store, state }: World, addresses: number[]): void {
    for (const [index, offset] of this.#columns.entries())
      store.machine.data.setUint32(state.address + offset, addresses[index] as number, true);
  }
}
