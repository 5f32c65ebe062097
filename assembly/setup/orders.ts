// Counts the tanks under each order, and drops the orders that have none. Both cost by what has changed, so a battle
// can take new orders for ever.
import { closeHoles } from "../core/compact";
import { enter } from "../core/enter";
import { Table } from "../core/table";
import { Battle, Behavior, BehaviorTraits } from "../generated/layout";

/** Rows of unused orders and stops that are always let be, and one more for so many tanks, which a sweep must visit. */
const IDLE_ROWS = 64;
const TANKS_PER_IDLE_ROW = 16;

/** The behaviour that a policy's tank takes on while it hands its driving back. */
export function builtInDriver(battle: Battle, order: i32): u8 {
  return battle.orders.stops[order] > 0 ? Behavior.goal : Behavior.advance;
}

/** Puts that many more tanks under an order, or fewer. What follows from it waits for `countOrders`. */
export function addToOrder(battle: Battle, order: i32, tanks: i32): void {
  const orders = battle.orders;
  orders.joining[order] += tanks;
  if (orders.isChanged[order]) return;
  orders.isChanged[order] = 1;
  orders.claimChanged();
  orders.changed[orders.changes++] = order;
}

/** After tanks have been given work: which behaviours are in use, and how many tanks each route has. */
export function countOrders(battle: Battle): void {
  enter(battle);
  const orders = battle.orders;
  while (orders.changes > 0) countOrder(battle, orders.changed[--orders.changes]);
  const before = orders.behaviors;
  orders.behaviors = 0;
  for (let behavior = 0; behavior < orders.byBehavior.count; behavior++) {
    if (orders.byBehavior.at[behavior] > 0) orders.behaviors |= 1 << behavior;
  }
  if (orders.behaviors & ~before & BehaviorTraits.seeksEnemyBits) battle.routes.refreshAt = battle.tick;
}

function countOrder(battle: Battle, order: i32): void {
  const orders = battle.orders;
  const joining = orders.joining[order];
  const before = orders.tanks[order];
  orders.tanks[order] = before + joining;
  orders.joining[order] = 0;
  orders.isChanged[order] = 0;
  orders.usedRows += (<i32>(before + joining > 0) - <i32>(before > 0)) * (1 + orders.stops[order]);
  orders.byBehavior.at[orders.behavior[order]] += joining;
  if (orders.behavior[order] === Behavior.policy) orders.byBehavior.at[builtInDriver(battle, order)] += joining;

  // A patrol may pass one cell twice, and counts there once.
  const routes = battle.routes;
  const first = orders.firstStop[order];
  const end = first + orders.stops[order];
  for (let stop = first; stop < end; stop++) {
    const route = battle.stops.route[stop];
    if (!routes.isCounted[route]) routes.crowd[route] += joining;
    routes.isCounted[route] = 1;
  }
  for (let stop = first; stop < end; stop++) routes.isCounted[battle.stops.route[stop]] = 0;
}

/**
 * Once most orders are unused, drops those and numbers the rest anew; it tells whether it has. That follows from the
 * state alone, so a restored battle sweeps when the saved one does.
 */
export function sweepOrders(battle: Battle): bool {
  enter(battle);
  const orders = battle.orders;
  const tanks = battle.tanks;
  const idleRows = orders.count + battle.stops.count - orders.usedRows;
  if (idleRows <= orders.usedRows + IDLE_ROWS + tanks.count / TANKS_PER_IDLE_ROW) return false;

  assert(orders.changes === 0);
  orders.claimNewNumber();
  const holes = battle.rowList;
  holes.resize(max(orders.count, battle.stops.count));
  holes.count = 0;
  for (let order = 0, kept = 0; order < orders.count; order++) {
    const first = orders.firstStop[order];
    orders.firstStop[order] = first - holes.count;
    if (orders.tanks[order] > 0) orders.newNumber[order] = kept++;
    else for (let leg = 0; leg < orders.stops[order]; leg++) holes.at[holes.count++] = first + leg;
  }
  for (let slot = 0; slot < tanks.count; slot++) tanks.order[slot] = orders.newNumber[tanks.order[slot]];
  dropListed(battle, battle.stops);
  dropUnused(battle, battle.policies.orders);
  dropUnused(battle, orders);
  return true;
}

/** From a table with a row for each of the first orders. */
function dropUnused(battle: Battle, table: Table): void {
  const holes = battle.rowList;
  holes.count = 0;
  for (let order = 0; order < table.count; order++) {
    if (battle.orders.tanks[order] === 0) holes.at[holes.count++] = order;
  }
  dropListed(battle, table);
}

/** The host takes new rows to be zero. */
function dropListed(battle: Battle, table: Table): void {
  const before = table.count;
  closeHoles(battle, table);
  table.clearRows(table.count, before + 3);
}
