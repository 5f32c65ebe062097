/** The arrays that users read. Each is copied out of the kernel when it is first asked for after a step. */
import type { Buildings, Events, Missiles, Swarm, Tanks, TeamStats } from "./api.js";
import { constants } from "./layout/enums.js";
import { betweenTicks } from "./profile.js";
import { readSwarms } from "./swarms.js";
import type { World } from "./world.js";

type TypedArray =
  Uint8Array | Int8Array | Uint16Array | Int16Array | Int32Array | Uint32Array | Float32Array | Float64Array;
type Makers<Table> = { [Name in keyof Table]: (world: World) => Table[Name] };

/** A copy of the first rows of the kernel's spare column, as the same kind of array as `like`. */
function fromSpare<Kind extends TypedArray>({ state }: World, like: Kind): Kind {
  const Constructor = like.constructor as new (buffer: ArrayBufferLike, offset: number, length: number) => Kind;
  const spare = state.spare.at;
  return new Constructor(spare.buffer, spare.byteOffset, like.length).slice() as Kind;
}

function readById<Kind extends TypedArray>(world: World, column: Kind): Kind {
  world.kernel.readTanks(world.state.address, column.byteOffset);
  return fromSpare(world, column);
}

function byId<Name extends Exclude<keyof Tanks, "count" | "health" | "group">>(name: Name) {
  return (world: World) => readById(world, world.state.tanks[name]);
}

const tanks: Makers<Tanks> = {
  count: ({ state }) => state.tanks.count,
  x: byId("x"),
  y: byId("y"),
  vx: byId("vx"),
  vy: byId("vy"),
  heading: byId("heading"),
  barrel: byId("barrel"),
  health(world) {
    world.kernel.readHealth(world.state.address);
    return fromSpare(world, world.state.tanks.health);
  },
  team: byId("team"),
  type: byId("type"),
  group: ({ state }) => state.roster.group.slice(),
  state: byId("state"),
  sees: byId("sees"),
  target: byId("target"),
};

const missiles: Makers<Missiles> = {
  count: ({ state }) => state.missiles.count,
  id: ({ state }) => new Uint32Array(state.missiles.id),
  x: ({ state }) => state.missiles.x.slice(),
  y: ({ state }) => state.missiles.y.slice(),
  z: ({ state }) => state.missiles.z.slice(),
  vx: ({ state }) => state.missiles.vx.slice(),
  vy: ({ state }) => state.missiles.vy.slice(),
  vz: ({ state }) => state.missiles.vz.slice(),
  team: ({ state }) => state.missiles.team.slice(),
  owner: ({ state }) => state.missiles.owner.slice(),
  weapon: ({ state }) => state.missiles.weapon.slice(),
  fuel(world) {
    world.kernel.readFuel(world.state.address);
    return fromSpare(world, world.state.missiles.x);
  },
  target(world) {
    world.kernel.readTargets(world.state.address);
    return fromSpare(world, world.state.missiles.target);
  },
};

const buildings: Makers<Buildings> = {
  count: ({ state }) => state.buildings.count,
  x: ({ state }) => state.buildings.x.slice(),
  y: ({ state }) => state.buildings.y.slice(),
  health: ({ state }) => state.buildings.health.map((parts) => parts / constants.HEALTH_PARTS),
  team: ({ state }) => state.buildings.team.slice(),
};

const events: Makers<Events> = {
  count: ({ state }) => state.events.count,
  kind: ({ state }) => state.events.kind.slice(),
  tick: ({ state }) => state.events.tick.slice(),
  x: ({ state }) => state.events.x.slice(),
  y: ({ state }) => state.events.y.slice(),
  z: ({ state }) => state.events.z.slice(),
  team: ({ state }) => state.events.team.slice(),
  weapon: ({ state }) => state.events.weapon.slice(),
  missile: ({ state }) => state.events.missile.slice(),
  subject: ({ state }) => state.events.subject.slice(),
};

export class Readings {
  readonly tanks = this.#lazily(tanks);
  readonly missiles = this.#lazily(missiles);
  readonly buildings = this.#lazily(buildings);
  readonly events = this.#lazily(events);
  readonly #made = new Map<unknown, unknown>();

  constructor(private readonly world: () => World) {}

  get swarms(): Swarm[] {
    if (this.#made.has(readSwarms)) return this.#made.get(readSwarms) as Swarm[];
    const swarms: Swarm[] = readSwarms(this.world(), () => this.#made.get(readSwarms) === swarms);
    this.#made.set(readSwarms, swarms);
    return swarms;
  }

  /** The battle has changed. */
  forget(): void {
    this.#made.clear();
  }

  #lazily<Table>(makers: Makers<Table>): Table {
    const table = {};
    for (const [name, make] of Object.entries<(world: World) => unknown>(makers)) {
      const get = () => {
        let value = this.#made.get(make);
        if (value === undefined) {
          value = make(this.world());
          this.#made.set(make, value);
        }
        return value;
      };
      Object.defineProperty(table, name, { get, enumerable: true });
    }
    return Object.freeze(table) as Table;
  }
}

export function readTeams(world: World): TeamStats[] {
  const { setup, state, kernel } = world;
  betweenTicks(world, () => kernel.sumHealth(state.address));
  const { tanks, buildings, missiles, health, shots, hits, friendlyHits, kills } = state.teams;
  return setup.teams.map(({ name }, team) => ({
    name,
    alive: tanks[team] ?? 0,
    buildings: buildings[team] ?? 0,
    missiles: missiles[team] ?? 0,
    health: (health[team] ?? 0) / constants.HEALTH_PARTS,
    shots: shots[team] ?? 0,
    hits: hits[team] ?? 0,
    friendlyHits: friendlyHits[team] ?? 0,
    kills: kills[team] ?? 0,
  }));
}

export function readSeparatedTeams({ setup, state, kernel }: World): [string, string][] {
  kernel.findMeetings(state.address);
  const armies = setup.teams
    .map(({ name }, team) => ({ name, team, meets: state.input.at[team] ?? 0 }))
    .filter(({ meets }) => meets);
  return armies.flatMap(({ name, meets }, index) =>
    armies
      .slice(index + 1)
      .flatMap((other): [string, string][] => ((meets >> other.team) & 1 ? [] : [[name, other.name]])),
  );
}

/** A battle ends when all teams but one are gone, so the runner-up's strength tells how much is left of it. */
export const runnerUp = (teams: TeamStats[]): number => teams.map(({ alive }) => alive).sort((a, b) => b - a)[1] ?? 0;
