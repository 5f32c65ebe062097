/** The battles that the benchmark times. */
import { checkNetwork } from "../engine/networks/check.js";
import { writeNetwork } from "../engine/networks/file.js";
import { networkSource } from "../engine/networks/sources.js";
import { loadScenario, type Scenario, scaleScenario } from "../scenario/index.js";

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

/** The default observations, the default hidden layers, and a throttle and a turn. */
const NETWORK_WIDTHS = [73, 64, 64, 2];

/** The melee, driven by a network. Its weights are made up, so that no retraining moves the score: they cost the same. */
function networkArmy(tanks: number): Scenario {
  const weightAt = (index: number) => (((index * index * 7919) % 1009) / 1009 - 0.5) / 2;
  const layers = NETWORK_WIDTHS.slice(1).map((outputs, layer) => {
    const inputs = NETWORK_WIDTHS[layer] as number;
    const weights = Float32Array.from({ length: inputs * outputs }, (_, index) => weightAt(index));
    // The last layer's first output is the throttle, and this keeps most tanks moving.
    return { inputs, outputs, weights, biases: new Float32Array(outputs).fill(1, 0, 1) };
  });
  const file = networkSource(writeNetwork(checkNetwork({ every: 6, control: "driving", layers })));
  const scenario = melee(tanks);
  const teams = scenario.teams.map(({ name, groups }) => ({
    name,
    groups: groups?.map((group) => ({ ...group, behavior: "policy" as const })),
  }));
  return { ...scenario, teams, networks: { red: { file }, blue: { file } } };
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
  "network-army": {
    description: "the melee, with a neural network driving every tank",
    scenario: networkArmy,
    warmUp: 90,
    sizes: [20_000],
  },
} satisfies Record<string, Workload>;

export type WorkloadName = keyof typeof workloads;
