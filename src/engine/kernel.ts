/** The kernel's exports. Each takes the address of a battle; see assembly/index.ts. */
export interface Kernel {
  help(crew: number, thread: number): void;
  prepare(battle: number): void;
  restore(battle: number): void;
  step(battle: number, ticks: number, stopsAtOutcome: boolean): void;

  beginPlacing(battle: number): void;
  takePoints(battle: number, first: number, count: number, radius: number): void;
  scatter(battle: number, group: number, first: number, count: number, radius: number, ...area: number[]): number;
  enlist(
    battle: number,
    group: number,
    first: number,
    count: number,
    team: number,
    type: number,
    order: number,
    heading: number,
  ): void;
  countOrders(battle: number): void;
  muster(battle: number): void;

  drive(battle: number, tank: number, throttle: number, turn: number, manualOrder: number): void;
  aim(battle: number, tank: number, x: number, y: number): void;
  fire(battle: number, tank: number, weapon: number): void;
  strike(battle: number, building: number, x: number, y: number): void;
  giveOrder(battle: number, order: number): void;

  listTanks(battle: number, briefing: number, policy: number): void;
  listMissiles(battle: number, briefing: number, weapon: number): void;
  observe(battle: number, briefing: number): void;
  instruct(battle: number, briefing: number): void;

  hash(battle: number): bigint;
  lineOfSight(battle: number, ax: number, ay: number, bx: number, by: number): number;
  pathLength(battle: number, ax: number, ay: number, bx: number, by: number): number;
  inspectCone(battle: number, tank: number): void;
  inspectRings(battle: number, tank: number): void;
  inspectRoute(battle: number, tank: number): void;
  inspectSight(battle: number, tank: number, other: number): number;
  readTanks(battle: number, column: number): void;
  readHealth(battle: number): void;
  readTargets(battle: number): void;
  readFuel(battle: number): void;
  sumHealth(battle: number): void;
  packTanks(battle: number): void;
  packMissiles(battle: number): void;
}

export async function instantiate(
  module: WebAssembly.Module,
  memory: WebAssembly.Memory,
  grow: (table: number, rows: number) => void,
): Promise<Kernel> {
  const { exports } = await WebAssembly.instantiate(module, {
    env: { memory },
    host: { grow, now: () => performance.now() },
  });
  return exports as unknown as Kernel;
}
