/**
 * A small battle has left the cache by the time of its next step, and most of what it reads is the same as in every other
 * battle. So they all read one copy of the rules.
 */
import { install } from "../../engine/install.js";
import { Battle } from "../../engine/layout/index.js";
import { type Layout, offsetsOf, recordsIn } from "../../engine/layout/record.js";
import { Types, Weapons } from "../../engine/layout/rules.js";
import type { Machine } from "../../engine/memory/machine.js";
import { createWorldIn, type World } from "../../engine/world.js";
import type { Setup } from "../../scenario/setup.js";

/** Where in a record the addresses of some of its tables' columns are. */
function columnsIn(root: Layout, isWanted: (table: Layout) => boolean): number[] {
  const tables = recordsIn(root).filter(({ layout }) => isWanted(layout));
  return tables.flatMap(({ layout, offset: start }) => offsetsOf(layout).columns.map(({ offset }) => start + offset));
}

export const holdsRules = (table: Layout): boolean => table === Types || table === Weapons;

const ruleColumns = columnsIn(Battle, holdsRules);

/** The addresses of a battle's columns of rules, which no tick writes to. */
export type Rules = number[];

export function rulesOf({ store, state }: World): Rules {
  return ruleColumns.map((offset) => store.machine.data.getUint32(state.address + offset, true));
}

export function useRules({ store, state }: World, rules: Rules): void {
  const { data } = store.machine;
  for (const [index, offset] of ruleColumns.entries())
    data.setUint32(state.address + offset, rules[index] as number, true);
}

export function createRules(machine: Machine, setup: Setup): Rules {
  const world = createWorldIn(machine, setup, 1);
  install(world);
  return rulesOf(world);
}
