/** The battles that the benchmark times. */
import { loadScenario, type Scenario, scaleScenario } from "../../scenario/index.js";

export interface Workload {
  description: string;
  scenario(tanks: number): Scenario | Promise<Scenario>;
  /** Ticks before timing starts, which bring the battle to its typical work. */
  warmUp: number;
  /** The sizes that the default suite runs. */
  sizes: number[];
}

/** Splits tanks into that many groups, as evenly as they go. */
const shares = (tanks: number, groups: number) =>
  Array.from({ length: groups }, (_, index) => Math.floor((tanks + index) / groups));

/** Every tank moves, scans and shoots. With `damage` 0 it goes on for ever. */
export function melee(tanks: number, { areaPerTank = 40, damage = 10 } = {}): Scenario {
  const side = 2 * Math.ceil(Math.max(Math.sqrt(tanks * areaPerTank), 40) / 2);
  const counts = shares(tanks, 4);
  const team = (name: string, index: number) => ({
    name,
    groups: ["gunner", "rocketeer"].map((type, which) => ({
      type,
      count: counts[2 * index + which] ?? 0,
      behavior: "wander" as const,
    })),
  });
  return {
    map: { generate: "scatter", size: [side, side] },
    rules: { friendlyFire: true },
    weapons: { shell: { damage }, seeker: { damage, reload: 1 } },
    types: {
      gunner: { weapons: ["shell"], fireOnTheMove: true },
      rocketeer: { weapons: ["seeker"], fireOnTheMove: true },
    },
    teams: ["red", "blue"].map(team),
  };
}

/** As dense as the built-in `clash`, but with fronts that are in range from the start, at any size. */
function clash(tanks: number): Scenario {
  const GAP = 24;
  const depth = 2 * Math.ceil(Math.sqrt(tanks * 3.4) / 2 + 1);
  const counts = shares(tanks, 2);
  return {
    map: { size: [2 * depth + GAP, 2 * depth] },
    teams: ["red", "blue"].map((name, side) => ({
      name,
      groups: [{ count: counts[side] ?? 0, area: [side * (depth + GAP), 0, depth, 2 * depth], heading: 180 * side }],
    })),
  };
}

function builtIn(name: string, description: string, warmUp: number): Workload {
  return {
    description,
    warmUp,
    sizes: [10_000],
    scenario: async (tanks) => scaleScenario(await loadScenario(name), tanks),
  };
}

export const workloads = {
  melee: {
    description: "mixed teams among walls, all in contact",
    scenario: melee,
    warmUp: 90,
    sizes: [10_000, 100_000],
  },
  clash: {
    description: "two dense armies with their fronts in contact",
    scenario: clash,
    warmUp: 90,
    sizes: [10_000, 100_000],
  },
  siege: builtIn("siege", "crowds on routes through a city", 300),
  "missile-storm": builtIn("missile-storm", "more seekers than tanks", 900),
  "cat-and-mouse": builtIn("cat-and-mouse", "chasers and evaders", 90),
  flocks: builtIn("flocks", "flocking", 300),
  "island-war": builtIn("island-war", "buildings, air defence and routes between islands", 300),
} satisfies Record<string, Workload>;

export type WorkloadName = keyof typeof workloads;
